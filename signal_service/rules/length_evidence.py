"""Whether a length of time is the trip's. Each sign for or against counts some points, and their sum decides."""

from dataclasses import dataclass

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.surroundings import Surroundings, is_refused, surroundings
from signal_service.rules.time_links import is_let_go, is_taken_up

ENOUGH, SURE = 2, 5
# Longer spans are mostly ages, pregnancies and waits; longer time off is a year's allowance.
LONGEST_UNCUED = 45
_LONGEST_LIKELY = 120
_LONGEST_TIME_OFF = 16
# Past this, more strange words only show that the speaker is wordy.
_MOST_STRANGE = 3
_NO_LENGTH = frozenset({"unrelated", "later", "earlier", "former"})
_NO_TOTAL = frozenset({"difference", "part"})
_OFFERED = frozenset({"total", "correct", "enough", "at_most", "time_off"})
_CUE_POINTS = {"total": 6, "field": 6, "correct": 5, "trip": 3, "stay": 2, "at_most": 2, "enough": 2}


@dataclass(frozen=True, slots=True)
class CuedLength:
    """A length in its clause, with the keys of the vocabulary's `length` that it stands in."""

    at: int
    length: Length
    clause: Clause
    roles: set[str]
    around: Surroundings
    # Whether a later clause adopts it: "…, so let's do that".
    is_adopted: bool


def possible_lengths(reading: Reading) -> list[CuedLength]:
    """The lengths that the speaker states, and that neither a phrase nor another rule ties to something else."""
    found = (_cued(reading, at, length) for at, length in reading.message.mentions(Length))
    return [each for each in found if _is_affirmed(reading, each) and not _is_spoken_for(reading, each)]


def _cued(reading: Reading, at: int, length: Length) -> CuedLength:
    """In "the trek takes two days, so let's do that", what is adopted is the trek."""
    message = reading.message
    clause, roles, around = message.clause_at(at), message.roles("length", at), surroundings(reading, at, "length")
    if length.change and "earmarked" in roles:
        roles = {"stay"}
    elif message.of("uptake", "all") and is_taken_up(message, clause):
        return CuedLength(at, length, clause, roles - {"unrelated"} | {"trip"}, around, is_adopted=True)
    is_a_change = bool(length.change or roles & {"more", "fewer"})
    # "A week plus the weekends, so nine days".
    if (
        clause.has("upshot")
        and around.is_plain
        and not is_a_change
        and next(message.mentions(Length))[0] < clause.start
    ):
        roles = roles | {"correct"}
    could_be_ours = (
        is_a_change or bool(roles & _OFFERED) or ("stay" in roles and not (around.is_a_things or around.rest))
    )
    is_adopted = could_be_ours and (is_a_change or not around.after) and is_taken_up(message, clause)
    return CuedLength(at, length, clause, roles, around, is_adopted)


def _is_affirmed(reading: Reading, each: CuedLength) -> bool:
    clause = each.clause
    is_ruling = clause.aside == "hearsay" and clause.has("settling", "ruling")
    is_denied = each.roles.isdisjoint({"at_most", "enough"}) and is_refused(
        reading.message, each.at, each.around, "length"
    )
    is_told = reading.tells_of_trip(clause) or is_ruling or each.is_adopted or "field" in each.roles
    return is_told and not (is_denied or is_let_go(reading.message, clause))


def _is_spoken_for(reading: Reading, each: CuedLength) -> bool:
    clause, roles, opens_trip = each.clause, each.roles, _opens_trip(reading, each.clause)
    is_trips_own = bool(roles & {"total", "trip"}) or (opens_trip and "stay" in roles)
    return (
        bool(roles & _NO_LENGTH)
        or (each.at in reading.claimed and (reading.has_signal("duration", "answer") or not opens_trip))
        or (clause.index in reading.expense_clauses and not (opens_trip and is_trips_own))
        or ("from_now" in roles and (clause.has("when") or not any(reading.message.mentions(Named, clause))))
        or ("at_venue" in roles and not opens_trip)
        or (bool(roles & {"at_start", "at_both_ends"}) and reading.state.HasField("start_date"))
        or (clause.has("length", "other_matter") and not (is_trips_own and (opens_trip or "trip" in roles)))
    )


def _opens_trip(reading: Reading, clause: Clause) -> bool:
    return not reading.destinations and clause.sentence in reading.trip_sentences


def points(reading: Reading, each: CuedLength) -> float:
    """At `ENOUGH` a length is the trip's. Changing a known length takes more than giving the first."""
    if each.is_adopted and not reading.has_signal("duration"):
        return SURE
    if each.roles & _NO_TOTAL and not (_opens_trip(reading, each.clause) or _is_asked_by_another(reading)):
        return 0
    is_cut = reading.state.days > each.length.days > 1 and each.clause.has("settling", "ruling")
    if "time_off" in each.roles and not (reading.foreign or "total" in each.roles or is_cut):
        return ENOUGH * _is_all_there_is(reading, each)
    if reading.has_signal("duration") and not each.roles & {"total", "correct", "trip"}:
        return 0
    return _by_form(reading, each.length) + _by_cue(each) + _by_context(reading, each) - _against(reading, each)


def _is_asked_by_another(reading: Reading) -> bool:
    return reading.foreign and "days" in reading.asked


def _is_all_there_is(reading: Reading, each: CuedLength) -> bool:
    """Days off work are the trip's length only for want of any other."""
    is_ours = bool(reading.trip_sentences) or each.around.before <= (each.clause.subject != "companion")
    is_open = not (reading.state.days or reading.has_signal("duration"))
    return is_ours and is_open and each.length.count <= _LONGEST_TIME_OFF


def _by_form(reading: Reading, length: Length) -> int:
    """One day is mostly one among the trip's, though it is as good a length as any for a room."""
    if length.is_trip:
        return 1
    if length.count > LONGEST_UNCUED:
        return -8 if length.count > _LONGEST_LIKELY else -4
    return -(3 if reading.destinations else 2) * (length.count == 1 and not reading.foreign)


def _by_cue(each: CuedLength) -> int:
    clause = each.clause
    best = max((_CUE_POINTS.get(role, 0) for role in each.roles), default=0)
    return (
        best + 2 * clause.has("touring") + 3 * clause.has("settling", "choice") + 5 * clause.has("settling", "ruling")
    )


def _by_context(reading: Reading, each: CuedLength) -> float:
    message, clause = reading.message, each.clause
    is_asked = "days" in reading.asked or (reading.foreign and "end" in reading.asked)
    is_opening = not (reading.places or reading.state.days or each.around.after)
    is_all_said = each.around.is_plain and len(message.clauses) == 1 and not each.roles
    return (
        3.5 * (not reading.state.days)
        + reading.foreign * (4 if is_asked else 2)
        + 3 * _is_in_request(reading, clause)
        + 2 * each.around.is_plain
        + 2 * is_all_said
        + 2 * (is_opening and len(message.clauses) <= 2)
        + corrects(reading, each)
    )


def _is_in_request(reading: Reading, clause: Clause) -> bool:
    """Whether its sentence says where the trip goes, or any does of the message that opens the trip."""
    return clause.sentence in reading.trip_sentences or bool(reading.trip_sentences and not reading.destinations)


def corrects(reading: Reading, each: CuedLength) -> bool:
    """Whether its clause, or the one before, takes something back or finds fault with a length."""
    nearby = filter(None, (each.clause, reading.message.beside(each.clause, -1)))
    return any(clause.has("mood", "correction") or clause.has("length", "former") for clause in nearby)


def _against(reading: Reading, each: CuedLength) -> float:
    around, clause = each.around, each.clause
    is_known, is_in_request = reading.state.HasField("days"), _is_in_request(reading, clause)
    binds_us = is_in_request or reading.foreign or (is_known and ("correct" in each.roles or clause.has("settling")))
    is_asked_for = is_in_request and bool(each.roles & {"stay", "trip"})
    is_a_companions = clause.subject == "companion" and bool(around.before) and not binds_us
    is_among_ours = is_known and not (reading.foreign or _is_whole(each))
    is_a_part = is_among_ours and each.length.days == 1 and (bool(each.roles) or clause.has("place"))
    strange = min(around.before + (around.rest if is_among_ours else around.after), _MOST_STRANGE)
    return (
        strange * (4 if is_among_ours and not is_in_request else 0.6 if is_in_request and not is_known else 1.5)
        + 4 * (around.is_everyday and not is_asked_for and not _is_errand(reading, each))
        + 4 * around.is_a_things
        + 4 * is_a_companions
        + 5 * (clause.has("bygone", "span") and not each.roles & {"total", "correct"})
        + 2 * is_a_part
        + 4 * (is_among_ours and _is_episode(reading, each))
        + 3 * (each.length.is_attribute and bool(around.after) and not (is_in_request or reading.foreign))
        + 4 * _is_daily(each)
        + 3 * (is_known and each.length.is_vague)
    )


def _is_episode(reading: Reading, each: CuedLength) -> bool:
    """A small share of the known days, with its own pastime, lodging or company, lies within the trip."""
    clause = each.clause
    is_small = 2 * each.length.count < reading.state.days and not (each.roles & _OFFERED or corrects(reading, each))
    return is_small and (clause.has("wish") or clause.has("episode") or clause.subject == "companion")


def _is_errand(reading: Reading, each: CuedLength) -> bool:
    """Whether work or a cure is what the trip is for: 去成都培训两周."""
    named = reading.message.mentions(Named, each.clause)
    is_there = any(at < each.at and reading.place(name).id in reading.places for at, name in named)
    return is_there and _opens_trip(reading, each.clause)


def _is_daily(each: CuedLength) -> bool:
    """Whether "a day" only tells how much each day holds: 一天吃两顿火锅."""
    goes_on = bool(each.around.rest) and not (each.roles or each.length.is_trip or each.clause.has("place"))
    return each.length.count == 1 and ("rate" in each.roles or goes_on)


def _is_whole(each: CuedLength) -> bool:
    """An order, "make it 2 days", is for the whole trip, while "let's do 2 days at the beach" proposes a part."""
    return each.clause.has("ordering") or each.clause.has("settling") or "total" in each.roles
