"""Why a length of time is the trip's, if it is."""

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.surroundings import Surroundings, other_words

# Longer spans are mostly ages, pregnancies and waits; longer time off is a year's allowance.
LONGEST_UNCUED = 45
_LONGEST_TIME_OFF = 16
_NO_LENGTH = frozenset({"unrelated", "later", "earlier", "former"})


def could_be_the_trips(reading: Reading, clause: Clause, at: int, roles: set[str]) -> bool:
    message = reading.message
    opens_trip = not reading.destinations and clause.sentence in reading.trip_sentences
    is_trips_own = bool(roles & {"total", "trip"}) or (opens_trip and "stay" in roles)
    if roles & _NO_LENGTH or (at in reading.claimed and (reading.has_signal("duration", "answer") or not opens_trip)):
        return False
    if clause.index in reading.expense_clauses and not (opens_trip and is_trips_own):
        return False
    if not (reading.tells_of_trip(clause) or "field" in roles) or (
        _is_refused(reading, clause, at) and "at_most" not in roles
    ):
        return False
    if "from_now" in roles and (clause.has("when") or not any(message.mentions(Named, clause))):
        return False
    if "at_venue" in roles and not opens_trip:
        return False
    if "at_start" in roles and reading.state.start_date:
        return False
    return not clause.has("length", "other_matter") or (is_trips_own and (opens_trip or "trip" in roles))


def _is_refused(reading: Reading, clause: Clause, at: int) -> bool:
    """A denial is spent on the first thing after it: a length in 不是五天是七天, another matter in 不想早起两天就够."""
    message = reading.message
    denial = max((hit.end for hit in clause.of("negation") if hit.end <= at), default=at)
    things = [each for each in other_words(message, clause, "length") if message.tokens[each].is_chinese]
    things += (other for other, _ in message.mentions(Length, clause))
    follows_former = any(hit.end <= at for hit in clause.of("length", "former"))
    is_spaced = message.tokens[denial - 1].is_chinese and message.tokens[at - 1].end < message.tokens[at].start
    return (
        message.is_denied(at) and not (follows_former or is_spaced) and not any(denial <= each < at for each in things)
    )


def length_cue(reading: Reading, clause: Clause, roles: set[str], length: Length, around: Surroundings) -> str:
    """Why a length is the trip's, or nothing if it isn't. Changing a known length takes more than giving the first."""
    is_new_trip = clause.sentence in reading.trip_sentences
    if clause.subject == "companion" and around.before and not (is_new_trip or reading.foreign or "correct" in roles):
        return ""
    if "time_off" in roles and not (reading.foreign or "total" in roles):
        return _first_cue(reading, clause, roles, length, around)
    if "total" in roles and (is_new_trip or around.before <= 2):
        return "total"
    corrects = any(each and each.has("mood", "correction") for each in (clause, reading.message.beside(clause, -1)))
    if ("correct" in roles and around.before <= 1 and _is_whole(clause, around)) or (corrects and around.is_plain):
        return "correct"
    if reading.has_signal("duration") and "trip" not in roles:
        return ""
    if "days" in reading.asked and (reading.foreign or not (around.before or around.after or clause.has("bygone"))):
        return "answer" if 1 < length.days <= LONGEST_UNCUED or around.is_plain or reading.foreign else ""
    if reading.foreign and (roles & {"trip", "stay"} or ("end" in reading.asked and not around.rest)):
        return "stay"
    if reading.state.days and not is_new_trip:
        return _cue_to_change(clause, roles, length, around)
    return _first_cue(reading, clause, roles, length, around)


def _is_whole(clause: Clause, around: Surroundings) -> bool:
    """An order, "make it 2 days", is for the whole trip, while "let's do 2 days at the beach" proposes a part."""
    if clause.has("ordering"):
        return around.after <= 2
    return not (around.rest if clause.has("proposing") else around.after)


def _cue_to_change(clause: Clause, roles: set[str], length: Length, around: Surroundings) -> str:
    """One day is mostly one among the trip's."""
    is_one_among_many = length.days == 1 and bool(roles or not around.is_plain or clause.has("place"))
    if is_one_among_many or clause.has("bygone"):
        return ""
    if "trip" in roles and not around.before and not around.after:
        return "stay"
    if not around.is_plain:
        return ""
    return "stay" if roles & {"stay", "at_most"} else "alone"


def _first_cue(reading: Reading, clause: Clause, roles: set[str], length: Length, around: Surroundings) -> str:
    is_new_trip = clause.sentence in reading.trip_sentences or bool(reading.trip_sentences and not reading.destinations)
    if "time_off" in roles:
        is_ours = is_new_trip or not around.before
        return "time off" if length.count <= _LONGEST_TIME_OFF and is_ours and not reading.state.days else ""
    if length.count > LONGEST_UNCUED and not (around.is_plain and (roles or len(reading.message.clauses) == 1)):
        return ""
    is_cued = bool(roles & {"trip", "stay", "at_most", "at_venue"})
    if length.count == 1 and not (around.is_plain and (roles or is_new_trip or len(reading.message.clauses) <= 2)):
        is_all = any(reading.message.mentions(Named, clause)) or bool(roles & {"trip", "correct"})
        if not is_new_trip or reading.state.days:
            return ""
        if is_all or length.is_trip:
            return "stay"
        is_last_resort = "stay" in roles if length.nights else not (roles or around.rest)
        return "beside other matters" if is_last_resort else ""
    if clause.has("bygone") and not is_new_trip and not clause.has("mood", "intent"):
        return ""
    if is_cued and not around.before and (is_new_trip or not around.after or "trip" in roles):
        return "stay"
    if is_new_trip:
        if around.before:
            is_contested = reading.state.days and not clause.has("touring")
            return "" if clause.has("bygone") or is_contested else "beside other matters"
        return "in a trip's sentence"
    if not around.before and not around.after:
        return "alone"
    # One unknown word, as in "we're budgeting six days", is likelier a verb for planning than another matter.
    is_wish = clause.has("mood", "intent", "request") or (clause.has("touring") and around.before <= 2)
    has_odd_verb = around.is_ours and around.before <= 1 and not around.after
    return "beside other matters" if (is_cued and is_wish and not around.after) or has_odd_verb else ""
