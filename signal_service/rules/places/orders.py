"""Roles for the places that no phrase explains, from a verb anywhere in their clause and from what the trip holds.

"Chuck Vienna in as well" fits no phrase, but has a verb of adding, a place that the trip lacks, and little else.
"""

from itertools import groupby

from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.denials import is_denied
from signal_service.rules.places.signs import (
    BARE,
    BRIEF,
    SHORT,
    TERSE,
    WORDY,
    has_order,
    is_added,
    is_anothers,
    is_attribute,
    is_within_trip,
    strange_words,
    without_purpose,
)
from signal_service.rules.places.spots import UNCUED, Role, Spot, lists_of

_OPEN = UNCUED | {Role.VISIT}
_PARTS = frozenset({"length", "venue", "money", "date"})


def read_orders(reading: Reading, spots: list[Spot]) -> None:
    _read_cities_of_the_country(reading, spots)
    for _, group in groupby(spots, key=lambda spot: spot.clause.index):
        named = [spot for spot in group if spot.role != Role.NAMESAKE]
        if named and reading.places and not _read_swap(reading, named):
            for spot in named:
                if spot.role in _OPEN:
                    order = _order_for_old if spot.id in reading.places else _order_for_new
                    spot.role = order(reading, spot) or spot.role


def _read_cities_of_the_country(reading: Reading, spots: list[Spot]) -> None:
    """While the trip is only to a country, a list of its cities is the route, unless something is said against it."""
    message, contains = reading.message, reading.atlas.contains
    if len(spots) < 2 or len(reading.destinations) != 1:
        return
    for peers in lists_of(message, spots):
        is_open = all(spot.role in UNCUED and contains(reading.destinations[0], spot.id) for spot in peers)
        if len(peers) > 1 and is_open and all(_is_plain_talk(message, spot) for spot in peers):
            for spot in peers:
                spot.role, spot.is_decided = Role.VISIT, True


def _is_plain_talk(message: Message, spot: Spot) -> bool:
    clause = spot.clause
    is_remark = clause.has("place_remark", "quality") or clause.has("item") or clause.has("negation")
    is_ours = clause.is_statement and not is_anothers(clause) and not clause.has("travel", "went")
    is_kin = bool(clause.keys("member") - {"speaker", "tally"})
    return is_ours and not (is_remark or is_kin) and strange_words(message, clause) <= WORDY


def _read_swap(reading: Reading, named: list[Spot]) -> bool:
    """With a word of swapping, the place that the trip has makes way for the one that it lacks, in whatever order."""
    clause = named[0].clause
    old = [spot for spot in named if spot.id in reading.destinations and spot.role in (*_OPEN, Role.FROM)]
    new = [spot for spot in named if spot.id not in reading.places and spot.role in (*_OPEN, Role.REPLACEMENT)]
    is_swap = clause.has("place_verb", "swap") and not clause.has("negation") and len(old) == 1 and bool(new)
    if not is_swap or strange_words(reading.message, clause) > SHORT:
        return False
    old[0].role = Role.REPLACED
    for spot in new:
        spot.role = Role.REPLACEMENT
    return True


def _order_for_old(reading: Reading, spot: Spot) -> Role | None:
    is_about_a_part, strange = _is_about_a_part(reading.message, spot), strange_words(reading.message, spot.clause)
    is_removed = has_order(spot.clause, "remove") and not spot.clause.has("trip", "drop_rest")
    is_removed &= not _has_other_object(reading.message, spot)
    if _completes_an_order(reading.message, spot, "remove"):
        return Role.REMOVE
    if is_removed and spot.role != Role.NEAR and not is_about_a_part and strange <= BARE:
        return Role.REMOVE
    if reading.message.of("trip", "drop_rest") and strange <= SHORT:
        return Role.KEEP_ONLY
    if has_order(spot.clause, "only") and not is_about_a_part and strange <= BARE and not spot.is_remarked_on:
        return Role.KEEP_ONLY
    return None


def _has_other_object(message: Message, spot: Spot) -> bool:
    """Whether a verb of removing is about something else: "skip Pisa and go on to Rome", 武汉不要住汉口."""
    if spot.clause.has("place_hint", "other_object"):
        return True
    if any(hit.end <= spot.at for hit in spot.clause.of("place", Role.REMOVE)):
        return True
    verbs = [hit for hit in spot.clause.of("place_verb", "remove") if hit.start > spot.at]
    return bool(verbs) and any(token.value for token in message.tokens[verbs[0].end : spot.clause.end])


def _is_about_a_part(message: Message, spot: Spot) -> bool:
    """Whether a clause has something else that its verb may be about: a hotel, a sight, some days."""
    clause = spot.clause
    if is_attribute(message, spot):
        return True
    has_mention = any(_PARTS.intersection(token.kinds) for token in message.tokens[clause.start : clause.end])
    has_days = spot.days_at is not None or clause.has("place_verb", "how_long") or clause.has("stay_change")
    return has_mention or has_days or clause.has("item") or clause.has("wish")


def _order_for_new(reading: Reading, spot: Spot) -> Role | None:
    message, clause = reading.message, spot.clause
    strange = strange_words(message, clause)
    is_unwanted = is_denied(message, spot) or has_order(spot.clause, "remove")
    if is_unwanted or is_attribute(message, spot) or spot.id == reading.state.origin.id:
        return None
    was_on_trip = any(place.id == spot.id for place in reading.state.memory.previous_destinations)
    was_on_trip |= spot.id in reading.state.ruled_out_place_ids and not spot.is_remarked_on and strange <= TERSE
    if has_order(spot.clause, "add") and strange_words(message, clause, "member") <= SHORT:
        return Role.ADD
    if _completes_an_order(message, spot, "add") or _is_further_stay(reading, spot):
        return Role.ADD
    if was_on_trip and has_order(spot.clause, "back") and strange <= WORDY:
        return Role.GO_BACK
    if has_order(spot.clause, "swap") and strange <= BRIEF and not clause.has("item"):
        return Role.REPLACEMENT
    if message.of("place_verb", "slip") and spot.role in UNCUED and not strange and not is_added(reading.message, spot):
        return Role.REPLACEMENT
    if (
        has_order(spot.clause, "only")
        and not strange
        and spot.role == Role.VISIT
        and not _is_about_a_part(message, spot)
    ):
        return Role.KEEP_ONLY
    if is_added(message, spot) and _says_only_where(message, spot):
        return Role.ADD
    return Role.VISIT if _is_chosen(reading, spot, strange) else None


def _says_only_where(message: Message, spot: Spot) -> bool:
    core = without_purpose(message, spot)
    is_remark = spot.is_remarked_on and core.has("place_remark")
    return not (strange_words(message, core) or is_remark or core.has("item"))


def _is_further_stay(reading: Reading, spot: Spot) -> bool:
    """Where each of several stops has its days, a plan to spend some in another place adds that place."""
    clause, stops = spot.clause, reading.state.destinations
    if spot.days_at is None or len(stops) < 2 or not all(stop.days for stop in stops):
        return False
    is_plan = spot.is_wished or any(hit.start < spot.at for hit in clause.of("calling_at"))
    is_plan &= not is_anothers(clause)
    is_plan &= not clause.has("travel", "went")
    is_switch = clause.has("place_verb", "swap") or reading.message.of("mood", "correction")
    return is_plan and not is_switch and strange_words(reading.message, without_purpose(reading.message, spot)) <= SHORT


def _completes_an_order(message: Message, spot: Spot, order: str) -> bool:
    """A place on its own, after a clause that orders and names nothing: "one more stop, Bologna"."""
    before = message.beside(spot.clause, -1)
    if before is None or message.loose_words(spot.clause) or not has_order(before, order):
        return False
    if order == "remove" and (spot.days_at or not before.has("place_pointer", "announced")):
        return False
    return not any(token.value for token in message.tokens[before.start : before.end])


def _is_chosen(reading: Reading, spot: Spot, strange: float) -> bool:
    """Narrowing a country to a city takes less than a switch does, for it loses nothing if it is wrong."""
    clause, contains = spot.clause, reading.atlas.contains
    if not is_within_trip(reading, spot.id):
        most = TERSE if spot.role == Role.NONE else 0
        is_about_else = clause.has("wish") or clause.has("item") or strange > most
        return (has_order(spot.clause, "wish") or clause.has("mood", "request")) and not is_about_else
    is_first_city = any(contains(id, spot.id) for id in reading.destinations)
    if clause.has("place_verb", "highlight") or (spot.days_at is not None and not clause.has("travel", "went")):
        is_remark = clause.has("place_remark", "quality") or clause.has("item")
        if not is_remark and strange <= SHORT and clause.subject != "outsider":
            spot.is_decided = clause.is_statement
            return True
    says_more = clause.has("place_remark") or _is_about_a_part(reading.message, spot)
    return (is_first_city and strange <= TERSE and not says_more) or (spot.is_wished and strange <= WORDY)
