"""Puts the stops of a route in order: key days in their cities, and no doubling back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, combinations, pairwise, permutations

from tripgraph.routes.distance import LONG_HAUL_KM, km_between_places
from tripgraph.routes.stays import stay_at
from tripgraph.routes.stops import Stop

Anchors = tuple[tuple[int, str], ...]  # a day of the trip, and the place to be in on it

_MOST_TO_REORDER = 12
_WORTH_REORDERING = 0.8
_HUB_KM = 250  # the detour that beginning or ending at a big airport is worth
_GATEWAY_KM = 50  # more for each point of its appeal: long flights go to the best-known cities
_OVERLAND_KM = 600


def shortest_order(stops: Sequence[Stop], origin_id: str, *, keep_first: bool) -> list[Stop]:
    """The order with the least travel. With `keep_first` it is the traveller's own, unless that is a real detour."""
    if not 1 < len(stops) <= _MOST_TO_REORDER:
        return list(stops)
    legs = {(a.place_id, b.place_id): km_between_places(a.place_id, b.place_id) for a, b in permutations(stops, 2)}
    if None in legs.values():
        return list(stops)

    from_afar = (km_between_places(origin_id, stops[0].place_id) or 0) >= LONG_HAUL_KM

    def length(order: Sequence[Stop]) -> float:
        return sum(legs[a.place_id, b.place_id] or 0 for a, b in pairwise(order))

    def cost(order: Sequence[Stop]) -> float:
        first, last = stay_at(order[0].place_id), stay_at(order[-1].place_id)
        # From afar every city is about equally far, and the way in matters little.
        way_in = min(km_between_places(origin_id, first.place_id) or _OVERLAND_KM, _OVERLAND_KM) / 2
        ends = _HUB_KM * (1.2 * first.hub + 0.8 * last.hub - first.high) + 5 * first.appeal
        if from_afar:
            ends += _GATEWAY_KM * (first.hub * first.appeal + last.hub * last.appeal)
        return length(order) + way_in - ends + (order[0] != stops[0])

    best = list(stops)
    while cost(better := min(_reorderings(best, int(keep_first)), key=cost, default=best)) < cost(best):
        best = better
    return list(stops) if keep_first and length(best) > _WORTH_REORDERING * length(stops) else best


def around_key_days(stops: Sequence[Stop], anchors: Anchors) -> list[Stop]:
    """Reorders stops, and moves days that nobody stated, for as long as that brings key days into their cities."""
    best = list(stops)
    while len(best) <= _MOST_TO_REORDER and (missed := _days_off(best, anchors)):
        options = [*_shifts(best), best[::-1], *_reorderings(best, 0)]
        better = min(options, key=lambda option: (_days_off(option, anchors), round(_km(option))))
        if _days_off(better, anchors) >= missed:
            return list(stops) if missed >= 1 else best
        best = better
    return best


def _km(stops: Sequence[Stop]) -> float:
    return sum(km_between_places(a.place_id, b.place_id) or 0 for a, b in pairwise(stops))


def _days_off(stops: Sequence[Stop], anchors: Anchors) -> float:
    """By how many days the key days miss their cities. One on a day of arrival counts a little."""
    off = 0.0
    for stop, last in zip(stops, accumulate(stop.days for stop in stops), strict=True):
        first = last - stop.days + 1
        for day, place_id in anchors:
            if place_id == stop.place_id:
                off += max(first - day, day - last, 0) + 0.1 * (day == first > 1 and not stop.stated)
    return off


def _reorderings(stops: list[Stop], start: int) -> Iterator[list[Stop]]:
    """Every order that reversing one stretch, or moving one stop, gives."""
    for left, right in combinations(range(start, len(stops)), 2):
        before, stretch, after = stops[:left], stops[left : right + 1], stops[right + 1 :]
        yield before + stretch[::-1] + after
        yield before + stretch[1:] + stretch[:1] + after
        yield before + stretch[-1:] + stretch[:-1] + after


def _shifts(stops: list[Stop]) -> Iterator[list[Stop]]:
    for giver, taker in permutations([index for index, stop in enumerate(stops) if not stop.stated], 2):
        if stops[giver].days > 1:
            shifted = list(stops)
            shifted[giver] = replace(stops[giver], days=stops[giver].days - 1)
            shifted[taker] = replace(stops[taker], days=stops[taker].days + 1)
            yield shifted
