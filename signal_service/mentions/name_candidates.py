"""What may be a place though the atlas doesn't find it: villages, names that it passes over, typos, unknown names."""

from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from signal_service import vocabulary
from signal_service.mentions.spans import Words
from signal_service.text.tokens import SENTENCE_ENDS
from signal_service.text.typos import in_dictionary
from tripgraph.atlas import VILLAGE_FAME, Atlas, Entry, fold

_MOST_WORDS = 3
_MOST_CHARACTERS = 6
_MOST_CANDIDATES = 50
_SHORTEST_STRANGE_WORD, _LONGEST_STRANGE_WORD = 5, 30
_ENDS_A_NAME = ("ordinary", "name_after", "calendar", "month")


class Candidate(NamedTuple):
    """The tokens from `start` up to `end`, with the places that bear their name. An unknown name has none."""

    start: int
    end: int
    entries: tuple[Entry, ...]
    is_sure: bool = False
    is_typo: bool = False


@cache
def cue_words() -> frozenset[str]:
    """The words of the vocabulary, which are those that talk of travel commonly holds."""
    words = vocabulary.load()
    return frozenset(words.cues.words() | words.mentions.words())


class NameCandidates:
    def __init__(self, atlas: Atlas, words: Words) -> None:
        self._atlas, self._words, self._tokens = atlas, words, words.tokens
        self._ends = {token.end: at + 1 for at, token in enumerate(self._tokens) if token.end > token.start}
        self._name_ends = {hit.start for table in _ENDS_A_NAME for hit in words.of(table)}

    def find(self, taken: Container[int]) -> Iterator[Candidate]:
        """`taken` holds the tokens of names that are sure."""
        cued = {1, *(hit.end for table in ("name_before", "name_link") for hit in self._words.of(table))}
        starts = [at for at in range(1, len(self._tokens) - 1) if at not in taken and self._may_start(at, at in cued)]
        for start in starts[:_MOST_CANDIDATES]:
            found = self._chinese(start, taken) if self._tokens[start].is_chinese else self._english(start, taken)
            if found and not any(at in taken for at in range(start, found.end)):
                yield found

    def recalled(self, name: str) -> Iterator[Candidate]:
        """Where the text names a place outside the atlas that the trip already holds. `name` is folded."""
        for start, token in enumerate(self._tokens):
            end = self._ends.get(token.start + len(name), 0)
            if end > start and fold(self._words.said(start, end)) == name:
                yield Candidate(start, end, (), is_sure=True)

    def _may_start(self, at: int, is_cued: bool) -> bool:
        token, before = self._tokens[at], self._tokens[at - 1]
        if token.kinds or not token.word.isalpha() or token.start < before.end:
            return False
        if token.is_chinese:
            return is_cued or bool(before.kinds)
        if (ordinary := self._words.starting("ordinary", at)) and ordinary.key == "function":
            return False
        return is_cued or bool(before.kinds) or self._words.said(at, at + 1) not in cue_words()

    def _chinese(self, start: int, taken: Container[int]) -> Candidate | None:
        end = self._end_of_run(start, _MOST_CHARACTERS, taken)
        if end - start < 2 or self._is_another_thing(start, end):
            return None
        said = self._words.said(start, end)
        if typo := self._atlas.near_miss(said):
            return Candidate(start, end, (typo,), is_typo=True)
        has_ending = self._words.ending("town_ending", end) is not None
        is_words = self._atlas.is_chinese_word(said if has_ending else said[-2:]) or self._atlas.is_chinese_word(said)
        return None if is_words else Candidate(start, end, self._atlas.named(said))

    def _english(self, start: int, taken: Container[int]) -> Candidate | None:
        listed_end = self._ends.get(self._atlas.end_of_name(self._words.text, self._tokens[start].start) or 0, start)
        end = max(listed_end, self._end_of_strange_name(start, taken))
        if end == start or self._is_another_thing(start, end):
            return None
        said = self._words.said(start, end)
        entries = self._atlas.named(said)
        if entries and entries[0].kind == "venue":
            return None
        is_little_known = not entries or entries[0].fame <= VILLAGE_FAME
        if is_little_known and _could_be_typo(said) and (typo := self._atlas.near_miss(said)):
            return Candidate(start, end, (typo, *entries), is_typo=True)
        return Candidate(start, end, entries) if entries or self._is_shaped_like_a_place(start, end) else None

    def _is_another_thing(self, start: int, end: int) -> bool:
        """Whether the words are, or are part of, the name of a hotel, a firm or a street."""
        words = self._words
        if self._tokens[start].is_chinese:
            return bool(words.ending("not_a_town", end) or words.starting("not_a_town", end))
        follows_name = self._is_title(start - 1) and self._tokens[start - 2].word not in SENTENCE_ENDS
        is_part = follows_name and self._is_capital(start) and not words.ending("name_before", start)
        return is_part or words.ending("not_a_town", end) is not None

    def _end_of_strange_name(self, start: int, taken: Container[int]) -> int:
        """An unknown name is a run of capitalised words, or one word that is in no dictionary."""
        word = self._tokens[start].word
        is_opening_word = self._tokens[start - 1].word in SENTENCE_ENDS and in_dictionary(word)
        if self._is_capital(start) and word not in cue_words() and not is_opening_word:
            return self._end_of_run(start, _MOST_WORDS, taken)
        said = fold(self._words.said(start, start + 1))
        if not _SHORTEST_STRANGE_WORD <= len(said) <= _LONGEST_STRANGE_WORD or _is_word(said):
            return start
        ending = self._words.starting("town_ending", start + 1)
        return ending.end if ending else self._ends[self._tokens[start].end]

    def _end_of_run(self, start: int, longest: int, taken: Container[int]) -> int:
        """Where the words of one script that the vocabulary doesn't know stop, if they do so in time."""
        is_chinese = self._tokens[start].is_chinese
        for end in range(start, min(start + longest + 1, len(self._tokens))):
            token = self._tokens[end]
            if end in taken:
                return start
            if token.kinds or not token.word.isalpha() or token.is_chinese != is_chinese:
                return end
            is_part = end > start and self._is_capital(end) and self._words.starting("town_ending", end)
            if not is_part and end in self._name_ends:
                return end
            if not is_chinese and not self._is_title(end):
                return end
        return start

    def _is_capital(self, at: int) -> bool:
        return self._words.said(at, at + 1)[:1].isupper()

    def _is_title(self, at: int) -> bool:
        return self._words.said(at, at + 1).istitle()

    def _is_shaped_like_a_place(self, start: int, end: int) -> bool:
        words, said = self._words, self._words.said(start, end)
        if words.ending("given_name", end) or words.starting("not_a_town", end):
            return False
        is_mended = fold(said).split()[0] != self._tokens[start].word
        is_verb = said.endswith("ing") or (said.islower() and said.endswith("ed"))
        return not (is_mended or is_verb or _is_compound(said) or said.isupper() or self._tokens[end].word == "s")


def _is_compound(said: str) -> bool:
    """As "waterpark" and "easyjet" are."""
    return said.islower() and any(_is_word(said[:at]) and _is_word(said[at:]) for at in range(3, len(said) - 2))


def _is_word(text: str) -> bool:
    return in_dictionary(text) or text in cue_words()


def _could_be_typo(said: str) -> bool:
    """A short word in lower case is too often one slip from a place: "chill", "parts"."""
    return said[0].isupper() or (len(said) > 5 and not in_dictionary(said))
