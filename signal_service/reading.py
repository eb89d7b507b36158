"""What the rules share while they read one message: the trip, what was asked, and the signals so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from signal_service.mentions.dates import Day
from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from tripgraph.atlas import Atlas, Entry, fold
from tripgraph.v1.facts_pb2 import SOURCE_RULE, Evidence, Place
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.state_pb2 import TripState

# How sure a rule is: the words carry a cue; the context implies it; nothing speaks against it.
CUED, IMPLIED, LIKELY = 0.95, 0.85, 0.7
# With a month's number, among what was asked: "which day in September?".
MONTH = "month "
UNVERIFIED = "unverified/"


@dataclass
class Reading:
    message: Message
    state: TripState
    atlas: Atlas
    topics: dict[str, Any]
    today: date
    turn: int
    # What the last reply asked for, in order: "origin", "destination", "days", "people", "start", "end", "budget"...
    asked: Sequence[str] = ()
    # Whether the last reply was that of the caller's own assistant, whose questions users tend to answer.
    foreign: bool = False
    signals: list[Signal] = field(default_factory=list)
    # Tokens that a rule has used, and no later rule may.
    claimed: set[int] = field(default_factory=set)
    # The sentences that say where the trip goes, and the clauses that tell of an expense.
    trip_sentences: set[int] = field(default_factory=set)
    expense_clauses: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.destinations = [place.id for place in self.state.destinations]
        # The trip's places, with those that this message adds.
        self.places = [*self.destinations, *filter(None, [self.state.scope.id])]

    def evidence(self, rule: str, start: int, end: int, confidence: float = CUED) -> Evidence:
        tokens = self.message.tokens
        first, last = tokens[start].start, tokens[end - 1].end
        words = self.message.text[first:last]
        return Evidence(
            turn=self.turn, start=first, end=last, words=words, rule=rule, confidence=confidence, source=SOURCE_RULE
        )

    def emit(self, rule: str, start: int, end: int, confidence: float = CUED, **command: Any) -> None:
        """Adds a signal for the tokens from `start` up to `end`. `command` is its one command field."""
        self.signals.append(Signal(evidence=self.evidence(rule, start, end, confidence), **command))

    def has_signal(self, *commands: str) -> bool:
        return any(signal.WhichOneof("command") in commands for signal in self.signals)

    def tells_of_trip(self, clause: Clause) -> bool:
        """Whether a clause's figures can be the trip's: it is a statement, or the question that opens the trip."""
        if clause.aside:
            return False
        return not clause.question or (not self.destinations and clause.sentence in self.trip_sentences)

    def entry(self, named: Named, context: Sequence[str] = ()) -> Entry | None:
        """Of the places that bear a name: one of the trip's, else one inside or around them, else the likeliest."""
        if len(named.entries) < 2:
            return named.entries[0] if named.entries else None
        contains, best = self.atlas.contains, named.entries[0]
        own = next((entry for entry in named.entries if entry.id in self.places), None)
        alike = (entry for entry in named.entries if (entry.kind == "venue") == named.is_venue)
        inside = (entry for entry in alike if any(contains(id, entry.id) for id in self.places[:20]))
        countries = {id.partition("/")[0] for id in (*self.places, *context)}
        rivals = (entry for entry in named.entries if entry.fame >= best.fame - 0.25)
        near = (entry for entry in rivals if entry.id.partition("/")[0] in countries)
        return own or next((entry for entry in inside if entry.fame >= best.fame - 0.45), None) or next(near, best)

    def place(self, named: Named, context: Sequence[str] = ()) -> Place:
        entry = self.entry(named, context)
        if entry is None:
            return Place(id=UNVERIFIED + fold(named.said), said=named.said, unverified=True)
        return Place(id=entry.id, said=named.said)

    def is_short_answer(self, clause: Clause) -> bool:
        """Whether a clause says next to nothing besides its figure, in a message that is about nothing else."""
        message = self.message
        if not clause.is_statement or message.loose_words(clause, "glue", "money_note") > (2 if self.foreign else 0.5):
            return False
        before = message.clauses[clause.index - 1] if clause.index else None
        return (
            before is None or bool(self.signals) or message.loose_words(before, "glue", "mood") <= 2 + 2 * self.foreign
        )

    def bare_figures(self, largest: int) -> Iterator[int]:
        """The positions of unused whole numbers that are nearly all of their clause, as a short answer is."""
        message = self.message
        for clause in message.clauses[:8]:
            for at in range(clause.start, clause.end):
                token = message.tokens[at]
                is_free = "bare" in token.kinds and at not in self.claimed
                fits = is_free and token.number == token.count and 0 < token.count <= largest
                if fits and self.is_short_answer(clause) and not clause.has("counted"):
                    yield at

    def earliest_for(self, day: Day) -> date:
        """From when on to look for a day of the trip: "the 14th" and "Friday" fall after its start."""
        stated = (signal.dates.start_date for signal in self.signals if signal.dates.start_date)
        start = next(stated, self.state.start_date)
        return max(self.today, date.fromisoformat(start)) if start and not day.month else self.today
