"""Applies the curated tables, whose format docs/atlas.md describes, to the places from the public sources."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import cast

from tools.atlas.china import romanise
from tools.atlas.model import Place, Standing, World, centre
from tripgraph.atlas.entry import Kind
from tripgraph.atlas.spelling import name_key

TABLES = Path(__file__).parent / "tables"
_SAME_PLACE_KM = 25
_AREA_SECTIONS = ("area", "continent")


class TableError(Exception):
    """A row of a curated table that cannot be applied."""


@dataclass(frozen=True)
class Row:
    country: str
    section: str
    fame: float
    en: str
    zh: str
    aliases: list[str]
    where: list[str]
    point: tuple[float, float] | None
    radius: float


def sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each line of a table, with the [heading] that it stands under."""
    heading = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield heading, line


def apply_tables(world: World) -> None:
    rows = [_parse(*entry) for path in sorted(TABLES.glob("places_*.txt")) for entry in sections(path)]
    faults, placed = [], []
    # Countries come first. Areas come last, since their members may be in any table.
    for row in sorted(rows, key=lambda row: (row.section in _AREA_SECTIONS, row.section != "country", not row.country)):
        try:
            placed.append((row, _apply(world, row)))
        except TableError as fault:
            faults.append(f"[{row.country} {row.section}] {row.en} {row.zh}: {fault}")
    if faults:
        raise TableError("\n".join(faults))
    for row, place in sorted(placed, key=lambda pair: pair[0].radius):
        if row.radius and row.point:
            _gather(world, place, row.point, row.radius)
    _nest([place for row, place in placed if row.section in _AREA_SECTIONS])


def _gather(world: World, area: Place, point: tuple[float, float], radius: float) -> None:
    for place in world.by_country[area.country]:
        near = place.kind != "region" and place.parent and place.kilometres_to(point) <= radius
        if near and place is not area and not area.lies_in(place):
            place.areas.append(area)


def _nest(areas: list[Place]) -> None:
    """An area lies in each one that holds all of its members: the Baltic states lie in Europe."""
    for inner, outer in permutations(areas, 2):
        if inner.kind != "continent" and not outer.lies_in(inner) and all(m.lies_in(outer) for m in inner.members):
            inner.areas.append(outer)


def _parse(heading: str, line: str) -> Row:
    country, _, section = heading.rpartition(" ")
    fame, en, zh, aliases, where, position = [*line.split("|"), "", "", ""][:6]
    numbers = [float(number) for number in _items(position)]
    point = (numbers[0], numbers[1]) if numbers else None
    radius = sum(numbers[2:])
    return Row(country, section, float(fame) / 10, en, zh, _items(aliases), _items(where), point, radius)


def _items(cell: str) -> list[str]:
    return cell.split(",") if cell else []


def _apply(world: World, row: Row) -> Place:
    if row.section == "country":
        place = world.countries[row.where[0]]
        place.names.pop(place.en, None)
        place.point, place.kept = row.point or place.point, True
    elif row.section in _AREA_SECTIONS:
        place = _area(world, row)
    else:
        place = _place(world, row)
    if place.curated:
        raise TableError(f"is already listed, as {place.en}")
    place.en, place.zh = row.en or place.en, row.zh or place.zh
    place.fame, place.curated, place.kept = row.fame, True, True
    place.call(Standing.CURATED, place.en, place.zh, *row.aliases)
    world.index(place, *place.names)
    return place


def _area(world: World, row: Row) -> Place:
    members = [_listed(world, row.country, name) for name in row.where]
    shared = [place for place in members[0].ancestors() if all(member.lies_in(place) for member in members)]
    kind: Kind = "continent" if row.section == "continent" else "region"
    parent = shared[0] if shared and row.country else None
    area = world.add(Place(kind, row.country, row.en, row.zh, parent, row.point or centre(members)))
    area.members = members
    for member in members:
        member.areas.append(area)
        if member.parent and name_key(member.parent.en) == name_key(member.en):  # Kyoto stands for its prefecture too
            member.parent.areas.append(area)
    return area


def _place(world: World, row: Row) -> Place:
    parent = _listed(world, row.country, row.where[0]) if row.where else None
    place = _existing(world, row, parent)
    if place is None:
        if row.point is None:
            raise TableError("is not in the sources, so it needs a position")
        place = world.add(Place("city", row.country, row.en or romanise(row.zh), row.zh))
        place.parent = parent or _region_at(world, row.country, row.point)
    elif parent and parent is not place and not place.lies_in(parent):
        place.parent = parent
    place.kind = cast(Kind, row.section)
    place.point = row.point or place.point
    return place


def _existing(world: World, row: Row, parent: Place | None) -> Place | None:
    """The place in the sources that a row speaks of, if they have it."""
    name = row.zh if row.country == "cn" else row.en
    found = [place for place in world.named(row.country, name) if place.parent and not place.curated]
    if row.point:
        regions = [place for place in found if place.kind == "region" and row.section != "city"]
        found = regions + [place for place in found if place.kilometres_to(row.point) <= _SAME_PLACE_KM]
    elif parent:
        inside = [place for place in found if place.lies_in(parent)]
        found = inside or [place for place in found if parent.point and place.kilometres_to(parent.point) <= 100]
    if row.country != "cn" and row.section in ("city", "region"):
        found = [place for place in found if place.kind == row.section]

    def likelihood(place: Place) -> tuple[bool, float]:
        own_name = name_key(name) in (name_key(place.en), name_key(place.zh))
        size = place.fame if row.country == "cn" else (place.population + 1) * (5 if own_name else 1)
        return place.kind == "region", size

    return max(found, key=likelihood, default=None)


def _listed(world: World, country: str, name: str) -> Place:
    """The place that a row names as its parent or member. Rows of the world name countries by their codes."""
    if not country and name.partition("/")[0] in world.countries:
        country, _, name = name.partition("/")
        if not name:
            return world.countries[country]
    found = world.named(country, name)
    if not found:
        raise TableError(f"names {name}, which is not in the atlas")
    place = max(found, key=lambda p: (name in (p.en, p.zh), p.curated, p.kind == "region", p.fame, p.population))
    place.kept = True
    return place


def _region_at(world: World, country: str, point: tuple[float, float]) -> Place:
    """The region of the nearest town."""
    towns = [place for place in world.by_country[country] if place.kind == "city" and place.parent]
    nearest = min(towns, key=lambda town: town.kilometres_to(point), default=None)
    above = list(nearest.ancestors()) if nearest else [world.countries[country]]
    return above[-2] if len(above) > 1 else above[-1]
