"""Looks places up by id, by name and by what lies inside what."""

import re
from functools import cached_property

from tripgraph.atlas.entry import WELL_KNOWN, Entry, NameMatch
from tripgraph.atlas.finder import Finder
from tripgraph.atlas.folding import fold
from tripgraph.atlas.index import NameIndex
from tripgraph.atlas.places import PlaceTable
from tripgraph.atlas.spelling import HAN, Trust, name_key
from tripgraph.atlas.typos import TypoIndex
from tripgraph.atlas.villages import VillageTable

_AFFIX = re.compile("^the | (city|island|province|prefecture|state|region)$|(?<=..)(地区|[市省县区州岛镇])$")
# Countries whose addresses name the state, as in "Portland, Oregon".
_STATE_IN_ADDRESS = frozenset({"us", "ca", "au", "cn"})


class Atlas:
    def __init__(
        self,
        places: PlaceTable,
        villages: VillageTable,
        index: NameIndex,
        word_costs: dict[str, float],
        false_typos: frozenset[str],
    ) -> None:
        self._places = places
        self._villages = villages
        self._index = index
        self._word_costs = word_costs
        self._false_typos = false_typos
        self._surroundings: dict[str, frozenset[str]] = {}
        self._finder = Finder(index, villages, word_costs, self._bearers)

    def get(self, id: str) -> Entry | None:
        if id in self._places:
            return self._places.entry(id)
        village = self._villages.get(id)
        return village.entry if village else None

    def named(self, name: str) -> tuple[Entry, ...]:
        """Every place that bears this name in any spelling, likeliest first and villages last."""
        key = name_key(name)
        villages = tuple(village.entry for village in self._villages.named(key))
        return (self._bearers(key) or self._bearers(_AFFIX.sub("", key))) + villages

    def trust(self, name: str) -> Trust | None:
        """How far a name can be trusted in running text, if some place bears it in just this form."""
        key = name_key(name)
        if key in self._index.rows:
            return self._index.trust(key)
        return next((village.trust for village in self._villages.named(key)), None)

    def is_chinese_word(self, text: str) -> bool:
        """Whether some characters are a word in everyday use."""
        return fold(text) in self._word_costs

    def find(self, text: str) -> list[NameMatch]:
        """The leftmost, longest names in a text that keep to word edges, in order and never overlapping."""
        return self._finder.find(text)

    def end_of_name(self, text: str, start: int) -> int | None:
        """Where the longest English name from `start` on ends, villages and names that `find` passes over included."""
        return self._finder.end_of_name(text, start)

    def near_miss(self, name: str) -> Entry | None:
        """The well-known place that is one typo from `name`. Ask only where a place is plainly meant."""
        typed = name_key(name)
        if typed in self._false_typos:
            return None
        candidates = [self._bearers(key)[0] for key in self._typos.near(typed)]
        return max(candidates, key=lambda entry: entry.fame, default=None)

    def ancestors(self, id: str) -> tuple[Entry, ...]:
        """The administrative parents of a place, nearest first."""
        entry = self.get(id)
        if entry is None or not entry.parent_id:
            return ()
        return (self._places.entry(entry.parent_id), *self.ancestors(entry.parent_id))

    def contains(self, outer_id: str, inner_id: str) -> bool:
        """Whether one place lies inside another, by administration or by travel region. No place contains itself."""
        return outer_id in self._around(inner_id)

    def _around(self, id: str) -> frozenset[str]:
        if id not in self._surroundings:
            if id in self._places:
                nearest = self._places.containers(id)
            elif village := self._villages.get(id):
                nearest = [village.entry.parent_id, *village.areas]
            else:
                return frozenset()
            self._surroundings[id] = frozenset(nearest).union(*map(self._around, nearest))
        return self._surroundings[id]

    def within(self, id: str) -> tuple[Entry, ...]:
        """The places inside a place, other than venues and villages, most famous first."""
        found: set[str] = set()
        waiting = [id]
        while waiting:
            fresh = set(self._places.contents.get(waiting.pop(), ())) - found
            found |= fresh
            waiting += fresh
        return tuple(sorted(map(self._places.entry, found), key=lambda entry: (-entry.fame, entry.id)))

    def full_name(self, id: str, language: str) -> str:
        """A name that tells the place from its namesakes: "Portland, Oregon, United States", 日本京都."""
        entry = self.get(id)
        if entry is None:
            return ""
        above = self.ancestors(id)
        if entry.kind == "venue":
            shown = [entry, above[0], *above[1:][-1:]]
        elif len(above) > 1 and (above[-1].id in _STATE_IN_ADDRESS or self._has_namesake_in_country(entry)):
            shown = [entry, *above[-2:]]
        else:
            shown = [entry, *above[-1:]]
        if language == "zh" and HAN.search(entry.name_zh):
            return _chinese_address([place.name_zh for place in reversed(shown)])
        return ", ".join(place.name_en for place in shown)

    def _has_namesake_in_country(self, entry: Entry) -> bool:
        country = entry.id.partition("/")[0] + "/"
        return any(id != entry.id and id.startswith(country) for id in self._index.ids(name_key(entry.name_en)))

    def _bearers(self, key: str) -> tuple[Entry, ...]:
        return tuple(map(self._places.entry, self._index.ids(key)))

    @cached_property
    def _typos(self) -> TypoIndex:
        sure = (key for key, row in self._index.rows.items() if row.startswith((Trust.ALWAYS, Trust.UNLESS_LOWER)))
        likeliest = ((key, self._places.entry(self._index.ids(key)[0])) for key in sure)
        return TypoIndex(key for key, entry in likeliest if entry.fame >= WELL_KNOWN and entry.kind != "venue")


def _chinese_address(names: list[str]) -> str:
    """Joins names, largest first, without saying one twice (东京 and 东京塔) or mixing in an untranslated one."""
    following = [*names[1:], ""]
    pairs = zip(names, following, strict=True)
    return "".join(name for name, inner in pairs if HAN.search(name) and not inner.startswith(name))
