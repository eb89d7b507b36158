"""A place while the atlas is being built."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from importlib.metadata import distribution
from pathlib import Path

from tripgraph.atlas.entry import Kind
from tripgraph.atlas.spelling import name_keys


class Standing(IntEnum):
    """Where a name came from. Among places of like fame, the lower standing wins."""

    CURATED = 0
    PRIMARY = 1
    ALTERNATE = 2
    POSTAL = 3


@dataclass(eq=False)
class Place:
    kind: Kind
    country: str
    en: str
    zh: str = ""
    parent: "Place | None" = None
    point: tuple[float, float] | None = None
    fame: float = 0.2
    population: int = 0
    curated: bool = False
    kept: bool = True
    # Whether it goes in the table of villages, unless it is kept.
    is_village: bool = False
    id: str = ""
    names: dict[str, Standing] = field(default_factory=dict)
    local_names: list[str] = field(default_factory=list)
    areas: list["Place"] = field(default_factory=list)
    members: list["Place"] = field(default_factory=list)

    def call(self, standing: Standing, *names: str) -> None:
        for name in filter(None, names):
            self.names[name] = min(standing, self.names.get(name, standing))

    def ancestors(self) -> Iterator["Place"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def lies_in(self, outer: "Place") -> bool:
        return any(place is outer or place.lies_in(outer) for place in (self.parent, *self.areas) if place)

    def kilometres_to(self, point: tuple[float, float]) -> float:
        if self.point is None:
            return math.inf
        east = (self.point[1] - point[1]) * math.cos(math.radians(point[0]))
        return 111 * math.hypot(self.point[0] - point[0], east)


class World:
    """All places by country, and by name within it. Continents and areas of several countries have the country ""."""

    def __init__(self) -> None:
        self.countries: dict[str, Place] = {}
        self.by_country: dict[str, list[Place]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Place]] = defaultdict(list)

    def add(self, place: Place) -> Place:
        self.by_country[place.country].append(place)
        place.call(Standing.PRIMARY, place.en, place.zh)
        self.index(place, *place.names)
        return place

    def index(self, place: Place, *names: str) -> None:
        for key in {key for name in names for key in name_keys(name)}:
            if place not in self._by_name[place.country, key]:
                self._by_name[place.country, key].append(place)

    def named(self, country: str, name: str) -> list[Place]:
        return list(dict.fromkeys(place for key in name_keys(name) for place in self._by_name.get((country, key), ())))

    def kept(self) -> list[Place]:
        return [place for places in self.by_country.values() for place in places if place.kept]

    def villages(self) -> list[Place]:
        return [place for places in self.by_country.values() for place in places if place.is_village and not place.kept]


def packaged_file(package: str, path: str) -> Path:
    """A data file of an installed package, found without importing the package."""
    return Path(str(distribution(package).locate_file(path)))


def centre(places: list[Place]) -> tuple[float, float]:
    """The median point, which outlying islands do not drag out to sea."""
    points = [place.point for place in places if place.point]
    return sorted(lat for lat, _ in points)[len(points) // 2], sorted(lon for _, lon in points)[len(points) // 2]
