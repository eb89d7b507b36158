"""Writes the atlas's data file. The same sources and tables give the same bytes."""

import argparse
import lzma
import math
import sys

from tools.atlas.china import add_china
from tools.atlas.curated import TableError, apply_tables
from tools.atlas.geonames import add_world
from tools.atlas.identity import assign_ids, merge_twins
from tools.atlas.model import Place, World
from tools.atlas.naming import name_table
from tools.atlas.villages import village_lines
from tools.atlas.vocabulary import false_typos, word_costs
from tripgraph.atlas.entry import WELL_KNOWN
from tripgraph.atlas.loading import DATA_FILE
from tripgraph.atlas.villages import village_id

_MOVED_DEGREES = 0.5


def build() -> str:
    world = World()
    add_world(world)
    add_china(world)
    apply_tables(world)
    # Neither a country nor a city, and a parent to its own cities.
    world.countries["tw"].kind = "region"
    merge_twins(world)
    places = world.kept()
    assign_ids(places)
    names = name_table(places)
    words = word_costs({key: trust for key, (trust, _) in names.items()})
    well_known = {place.id for place in places if place.fame >= WELL_KNOWN}
    tables = (
        sorted(map(_place_line, places)),
        [f"{key}\t{trust} {' '.join(ids)}" for key, (trust, ids) in names.items()],
        [f"{cost}\t{' '.join(group)}" for cost, group in sorted(words.items())],
        false_typos([key for key, (_, ids) in names.items() if ids[0] in well_known]),
        village_lines(world.villages(), places),
    )
    return "\n\n".join("\n".join(lines) for lines in tables) + "\n"


def _place_line(place: Place) -> str:
    position = (f"{degrees:.2f}" for degrees in place.point or ())
    parent = place.parent.id if place.parent else ""
    areas = " ".join(sorted(area.id for area in place.areas))
    return "\t".join((place.id, place.kind, place.en, place.zh, parent, *position, f"{place.fame:.2f}", areas))


def _positions(content: str) -> dict[str, tuple[float, float]]:
    places, _, _, _, villages = ([line.split("\t") for line in table.splitlines()] for table in content.split("\n\n"))
    positions = {row[0]: (float(row[5]), float(row[6])) for row in places}
    return positions | {village_id(row[3], row[0]): (float(row[4]), float(row[5])) for row in villages}


def broken_ids(old: str, new: str) -> list[str]:
    """The ids that would vanish or pass to another place. Stored trips hold ids, so they must do neither."""
    now = _positions(new)
    return [id for id, point in _positions(old).items() if id not in now or math.dist(point, now[id]) > _MOVED_DEGREES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--break-ids", action="store_true", help="write the file even if ids vanish or move")
    may_break_ids = parser.parse_args().break_ids
    try:
        content = build()
    except TableError as fault:
        sys.exit(str(fault))
    if not may_break_ids and (broken := broken_ids(lzma.decompress(DATA_FILE.read_bytes()).decode(), content)):
        sys.exit(f"These ids would vanish or move; pass --break-ids if that is meant: {' '.join(broken)}")
    DATA_FILE.write_bytes(lzma.compress(content.encode()))


if __name__ == "__main__":
    main()
