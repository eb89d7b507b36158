"""Picks the places of a route, and splits the days among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import log2

from tripgraph import atlas
from tripgraph.atlas.sights import sights_in
from tripgraph.routes.distance import km_between_places
from tripgraph.routes.seasons import is_out_of_season
from tripgraph.routes.stays import Stay, is_area, stay_at, stays_within

_MOST_STOPS = 10
_SHORTEST_STAY = 2  # fewer days than this are spent on packing
_NEAR_KM = 400
_FLIGHT_KM = 1600  # past this, one flight is much like another
_AREA_DAYS = 7
_AFTERNOON_HOURS = 3
_NEXT_DOOR_KM, _MORNING_KM = 40, 320


@dataclass(frozen=True, slots=True)
class Stop:
    """A place on a route. `stated` marks days that the traveller gave."""

    place_id: str
    days: int = 0
    stated: bool = False


@dataclass(frozen=True, slots=True)
class Taste:
    """What bears on the choice of places."""

    needed: tuple[str, ...] = ()  # places that hold a must-see or a key day
    ruled_out: frozenset[str] = frozenset()
    wished_tags: frozenset[str] = frozenset()
    gentle: bool = False
    months: frozenset[int] = frozenset()
    days_in_the_air: float = 0  # of each area's days, those that the flights there and back take


def usual_days(stop: Stop) -> int:
    if stop.stated:
        return stop.days
    if is_area(stop.place_id):
        return min(_AREA_DAYS, sum(stay.days for stay in stays_within(stop.place_id)))
    return stay_at(stop.place_id).days


def with_more_places(stops: Sequence[Stop], area_id: str, days: int, taste: Taste) -> list[Stop]:
    """Adds an area's best places for as long as each gets about the days that it deserves."""
    chosen = list(stops)
    taken = {stop.place_id for stop in stops} | taste.ruled_out
    free = [
        stay
        for stay in stays_within(area_id)
        if stay.place_id not in taken and not (stay.high and taste.gentle) and not _is_ruled_out(stay, area_id, taste)
    ]
    free = [stay for stay in free if not is_out_of_season(stay.place_id, taste.months)]
    days_there = days - taste.days_in_the_air
    while free and len(chosen) < _MOST_STOPS:
        # A gentle trip moves house less often.
        spare = days_there - sum(usual_days(stop) + (taste.gentle and not stop.stated) / 2 for stop in chosen)
        if chosen and spare < _SHORTEST_STAY:
            break
        fitting = [stay for stay in free if stay.days <= spare + 1 or not chosen]
        # A day more at each stop with sights beats a stop whose days would all be left open.
        if spare <= sum(bool(sights_in(stop.place_id)) and not stop.stated for stop in chosen):
            fitting = [stay for stay in fitting if sights_in(stay.place_id)]
        if not fitting:
            break
        best = max(fitting, key=lambda stay: _draw(stay, chosen, taste))
        free.remove(best)
        chosen.append(Stop(best.place_id))
    return chosen


def _is_ruled_out(stay: Stay, area_id: str, taste: Taste) -> bool:
    """To refuse Tuscany is to refuse Florence."""
    places = atlas.load()
    return any(
        places.contains(area_id, id) and places.contains(id, stay.place_id) and is_area(id) for id in taste.ruled_out
    )


def _draw(stay: Stay, chosen: Sequence[Stop], taste: Taste) -> float:
    """A place's appeal to this traveller, less the bother of getting there."""
    best_sights = sights_in(stay.place_id)[:6]
    wished = sum(bool(sight.tags & taste.wished_tags) for sight in best_sights)
    km = min((km_between_places(stay.place_id, stop.place_id) or 0 for stop in chosen), default=0)
    return stay.appeal + min(wished, 3) * 0.7 - 1.2 * log2(min(max(km, _NEAR_KM), _FLIGHT_KM) / _NEAR_KM)


def share_days(stops: Sequence[Stop], total: int, *, long_haul: bool = False) -> list[Stop]:
    """Splits `total` days in proportion to the usual stays. Stated days change only where nothing else can.

    Stops for which not even one day is left come back with none.
    """
    usual = [usual_days(stop) for stop in stops]
    usual[0] += long_haul
    usual[-1] += long_haul
    open_ones = [index for index, stop in enumerate(stops) if not stop.stated]
    days = [stop.days if stop.stated else 1 for stop in stops]
    if sum(days) > total:
        # Stated days must give way in any case, and a single day somewhere would all be spent getting there.
        days = list(map(usual_days, stops))
    everyone = range(len(stops))
    for _ in range(total - sum(days)):
        index = min(open_ones or everyone, key=lambda i: (days[i] >= min(usual[i], 2), days[i] / usual[i], days[i]))
        days[index] += 1
    for _ in range(sum(days) - total):
        days[max(everyone, key=lambda i: (days[i], stops[i].stated, i))] -= 1
    return [replace(stop, days=count) for stop, count in zip(stops, days, strict=True)]


def with_time_at_the_end(stops: Sequence[Stop], wanted: Collection[str]) -> list[Stop]:
    """Two days at the last stop are one to arrive and one to go home.

    Where its best sight needs more, it takes a day from a longer stay, or else the least appealing stop that is not
    `wanted` leaves the route.
    """
    *others, last = stops
    open_ones = [index for index, stop in enumerate(others) if not stop.stated]
    if last.stated or last.days != _SHORTEST_STAY or not open_ones or _is_seen_on_arrival(last, others[-1]):
        return list(stops)
    if givers := [index for index in open_ones if others[index].days > _SHORTEST_STAY]:
        giver = max(givers, key=lambda index: others[index].days - usual_days(others[index]))
        others[giver] = replace(others[giver], days=others[giver].days - 1)
        return [*others, replace(last, days=last.days + 1)]
    spare = [stop for stop in reversed(stops) if not stop.stated and stop.place_id not in wanted]
    if not spare:
        return list(stops)
    least = min(spare, key=lambda stop: (bool(sights_in(stop.place_id)), stay_at(stop.place_id).appeal))
    fewer = share_days([stop for stop in stops if stop != least], sum(stop.days for stop in stops))
    return with_time_at_the_end(fewer, wanted)


def _is_seen_on_arrival(stop: Stop, came_from: Stop) -> bool:
    km, sights = km_between_places(came_from.place_id, stop.place_id) or 0, sights_in(stop.place_id)
    return km < _NEXT_DOOR_KM or (sights[0].hours < _AFTERNOON_HOURS if sights else km < _MORNING_KM)
