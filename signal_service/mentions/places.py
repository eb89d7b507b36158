"""Names of places and venues: those the atlas is sure of, those that a cue bears out, typos, and unknown names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from signal_service.mentions.name_candidates import Candidate, NameCandidates, cue_words
from signal_service.mentions.name_doubt import OBSCURE
from signal_service.mentions.name_evidence import NameEvidence
from signal_service.mentions.spans import Claim, Words
from tripgraph.atlas import WELL_KNOWN, Atlas, Entry, NameMatch, fold
from tripgraph.routes.distance import km_between

AREAS = frozenset({"continent", "country", "region"})
_MOST_CITIES = 20
_SAME_PLACE_KM = 15


@dataclass(frozen=True, slots=True)
class Named:
    """A name as it was typed, with the places that bear it, likeliest first. An unverified name has none."""

    said: str
    entries: tuple[Entry, ...]
    # True when only a cue tells that the name is a place.
    doubtful: bool = False

    @property
    def is_venue(self) -> bool:
        return bool(self.entries) and self.entries[0].kind == "venue"


_Found = tuple[int, int, Named]


class PlaceFinder:
    def __init__(self, atlas: Atlas, words: Words, known: frozenset[str], place_asked: bool) -> None:
        """`known` holds the ids of the trip's places; `place_asked` is whether the message answers "where?"."""
        self._atlas, self._words, self._known, self._place_asked = atlas, words, known, place_asked
        self._tokens = words.tokens

    def find(self, names: Sequence[NameMatch]) -> Iterator[Claim]:
        found, typos = self._with_candidates(self._aligned(names))
        found = self._with_local_bearers(self._with_addresses(found))
        candidates = [
            Candidate(start, end, named.entries, not named.doubtful, start in typos) for start, end, named in found
        ]
        evidence = NameEvidence(self._atlas, self._words, self._known, self._place_asked)
        kept = {name.start for name in evidence.borne_out(candidates)}
        for each in found:
            for start, end, named in self._with_city_apart(*each) if each[0] in kept else ():
                yield Claim(start, end, "venue" if named.is_venue else "place", named)

    def _with_candidates(self, found: list[_Found]) -> tuple[list[_Found], set[int]]:
        """Adds what else may be a name, longest first, and tells where the typos among them start."""
        finder = NameCandidates(self._atlas, self._words)
        is_firm = [not named.doubtful or not named.said.isascii() for _, _, named in found]
        taken = {at for start, end, _ in compress(found, is_firm) for at in range(start, end)}
        unlisted = sorted(id.partition("/")[2] for id in self._known if self._atlas.get(id) is None)
        candidates = [*(each for name in unlisted for each in finder.recalled(name)), *finder.find(taken)]
        found = found + [
            (name.start, name.end, Named(self._words.said(name.start, name.end), name.entries, not name.is_sure))
            for name in candidates
        ]
        typos = {name.start for name in candidates if name.is_typo}
        return sorted(found, key=lambda each: (each[0], -each[1])), typos

    def _aligned(self, names: Sequence[NameMatch]) -> list[_Found]:
        if not names:
            return []
        starts = {token.start: at for at, token in reversed(list(enumerate(self._tokens))) if token.end > token.start}
        ends = {token.end: at + 1 for at, token in enumerate(self._tokens) if token.end > token.start}
        found = []
        for name in names:
            start, end = starts.get(name.start), ends.get(name.end) or ends.get(name.end - 1)
            if start is not None and end is not None and start < end:
                named = Named(self._words.text[name.start : name.end], name.entries, name.needs_cue)
                found += self._two_cities(start, end, named) or [(start, end, named)]
        return found

    def _two_cities(self, start: int, end: int, named: Named) -> list[_Found]:
        """ "Suzhou and Hangzhou" is the atlas's English for the region 苏杭, but a traveller means its two cities."""
        if end - start != 3 or self._tokens[start + 1].word != "and" or named.entries[0].kind != "region":
            return []
        halves = [(at, self._words.said(at, at + 1)) for at in (start, start + 2)]
        found = [(at, at + 1, Named(said, self._atlas.named(said))) for at, said in halves]
        return found if all(half.entries and half.entries[0].kind == "city" for _, _, half in found) else []

    def _with_addresses(self, found: list[_Found]) -> list[_Found]:
        """Makes one name of "Portland, Maine" or 云南大理, in which the larger place picks among namesakes.

        A city with one of its districts, as in 成都双流, stays the city.
        """
        joined: list[_Found] = []
        for start, end, named in found:
            if joined and start < joined[-1][1]:
                continue
            if joined and joined[-1][1] == start and (inner := self._inside(named.entries, joined[-1][2].entries)):
                outer_start, _, outer = joined[-1]
                if inner[0].kind != "venue" and outer.entries[0].kind in AREAS:
                    joined.pop()
                    start, named = outer_start, Named(named.said, inner)
                elif inner[0].kind == "city" and inner[0].fame < WELL_KNOWN and not named.said.isascii():
                    joined.pop()
                    start, named = outer_start, outer
            while tail := self._region_after(end, named):
                end, named = tail
            joined.append((start, end, named))
        return joined

    def _inside(self, entries: Sequence[Entry], outers: Sequence[Entry]) -> tuple[Entry, ...]:
        return tuple(each for each in entries if any(self._atlas.contains(outer.id, each.id) for outer in outers[:4]))

    def _describes(self, end: int, named: Named) -> bool:
        """Whether a name may be only an adjective before a region's: "scenic Arizona"."""
        return named.doubtful and named.said in cue_words() and not self._words.ending("given_name", end)

    def _region_after(self, end: int, named: Named) -> tuple[int, Named] | None:
        comma = self._tokens[end].word == ","
        if not comma and self._describes(end, named):
            return None
        start = end + comma
        for stop in range(min(start + 3, len(self._tokens) - 1), start, -1):
            if not all(token.word.isascii() and token.word.isalpha() for token in self._tokens[start:stop]):
                continue
            typed = self._words.said(start, stop)
            if self._words.starting("ordinary", start) and stop == start + 1 and not typed.isupper():
                continue
            areas = [entry for entry in self._atlas.named(typed) if entry.kind in AREAS]
            if areas and (inner := self._inside((*named.entries, *self._atlas.named(named.said)), areas)):
                return stop, Named(f"{named.said}, {typed}" if comma else named.said, tuple(dict.fromkeys(inner)))
        return None

    def _with_local_bearers(self, found: list[_Found]) -> list[_Found]:
        """Beside Wuhan, 东湖 is its lake and not a district of Nanchang."""
        sure = (named.entries[0].id for _, _, named in found[:_MOST_CITIES] if named.entries and not named.doubtful)
        cities = self._known.union(sure)
        localised = []
        for start, end, named in found:
            local = tuple(entry for entry in named.entries if entry.kind == "venue" and entry.parent_id in cities)
            is_local = bool(local) and not self._is_town_meant(start, end, named, local[0])
            if towns := self._towns_to_stay_in(start, end, named, cities):
                named = Named(named.said, towns)
            elif is_local:
                named = Named(named.said, local)
            localised.append((start, end, named))
        return localised

    def _towns_to_stay_in(self, start: int, end: int, named: Named, cities: frozenset[str]) -> tuple[Entry, ...]:
        """An old town is a sight of its city, unless the trip goes there and not to the city."""
        if not named.is_venue:
            return ()
        before, after = self._words.ending("name_before", start), self._words.starting("name_after", end)
        sight = named.entries[0]
        if sight.parent_id in cities or not any(cue and cue.key in ("strong", "plain") for cue in (before, after)):
            return ()
        towns = (entry for entry in self._atlas.named(named.said) if entry.kind == "city")
        return tuple(town for town in towns if km_between(town, sight) <= _SAME_PLACE_KM)

    def _is_town_meant(self, start: int, end: int, named: Named, venue: Entry) -> bool:
        """Versailles is a sight of a trip to Paris, unless it is added as a stop or given days."""
        if named.is_venue or named.entries[0].fame < OBSCURE:
            return False
        before, after = self._words.ending("name_before", start), self._words.starting("name_after", end)
        is_stop = after is not None or (before is not None and before.key == "plain")
        return is_stop or named.entries[0].id in self._known or venue.parent_id not in self._known

    def _with_city_apart(self, start: int, end: int, named: Named) -> list[_Found]:
        """去上海迪士尼 names the city as well, where a trip opens with it."""
        cue = self._words.ending("name_before", start)
        opens_trip = not self._known and (start == 1 or (cue is not None and cue.key == "strong"))
        city = self._atlas.get(named.entries[0].parent_id) if named.is_venue and opens_trip else None
        middle = start + len(city.name_zh) if city else end
        if city is None or middle + 1 >= end or fold(self._words.said(start, middle)) != city.name_zh:
            return [(start, end, named)]
        return [(start, middle, Named(self._words.said(start, middle), (city,))), (middle, end, named)]
