"""Finds the named places that are better seen in a day from another stop than slept in."""

from functools import lru_cache
from itertools import chain

from tripgraph import atlas
from tripgraph.atlas.sights import OUTING_HOURS, Sight, all_sights
from tripgraph.routes.distance import km_between, km_between_places
from tripgraph.routes.stays import is_area, known_stays, stay_at
from tripgraph.routes.stops import Stop

_FURTHEST_KM = 120
_SAME_SPOT_KM = 3
_WIDEST_SIGHT_KM = 60  # from the middle of a great lake to the shore that is visited
_SHORTEST_HOST_DAYS = 3  # with fewer, arriving and leaving leave no whole day


def split_off_day_trips(
    asked: tuple[Stop, ...], total: int, scope_id: str, ruled_out: frozenset[str]
) -> tuple[tuple[Stop, ...], tuple[str, ...]]:
    """The stops that remain, and the ids of the day trips. A place with days of its own always remains."""
    crowded = 0 < total < sum(stop.days if stop.stated else 1 for stop in asked)
    hosts = [stop for stop in asked if stop.stated and stop.days >= _SHORTEST_HOST_DAYS and not is_area(stop.place_id)]
    stops, day_trips = {stop.place_id: stop for stop in asked}, []
    for id in (stop.place_id for stop in asked if not (stop.stated or is_area(stop.place_id))):
        base_id = outing.place_id if (outing := outing_at(id)) else ""
        if base_id and base_id not in ruled_out and scope_id and atlas.load().contains(scope_id, base_id):
            stops.setdefault(base_id, Stop(base_id))
        if base_id in stops or (crowded and any(_can_be_seen_from(id, host.place_id) for host in hosts)):
            del stops[id]
            day_trips.append(id)
    return tuple(stops.values()), tuple(day_trips)


@lru_cache(maxsize=1024)
def outing_at(place_id: str) -> Sight | None:
    """Another destination's outing that a place stands for, as Versailles does for the palace among Paris's sights."""
    entry = atlas.load().get(place_id)
    if entry is None or place_id in known_stays():
        return None
    names = (entry.name_zh, f"{entry.name_zh}景区")
    named = (each for each in all_sights() if each.name_zh in names and km_between(each, entry) <= _WIDEST_SIGHT_KM)
    there = (each for each in all_sights() if each.hours >= OUTING_HOURS and km_between(each, entry) <= _SAME_SPOT_KM)
    return next(chain(named, there), None)


def _can_be_seen_from(place_id: str, host_id: str) -> bool:
    """Pisa is a day trip from Florence, but Florence is none from Pisa."""
    km = km_between_places(place_id, host_id)
    return km is not None and km <= _FURTHEST_KM and stay_at(place_id).appeal <= stay_at(host_id).appeal
