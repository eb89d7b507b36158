"""What there is to see at each destination, read from the tables in data/sights."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

OUTING_HOURS = 5  # from here on, a sight's hours allow for getting there
_TABLES = Path(__file__).parent / "data" / "sights"


@dataclass(frozen=True, slots=True)
class Sight:
    """One thing to see or do at a destination."""

    id: str
    place_id: str
    name_en: str
    name_zh: str
    aliases: tuple[str, ...]
    latitude: float
    longitude: float
    tags: frozenset[str]
    hours: float
    effort: int  # 1 easy, 2 moderate, 3 strenuous
    rank: int  # 0 for the destination's best

    def name(self, language: str) -> str:
        """The name in "zh" or "en"."""
        return self.name_zh if language == "zh" else self.name_en


@cache
def all_sights() -> tuple[Sight, ...]:
    """Every sight, destination by destination."""
    return tuple(each for sights in _by_place().values() for each in sights)


def sights_in(place_id: str) -> tuple[Sight, ...]:
    """A destination's sights, best first; empty where none are known."""
    return _by_place().get(place_id, ())


def sight(id: str) -> Sight | None:
    """The sight with this id, such as "it/rome/colosseum"."""
    return _by_id().get(id)


@cache
def _by_id() -> dict[str, Sight]:
    return {each.id: each for each in all_sights()}


@cache
def _by_place() -> dict[str, tuple[Sight, ...]]:
    places: dict[str, list[Sight]] = {}
    for row in _rows():
        sights = places.setdefault(row["place_id"], [])
        sights.append(_from_row(row, rank=len(sights)))
    return {place_id: tuple(sights) for place_id, sights in places.items()}


def _rows() -> Iterator[dict[str, str]]:
    for path in sorted(_TABLES.glob("*.tsv")):
        with path.open(encoding="utf-8", newline="") as table:
            yield from csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)


def _from_row(row: dict[str, str], rank: int) -> Sight:
    return Sight(
        id=f"{row['place_id']}/{_slug(row['name_en'])}",
        place_id=row["place_id"],
        name_en=row["name_en"],
        name_zh=row["name_zh"],
        aliases=tuple(filter(None, row["aliases"].split("|"))),
        latitude=float(row["latitude"]),
        longitude=float(row["longitude"]),
        tags=frozenset(row["tags"].split("|")),
        hours=float(row["hours"]),
        effort=int(row["effort"]),
        rank=rank,
    )


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower().replace("'", "")))
