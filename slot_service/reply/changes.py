"""The typed difference between two states."""

from collections.abc import Iterator
from operator import attrgetter

from slot_service.facts import SECTIONS, Fact, Reader, differ
from tripgraph import keys
from tripgraph.atlas import Atlas
from tripgraph.trip import pick
from tripgraph.v1 import state_pb2
from tripgraph.v1.state_pb2 import Change, TripState

RULING_PREFIX = "rule_out:"
_SECTIONS = [(section, attrgetter(*fields)) for section, fields in SECTIONS]


def between(before: TripState, after: TripState, atlas: Atlas) -> list[Change]:
    earlier, later = Reader(before, atlas), Reader(after, atlas)
    changes = []
    for section, fields in _SECTIONS:
        if fields(before) == fields(after):
            continue
        old, new = dict(section(earlier)), dict(section(later))
        if keys.DESTINATIONS in old.keys() | new.keys() and not _reordered(before, after):
            old.pop(keys.DESTINATIONS, None)
            new.pop(keys.DESTINATIONS, None)
        language = later.language
        changes += [
            _change(key, old.get(key), fact, language) for key, fact in new.items() if differ(old.get(key), fact)
        ]
        changes += [
            Change(kind=state_pb2.CHANGE_KIND_REMOVED, key=key, before=fact.value, text=fact.gone)
            for key, fact in old.items()
            if key not in new
        ]
    if before.ruled_out_place_ids != after.ruled_out_place_ids and not _moves_places(changes):
        changes += _rulings(before, after, atlas)
    return changes


def _moves_places(changes: list[Change]) -> bool:
    return any(change.key.startswith((keys.DESTINATIONS, keys.SCOPE)) for change in changes)


def _rulings(before: TripState, after: TripState, atlas: Atlas) -> Iterator[Change]:
    """Ruling out a place that the trip lacks is a change of its own, so that an undo takes back that and no other."""
    language = after.language_code
    for place_id in sorted({*before.ruled_out_place_ids} ^ {*after.ruled_out_place_ids}):
        entry, key = atlas.get(place_id), RULING_PREFIX + place_id
        name = entry.name(language) if entry else place_id.partition("/")[2]
        if place_id in after.ruled_out_place_ids:
            text = pick(language, f"ruled out {name}", f"排除{name}")
            yield Change(kind=state_pb2.CHANGE_KIND_ADDED, key=key, after=name, text=text)
        else:
            text = pick(language, f"{name} is no longer ruled out", f"不再排除{name}")
            yield Change(kind=state_pb2.CHANGE_KIND_REMOVED, key=key, before=name, text=text)


def _reordered(before: TripState, after: TripState) -> bool:
    earlier, now = [place.id for place in before.destinations], [place.id for place in after.destinations]
    return [id for id in earlier if id in now] != [id for id in now if id in earlier]


def _change(key: str, old: Fact | None, new: Fact, language: str) -> Change:
    if old is None:
        return Change(kind=state_pb2.CHANGE_KIND_ADDED, key=key, after=new.value, text=new.phrase)
    text = new.phrase
    if old.value != new.value and not key.startswith(keys.conflict("")):
        text = with_aside(text, pick(language, f"was {old.value}", f"原为{old.value}"), language)
    return Change(kind=state_pb2.CHANGE_KIND_UPDATED, key=key, before=old.value, after=new.value, text=text)


def with_aside(text: str, aside: str, language: str) -> str:
    """Adds words in brackets, or to the brackets that the text ends with."""
    if text.endswith((")", "）")):
        return text[:-1] + pick(language, f"; {aside})", f"，{aside}）")
    return text + pick(language, f" ({aside})", f"（{aside}）")
