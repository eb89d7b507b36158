"""Tells orders from chatter once the trip has a destination.

Half of what is said then is small talk, and a wrong switch is costly, so a place needs the speaker's own wish or order.
"""

from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.signs import (
    SHORT,
    TERSE,
    WORDY,
    is_added,
    is_anothers,
    is_attribute,
    is_in_expense,
    is_said_of,
    is_speakers_own,
    is_within_trip,
    strange_words,
    strange_words_before,
    without_purpose,
)
from signal_service.rules.places.spots import REFUSED, UNCUED, Role, Spot

# What stands even where a companion is the one who wants it.
_DECISIONS = REFUSED | {Role.ADD, Role.REPLACEMENT, Role.KEEP_ONLY, Role.GO_BACK}


def is_order(reading: Reading, spot: Spot) -> bool:
    message, clause, role = reading.message, spot.clause, spot.role
    if spot.is_decided:
        return True
    if "third_person" in message.roles("place_hint", spot.at) and spot.id not in reading.places:
        return False
    if role == Role.VISIT and (clause.has("place_verb", "some_day") or is_said_of(message, spot, "done_with")):
        return False
    if clause.subject == "companion" and role not in _DECISIONS and not _is_granted(reading, spot):
        return False
    if role == Role.REPLACEMENT and is_anothers(clause) and clause.has("place_verb", "goal") and not spot.is_wished:
        return False
    if clause.question:
        return _orders_by_asking(reading, spot)
    if role == Role.ADD:
        return _is_plain_addition(reading, spot)
    if role == Role.KEEP_ONLY and spot.id not in reading.places:
        return is_speakers_own(message, spot)
    if role in _DECISIONS or role == Role.COMPARE:
        return True
    if is_in_expense(message, spot):
        return False
    if role in UNCUED:
        return True
    if _is_a_memory(message, spot):
        return False
    return _is_new_search(reading, spot) if reading.foreign else _is_plain_wish(reading, spot)


def _is_granted(reading: Reading, spot: Spot) -> bool:
    """A companion's wish stands where it costs the trip no place: it adds one, or narrows the country."""
    return is_added(reading.message, spot) or (spot.is_wished and is_within_trip(reading, spot.id))


def _is_a_memory(message: Message, spot: Spot) -> bool:
    clause = spot.clause
    is_past = clause.has("tense", "past") or "went" in message.roles("place_hint", spot.at)
    return is_past and not (spot.is_wished or clause.has("mood", "correction", "present"))


def _is_new_search(reading: Reading, spot: Spot) -> bool:
    """People chat less to a booking assistant, so only a wordy clause with no wish in it is passed over."""
    if "destination" in reading.asked or spot.is_wished or spot.clause.has("mood", "correction"):
        return True
    is_way_on = "way_on" in reading.message.roles("place_hint", spot.at) and "end" in reading.asked
    is_plain = spot.clause.has("place_verb", "goal") or strange_words(reading.message, spot.clause, "member") <= SHORT
    return is_plain and not is_way_on


def _is_plain_addition(reading: Reading, spot: Spot) -> bool:
    """A mere "also" or 然后 opens much chatter, so it needs more than a verb of adding does."""
    message, clause = reading.message, spot.clause
    if clause.has("place_verb", "add"):
        return not clause.has("place_verb", "theirs")
    is_going = spot.is_wished or spot.days_at is not None or clause.has("place_verb", "goal")
    is_brief = strange_words(message, without_purpose(message, spot), "wish") <= (WORDY if is_going else TERSE)
    return is_brief and not spot.is_remarked_on and not is_in_expense(message, spot)


def _is_plain_wish(reading: Reading, spot: Spot) -> bool:
    """Whether "to Oslo" is the speaker's wish for this trip, and no remark, errand or dream."""
    message, clause = reading.message, spot.clause
    if spot.is_remarked_on or clause.has("place_verb", "errand"):
        return False
    is_within = is_within_trip(reading, spot.id)
    if is_attribute(message, spot) and not is_within and (spot.place.said.isascii() or not spot.is_wished):
        return False
    if "gateway" in message.roles("place_hint", spot.at) and not is_within:
        return False
    if spot.is_wished:
        is_direct = is_within or strange_words_before(message, spot, "member", "wish") <= SHORT
        is_ours = is_speakers_own(message, spot) or (clause.subject == "companion" and is_within)
        return is_direct and (is_ours or is_added(message, spot))
    most = SHORT if clause.has("subject", "speaker") or clause.has("mood", "correction") else TERSE
    return clause.subject != "outsider" and strange_words(message, clause, "member") <= most


def _orders_by_asking(reading: Reading, spot: Spot) -> bool:
    """A question may add ("could Pisa fit in too?") or only ask ("is Pisa crowded too?")."""
    clause = spot.clause
    if spot.role == Role.COMPARE:
        return True
    is_plain = strange_words(reading.message, clause) <= TERSE and not clause.has("place_verb", "inquiry")
    if spot.role == Role.ADD or (spot.role == Role.VISIT and is_added(reading.message, spot)):
        return is_plain and (clause.has("place_verb", "add") or not clause.has("place_remark", "quality"))
    return is_plain and spot.role in (Role.REPLACEMENT, Role.REPLACED)
