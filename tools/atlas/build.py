"""Writes the atlas's data file. The same sources and tables give the same bytes."""

import lzma
import sys

from tools.atlas.china import add_china
from tools.atlas.curated import TableError, apply_tables
from tools.atlas.geonames import add_world
from tools.atlas.identity import assign_ids, merge_twins
from tools.atlas.model import Place, World
from tools.atlas.naming import name_table
from tools.atlas.vocabulary import word_costs
from tripgraph.atlas.loading import DATA_FILE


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
    tables = (
        sorted(map(_place_line, places)),
        [f"{key}\t{trust} {' '.join(ids)}" for key, (trust, ids) in names.items()],
        [f"{cost}\t{' '.join(group)}" for cost, group in sorted(words.items())],
    )
    return "\n\n".join("\n".join(lines) for lines in tables) + "\n"


def _place_line(place: Place) -> str:
    position = (f"{degrees:.2f}" for degrees in place.point or ())
    parent = place.parent.id if place.parent else ""
    areas = " ".join(sorted(area.id for area in place.areas))
    return "\t".join((place.id, place.kind, place.en, place.zh, parent, *position, f"{place.fame:.2f}", areas))


if __name__ == "__main__":
    try:
        DATA_FILE.write_bytes(lzma.compress(build().encode()))
    except TableError as fault:
        sys.exit(str(fault))
