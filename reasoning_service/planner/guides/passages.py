"""Cuts a guide's records into passages, and finds the places that each is about."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tripgraph import atlas
from tripgraph.atlas import Entry, fold
from tripgraph.v1.planner_service_pb2 import Citation

_LONGEST_PASSAGE = 700
_LONGEST_EXCERPT = 240
_LONGEST_TITLE = 100
_PLACE_FIELDS = ("place", "city", "destination", "location", "地点", "城市", "目的地")
_TITLE_FIELDS = ("title", "name", "sight", "标题", "名称", "景点")
_AREAS = ("continent", "country", "region")
_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[.!?] )")


@dataclass(frozen=True, slots=True)
class Passage:
    collection: str
    title: str
    text: str
    place_ids: tuple[str, ...]  # none for advice that holds anywhere
    context: str  # its headings, or its place as written

    def is_about(self, place_id: str) -> bool:
        if place_id.startswith("unverified/"):
            return place_id in self.place_ids or place_id.partition("/")[2] in fold(self.context)
        return overlaps(place_id, self.place_ids)

    def citation(self) -> Citation:
        place_id = self.place_ids[0] if self.place_ids else ""
        return Citation(collection=self.collection, title=self.title, place_id=place_id, excerpt=self.excerpt)

    @property
    def excerpt(self) -> str:
        return shortened(" ".join(self.text.split()), _LONGEST_EXCERPT)


def overlaps(place_id: str, others: Iterable[str]) -> bool:
    """Whether a place is one of the others, lies inside one, or holds one."""
    places = atlas.load()
    return any(place_id == id or places.contains(id, place_id) or places.contains(place_id, id) for id in others)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def passages_of(collection: str, record: Mapping[str, Any]) -> Iterator[Passage]:
    fields = {fold(name).strip(): value for name, value in record.items() if value not in (None, "", [])}
    headings = fields.pop("headings") if isinstance(fields.get("headings"), list) else []
    place, title = _take(fields, _PLACE_FIELDS), _take(fields, _TITLE_FIELDS)
    labels = [place] if place else [*map(str, headings)] or [title]
    lines = [_plain(v) if name == "text" or len(fields) == 1 else f"{name}: {_plain(v)}" for name, v in fields.items()]
    places = _places_in_field(place) if place else _places_under([re.sub(r"[-_.]", " ", collection).title(), *labels])
    for text in _pieces("\n".join(lines) or ("" if headings else title)):
        ids = _narrowed_by_text(places, text)
        yield Passage(
            collection, shortened(title or collection, _LONGEST_TITLE), text, ids, " ".join([collection, *labels])
        )


def places_named(text: str, *, sure: bool = True) -> list[str]:
    """The ids of the places in a text. A sight stands for its destination."""
    matches = (match for match in atlas.load().find(text) if not (sure and match.needs_cue))
    return list(dict.fromkeys(_destination(match.entries[0]) for match in matches))


def _destination(entry: Entry) -> str:
    return entry.parent_id if entry.kind == "venue" else entry.id


def _take(fields: dict[str, Any], names: tuple[str, ...]) -> str:
    return next((_plain(fields.pop(name)) for name in names if name in fields), "")


def _plain(value: object) -> str:
    return ", ".join(map(_plain, value)) if isinstance(value, list) else str(value).strip()


def _places_in_field(place: str) -> list[str]:
    """ "Kyoto, Japan" is Kyoto. A name that the atlas lacks is a place all the same, and not advice for anywhere."""
    places = atlas.load()
    whole = [entry] if (entry := places.get(place)) else places.named(place)
    named = [_destination(whole[0])] if whole else places_named(place, sure=False)
    return _innermost(named) or [f"unverified/{fold(place)}"]


def _places_under(headings: list[str]) -> list[str]:
    """A lower heading narrows the place, or changes it if it is just a name: "From Tokyo" under "Kyoto" is Kyoto."""
    places: list[str] = []
    for heading in headings:
        alone = atlas.load().named(heading)
        if alone and alone[0].fame >= atlas.WELL_KNOWN and (alone[0].kind != "venue" or not places):
            places = [_destination(alone[0])]
        else:
            places = _narrowed(places, places_named(heading))
    return places


def _narrowed_by_text(places: list[str], text: str) -> tuple[str, ...]:
    """Under "Japan", or under no place, a passage on Kyoto's temples is about Kyoto."""
    if all((entry := atlas.load().get(id)) and entry.kind in _AREAS for id in places):
        places = _narrowed(places, places_named(text))
    return tuple(places)


def _narrowed(places: list[str], named: list[str]) -> list[str]:
    inside = [id for id in named if not places or id in places or any(atlas.load().contains(p, id) for p in places)]
    return _innermost(inside) or places


def _innermost(ids: list[str]) -> list[str]:
    return [id for id in ids if not any(atlas.load().contains(id, other) for other in ids)]


def _pieces(text: str) -> Iterator[str]:
    """Whole sentences, as many as make a passage."""
    piece = ""
    for sentence in _SENTENCE_END.split(text):
        for part in textwrap.wrap(sentence, _LONGEST_PASSAGE) if len(sentence) > _LONGEST_PASSAGE else [sentence]:
            if piece.strip() and len(piece) + len(part) > _LONGEST_PASSAGE:
                yield piece.strip()
                piece = ""
            piece += part
    if piece.strip():
        yield piece.strip()
