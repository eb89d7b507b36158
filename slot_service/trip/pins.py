"""The user's say on single items of the itinerary."""

from slot_service import facts, limits, sanitiser
from slot_service.lists import check_room, first, put, take
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph.v1.annotations_pb2 import Pin
from tripgraph.v1.signal_pb2 import PinCommand


def change(turn: Turn, command: PinCommand) -> None:
    given, pins = command.pin, turn.state.annotations.pins
    key = facts.pin_key(given)
    item_id = sanitiser.clean_text(turn, given.item_id, key)
    if command.remove:
        if not take(pins, lambda pin: pin.item_id == item_id):
            raise UnknownError(key, f"The item {sanitiser.shown(item_id)} is not pinned.", "这一项没有被固定。")
        return
    old = first(pins, lambda pin: pin.item_id == item_id) or Pin()
    entry = turn.policy.atlas.get(item_id)
    name = sanitiser.clean_text(turn, given.name, key, limits.NAME_LENGTH) or old.name
    if not item_id:
        raise RefusedError(key, "A pin needs the id of its item.", "没看出是哪一项。")
    if given.day and turn.state.days < sanitiser.day_count(given.day, key) and turn.state.days:
        raise RefusedError(key, f"The trip has no day {given.day}.", f"行程里没有第{given.day}天。")
    place_id = sanitiser.known_place_id(turn, given.place_id, key) or old.place_id or (entry.parent_id if entry else "")
    pin = Pin(item_id=item_id, name=name, place_id=place_id, day=given.day, dropped=given.dropped)
    put(pins, pin, lambda other: other.item_id == item_id)
    check_room(len(pins), limits.PINS, key, "pins", "固定的行程项")
