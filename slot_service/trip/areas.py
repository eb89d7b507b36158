"""What follows from where places lie: narrowing, the scope, what is set aside with a city, and the focus."""

from collections.abc import MutableSequence
from typing import TypeVar

from slot_service import limits, sanitiser
from slot_service.lists import first, keep_latest, refill, take
from slot_service.trip import stays
from slot_service.turn import Turn
from tripgraph import keys
from tripgraph.atlas import Atlas
from tripgraph.v1.facts_pb2 import KeyDay, Place, Venue
from tripgraph.v1.state_pb2 import TripState

_WIDE = ("continent", "country", "region")

Local = TypeVar("Local", Venue, KeyDay)


def listed(state: TripState, place_id: str) -> Place | None:
    return first(state.destinations, lambda place: place.id == place_id)


def related(atlas: Atlas, one: str, other: str) -> bool:
    return one == other or atlas.contains(one, other) or atlas.contains(other, one)


def narrows(atlas: Atlas, area_id: str, place_id: str) -> bool:
    """Whether a place lies in a country or region, and so can stand for it."""
    area = atlas.get(area_id)
    return area is not None and area.kind in _WIDE and atlas.contains(area_id, place_id)


def reaches(atlas: Atlas, state: TripState, place_id: str) -> bool:
    """Whether the trip goes to a place, or to an area around or within it."""
    return any(related(atlas, other.id, place_id) for other in state.destinations)


def narrow(turn: Turn) -> None:
    """A country or region gives way to the destinations inside it, and stays as the scope."""
    state, atlas = turn.state, turn.policy.atlas
    for area in list(state.destinations):
        inside = [place for place in state.destinations if narrows(atlas, area.id, place.id)]
        if not inside:
            continue
        if area.days and not area.days_inherited:
            stays.keep_area_days(turn, area, inside)
        order = [place for each in state.destinations for place in (inside if each.id == area.id else [each])]
        if not atlas.contains(state.scope.id, area.id):
            state.scope.CopyFrom(area)
            stays.clear_stay(state.scope)
        refill(state.destinations, {place.id: place for place in order}.values())
        turn.note(stays.narrowed(area.id))


def settle(turn: Turn) -> None:
    """Brings the scope, the venues and the key days in line with the destinations."""
    state, before = turn.state, turn.before
    _settle_scope(turn)
    if not state.destinations:
        _go_where_the_venues_are(turn)
    now, earlier = [place.id for place in state.destinations], [place.id for place in before.destinations]
    if now == earlier:
        return
    memory = state.memory
    if earlier:
        refill(memory.previous_destinations, before.destinations)
        memory.previous_scope.CopyFrom(before.scope)
    _rule_out(turn, earlier)
    _move_with_their_city(turn, state.venues, memory.set_aside_venues, limits.VENUES)
    _move_with_their_city(turn, state.key_days, memory.set_aside_key_days, limits.KEY_DAYS)


def settle_focus(turn: Turn) -> None:
    """The destination last named; else the focus stays; if it was removed, the last in the list."""
    state = turn.state
    if not state.destinations:
        state.ClearField("focus")
        return
    focus = listed(state, turn.last_named) or listed(state, state.focus.id) or state.destinations[-1]
    state.focus.CopyFrom(focus)


def _rule_out(turn: Turn, earlier: list[str]) -> None:
    """Places that left the trip are not to be proposed, until the traveller goes there after all."""
    state, atlas = turn.state, turn.policy.atlas
    ids = dict.fromkeys([*state.ruled_out_place_ids, *(id for id in earlier if not reaches(atlas, state, id))])
    visited = [id for id in ids for place in state.destinations if id == place.id or atlas.contains(id, place.id)]
    refill(state.ruled_out_place_ids, [id for id in ids if id not in visited][-limits.RULED_OUT :])


def _settle_scope(turn: Turn) -> None:
    state = turn.state
    scope_id = state.scope.id
    if not scope_id or any(turn.policy.atlas.contains(scope_id, place.id) for place in state.destinations):
        return
    if not state.destinations:
        state.destinations.append(state.scope)
    state.ClearField("scope")


def _go_where_the_venues_are(turn: Turn) -> None:
    state, atlas = turn.state, turn.policy.atlas
    wanted: list[Venue | KeyDay] = [*(venue for venue in state.venues if not venue.refused), *state.key_days]
    for local in wanted:
        if local.evidence.turn == turn.number and atlas.get(local.place_id) and not listed(state, local.place_id):
            city = Place(id=local.place_id, evidence=local.evidence)
            sanitiser.name_place(atlas, city, turn.language)
            state.destinations.append(city)
            turn.note(keys.DESTINATIONS)
    del state.destinations[limits.DESTINATIONS :]


def _move_with_their_city(turn: Turn, live: MutableSequence[Local], aside: MutableSequence[Local], most: int) -> None:
    atlas, state = turn.policy.atlas, turn.state

    def here(local: Local) -> bool:
        return reaches(atlas, state, local.place_id)

    def name(local: Local) -> str:
        return local.id if isinstance(local, Venue) else local.topic

    leaving = take(live, lambda local: reaches(atlas, turn.before, local.place_id) and not here(local))
    taken = {name(local) for local in live}
    returning = {name(local): local for local in take(aside, here) if name(local) not in taken}
    live.extend(list(returning.values())[: most - len(live)])
    aside.extend(leaving)
    keep_latest(aside, limits.SET_ASIDE)
