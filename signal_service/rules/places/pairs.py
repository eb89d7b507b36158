"""Two places in one phrase: a route, a swap, or a choice between them."""

from signal_service.reading import Reading
from signal_service.rules.places.spots import STARTS, UNCUED, Role, Spot, lists_of

_MOST_PAIRS = 60


def read_pairs(reading: Reading, spots: list[Spot]) -> None:
    for hit in reading.message.of("pair")[:_MOST_PAIRS]:
        inside = [spot for spot in spots if hit.start <= spot.at < hit.end]
        if len(inside) != 2 or Role.NAMESAKE in (inside[0].role, inside[1].role) or inside[0].id == inside[1].id:
            continue
        first, second = inside
        if hit.key == "route" or (hit.key == "dash" and _dash_is_route(reading, spots, first, second)):
            _read_route(first, second)
        elif hit.key == "spaced_route" and first.role in (Role.NONE, Role.BOARDING):
            first.role, second.role = Role.ORIGIN, Role.VISIT
        elif hit.key == "swap" or (hit.key == "next_swap" and _goes_on_swapping(reading, spots, first, second)):
            first.role, second.role = Role.REPLACED, Role.REPLACEMENT
        elif hit.key == "swap_reversed":
            _read_reversed_swap(first, second)
        elif hit.key == "either":
            _read_choice(first, second)


def _goes_on_swapping(reading: Reading, spots: list[Spot], first: Spot, second: Spot) -> bool:
    """As the second half of "swap Rome for Pisa and Bari for Lecce" does."""
    follows_swap = any(spot.role == Role.REPLACED and spot.at < first.at for spot in spots)
    return follows_swap and first.id in reading.places and second.id not in reading.places


def _read_route(first: Spot, second: Spot) -> None:
    if second.role in (*UNCUED, Role.VISIT, Role.BOARDING):
        second.role = Role.VISIT
        if first.role in (*UNCUED, Role.HOME, Role.HERE, Role.BOARDING, Role.VISIT):
            first.role = Role.FROM


def _dash_is_route(reading: Reading, spots: list[Spot], first: Spot, second: Spot) -> bool:
    """A dash or an arrow leads from home, unless it strings together the stops of a tour."""
    chain = next(each for each in lists_of(reading.message, spots) if first in each)
    has_origin = any(spot.role in STARTS for spot in spots if spot is not first)
    if chain[0] is not first or has_origin or first.is_area:
        return False
    if len(chain) > 2:
        is_abroad = first.id.partition("/")[0] not in {spot.id.partition("/")[0] for spot in chain[1:]}
        is_one_country = len({spot.id.partition("/")[0] for spot in chain[1:]}) == 1
        return chain[-1].id == first.id or (is_abroad and is_one_country)
    is_arrow = reading.message.tokens[second.at - 1].word == "→"
    is_timetable_style = not first.place.said.isascii() or first.place.said.isupper()
    is_timetable_style |= bool(reading.message.of("place_verb", "fare"))
    return is_arrow or (is_timetable_style and first.role in UNCUED and len(spots) == 2)


def _read_reversed_swap(first: Spot, second: Spot) -> None:
    if first.role in STARTS:
        second.role = Role.ELSEWHERE
    else:
        first.role, second.role = Role.REPLACEMENT, Role.REPLACED


def _read_choice(first: Spot, second: Spot) -> None:
    if first.role in (*STARTS, Role.ELSEWHERE):
        first.role = second.role = Role.ELSEWHERE
    elif first.role == Role.REMOVE:
        second.role = Role.REMOVE
    else:
        first.role = second.role = Role.COMPARE
