"""The user's own marks on the graph: locks, pauses, notes and edges."""

import re
from itertools import count

from slot_service import facts, limits, sanitiser
from slot_service.lists import check_room, refill, take
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys
from tripgraph.v1.annotations_pb2 import EdgeType, NodeType, Note
from tripgraph.v1.signal_pb2 import LinkCommand, MarkCommand, NoteCommand

_NOTE_KEY = re.compile(rf"{keys.NOTE_PREFIX}[\w.-]{{1,60}}")


class Sheet:
    """The annotations by key, so that an edit of thousands takes linear time. A refused command changes nothing."""

    def __init__(self, turn: Turn) -> None:
        marks = turn.state.annotations
        self._turn = turn
        self._locked, self._paused = dict.fromkeys(marks.locked_keys), dict.fromkeys(marks.paused_keys)
        self._notes = {note.key: note for note in marks.notes}
        self._links = {(link.source_key, link.target_key): link for link in marks.links}
        self._live = _live_keys(turn)
        self._characters = sum(len(note.text) for note in marks.notes)
        self._new_keys = (f"{keys.NOTE_PREFIX}{turn.number}-{number}" for number in count(1))

    def save(self) -> None:
        marks = self._turn.state.annotations
        refill(marks.locked_keys, self._locked)
        refill(marks.paused_keys, self._paused)
        refill(marks.notes, self._notes.values())
        refill(marks.links, self._links.values())

    def mark(self, command: MarkCommand) -> None:
        key = command.key
        if not (command.HasField("locked") or command.HasField("paused")):
            raise sanitiser.no_operation(key)
        self._check_exists(key)
        if command.paused and key == keys.GOAL:
            raise RefusedError(key, "The goal can't be paused.", "旅行目标不能暂停。")
        if command.HasField("locked"):
            _toggle(self._locked, key, command.locked)
        if command.HasField("paused"):
            _toggle(self._paused, key, command.paused)

    def note(self, command: NoteCommand) -> None:
        key = command.note.key
        if key in self._locked and not self._turn.is_edit:
            raise RefusedError(key, "That note is locked, so I left it.", "这条备注已锁定，没有改动。")
        if not command.remove:
            self._put_note(key or next(new for new in self._new_keys if new not in self._notes), command.note)
        elif key in self._notes:
            self._characters -= len(self._notes.pop(key).text)
            self._live.discard(key)
        else:
            raise UnknownError(key, f"The trip has no note {sanitiser.shown(key)}.", "没有这条备注。")

    def link(self, command: LinkCommand) -> None:
        link = command.link
        source, target = link.source_key, link.target_key
        if command.remove:
            if self._links.pop((source, target), None) is None:
                raise UnknownError(
                    source, "You drew or cut no edge between these nodes.", "这两项之间没有你改过的连线。"
                )
            return
        self._check_exists(source)
        self._check_exists(target)
        if source == target:
            raise RefusedError(source, "An edge can't lead from a node to itself.", "连线不能连到自己。")
        if link.type not in EdgeType.values():
            raise RefusedError(source, f"{link.type} is not a type of edge.", "连线的类型不对。")
        sanitiser.share(link.confidence, "confidence", source)
        links = len(self._links) + ((source, target) not in self._links)
        check_room(links, limits.LINKS, source, "edges of your own", "自定义连线")
        self._links[source, target] = link

    def _put_note(self, key: str, given: Note) -> None:
        if not _NOTE_KEY.fullmatch(key):
            raise RefusedError(
                key, f'A note\'s key is "note:" and an id, not {sanitiser.shown(key)}.', "备注的编号不对。"
            )
        note = Note()
        note.CopyFrom(given)
        note.key, note.text = key, sanitiser.clean_text(self._turn, given.text, key, limits.NOTE_LENGTH)
        note.evidence.CopyFrom(self._turn.evidence)
        if not note.text:
            raise RefusedError(key, "A note needs a text.", "备注不能是空的。")
        if note.type not in NodeType.values():
            raise RefusedError(key, f"{note.type} is not a type of node.", "备注的类型不对。")
        sanitiser.share(note.importance, "importance", key)
        sanitiser.share(note.confidence, "confidence", key)
        old = self._notes.get(key)
        characters = self._characters + len(note.text) - (len(old.text) if old else 0)
        check_room(len(self._notes) + (old is None), limits.NOTES, key, "notes", "备注")
        check_room(characters, limits.ALL_NOTES_LENGTH, key, "characters of notes", "备注的字数")
        self._notes[key], self._characters = note, characters
        self._live.add(key)

    def _check_exists(self, key: str) -> None:
        if key in self._live:
            return
        if key in facts.NOUNS and not self._turn.is_edit:
            english, chinese = facts.NOUNS[key]
            raise UnknownError(key, f"I don't know {english} yet.", f"还没有记下{chinese}。")
        raise UnknownError(key, f"The trip has nothing with the key {sanitiser.shown(key)}.", "行程里没有这一项。")


def prune(turn: Turn) -> None:
    """Marks and edges go when what they were on goes."""
    marks = turn.state.annotations
    if not (marks.locked_keys or marks.paused_keys or marks.links):
        return
    live = _live_keys(turn)
    take(marks.locked_keys, lambda key: key not in live)
    take(marks.paused_keys, lambda key: key not in live)
    take(marks.links, lambda link: link.source_key not in live or link.target_key not in live)


def _live_keys(turn: Turn) -> set[str]:
    return {keys.GOAL, *facts.of_trip(turn.state, turn.policy.atlas)}


def _toggle(marked: dict[str, None], key: str, on: bool) -> None:
    if on:
        marked[key] = None
    else:
        marked.pop(key, None)
