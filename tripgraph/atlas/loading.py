"""Reads the bundled data file."""

import lzma
from functools import cache
from pathlib import Path

from tripgraph.atlas.gazetteer import Atlas
from tripgraph.atlas.index import NameIndex
from tripgraph.atlas.places import PlaceTable
from tripgraph.atlas.sights import all_sights
from tripgraph.atlas.venues import add_venues

DATA_FILE = Path(__file__).parent / "data" / "atlas.txt.xz"


@cache
def load() -> Atlas:
    places, names, words, false_typos = _read_tables()
    word_costs: dict[str, float] = {}
    for cost, group in words.items():
        word_costs.update(dict.fromkeys(group.split(), float(cost)))
    rows, index = PlaceTable(places), NameIndex(names)
    add_venues(all_sights(), rows, index)
    return Atlas(rows, index, word_costs, frozenset(false_typos))


def _read_tables() -> list[dict[str, str]]:
    """Blank lines part the tables; the first tab of a line parts its key from its row."""
    tables: list[dict[str, str]] = [{}]
    with lzma.open(DATA_FILE, "rt", encoding="utf-8") as lines:
        for line in lines:
            key, _, row = line[:-1].partition("\t")
            if key:
                tables[-1][key] = row
            else:
                tables.append({})
    return tables
