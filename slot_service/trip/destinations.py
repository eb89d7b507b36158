"""The origin, and the operations on the list of destinations."""

from collections.abc import Callable, Sequence

from slot_service import limits, sanitiser
from slot_service.lists import check_room, keep_latest, refill, take
from slot_service.trip import areas, stays, wishes
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys, wording
from tripgraph.v1 import signal_pb2
from tripgraph.v1.facts_pb2 import Place, Venue
from tripgraph.v1.signal_pb2 import DestinationCommand, DestinationOperation, OriginCommand, Signal, VenueCommand
from tripgraph.v1.state_pb2 import Choice

_MOST_TO_OFFER = 4


def set_origin(turn: Turn, command: OriginCommand) -> None:
    if not command.HasField("place"):
        turn.state.ClearField("origin")
        return
    given = Place(id=command.place.id, said=command.place.said or command.place.name)
    turn.state.origin.CopyFrom(sanitiser.place(turn, given, keys.ORIGIN))


def change(turn: Turn, command: DestinationCommand) -> None:
    operation = command.operation
    if not operation or operation not in DestinationOperation.values():
        raise sanitiser.no_operation(keys.DESTINATIONS)
    places = _travelled_to(turn, command)
    if command.places and not places:
        return
    if not places and operation != signal_pb2.DESTINATION_OPERATION_GO_BACK:
        raise RefusedError(keys.DESTINATIONS, "The command names no place.", "没看出是哪个目的地。")
    if operation == signal_pb2.DESTINATION_OPERATION_REPLACE:
        _replace(turn, places, [sanitiser.place(turn, old) for old in command.replaced])
    elif operation in _OPERATIONS:
        _OPERATIONS[operation](turn, places)
    if operation != signal_pb2.DESTINATION_OPERATION_REMOVE:
        for place in places:
            _mention(turn, place)
    if operation != signal_pb2.DESTINATION_OPERATION_FOCUS:
        turn.note(keys.DESTINATIONS)
        areas.narrow(turn)
    check_room(len(turn.state.destinations), limits.DESTINATIONS, keys.DESTINATIONS, "destinations", "目的地")


def signal(
    operation: DestinationOperation.ValueType, places: Sequence[Place], replaced: Sequence[Place] = ()
) -> Signal:
    """A command to offer as a choice. Its places keep only what names them, and their days."""
    brief = [Place(id=place.id, said=place.said, days=place.days or None) for place in places]
    making_way = [Place(id=place.id, said=place.said) for place in replaced]
    return Signal(destination=DestinationCommand(operation=operation, places=brief, replaced=making_way))


def _travelled_to(turn: Turn, command: DestinationCommand) -> list[Place]:
    """The command's places, each once, less venues (which go under their city) and the way home."""
    places: dict[str, Place] = {}
    for given in command.places:
        place = sanitiser.place(turn, given)
        entry = turn.policy.atlas.get(place.id)
        if entry and entry.kind == "venue":
            if command.operation not in _ONLY_TALK:
                removed = command.operation == signal_pb2.DESTINATION_OPERATION_REMOVE
                wishes.change_venue(turn, VenueCommand(venue=Venue(id=place.id, refused=removed)))
        elif place.days or place.id not in places:
            places[place.id] = place
    home = places.get(turn.state.origin.id)
    if home and len(places) > 1 and not (home.days or turn.is_edit or areas.listed(turn.state, home.id)):
        del places[home.id]
    return list(places.values())


def _mention(turn: Turn, place: Place) -> None:
    """Takes the spelling and days of a place that was named and is in the trip, and turns the focus to it."""
    state = turn.state
    if known := areas.listed(state, place.id):
        known.said = place.said
        turn.last_named = place.id
        if place.days:
            stays.set_stay(turn, known, place.days)
    elif place.days and place.id == state.scope.id:
        stays.set_total(turn, place.days)


def _add(turn: Turn, places: list[Place]) -> None:
    state = turn.state
    for place in places:
        if not areas.listed(state, place.id) and place.id != state.scope.id:
            state.destinations.append(_with_earlier_days(turn, place))


def _with_earlier_days(turn: Turn, place: Place) -> Place:
    """A city that was only just dropped comes back with its days."""
    earlier = {other.id: other for other in turn.state.memory.previous_destinations}
    now = turn.state.destinations
    untouched = now and all(other.id in earlier and earlier[other.id].days == other.days for other in now)
    return earlier[place.id] if untouched and place.id in earlier else place


def _visit(turn: Turn, places: list[Place]) -> None:
    """A place that is related to the trip's, or comes with one of them, joins; any other takes their place."""
    state, atlas = turn.state, turn.policy.atlas
    ids = [other.id for other in (*state.destinations, state.scope) if other.id]
    if keys.DESTINATIONS in turn.said or any(areas.related(atlas, new.id, id) for new in places for id in ids):
        _add(turn, places)
    else:
        _replace(turn, places, [])


def _what_about(turn: Turn, places: list[Place]) -> None:
    state, atlas = turn.state, turn.policy.atlas
    new = [place for place in places if not areas.listed(state, place.id) and place.id != state.scope.id]
    if any(areas.narrows(atlas, other.id, place.id) for place in new for other in state.destinations):
        _add(turn, new)
    elif new:
        _replace(turn, new, [])


def _replace(turn: Turn, places: list[Place], replaced: list[Place]) -> None:
    state = turn.state
    leaving = [other.id for other in _inside(turn, replaced)]
    if replaced and not leaving and turn.is_edit:
        raise _not_in_trip(replaced[0])
    if not leaving and len(turn.before.destinations) > len(state.destinations):
        _add(turn, places)  # What makes way was removed earlier in the message.
        return
    if not leaving and len(state.destinations) > 1:
        raise _which_way(turn, places)
    leaving = leaving or [other.id for other in state.destinations]
    staying = {other.id for other in state.destinations if other.id not in leaving}
    order: list[Place] = []
    for other in state.destinations:
        if other.id in staying:
            order.append(other)
        elif other.id == leaving[0]:
            order += [place for place in places if place.id not in staying]
    _replace_all(turn, order or places)


def _replace_all(turn: Turn, places: list[Place]) -> None:
    """A country that holds some of the places stays for now, to be narrowed to them."""
    state, atlas = turn.state, turn.policy.atlas
    around = [
        area
        for area in state.destinations
        if all(area.id != place.id for place in places)
        and any(areas.narrows(atlas, area.id, place.id) for place in places)
    ]
    refill(state.destinations, [*(areas.listed(state, place.id) or place for place in places), *around])


def _keep_only(turn: Turn, places: list[Place]) -> None:
    state = turn.state
    refill(state.destinations, _inside(turn, places))
    _add(turn, places)
    if len(state.destinations) == 1 and not any(place.id == state.scope.id for place in places):
        state.ClearField("scope")


def _remove(turn: Turn, places: list[Place]) -> None:
    state = turn.state
    for place in places:
        removed = _inside(turn, [place])
        take(state.destinations, removed.__contains__)
        if place.id == state.scope.id:
            state.ClearField("scope")
        elif not removed and turn.is_edit:
            raise _not_in_trip(place)
        elif not removed and place.id not in state.ruled_out_place_ids:
            turn.remark(
                f"{place.name} isn't in the trip, and I'll leave it out.",
                f"行程里本来就没有{place.name}，之后也不会安排。",
            )
        if place.id not in state.ruled_out_place_ids:
            state.ruled_out_place_ids.append(place.id)
    keep_latest(state.ruled_out_place_ids, limits.RULED_OUT)


def _go_back(turn: Turn, places: list[Place]) -> None:
    state, memory = turn.state, turn.state.memory
    earlier = {place.id for place in memory.previous_destinations}
    now = {place.id for place in state.destinations}
    named = {place.id for place in places}
    if not places and not earlier:
        raise UnknownError(keys.DESTINATIONS, "There is no earlier destination to go back to.", "之前没有别的目的地。")
    if named and now < earlier and named < earlier - now:
        _add(turn, places)  # Only some of those that were dropped come back.
    elif not places or named == earlier or (named <= earlier - now and earlier & now):
        refill(state.destinations, memory.previous_destinations)
        if len(earlier) == 1 and state.days and not memory.previous_scope.id:
            state.destinations[0].ClearField("days")  # A switch keeps the length.
        state.ClearField("scope")
        if memory.previous_scope.id:
            state.scope.CopyFrom(memory.previous_scope)
    elif named <= earlier - now:
        _replace_all(turn, places)
    elif not named <= now:
        _replace(turn, places, [])


def _inside(turn: Turn, places: list[Place]) -> list[Place]:
    """The destinations that the places stand for: themselves, or for a country or region its cities."""
    atlas = turn.policy.atlas
    return [
        other
        for other in turn.state.destinations
        if any(place.id == other.id or areas.narrows(atlas, place.id, other.id) for place in places)
    ]


def _compare(turn: Turn, places: list[Place]) -> None:
    several = len(turn.state.destinations) > 1
    operation = signal_pb2.DESTINATION_OPERATION_ADD if several else signal_pb2.DESTINATION_OPERATION_VISIT
    offered = places[:_MOST_TO_OFFER]
    if all(areas.listed(turn.state, place.id) for place in offered):
        return
    choices = [Choice(id=place.id, text=place.name, signals=[signal(operation, [place])]) for place in offered]
    question = turn.choose(keys.DESTINATIONS, "Which shall I plan for?", "你想去哪一个？", choices)
    raise RefusedError(keys.DESTINATIONS, "A comparison picks no destination.", "还没定下去哪一个。", question)


def _which_way(turn: Turn, places: list[Place]) -> RefusedError:
    names = wording.listed([place.name for place in places], turn.language)
    add = signal(signal_pb2.DESTINATION_OPERATION_ADD, places)
    choices = [Choice(id="add", text=turn.say("add to the trip", "加进行程"), signals=[add])]
    for old in turn.state.destinations[:_MOST_TO_OFFER]:
        swap = signal(signal_pb2.DESTINATION_OPERATION_REPLACE, places, [old])
        choices.append(
            Choice(id=f"replace:{old.id}", text=turn.say(f"replace {old.name}", f"换掉{old.name}"), signals=[swap])
        )
    alone = signal(signal_pb2.DESTINATION_OPERATION_REPLACE_ALL, places)
    choices.append(Choice(id="replace_all", text=turn.say("replace them all", "全部换掉"), signals=[alone]))
    question = turn.choose(keys.DESTINATIONS, f"How should {names} fit in?", f"{names}怎么安排？", choices)
    return RefusedError(
        keys.DESTINATIONS,
        f"The trip has several destinations, so say whether {names} is added or which one makes way.",
        f"行程里有好几个目的地，不确定{names}是加上还是替换。",
        question,
    )


def _not_in_trip(place: Place) -> UnknownError:
    return UnknownError(
        keys.DESTINATIONS, f"{place.name} is not a destination of this trip.", f"行程里没有{place.name}。"
    )


_OPERATIONS: dict[int, Callable[[Turn, list[Place]], None]] = {
    signal_pb2.DESTINATION_OPERATION_VISIT: _visit,
    signal_pb2.DESTINATION_OPERATION_ADD: _add,
    signal_pb2.DESTINATION_OPERATION_REMOVE: _remove,
    signal_pb2.DESTINATION_OPERATION_REPLACE_ALL: _replace_all,
    signal_pb2.DESTINATION_OPERATION_KEEP_ONLY: _keep_only,
    signal_pb2.DESTINATION_OPERATION_GO_BACK: _go_back,
    signal_pb2.DESTINATION_OPERATION_WHAT_ABOUT: _what_about,
    signal_pb2.DESTINATION_OPERATION_COMPARE: _compare,
}
_ONLY_TALK = (signal_pb2.DESTINATION_OPERATION_FOCUS, signal_pb2.DESTINATION_OPERATION_COMPARE)
