"""Finds the names of places in running text, in time linear in its length."""

import math
import re
from collections.abc import Callable, Iterator

from tripgraph.atlas.edges import WordEdges
from tripgraph.atlas.entry import Entry, NameMatch
from tripgraph.atlas.folding import fold
from tripgraph.atlas.index import NameIndex
from tripgraph.atlas.spelling import CUED, NEVER, WORD, Trust, word_key
from tripgraph.atlas.villages import VillageTable

_GAP = re.compile(r" {1,3}| ?[-'] ?")
_ABBREVIATIONS = frozenset({"st", "ste", "mt", "ft"})
_CITY_SUFFIX = re.compile(r" City\b(?! [A-Z])")

_LONGEST_NAME = 60

_Span = tuple[int, int, str]


class Finder:
    def __init__(
        self,
        index: NameIndex,
        villages: VillageTable,
        word_costs: dict[str, float],
        bearers: Callable[[str], tuple[Entry, ...]],
    ) -> None:
        self._index = index
        self._villages = villages
        self._bearers = bearers
        self._edges = WordEdges(word_costs, index.rows, self._name_cost)

    def find(self, text: str) -> list[NameMatch]:
        folded = fold(text)
        spans = list(self._latin_spans(text, folded))
        if not folded.isascii():
            spans = sorted([*spans, *self._chinese_spans(folded)], key=lambda span: (span[0], -span[1]))
        matches: list[NameMatch] = []
        for start, end, key in spans:
            if matches and start < matches[-1].end:
                continue
            entries = self._bearers(key)
            needs_cue = self._index.trust(key).verdict(text[start:end]) == CUED
            suffix = _CITY_SUFFIX.match(text, end) if entries[0].kind == "city" else None
            matches.append(NameMatch(start, suffix.end() if suffix else end, entries, needs_cue))
        return matches

    def end_of_name(self, text: str, start: int) -> int | None:
        folded = fold(text[start : start + _LONGEST_NAME])
        keys: list[str] = []
        end = before = None
        for word in WORD.finditer(folded):
            if before and not _joined(folded, before, word):
                break
            keys.append(word_key(word[0]))
            key, before = " ".join(keys), word
            if key in self._index.rows or self._villages.has(key):
                end = start + word.end()
            if len(keys) >= self._index.most_words.get(keys[0], 1) and not self._villages.has_longer(key):
                break
        return end

    def _latin_spans(self, text: str, folded: str) -> Iterator[_Span]:
        """The longest name that starts at each word."""
        rows, most_words = self._index.rows, self._index.most_words
        words = list(WORD.finditer(folded))
        keys = [word_key(word[0]) for word in words]
        for first, opening in enumerate(keys):
            if opening not in rows and opening not in most_words:
                continue
            start = words[first].start()
            for last in reversed(range(first, min(first + most_words.get(opening, 1), len(words)))):
                key, end = " ".join(keys[first : last + 1]), words[last].end()
                if (
                    key in rows
                    and self._index.trust(key).verdict(text[start:end]) != NEVER
                    and all(_joined(folded, words[at], words[at + 1]) for at in range(first, last))
                    and not folded.startswith(("'t", "$"), end)  # don't, HK$
                ):
                    yield start, end, key
                    break

    def _chinese_spans(self, folded: str) -> Iterator[_Span]:
        rows, most_characters = self._index.rows, self._index.most_characters
        taken = 0
        for start in [at for at in range(len(folded) - 1) if folded[at : at + 2] in most_characters]:
            if start < taken:
                continue
            for end in range(min(start + most_characters[folded[start : start + 2]], len(folded)), start + 1, -1):
                key = folded[start:end]
                if key in rows and self._stands(folded, start, end):
                    yield start, end, key
                    taken = end
                    break

    def _stands(self, folded: str, start: int, end: int) -> bool:
        key = folded[start:end]
        if key.isascii() or self._index.trust(key) is Trust.LOOKUP_ONLY:
            return False
        if _splits_number(folded, start) or _splits_number(folded, end):
            return False
        return self._edges.is_word(folded, start, end)

    def _name_cost(self, key: str) -> float:
        """A name's cost as a word: a famous one is as likely, in talk of travel, as the commonest nouns."""
        if (trust := self._index.trust(key)) is Trust.LOOKUP_ONLY:
            return math.inf
        return 6.3 - 3 * self._bearers(key)[0].fame + (trust is not Trust.ALWAYS)


def _joined(folded: str, word: re.Match[str], following: re.Match[str]) -> bool:
    """Whether what lies between two words can lie inside a name."""
    gap = folded[word.end() : following.start()]
    if word[0] in _ABBREVIATIONS and gap in (".", ". "):
        return True
    if word_key(following[0]) == "dc" and gap in (",", ", "):
        return True
    return _GAP.fullmatch(gap) is not None


def _splits_number(folded: str, edge: int) -> bool:
    return 0 < edge < len(folded) and folded[edge - 1 : edge + 1].isdigit()
