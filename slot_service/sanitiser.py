"""Checks the values of a signal, and gives its places and venues their canonical form."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from slot_service import limits
from slot_service.lists import first
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys
from tripgraph.atlas import Atlas, Entry, fold
from tripgraph.money import CURRENCIES
from tripgraph.v1.facts_pb2 import Place, Venue

_UNVERIFIED = "unverified/"
_DECIMAL = re.compile(r"[-+]?(\d{1,18}(\.\d{0,30})?|\.\d{1,30})")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def shown(text: str) -> str:
    """A caller's text, cut short enough to stand in a message."""
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def clean_text(turn: Turn, text: str, key: str, most: int = limits.WORDS_LENGTH) -> str:
    """One line of text. Words from chat that run on are cut; an edit's are refused."""
    line = " ".join(_CONTROLS.sub(" ", text).split())
    if len(line) > most and turn.is_edit:
        raise RefusedError(key, f"{shown(line)} is over {most} characters long.", f"{shown(line)}超过了{most}个字。")
    return line[:most]


def decimal(text: str, key: str) -> Decimal:
    if not _DECIMAL.fullmatch(text.strip()):
        raise RefusedError(
            key, f"{shown(text)} is not a plain decimal number, such as 1380.50.", f"{shown(text)}不是有效的数字。"
        )
    return Decimal(text)


def currency(code: str, key: str) -> str:
    if code.strip().upper() not in CURRENCIES:
        raise RefusedError(
            key, f"{shown(code)} is not a known currency code, such as EUR.", f"不认识{shown(code)}这种货币。"
        )
    return code.strip().upper()


def calendar_day(text: str, key: str, *, any_year: bool = False) -> date:
    if _ISO_DATE.fullmatch(text.strip()):
        with suppress(ValueError):
            if (day := date.fromisoformat(text.strip())).year in limits.YEARS or any_year:
                return day
    years = f"{limits.YEARS[0]} to {limits.YEARS[-1]}"
    raise RefusedError(key, f"{shown(text)} is not a date (YYYY-MM-DD, {years}).", f"{shown(text)}不是有效的日期。")


def day_count(days: int, key: str = keys.DURATION) -> int:
    if not 1 <= days <= limits.DAYS:
        raise RefusedError(
            key,
            f"A trip or a stay lasts from 1 to {limits.DAYS} days, not {days}.",
            f"天数应在1到{limits.DAYS}之间，不能是{days}天。",
        )
    return days


def share(value: float, name: str, key: str) -> None:
    if not 0 <= value <= 1:
        raise RefusedError(key, f"The {name} must be from 0 to 1, not {value}.", f"{name}应在0到1之间。")


def no_operation(key: str) -> RefusedError:
    return RefusedError(key, "The command does not say what to change.", "没看出要改什么。")


def place(turn: Turn, given: Place, key: str = keys.DESTINATIONS) -> Place:
    """The place that a signal means, with its names filled in. One that the atlas lacks is kept as typed."""
    said = clean_text(turn, given.said or given.name, key, limits.NAME_LENGTH)
    found = Place(id=_place_id(turn, given.id, said, key), said=said, evidence=turn.evidence)
    if not said and (known := first(turn.state.destinations, lambda other: other.id == found.id)):
        found.said = known.said
    name_place(turn.policy.atlas, found, turn.language)
    if given.HasField("days"):
        found.days = day_count(given.days)
        found.days_evidence.CopyFrom(turn.evidence)
    return found


def name_place(atlas: Atlas, place: Place, language: str) -> None:
    entry = atlas.get(place.id)
    place.unverified = entry is None
    place.name = entry.name(language) if entry else place.said or place.id.removeprefix(_UNVERIFIED)
    place.full_name = atlas.full_name(place.id, language) or place.name
    place.said = place.said or place.name


def venue(turn: Turn, given: Venue) -> Venue:
    """The venue that a signal means, under its city."""
    atlas, key = turn.policy.atlas, keys.venue(given)
    name = clean_text(turn, given.name, key, limits.NAME_LENGTH)
    known = first(turn.state.venues, lambda other: other.id == given.id if given.id else fold(other.name) == fold(name))
    if known:
        found = Venue(id=known.id, name=known.name, place_id=known.place_id, unverified=known.unverified)
    elif entry := atlas.get(given.id) if given.id else _venue_named(turn, name):
        found = Venue(id=entry.id, name=entry.name(turn.language), place_id=entry.parent_id)
    else:
        venue_id = _unverified_id(given.id, name, key)
        found = Venue(id=venue_id, name=name or venue_id.removeprefix(_UNVERIFIED), unverified=True)
    if found.unverified and given.place_id:
        found.place_id = _place_id(turn, given.place_id, "", key)
    found.refused = given.refused
    found.evidence.CopyFrom(turn.evidence)
    return found


def known_place_id(turn: Turn, place_id: str, key: str) -> str:
    """Checks an optional reference to a place."""
    return place_id and _place_id(turn, place_id, "", key)


def _place_id(turn: Turn, given_id: str, said: str, key: str) -> str:
    atlas = turn.policy.atlas
    if given_id:
        return given_id if atlas.get(given_id) else _unverified_id(given_id, said, key)
    folded = fold(said)
    if known := first(turn.state.destinations, lambda other: folded in (fold(other.said), fold(other.name))):
        return known.id
    entry = _likeliest(turn, atlas.named(said)) or _addressed(atlas, said)
    return entry.id if entry else _unverified_id("", said, key)


def _unverified_id(given_id: str, name: str, key: str) -> str:
    if given_id and not given_id.startswith(_UNVERIFIED):
        raise UnknownError(key, f"The atlas has no place with the id {shown(given_id)}.", "没有找到这个地点。")
    slug = given_id.removeprefix(_UNVERIFIED) or fold(name)
    if not any(map(str.isalnum, slug)):
        raise RefusedError(key, "A place needs a name or an id.", "没看出是哪个地点。")
    return _UNVERIFIED + slug[: limits.NAME_LENGTH]


def _likeliest(turn: Turn, entries: Sequence[Entry]) -> Entry | None:
    """Of places with one name: one inside the trip's area, else the most famous."""
    areas = [other.id for other in (turn.state.scope, *turn.state.destinations) if other.id]
    inside = first(entries, lambda entry: any(turn.policy.atlas.contains(area, entry.id) for area in areas))
    return inside or next(iter(entries), None)


def _addressed(atlas: Atlas, said: str) -> Entry | None:
    """The place in an address such as "Portland, Maine"."""
    name, *tails = re.split("[,，]", said)
    if not tails:
        return None
    areas = atlas.named(tails[0].strip())
    return first(atlas.named(name.strip()), lambda entry: any(atlas.contains(area.id, entry.id) for area in areas))


def _venue_named(turn: Turn, name: str) -> Entry | None:
    entries = turn.policy.atlas.named(name)
    return _likeliest(turn, [entry for entry in entries if entry.kind in ("venue", "scenic")])
