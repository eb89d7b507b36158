"""The route that a state gives, completed where it is open."""

from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from tripgraph import atlas
from tripgraph.routes.day_trips import split_off_day_trips
from tripgraph.routes.distance import LONG_HAUL_KM, km_between_places
from tripgraph.routes.ordering import Anchors, around_key_days, shortest_order
from tripgraph.routes.seasons import months_of
from tripgraph.routes.stays import is_area, stays_within
from tripgraph.routes.stops import Stop, Taste, share_days, usual_days, with_more_places, with_time_at_the_end
from tripgraph.v1.facts_pb2 import CONCERN_EFFORT, CONCERN_PACE, CONSTRAINT_KIND_MOBILITY, Constraint, KeyDay
from tripgraph.v1.state_pb2 import TripState

MOST_DAYS = 366


@dataclass(frozen=True, slots=True)
class Route:
    """Stops in order. One that the trip is too short for has no days."""

    stops: tuple[Stop, ...] = ()
    assumed: bool = False  # it says more than the state does
    squeezed: bool = False  # the stays did not fit the trip's length
    day_trips: tuple[str, ...] = ()  # named places that are seen from a stop

    @property
    def days(self) -> int:
        return sum(stop.days for stop in self.stops)


def limits_effort(limit: Constraint) -> bool:
    return limit.kind == CONSTRAINT_KIND_MOBILITY or CONCERN_EFFORT in limit.concerns


def goes_slowly(state: TripState) -> bool:
    wished = any(wish.topic == "slow_pace" and not wish.avoid for wish in state.preferences)
    return wished or any(limits_effort(limit) or CONCERN_PACE in limit.concerns for limit in state.constraints)


def trip_length(state: TripState) -> int:
    """The trip's days, or 0 while they are unknown."""
    if not state.days and state.start_date and state.end_date:
        return max((date.fromisoformat(state.end_date) - date.fromisoformat(state.start_date)).days + 1, 0)
    return state.days


def key_day_number(key_day: KeyDay, start_date: str, length: int) -> int | None:
    """The day of the trip that a key day falls on, perhaps outside the trip. None where that cannot be told."""
    if key_day.date and start_date:
        return (date.fromisoformat(key_day.date) - date.fromisoformat(start_date)).days + 1
    return length + 1 + key_day.day if key_day.day < 0 else key_day.day or None


def route_of(state: TripState) -> Route:
    """The route for a state from which `in_force` has taken what is paused."""
    scope_id = state.scope.id
    named = tuple(
        Stop(place.id, place.days, place.days > 0 and not place.days_inherited) for place in state.destinations
    ) or ((Stop(scope_id),) if scope_id else ())
    if not named:
        return Route()
    total, ruled_out = min(trip_length(state), MOST_DAYS), frozenset({state.origin.id, *state.ruled_out_place_ids})
    asked, day_trips = split_off_day_trips(named, total, scope_id, ruled_out)
    anchors = tuple(
        (number, key_day.place_id)
        for key_day in state.key_days
        if (number := key_day_number(key_day, state.start_date, total)) and 0 < number <= total
    )
    needed = [day.place_id for day in state.key_days] + [v.place_id for v in state.venues if not v.refused]
    long_haul = (km_between_places(state.origin.id, asked[0].place_id) or 0) >= LONG_HAUL_KM
    taste = Taste(
        needed=tuple(dict.fromkeys(filter(None, needed))),
        ruled_out=ruled_out.union(day_trips),
        wished_tags=frozenset(wish.topic for wish in state.preferences if not wish.avoid),
        gentle=goes_slowly(state),
        months=months_of(state),
        days_in_the_air=2 * long_haul / len(asked),
    )
    route = _complete(asked, total, scope_id, state.origin.id, anchors, taste)
    return replace(route, assumed=route.assumed or not set(asked) <= set(named), day_trips=day_trips)


@lru_cache(maxsize=1024)
def _complete(
    asked: tuple[Stop, ...], total: int, scope_id: str, origin_id: str, anchors: Anchors, taste: Taste
) -> Route:
    length = total or min(sum(map(usual_days, asked)), MOST_DAYS)
    squeezed = sum(stop.days if stop.stated else 1 for stop in asked) > length
    stops = share_days(_with_spare_days_used(asked, length, scope_id, taste), length)
    if not any(stop.stated for stop in asked) or len(stops) > len(asked):
        stops = _ordered(stops, asked, origin_id)
    stops = _with_areas_toured(stops, origin_id, taste)
    # Days that were given to one of several countries stay in it.
    days_may_move = len(asked) == 1 or not any(stop.stated and is_area(stop.place_id) for stop in asked)
    if taste.days_in_the_air and days_may_move:
        stops = share_days(stops, length, long_haul=True)
    if origin_id and days_may_move:
        stops = with_time_at_the_end(stops, {*(stop.place_id for stop in asked), *taste.needed})
    stops = around_key_days(stops, anchors)
    as_asked = [(stop.place_id, stop.days) for stop in stops] == [(stop.place_id, stop.days) for stop in asked]
    only_the_total = total > 0 and [stop.place_id for stop in stops] == [asked[0].place_id]
    return Route(tuple(stops), assumed=not (as_asked or only_the_total), squeezed=squeezed)


def _with_spare_days_used(asked: tuple[Stop, ...], length: int, scope_id: str, taste: Taste) -> list[Stop]:
    """Adds places where the traveller named a wider area, or gave every city its days and some remain."""
    stops = list(asked)
    if any(is_area(stop.place_id) and not stop.stated for stop in asked):
        return stops
    if not scope_id and all(stop.stated for stop in asked) and sum(stop.days for stop in asked) < length:
        scope_id = next((area.id for area in atlas.load().ancestors(asked[-1].place_id) if _has_choice(area.id)), "")
    if not scope_id or any(is_area(stop.place_id) for stop in asked):
        return stops
    return with_more_places(_with_needed(stops, scope_id, length, taste), scope_id, length, taste)


def _has_choice(area_id: str) -> bool:
    """Whether spare days can be spent in an area: a country, or a province with many places of its own."""
    return "/" not in area_id or (area_id.startswith("cn/") and len(stays_within(area_id)) > 2)


def _with_needed(stops: list[Stop], area_id: str, days: int, taste: Taste) -> list[Stop]:
    taken = {stop.place_id for stop in stops} | taste.ruled_out
    room = max(days - sum(stop.days if stop.stated else 1 for stop in stops), 0)
    needed = [Stop(id) for id in taste.needed if id not in taken and atlas.load().contains(area_id, id)]
    return stops + needed[:room]


def _ordered(stops: list[Stop], asked: tuple[Stop, ...], origin_id: str) -> list[Stop]:
    if all(stop.days for stop in stops):
        return shortest_order(stops, origin_id, keep_first=len(stops) == len(asked))
    return stops


def _with_areas_toured(stops: list[Stop], origin_id: str, taste: Taste) -> list[Stop]:
    """Puts cities in place of each country or region."""
    toured: list[Stop] = []
    for stop in stops:
        if not (stop.days and is_area(stop.place_id)):
            toured.append(stop)
            continue
        taken = taste.ruled_out | {other.place_id for other in (*stops, *toured)}
        own = replace(taste, ruled_out=taken)
        cities = with_more_places(_with_needed([], stop.place_id, stop.days, own), stop.place_id, stop.days, own)
        came_from = toured[-1].place_id if toured else origin_id
        toured += shortest_order(share_days(cities or [stop], stop.days), came_from, keep_first=False)
    return toured
