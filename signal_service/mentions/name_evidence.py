"""Whether a name that is obscure, a word or a given name is a place here: its cues must outweigh its doubt."""

from collections.abc import Sequence

from signal_service.mentions.spans import Words
from signal_service.text.tokens import EDGE, SENTENCE_ENDS
from tripgraph.atlas import Atlas, Entry

# Under this fame, few travellers mean the place.
OBSCURE = 0.5
IN_A_LIST = 2
_CUE_WEIGHTS = {"strong": 3, "plain": 2, "toward": 1, "weak": 1}


class NameEvidence:
    def __init__(self, atlas: Atlas, words: Words, known: frozenset[str], place_asked: bool) -> None:
        self._atlas, self._words, self._known, self._place_asked = atlas, words, known, place_asked
        self._tokens = words.tokens

    def margin(self, start: int, end: int, entries: Sequence[Entry]) -> int:
        """By how much the cues outweigh the doubt. From 0 on, the name is a place."""
        is_common, doubt = self._is_common(start, end), self._doubt(start, end, entries[0])
        cues = self._cue_words(start, end) + self._standing_alone(start, end, is_common)
        if cues or doubt == 1:
            cues += self._nearness(entries)
        if any(entry.id in self._known for entry in entries):
            cues += 1 if is_common and self._words.said(start, end).islower() else 3
        return cues + self._is_capitalised(start) * (1 + is_common) - self._running_on(start, end, is_common) - doubt

    def _is_common(self, start: int, end: int) -> bool:
        ordinary = self._words.starting("ordinary", start)
        return ordinary is not None and ordinary.end >= end

    def _doubt(self, start: int, end: int, entry: Entry) -> int:
        doubt = 1 + (entry.fame < OBSCURE)
        if self._is_common(start, end):
            return doubt + 2
        is_person = end == start + 1 and self._words.starting("given_name", start) is not None
        return doubt + is_person

    def _cue_words(self, start: int, end: int) -> int:
        cues = (self._words.ending("name_before", start), self._words.starting("name_after", end))
        return sum(_CUE_WEIGHTS[cue.key] for cue in cues if cue)

    def _standing_alone(self, start: int, end: int, is_common: bool) -> int:
        """A name that is a clause answers "where?", and a first word opens a trip. Later on, "Nice!" is only praise."""
        if self._tokens[start - 1].kinds != EDGE or self._tokens[end].kinds != EDGE:
            return start == 1 and not self._known and self._words.starting("given_name", start) is None
        if self._place_asked:
            return 3
        return (not self._known) + (not is_common)

    def _nearness(self, entries: Sequence[Entry]) -> int:
        """A place within the trip's counts most, then one of its country. China is too large for that to tell much."""
        if any(self._atlas.contains(id, entry.id) for id in self._known for entry in entries[:4]):
            return 2
        countries = {id.partition("/")[0] for id in self._known}
        country = entries[0].id.partition("/")[0]
        if country == "cn":
            return -(bool(countries) and country not in countries and entries[0].fame < OBSCURE)
        return country in countries

    def _is_capitalised(self, at: int) -> bool:
        """The capital that opens a sentence tells nothing."""
        return self._words.text[self._tokens[at].start].isupper() and self._tokens[at - 1].word not in SENTENCE_ENDS

    def _running_on(self, start: int, end: int, is_common: bool) -> int:
        """What the next word takes away, where the name seems to be only a part: "split the bill", "York Hotel"."""
        words, following = self._words, self._tokens[end]
        if following.kinds == EDGE or words.starting("name_after", end) or words.starting("name_end", end):
            return 0
        if words.starting("not_a_town", end) and (following.is_chinese or self._is_capitalised(end)):
            return 3
        if self._is_capitalised(start):
            return 0
        if is_common:
            return 2
        return following.is_chinese and not (following.kinds or words.starting("ordinary", end))
