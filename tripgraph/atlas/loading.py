"""Reads the bundled data file."""

import lzma
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tripgraph.atlas.gazetteer import Atlas
from tripgraph.atlas.index import NameIndex
from tripgraph.atlas.places import PlaceTable
from tripgraph.atlas.sights import all_sights
from tripgraph.atlas.venues import add_venues
from tripgraph.atlas.villages import VillageTable

DATA_FILE = Path(__file__).parent / "data" / "atlas.txt.xz"


@cache
def load() -> Atlas:
    with lzma.open(DATA_FILE, "rt", encoding="utf-8") as lines:
        places, names, words, false_typos = (dict(map(_keyed, _table(lines))) for _ in range(4))
        villages = VillageTable(list(_table(lines)))
    word_costs: dict[str, float] = {}
    for cost, group in words.items():
        word_costs.update(dict.fromkeys(group.split(), float(cost)))
    rows, index = PlaceTable(places), NameIndex(names)
    add_venues(all_sights(), rows, index)
    return Atlas(rows, villages, index, word_costs, frozenset(false_typos))


def _table(lines: Iterator[str]) -> Iterator[str]:
    """The lines up to the next blank one, which parts the tables."""
    return iter(lambda: next(lines, "")[:-1], "")


def _keyed(line: str) -> tuple[str, str]:
    key, _, row = line.partition("\t")
    return key, row
