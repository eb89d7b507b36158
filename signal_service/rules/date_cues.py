"""Which of a message's dates are the trip's, by their cues and the words around them."""

from collections.abc import Iterator
from dataclasses import dataclass

from signal_service.mentions.dates import Dates, Day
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
class Dated:
    """A date that is the trip's. `cue` is a key of the vocabulary's `when`, or "move", or empty."""

    at: int
    dates: Dates
    cue: str = ""
    # Whether its clause is about something else, as "my last exam is on the 17th", so that a later date stands over it.
    is_indirect: bool = False


def candidate_dates(reading: Reading) -> Iterator[Dated]:
    message = reading.message
    used: set[int] = set()
    for at, dates in message.mentions(Dates):
        clause = message.clause_at(at)
        hit = _cue(reading, clause, at, used)
        phrases = message.roles("date", at)
        if phrases & {"unrelated", "former"} or not _is_affirmed(reading, clause, at):
            continue
        around = surroundings(message, at, "date")
        cue = _cue_key(reading, clause, at, hit, phrases)
        is_spoken_for = at in reading.claimed or clause.has("date", "other_matter")
        is_awaited = (
            around.is_plain and bool({"start", "end"} & set(reading.asked)) and not reading.has_signal("answer")
        )
        is_plainly_cued = hit is not None and cue in SPECIFIC and not _is_light(clause, hit)
        if is_spoken_for and not (is_awaited or is_plainly_cued):
            continue
        is_indirect = around.has_other_subject and not (clause.has("mood", "request") or is_plainly_cued)
        if cue and _cue_holds(reading, clause, dated := Dated(at, dates, cue, is_indirect), hit, around):
            yield dated
        elif _could_be_travel_date(reading, clause, dates, around):
            yield Dated(at, dates, _cue_from_last_clause(reading, clause) if around.is_plain else "", is_indirect)


def _is_affirmed(reading: Reading, clause: Clause, at: int) -> bool:
    tokens = reading.message.tokens
    denials = (tokens[hit.end : at] for hit in clause.of("negation") if 0 <= at - hit.end <= 2)
    refused = any(all("date" not in token.kinds for token in between) for between in denials)
    # "And back on the 26th?" asks a booking assistant to search again.
    is_prompt = reading.foreign and not (clause.aside or clause.has("mood", "question"))
    return not refused and (
        reading.tells_of_trip(clause) or (is_prompt and not other_words(reading.message, clause, "date"))
    )


def _cue(reading: Reading, clause: Clause, at: int, used: set[int]) -> Hit | None:
    """The nearest word for starting or ending, before a date or else after it; failing that, one for travelling."""
    message = reading.message
    others = [other for other, _ in message.mentions(Dates, clause)]
    first = max((other for other in others if other < at), default=0)
    last = min((other for other in others if other > at), default=clause.end)
    near = [hit for hit in reversed(clause.of("when")) if first < hit.end <= at and hit.start not in used]
    near = [hit for hit in near if message.weight(range(hit.end, at)) <= _CUE_REACH]
    after = [hit for hit in clause.of("then") if at < hit.start < last]
    is_chinese = bool(after) and message.tokens[after[0].start].is_chinese
    if not is_chinese and last < clause.end:
        after = []
    hits = [*near, *after]
    hit = next((hit for hit in hits if hit.key in SPECIFIC), after[0] if after else next(iter(near), None))
    if hit:
        used.update(range(hit.start, hit.end))
    return hit


def _cue_key(reading: Reading, clause: Clause, at: int, hit: Hit | None, phrases: set[str]) -> str:
    """A phrase such as "can't go until" stands over its last word, and "the last day is" needs no other."""
    if hit and hit.key == "end" and phrases >= {"start"} and hit.end == at:
        return "start"
    is_particle = hit and "move" in phrases and any(each.start == hit.start for each in clause.of("particle"))
    if hit and hit.key == "end" and hit.start > at and _returns_to_destination(reading, clause, hit):
        return "going"
    if hit and hit.key in SPECIFIC and not is_particle:
        return "end" if hit.key == "leave" and _leaves_destination(reading, hit, at) else hit.key
    for other, day in reading.message.mentions(TripDay, clause):
        if abs(other - at) <= 3 and day.number in (1, -1) and not other_words(reading.message, clause, "date"):
            return "start" if day.number == 1 else "end"
    if not hit and "start" in phrases:
        return "start"
    return "move" if phrases & {"move", "instead"} else "going" if hit else ""


def _returns_to_destination(reading: Reading, clause: Clause, hit: Hit) -> bool:
    """In 13号回老家梅州 the trip itself is a homecoming."""
    places = (named for at, named in reading.message.mentions(Named, clause) if at >= hit.end)
    return not reading.destinations and any(reading.place(named).id in reading.places for named in places)


def _leaves_destination(reading: Reading, hit: Hit, at: int) -> bool:
    named = reading.message.tokens[hit.end].value
    is_ours = isinstance(named, Named) and reading.place(named).id in reading.destinations
    return is_ours and hit.end < at and reading.state.HasField("start_date") and not reading.has_signal("origin")


def _is_light(clause: Clause, hit: Hit) -> bool:
    return any((light.start, light.end) == (hit.start, hit.end) for light in clause.of("light_cue"))


def _cue_holds(reading: Reading, clause: Clause, dated: Dated, hit: Hit | None, around: Surroundings) -> bool:
    """Whether it is the travellers who leave or return, rather than a sale that ends or a visit to the bank."""
    at = dated.at
    if _is_awaited(reading) or _is_booking(reading, clause):
        return True
    if _is_a_companions(reading, clause, around):
        return False
    if hit is None:
        return not around.before
    if hit.key in SPECIFIC and not _is_light(clause, hit):
        others = other_words(reading.message, clause, "date")
        is_ours = around.is_ours or clause.has("mood", "request") or _opens_trip(reading, clause)
        if hit.start > at:
            return reading.message.weight(each for each in others if at < each < hit.start) <= 1
        return is_ours or min(others, default=at) >= hit.start
    if _opens_trip(reading, clause):
        return True
    if dated.cue == "going" and _is_outing(reading, clause, dated.dates.first, around):
        return False
    if hit.start > at and hit.key == "leave":
        return not (around.after and reading.state.start_date)
    return not around.before and (hit.start < at or not around.after)


def _is_awaited(reading: Reading) -> bool:
    """Whether another assistant is filling in the dates, so that any date is likely to be one of them."""
    is_open = not (reading.state.start_date and reading.state.end_date)
    return reading.foreign and (is_open or bool({"start", "end"} & set(reading.asked)))


def _is_a_companions(reading: Reading, clause: Clause, around: Surroundings) -> bool:
    opens_trip = not reading.destinations and clause.sentence in reading.trip_sentences
    return clause.subject == "companion" and bool(around.before) and not opens_trip


def _is_booking(reading: Reading, clause: Clause) -> bool:
    """Whether a clause that asks for a flight, a room or a trip gives its date."""
    if not clause.has("when", "booking") or reading.state.start_date or clause.index in reading.expense_clauses:
        return False
    return not reading.destinations or clause.has("mood", "request", "intent")


def _opens_trip(reading: Reading, clause: Clause) -> bool:
    names_place = any(reading.message.mentions(Named, clause))
    return clause.sentence in reading.trip_sentences and (names_place or not reading.destinations)


def _is_outing(reading: Reading, clause: Clause, day: Day, around: Surroundings) -> bool:
    """Whether "going to Nara tomorrow" tells of one day of the trip, or "booked it today" of an expense."""
    has_start = reading.state.HasField("start_date")
    if clause.index in reading.expense_clauses or (day.days_ahead == 0 and clause.has("when", "booking")):
        return has_start or day.weak
    names_a_stop = len(reading.places) > 1 and any(reading.message.mentions(Named))
    return has_start and (bool(around.rest) or names_a_stop or day.days_ahead == 0)


def _could_be_travel_date(reading: Reading, clause: Clause, dates: Dates, around: Surroundings) -> bool:
    """Whether a date with no cue of its own is the trip's."""
    state, day, message = reading.state, dates.first, reading.message
    if clause.index in reading.expense_clauses or _is_a_companions(reading, clause, around):
        return False
    if clause.subject == "companion" and state.start_date and not (around.is_ours or reading.foreign):
        return False
    if _is_pointed_to(reading, clause) and not day.weak:
        return True
    if _is_awaited(reading) and not day.weak and not (state.start_date and around.before + around.rest > 1):
        return True
    if {"start", "end"} & set(reading.asked) and (reading.foreign or around.before + around.after <= 1):
        return True
    if dates.last and not day.weak and reading.trip_sentences and not reading.destinations:
        return True
    if clause.sentence in reading.trip_sentences:
        if day.days_ahead == 0 and not clause.has("place"):
            return False
        if around.is_plain or clause.has("place"):
            return not (state.start_date and day.weak and not around.is_plain)
        return not reading.destinations and not around.before and (bool(dates.last) or not around.after)
    if around.is_plain and _is_apposition(reading, clause):
        return False
    if day.weak and not dates.last:
        is_open = not state.start_date or bool(message.of("mood", "correction", "contrast") or message.of("negation"))
        return around.is_plain and day.days_ahead != 0 and (is_open or reading.foreign)
    if around.is_plain:
        return True
    # After a full date that opens a short message, one unknown word is likely a verb for setting out.
    leeway = 1 if day.month and len(message.clauses) == 1 else 0
    return not (state.start_date or around.before or around.after > leeway or clause.has("event"))


def _is_pointed_to(reading: Reading, clause: Clause) -> bool:
    """Whether the next clause makes a date the trip's: "fares drop on May 3, so let's go then"."""
    after = reading.message.beside(clause, 1)
    return bool(after and after.has("redating", "go_then") and after.is_statement)


def _is_apposition(reading: Reading, clause: Clause) -> bool:
    """Whether a bare date only tells when another matter is: "it's my birthday soon, May 14"."""
    before = reading.message.beside(clause, -1)
    return bool(before and before.has("date", "other_matter") and not any(reading.message.mentions(Dates, before)))


def _cue_from_last_clause(reading: Reading, clause: Clause) -> str:
    """In "we'll come back later, the 19th" a bare date is the end."""
    before = reading.message.beside(clause, -1)
    if before is None or other_words(reading.message, before, "date"):
        return ""
    is_spent = any(_is_affirmed(reading, before, at) for at, _ in reading.message.mentions(Dates, before))
    is_spent = is_spent and not (before.has("date", "former") or clause.has("mood", "correction"))
    return "end" if (before.has("when", "end") or before.has("then", "end")) and not is_spent else ""
