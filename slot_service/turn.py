"""A turn while it is being applied: the state so far, and what there is to tell the traveller."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Self

from slot_service import limits
from tripgraph.atlas import Atlas
from tripgraph.trip import pick
from tripgraph.v1 import state_pb2
from tripgraph.v1.facts_pb2 import SOURCE_EDIT, Evidence
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.signal_pb2 import Inquiry, Signal
from tripgraph.v1.state_pb2 import Choice, Question, TripState, Unclear

YES = "yes"


@dataclass(frozen=True)
class Policy:
    """What the fold takes from outside the conversation."""

    atlas: Atlas
    boundary_mode: str = "auto"
    fx_to_cny: Mapping[str, Decimal] = field(default_factory=dict)


class RefusedError(Exception):
    """A signal can't be applied: an error for an edit, and for chat something unclear, perhaps with a question."""

    def __init__(self, key: str, english: str, chinese: str, question: Question | None = None) -> None:
        super().__init__(english)
        self.key = key
        self.english = english
        self.chinese = chinese
        self.question = question


class UnknownError(RefusedError):
    """A signal names something that the trip does not have."""


class OlderEntriesNeededError(Exception):
    """A signal may name a ledger entry that the state no longer holds."""


@dataclass
class Turn:
    """`before` is the state that the signals started from, and `signal` the one being applied."""

    policy: Policy
    number: int
    today: str
    language: str
    before: TripState
    state: TripState
    older_entries: Sequence[LedgerEntry] | None = None
    signal: Signal = field(default_factory=Signal)
    last_named: str = ""
    # What the signals spoke of, since a value given in this turn outranks one that is only carried over.
    said: frozenset[str] = frozenset()
    entries: tuple[LedgerEntry, ...] = ()
    bookings: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    unclear: tuple[tuple[Unclear, Question | None], ...] = ()
    inquiries: tuple[Inquiry, ...] = ()

    def fork(self) -> Self:
        """A copy to try something on. Only the state is mutable, so all else is shared."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.state = copy_of(self.state)
        return twin

    @property
    def evidence(self) -> Evidence:
        return self.signal.evidence

    @property
    def is_edit(self) -> bool:
        return self.signal.evidence.source == SOURCE_EDIT

    def say(self, english: str, chinese: str) -> str:
        return pick(self.language, english, chinese)

    def note(self, *said: str) -> None:
        self.said = self.said.union(said)

    def cite(self, name: str) -> None:
        """Records the current signal's words as those behind a value of the state."""
        self.state.evidence[name].CopyFrom(self.evidence)

    def remark(self, english: str, chinese: str) -> None:
        self.remarks += (self.say(english, chinese),)

    def leave_unclear(self, refusal: RefusedError, evidence: Evidence) -> None:
        unclear = Unclear(key=refusal.key, text=self.say(refusal.english, refusal.chinese), evidence=evidence)
        if len(self.unclear) < limits.UNCLEAR_A_TURN:
            self.unclear += ((unclear, refusal.question),)

    def ask(self, key: str, english: str, chinese: str, *, waits: bool = False) -> Question:
        """An open question. With `waits`, the current signal is tried again after the answer."""
        waiting = [self.signal] if waits else []
        return Question(kind=state_pb2.QUESTION_KIND_UNCLEAR, key=key, text=self.say(english, chinese), waiting=waiting)

    def confirm(self, key: str, english: str, chinese: str, signals: Sequence[Signal]) -> Question:
        """A yes-or-no question."""
        question = self.ask(key, english, chinese)
        question.choices.add(id=YES, text=self.say("Yes", "是"), signals=signals)
        return question

    def choose(self, key: str, english: str, chinese: str, choices: Sequence[Choice]) -> Question:
        """A closed question, whose text numbers its choices."""
        options = [f"({number}) {choice.text}" for number, choice in enumerate(choices, 1)]
        question = self.ask(key, f"{english} {'; '.join(options)}.", f"{chinese}{'；'.join(options)}。")
        question.choices.extend(choices)
        return question


def copy_of(state: TripState) -> TripState:
    copy = TripState()
    copy.CopyFrom(state)
    return copy
