"""Places too small to be looked for in every text, which are found only when asked for by name."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tripgraph.atlas.entry import Entry
from tripgraph.atlas.spelling import Trust

VILLAGE_FAME = 0.05


class Village(NamedTuple):
    entry: Entry
    trust: Trust
    areas: list[str]


def village_id(parent_id: str, key: str) -> str:
    return f"{parent_id}/{key.replace(' ', '-')}"


class VillageTable:
    """Lines stay as in the data file, sorted by key, which takes half the memory of a dictionary.

    A line holds, between tabs: key, trust, name (unless it is the key in title case), parent, latitude, longitude, and
    the areas other than its parent that the village lies in. Of namesakes, the likeliest comes first.
    """

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def named(self, key: str) -> list[Village]:
        return [_village(line) for line in self._starting_with(key + "\t")]

    def get(self, id: str) -> Village | None:
        namesakes = self.named(id.rpartition("/")[2].replace("-", " "))
        return next((village for village in namesakes if village.entry.id == id), None)

    def has(self, key: str) -> bool:
        return any(self._starting_with(key + "\t"))

    def has_longer(self, key: str) -> bool:
        """Whether some name opens with these words and goes on."""
        return any(self._starting_with(key + " "))

    def _starting_with(self, opening: str) -> Iterator[str]:
        at = bisect_left(self._lines, opening)
        while at < len(self._lines) and self._lines[at].startswith(opening):
            yield self._lines[at]
            at += 1


def _village(line: str) -> Village:
    key, trust, name, parent, latitude, longitude, areas = line.split("\t")
    name = name or key.title()
    entry = Entry(village_id(parent, key), "city", name, name, parent, float(latitude), float(longitude), VILLAGE_FAME)
    return Village(entry, Trust(trust), areas.split())
