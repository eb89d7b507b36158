"""The table from ids to places."""

from collections import defaultdict
from functools import cached_property
from typing import cast

from tripgraph.atlas.entry import Entry, Kind


class PlaceTable:
    """Rows stay packed as in the data file until they are asked for, which keeps loading quick and small.

    A row holds, between tabs: kind, English name, Chinese name, parent, latitude, longitude, fame, and the
    areas other than its parent that the place lies in.
    """

    def __init__(self, rows: dict[str, str]) -> None:
        self._rows = rows
        self._entries: dict[str, Entry] = {}

    def __contains__(self, id: str) -> bool:
        return id in self._rows or id in self._entries

    def add_venue(self, venue: Entry) -> None:
        self._entries[venue.id] = venue

    def entry(self, id: str) -> Entry:
        if id not in self._entries:
            kind, en, zh, parent, latitude, longitude, fame, _ = self._rows[id].split("\t")
            self._entries[id] = Entry(
                id, cast(Kind, kind), en, zh or en, parent, float(latitude), float(longitude), float(fame)
            )
        return self._entries[id]

    def containers(self, id: str) -> list[str]:
        """The parent and the areas that a place lies directly in."""
        if id not in self._rows:
            return [self._entries[id].parent_id]
        _, _, _, parent, _, _, _, areas = self._rows[id].split("\t")
        return f"{parent} {areas}".split()

    @cached_property
    def contents(self) -> dict[str, list[str]]:
        """The places, other than venues, that lie directly in each place."""
        contents = defaultdict(list)
        for id in self._rows:
            for container in self.containers(id):
                contents[container].append(id)
        return contents
