"""The typed difference between two states."""

from operator import attrgetter

from slot_service.facts import SECTIONS, Fact, Reader, differ
from tripgraph import keys
from tripgraph.atlas import Atlas
from tripgraph.trip import pick
from tripgraph.v1 import state_pb2
from tripgraph.v1.state_pb2 import Change, TripState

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
    return changes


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
