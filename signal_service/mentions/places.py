"""Names of places and venues: those the atlas is sure of, those that a cue bears out, typos, and unknown names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from signal_service.mentions.spans import Claim, Words
from tripgraph.atlas import WELL_KNOWN, Atlas, Entry, NameMatch

_AREAS = frozenset({"continent", "country", "region"})
_LONGEST_UNKNOWN_WORDS = 3
_LONGEST_UNKNOWN_CHARACTERS = 6


@dataclass(frozen=True, slots=True)
class Named:
    """A name as it was typed, with the places that bear it, likeliest first. An unverified name has none."""

    said: str
    entries: tuple[Entry, ...]
    # True when only a cue tells that the name is a place.
    doubtful: bool = False


class PlaceFinder:
    def __init__(self, atlas: Atlas, words: Words, known: frozenset[str], place_asked: bool) -> None:
        """`known` holds the ids of the trip's places; `place_asked` is whether the message answers "where?"."""
        self._atlas, self._words, self._known, self._place_asked = atlas, words, known, place_asked
        self._tokens = words.tokens

    def find(self, names: Sequence[NameMatch]) -> Iterator[Claim]:
        found = self._with_addresses(self._aligned(names))
        kept = self._borne_out(found)
        taken = {at for claim in kept for at in range(claim.start, claim.end)}
        yield from kept
        yield from self._outside_atlas(taken)

    def _aligned(self, names: Sequence[NameMatch]) -> list[tuple[int, int, Named]]:
        if not names:
            return []
        starts = {token.start: at for at, token in reversed(list(enumerate(self._tokens))) if token.end > token.start}
        ends = {token.end: at + 1 for at, token in enumerate(self._tokens) if token.end > token.start}
        found = []
        for name in names:
            start, end = starts.get(name.start), ends.get(name.end) or ends.get(name.end - 1)
            if start is not None and end is not None and start < end:
                found.append((start, end, Named(self._words.text[name.start : name.end], name.entries, name.needs_cue)))
        return found

    def _with_addresses(self, found: list[tuple[int, int, Named]]) -> list[tuple[int, int, Named]]:
        """Makes one name of "Portland, Maine" or 云南大理, and lets the larger place pick among namesakes."""
        joined: list[tuple[int, int, Named]] = []
        for start, end, named in found:
            if joined and start < joined[-1][1]:
                continue
            if joined and joined[-1][1] == start and (inner := self._inside(named.entries, joined[-1][2].entries)):
                outer_start, _, outer = joined[-1]
                if inner[0].kind != "venue" and outer.entries[0].kind in _AREAS:
                    joined.pop()
                    start, named = outer_start, Named(named.said, inner)
            while tail := self._region_after(end, named):
                end, named = tail
            joined.append((start, end, named))
        return joined

    def _inside(self, entries: Sequence[Entry], outers: Sequence[Entry]) -> tuple[Entry, ...]:
        return tuple(each for each in entries if any(self._atlas.contains(outer.id, each.id) for outer in outers[:4]))

    def _region_after(self, end: int, named: Named) -> tuple[int, Named] | None:
        comma = self._tokens[end].word == ","
        start = end + comma
        for stop in range(min(start + 3, len(self._tokens) - 1), start, -1):
            if not all(token.word.isascii() and token.word.isalpha() for token in self._tokens[start:stop]):
                continue
            typed = self._words.said(start, stop)
            if self._words.starting("ordinary", start) and stop == start + 1 and not typed.isupper():
                continue
            areas = [entry for entry in self._atlas.named(typed) if entry.kind in _AREAS]
            if inner := self._inside(named.entries, areas):
                return stop, Named(f"{named.said}, {typed}" if comma else named.said, inner)
        return None

    def _borne_out(self, found: list[tuple[int, int, Named]]) -> list[Claim]:
        """Keeps a doubtful name that has a cue, or that stands in a list beside a name that is kept."""
        sure = [not named.doubtful or self._has_cue(start, end, named) for start, end, named in found]
        pairs = list(range(len(found) - 1))
        for at in pairs + pairs[::-1]:
            if sure[at] != sure[at + 1] and self._listed(found[at][1], found[at + 1][0]):
                start, _, named = found[at + sure[at]]
                if self._looks_like_name(start, named) or self._words.starting("name_after", found[at + sure[at]][1]):
                    sure[at] = sure[at + 1] = True
        return [
            Claim(start, end, "venue" if named.entries[0].kind == "venue" else "place", named)
            for (start, end, named), keep in zip(found, sure, strict=True)
            if keep
        ]

    def _listed(self, end: int, start: int) -> bool:
        link = self._words.starting("name_link", end)
        return end == start or (link is not None and link.end == start)

    def _looks_like_name(self, start: int, named: Named) -> bool:
        ordinary = self._words.starting("ordinary", start)
        if ordinary is None or len(self._words.said(start, ordinary.end)) < len(named.said):
            return True
        return named.said[0].isupper() and named.entries[0].fame >= WELL_KNOWN

    def _has_cue(self, start: int, end: int, named: Named) -> bool:
        words = self._words
        if any(entry.id in self._known for entry in named.entries) and not named.said.islower():
            return True
        before, after = words.ending("name_before", start), words.starting("name_after", end)
        alone = "edge" in self._tokens[start - 1].kinds and "edge" in self._tokens[end].kinds
        closed = after is not None or words.starting("ordinary", end) is not None or bool(self._tokens[end].kinds)
        if not self._looks_like_name(start, named):
            famous = named.entries[0].fame >= WELL_KNOWN
            closed = (
                after is not None or words.starting("name_end", end) is not None or "edge" in self._tokens[end].kinds
            )
            return famous and closed and before is not None and before.key == "strong"
        if named.said.islower() and named.entries[0].fame < WELL_KNOWN:
            return (
                (closed and before is not None and before.key != "weak") or (alone and self._place_asked) or bool(after)
            )
        if before is not None:
            return closed or before.key == "strong" or named.said[0].isupper()
        return after is not None or (alone and (self._place_asked or self._opens_trip(named)))

    def _opens_trip(self, named: Named) -> bool:
        return not self._known and (len(self._tokens) > 5 or named.entries[0].fame >= WELL_KNOWN)

    def _outside_atlas(self, taken: set[int]) -> Iterator[Claim]:
        cues = [(hit.end, hit.key == "strong") for hit in self._words.of("name_before")]
        if len(self._tokens) < 40:
            cues.append((1, False))
        for start, strong in cues[:50]:
            end = self._end_of_name(start, taken)
            if end == start:
                continue
            said = self._words.said(start, end)
            followed = self._words.starting("name_after", end) is not None
            answer = self._place_asked and start == 1 and all(token.kinds for token in self._tokens[end : end + 3])
            if start == 1 and not (followed or answer):
                continue
            if entries := self._atlas.named(said) if strong and said[0].isupper() else ():
                yield Claim(start, end, "venue" if entries[0].kind == "venue" else "place", Named(said, entries, True))
            elif self._could_be_typo(said, strong or followed or answer) and (entry := self._atlas.near_miss(said)):
                yield Claim(start, end, "place", Named(said, (entry,), True))
            elif (strong or answer) and self._could_be_unknown_place(start, end, followed):
                yield Claim(start, end, "place", Named(said, (), True))

    def _could_be_typo(self, said: str, cued: bool) -> bool:
        """A short word in lower case is too often one slip from a place: "chill", "parts"."""
        return said[0].isupper() or (cued and (len(said) > 5 or not said.isascii()))

    def _end_of_name(self, start: int, taken: set[int]) -> int:
        """Where the run of words that the vocabulary doesn't know stops."""
        if start >= len(self._tokens):
            return start
        chinese = self._tokens[start].is_chinese
        capital = self._words.said(start, start + 1)[:1].isupper()
        longest = _LONGEST_UNKNOWN_CHARACTERS if chinese else _LONGEST_UNKNOWN_WORDS if capital else 1
        for end in range(start, min(start + longest + 1, len(self._tokens))):
            token = self._tokens[end]
            if end in taken:
                return start
            if token.kinds or not token.word.isalpha() or token.is_chinese != chinese:
                return end
            if any(self._words.starting(table, end) for table in ("ordinary", "name_after", "calendar", "month")):
                return end
            if not chinese and end > start and not (capital and self._words.said(end, end + 1)[0].isupper()):
                return end
        return start

    def _could_be_unknown_place(self, start: int, end: int, followed: bool) -> bool:
        if self._words.ending("not_a_town", end) or self._words.starting("not_a_town", end):
            return False
        if self._tokens[start].is_chinese:
            shaped = self._words.ending("town_ending", end) is not None
            return end - start >= 2 + (shaped and not followed) and (followed or shaped)
        said = self._words.said(start, end)
        return said[0].isupper() and not said.isupper() and self._tokens[end].word != "s"
