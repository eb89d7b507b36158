"""A route as something that the traveller can accept."""

from tripgraph import atlas, keys, wording
from tripgraph.routes.route import MOST_DAYS, Route, route_of, trip_length
from tripgraph.trip import in_force, pick
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.signal_pb2 import DESTINATION_OPERATION_REPLACE_ALL, DestinationCommand, Signal
from tripgraph.v1.state_pb2 import Choice, TripState

_ROUTE_KEYS = (keys.DESTINATIONS, keys.SCOPE, keys.DURATION, keys.stay(""))


def propose_route(state: TripState) -> Choice | None:
    """Cities, their order and their days, for a trip of known length that leaves some of that open."""
    if not state.days or not (state.destinations or state.scope.id):
        return None
    return as_choice(route_of(in_force(state)), state)


def as_choice(route: Route, state: TripState) -> Choice | None:
    """None where there is nothing to accept, or where accepting would overwrite stated days or something paused."""
    paused = any(key.startswith(_ROUTE_KEYS) for key in state.annotations.paused_keys)
    if not route.assumed or route.squeezed or paused or trip_length(state) > MOST_DAYS:
        return None
    places = [place_on_route(stop.place_id, stop.days, state) for stop in route.stops]
    places += [place_on_route(place_id, None, state) for place_id in route.day_trips]
    command = DestinationCommand(operation=DESTINATION_OPERATION_REPLACE_ALL, places=places)
    return Choice(id="yes", text=route_text(route, state), signals=[Signal(destination=command)])


def route_text(route: Route, state: TripState) -> str:
    """Such as "Rome 4 days → Florence 3 days"."""
    places = (place_on_route(stop.place_id, stop.days, state) for stop in route.stops if stop.days)
    language = state.language_code
    gap = pick(language, " ", "")
    stays = " → ".join(f"{place.name}{gap}{wording.days(place.days, language)}" for place in places)
    outings = wording.listed([place.name for place in state.destinations if place.id in route.day_trips], language)
    return stays + pick(language, f", with a day for {outings}", f"，其中{outings}当天往返") if outings else stays


def place_on_route(place_id: str, days: int | None, state: TripState) -> Place:
    """The traveller's own place where they named it, and else the atlas's."""
    for own in state.destinations:
        if own.id == place_id:
            return Place(
                id=own.id, name=own.name, said=own.said, full_name=own.full_name, unverified=own.unverified, days=days
            )
    entry = atlas.load().get(place_id)
    name = entry.name(state.language_code) if entry else state.scope.name
    full_name = atlas.load().full_name(place_id, state.language_code)
    return Place(id=place_id, name=name, said=name, full_name=full_name, days=days)
