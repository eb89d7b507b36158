"""What each place in a message is named as, by the phrases around it, its neighbours, and what was asked."""

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.day_figures import attach_days
from signal_service.rules.places.denials import heed_negation
from signal_service.rules.places.lists import spread_over_lists
from signal_service.rules.places.orders import read_orders
from signal_service.rules.places.pairs import read_pairs
from signal_service.rules.places.signs import (
    TERSE,
    is_attribute,
    is_within_trip,
    strange_words,
)
from signal_service.rules.places.spots import REFUSED, STARTS, UNCUED, WANTED, Role, Spot
from signal_service.text.typos import in_dictionary
from tripgraph.atlas import Entry
from tripgraph.routes.distance import km_between

_MOST_PLACES = 60
_ACROSS_TOWN_KM = 50
_ANSWERS = {"origin": Role.ORIGIN, "destination": Role.VISIT}
# What a place is named as when the trip goes to another, and when it doesn't.
_BY_WHEREABOUTS = {
    Role.HERE: (Role.HOME, Role.VISIT),
    Role.GREETING: (Role.HOME, Role.VISIT),
    Role.BOARDING: (Role.FROM, Role.NEAR),
    Role.AROUND: (Role.ELSEWHERE, Role.NEAR),
    Role.RETURN: (Role.ELSEWHERE, Role.NEAR),
    Role.OUTING: (Role.ELSEWHERE, Role.VISIT),
}


def find_spots(reading: Reading) -> list[Spot]:
    message = reading.message
    mentions = [(at, named) for at, named in message.mentions(Named) if not named.is_venue][:_MOST_PLACES]
    context = [named.entries[0].id for _, named in mentions if len(named.entries) == 1]
    spots = []
    for at, named in mentions:
        place, entry = reading.place(named, context), reading.entry(named, context)
        spots.append(Spot(at, message.clause_at(at), place, entry, _phrase_role(reading, at, place.id), named.doubtful))
    for spot in spots:
        heed_negation(reading, spot)
        _heed_what_follows(reading, spot)
    read_pairs(reading, spots)
    _read_whereabouts(reading, spots)
    attach_days(reading, spots)
    spread_over_lists(reading, spots)
    _fill_in_answers(reading, spots)
    _read_lone_dish(reading, spots)
    read_orders(reading, spots)
    return spots


def _fill_in_answers(reading: Reading, spots: list[Spot]) -> None:
    """Places without a cue answer what was asked, in the order in which it was asked."""
    cued = {Role.ORIGIN if spot.role in STARTS else spot.role for spot in spots}
    roles = [_ANSWERS[slot] for slot in reading.asked if slot in _ANSWERS and _ANSWERS[slot] not in cued]
    for spot in spots:
        if roles and (spot.role in UNCUED or _picks_an_airport(reading, spot, roles)) and _can_answer(reading, spot):
            spot.role = roles.pop(0) if len(roles) > 1 else roles[0]
            spot.clause.question &= bool(reading.message.loose_words(spot.clause) > 2)


def _picks_an_airport(reading: Reading, spot: Spot, roles: list[Role]) -> bool:
    """Asked only where from, "we can do Detroit" names no new destination."""
    is_asked = reading.foreign and roles == [Role.ORIGIN] and bool(reading.places) and spot.id not in reading.places
    return is_asked and "makeshift" in reading.message.roles("place_hint", spot.at)


def _can_answer(reading: Reading, spot: Spot) -> bool:
    """Travellers often pass over our own questions, so a place within chatter answers none of them."""
    if reading.foreign or not reading.places:
        return True
    is_brief = strange_words(reading.message, spot.clause) <= TERSE and not spot.is_remarked_on
    is_within = is_within_trip(reading, spot.id)
    return is_brief and spot.days_at is None and spot.id not in reading.places and not is_within


def _read_lone_dish(reading: Reading, spots: list[Spot]) -> None:
    """淄博烧烤两日: with a length and no other goal, the trip is to the home of the dish."""
    message, goals = reading.message, [spot for spot in spots if spot.role not in STARTS]
    is_lone = len(goals) == 1 and not reading.places and any(message.mentions(Length))
    if is_lone and goals[0].role == Role.NAMESAKE and "dish" in message.roles("place_hint", goals[0].at):
        goals[0].role = Role.NEAR


def _phrase_role(reading: Reading, at: int, place_id: str) -> Role:
    cues, hints = reading.message.roles("place", at), reading.message.roles("place_hint", at)
    role = next((role for role in Role if role in cues), Role.NONE)
    if "what_about" in hints and role in (*UNCUED, Role.VISIT, Role.ELSEWHERE):
        return Role.WHAT_ABOUT
    if role == Role.GO_BACK and "way_home" in hints and not reading.places:
        return Role.RETURN
    only_origin_asked = "origin" in reading.asked and "destination" not in reading.asked
    if "first_stop" in hints and is_within_trip(reading, place_id):
        return Role.VISIT
    is_searching = not only_origin_asked if reading.foreign else not reading.places
    is_sought = role in UNCUED and is_searching and reading.message.roles("place_search", at)
    return Role.VISIT if is_sought else role


def _heed_what_follows(reading: Reading, spot: Spot) -> None:
    """In "cancel the Rome hotel" and "cut Rome to 2 days", the order is not about the place itself."""
    hints = reading.message.roles("place_hint", spot.at)
    orders = (*REFUSED, Role.KEEP_ONLY, Role.ADD) if reading.places else REFUSED
    if spot.role in UNCUED and _is_common_noun(reading.message, spot):
        spot.role = Role.NAMESAKE
    elif spot.role in orders and is_attribute(reading.message, spot):
        spot.role = Role.ELSEWHERE
    elif "outing" in hints and spot.role in (*UNCUED, Role.VISIT) and _has_single_day(reading.message, spot):
        spot.role = Role.OUTING
    elif ("shortened" in hints and spot.role in REFUSED) or ("sufficient" in hints and spot.role == Role.KEEP_ONLY):
        spot.role = Role.NEAR


def _is_common_noun(message: Message, spot: Spot) -> bool:
    """As in "for the turkey" and "Penang la", from a writer who uses capitals."""
    said, before = spot.place.said, message.tokens[spot.at - 1]
    is_word = (before.word == "the" and in_dictionary(said)) or ("place" in before.kinds and len(said) < 3)
    return is_word and said.islower() and not message.text.islower()


def _has_single_day(message: Message, spot: Spot) -> bool:
    return any(length.days == 1 for _, length in message.mentions(Length, spot.clause))


def _read_whereabouts(reading: Reading, spots: list[Spot]) -> None:
    """Lyon, in "I'm in Lyon", is the origin when the trip goes elsewhere, and else the place of the trip itself."""
    others = [spot.id for spot in spots if spot.role in WANTED or (spot.role in UNCUED and not spot.is_slight)]
    others += [
        named.entries[0].parent_id
        for _, named in reading.message.mentions(Named)
        if named.is_venue and not named.doubtful
    ]
    dropped = {place.id for place in reading.state.memory.previous_destinations} - {*reading.places}
    starts = {spot.id for spot in spots if spot.role in STARTS}
    for spot in spots:
        if spot.role == Role.OUTING and (spot.clause.has("place_verb", "add") or spot.clause.has("adding")):
            spot.role = Role.ADD
        elif spot.role == Role.RETURN and spot.id in dropped:
            spot.role = Role.GO_BACK
        elif spot.role in _BY_WHEREABOUTS:
            away, there = _BY_WHEREABOUTS[spot.role]
            spot.role = away if spot.id in starts or _goes_elsewhere(reading, spot, others) else there


def _is_far_town(city: Spot, part: Entry) -> bool:
    """A Chinese city governs towns that are a journey away: 在赣州，想去瑞金."""
    return part.kind == "city" and city.entry is not None and km_between(city.entry, part) > _ACROSS_TOWN_KM


def _goes_elsewhere(reading: Reading, spot: Spot, others: list[str]) -> bool:
    contains, ids = reading.atlas.contains, [*others, *reading.places]
    if spot.role in (Role.AROUND, Role.OUTING):
        return any(id != spot.id for id in ids)
    if spot.id in ids:
        return False
    if spot.role == Role.GREETING and not reading.message.of("standing", "staying"):
        return True
    inside = [entry for id in ids if contains(spot.id, id) and (entry := reading.atlas.get(id))]
    if not spot.is_area and any(spot.role == Role.BOARDING or _is_far_town(spot, entry) for entry in inside):
        return True
    is_apart = any(not contains(spot.id, id) and not contains(id, spot.id) for id in ids)
    seeks_flight = spot.role == Role.HERE and reading.message.of("place_verb", "way_out")
    return is_apart or bool(seeks_flight) or ("origin" in reading.asked and spot.role != Role.RETURN)
