"""The user's own marks on a trip: locks, pauses, notes, edges and pins."""

import re
from collections.abc import Collection, MutableSequence

from slot_service import facts, limits, sanitiser
from slot_service.lists import check_room, first, put, take
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys
from tripgraph.v1.annotations_pb2 import EdgeType, Link, NodeType, Note, Pin
from tripgraph.v1.signal_pb2 import LinkCommand, MarkCommand, NoteCommand, PinCommand

_NOTE_KEY = re.compile(rf"{keys.NOTE_PREFIX}[\w.-]{{1,60}}")


def mark(turn: Turn, command: MarkCommand) -> None:
    marks, key = turn.state.annotations, command.key
    if not (command.HasField("locked") or command.HasField("paused")):
        raise sanitiser.no_operation(key)
    _check_exists(turn, key)
    if command.paused and key == keys.GOAL:
        raise RefusedError(key, "The goal can't be paused.", "旅行目标不能暂停。")
    if command.HasField("locked"):
        _toggle(marks.locked_keys, key, command.locked)
    if command.HasField("paused"):
        _toggle(marks.paused_keys, key, command.paused)


def change_note(turn: Turn, command: NoteCommand) -> None:
    given, notes = command.note, turn.state.annotations.notes
    key = given.key or _new_note_key(turn)
    if command.remove:
        if not take(notes, lambda note: note.key == given.key):
            raise UnknownError(key, f"The trip has no note {sanitiser.shown(given.key)}.", "没有这条备注。")
        return
    if not _NOTE_KEY.fullmatch(key):
        raise RefusedError(key, f'A note\'s key is "note:" and an id, not {sanitiser.shown(key)}.', "备注的编号不对。")
    note = Note()
    note.CopyFrom(given)
    note.key, note.text = key, sanitiser.clean_text(turn, given.text, key, limits.NOTE_LENGTH)
    note.evidence.CopyFrom(turn.evidence)
    if not note.text:
        raise RefusedError(key, "A note needs a text.", "备注不能是空的。")
    if note.type not in NodeType.values():
        raise RefusedError(key, f"{note.type} is not a type of node.", "备注的类型不对。")
    sanitiser.share(note.importance, "importance", key)
    sanitiser.share(note.confidence, "confidence", key)
    put(notes, note, lambda other: other.key == key)
    check_room(notes, limits.NOTES, key, "notes", "备注")


def change_link(turn: Turn, command: LinkCommand) -> None:
    link, links = command.link, turn.state.annotations.links
    key = link.source_key

    def same(other: Link) -> bool:
        return (other.source_key, other.target_key) == (link.source_key, link.target_key)

    if command.remove:
        if not take(links, same):
            raise UnknownError(key, "You drew or cut no edge between these two nodes.", "这两项之间没有你改过的连线。")
        return
    _check_exists(turn, link.source_key)
    _check_exists(turn, link.target_key)
    if link.source_key == link.target_key:
        raise RefusedError(key, "An edge can't lead from a node to itself.", "连线不能连到自己。")
    if link.type not in EdgeType.values():
        raise RefusedError(key, f"{link.type} is not a type of edge.", "连线的类型不对。")
    sanitiser.share(link.confidence, "confidence", key)
    put(links, link, same)
    check_room(links, limits.LINKS, key, "edges of your own", "自定义连线")


def change_pin(turn: Turn, command: PinCommand) -> None:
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
    check_room(pins, limits.PINS, key, "pins", "固定的行程项")


def prune(turn: Turn) -> None:
    """Marks and edges go when what they were on goes."""
    marks = turn.state.annotations
    if not (marks.locked_keys or marks.paused_keys or marks.links):
        return
    live = _live_keys(turn)
    take(marks.locked_keys, lambda key: key not in live)
    take(marks.paused_keys, lambda key: key not in live)
    take(marks.links, lambda link: link.source_key not in live or link.target_key not in live)


def _live_keys(turn: Turn) -> Collection[str]:
    return {keys.GOAL, *facts.of_trip(turn.state, turn.policy.atlas)}


def _check_exists(turn: Turn, key: str) -> None:
    if key not in _live_keys(turn):
        raise UnknownError(key, f"The trip has nothing with the key {sanitiser.shown(key)}.", "行程里没有这一项。")


def _toggle(marked: MutableSequence[str], key: str, on: bool) -> None:
    if not on:
        take(marked, key.__eq__)
    elif key not in marked:
        marked.append(key)


def _new_note_key(turn: Turn) -> str:
    taken = {note.key for note in (*turn.before.annotations.notes, *turn.state.annotations.notes)}
    numbered = (f"{keys.NOTE_PREFIX}{turn.number}-{number}" for number in range(1, len(taken) + 2))
    return next(key for key in numbered if key not in taken)
