"""The word that tells what a date is for: setting out, coming home, a move of the trip, or travel at large."""

from collections.abc import Iterator
from dataclasses import dataclass

from signal_service.mentions.dates import Dates
from signal_service.mentions.lengths import TripDay
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.surroundings import Surroundings, other_words, surroundings
from signal_service.text.phrases import Hit

# How many words may stand between "leaving" and its date.
_CUE_REACH = 9
# The cues that tell which end of the trip a date is.
SPECIFIC = ("arrive", "end", "start", "leave")


@dataclass(frozen=True, slots=True)
class CuedDate:
    """A date in its clause. `cue` is a key of the vocabulary's `when`, or "move", or empty; `hit` has its words."""

    at: int
    dates: Dates
    clause: Clause
    around: Surroundings
    cue: str
    hit: Hit | None

    @property
    def is_firm(self) -> bool:
        """Whether its cue is said of little but journeys, as "check in" is and "start" is not."""
        hit = self.hit
        if hit is None or self.cue not in SPECIFIC:
            return False
        return not any((light.start, light.end) == (hit.start, hit.end) for light in self.clause.of("light_cue"))


def cued_dates(reading: Reading) -> Iterator[CuedDate]:
    message = reading.message
    used: set[int] = set()
    for at, dates in message.mentions(Dates):
        clause = message.clause_at(at)
        hit = _cue(reading, clause, at, used)
        yield CuedDate(at, dates, clause, surroundings(reading, at, "date"), _cue_key(reading, clause, at, hit), hit)


def _cue(reading: Reading, clause: Clause, at: int, used: set[int]) -> Hit | None:
    """The nearest word for starting or ending, before a date or else after it; failing that, one for travelling."""
    message = reading.message
    others = [other for other, _ in message.mentions(Dates, clause)]
    first = max((other for other in others if other < at), default=0)
    last = min((other for other in others if other > at), default=clause.end)
    near = [hit for hit in reversed(clause.of("when")) if first < hit.end <= at and hit.start not in used]
    near = [hit for hit in near if message.weight(range(hit.end, at)) <= _CUE_REACH]
    if "move" in message.roles("date", at):
        near = [hit for hit in near if all(each.start != hit.start for each in clause.of("particle"))]
    after = [hit for hit in clause.of("then") if at < hit.start < last]
    if named := next((hit for hit in clause.of("named_as") if hit.start == at + 1), None):
        used.update(range(named.start, named.end))
        return named
    is_chinese = bool(after) and message.tokens[after[0].start].is_chinese
    if not is_chinese and last < clause.end:
        after = []
    hits = [*near, *after]
    hit = next((hit for hit in hits if hit.key in SPECIFIC), after[0] if after else next(iter(near), None))
    if hit:
        used.update(range(hit.start, hit.end))
    return hit


def _cue_key(reading: Reading, clause: Clause, at: int, hit: Hit | None) -> str:
    """A phrase such as "can't go until" stands over its last word, and "the last day is" needs no other."""
    phrases = reading.message.roles("date", at)
    if hit and hit.key == "end" and "start" in phrases and hit.end == at:
        return "start"
    if hit and hit.key == "end" and hit.start > at and _returns_to_destination(reading, clause, hit):
        return "going"
    if hit and hit.key in SPECIFIC:
        return "end" if hit.key == "leave" and leaves_destination(reading, hit, at) else hit.key
    for other, day in reading.message.mentions(TripDay, clause):
        is_its_day = abs(other - at) <= 3 or len(list(reading.message.mentions(Dates, clause))) == 1
        if is_its_day and day.number in (1, -1) and not other_words(reading.message, clause, "date"):
            return "start" if day.number == 1 else "end"
    if not hit and "start" in phrases:
        return "start"
    return "move" if phrases & {"move", "instead"} else "going" if hit else ""


def _returns_to_destination(reading: Reading, clause: Clause, hit: Hit) -> bool:
    """In 13号回老家梅州 the trip itself is a homecoming."""
    places = (named for at, named in reading.message.mentions(Named, clause) if at >= hit.end)
    return not reading.destinations and any(reading.place(named).id in reading.places for named in places)


def leaves_destination(reading: Reading, hit: Hit, at: int) -> bool:
    """Whether a word for leaving, before the figure at `at`, has one of the trip's places as its object."""
    named = reading.message.tokens[hit.end].value
    is_ours = isinstance(named, Named) and reading.place(named).id in reading.destinations
    return is_ours and hit.end < at and reading.state.HasField("start_date") and not reading.has_signal("origin")
