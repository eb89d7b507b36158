"""Names that the atlas doesn't find in a text: those it passes over, typos of its places, and places that it lacks."""

from collections.abc import Iterator, Sequence
from functools import cache

from signal_service.mentions.spans import Words
from signal_service.text.typos import Speller
from tripgraph.atlas import Atlas, Entry, fold

_MOST_WORDS = 3
_MOST_CHARACTERS = 6
_MOST_CANDIDATES = 50
_SHORTEST_STRANGE_WORD = 5
_ENDS_A_NAME = ("ordinary", "name_after", "calendar", "month")


class UnlistedNames:
    def __init__(self, atlas: Atlas, words: Words, place_asked: bool, listed: Sequence[tuple[int, int]]) -> None:
        """`listed` holds the spans of the names that the atlas did find."""
        self._atlas, self._words, self._place_asked = atlas, words, place_asked
        self._tokens = words.tokens
        self._taken = {at for start, end in listed for at in range(start, end)}
        links = (words.starting("name_link", end) for _, end in listed)
        self._list_items = {link.end for link in links if link}
        self._listed_starts = {start for start, _ in listed}

    def find(self, opens_trip: bool) -> Iterator[tuple[int, int, tuple[Entry, ...]]]:
        """Each name's span, with the places that it stands for: none, if it is outside the atlas."""
        cued = {hit.end for hit in self._words.of("name_before")}
        waiting = sorted(cued | {1} | self._list_items)[:_MOST_CANDIDATES]
        for start in waiting:
            end = self._end_of_name(start)
            if end > start and (entries := self._bearers(start, end)) is not None:
                yield start, end, entries
                if (link := self._words.starting("name_link", end)) and len(waiting) < _MOST_CANDIDATES:
                    self._list_items.add(link.end)
                    waiting.append(link.end)
            elif end > start and opens_trip and self._is_only_goal(start, end):
                yield start, end, self._atlas.named(self._words.said(start, end))

    def recalled(self, name: str) -> Iterator[tuple[int, int]]:
        """Where the text names a place outside the atlas that the trip already holds. `name` is folded."""
        ends = {token.end: at + 1 for at, token in enumerate(self._tokens) if token.end > token.start}
        for start, token in enumerate(self._tokens):
            end = ends.get(token.start + len(name), 0) if name.startswith(token.word) else 0
            if end > start and fold(self._words.said(start, end)) == name:
                yield start, end

    def _bearers(self, start: int, end: int) -> tuple[Entry, ...] | None:
        said = self._words.said(start, end)
        before, after = self._words.ending("name_before", start), self._words.starting("name_after", end)
        is_followed = after is not None and after.key != "weak"
        is_answer = self._place_asked and start == 1 and all(token.kinds for token in self._tokens[end : end + 3])
        is_stop = is_followed and not self._tokens[start].is_chinese and self._is_in_list(start, end)
        is_framed = is_followed and before is not None and before.key == "plain" and said[0].isupper()
        is_sure = is_stop or is_framed or (before is not None and before.key == "strong")
        if not (before or is_followed or is_answer or start in self._list_items):
            return None
        if is_sure and said[0].isupper() and (entries := self._atlas.named(said)):
            return entries
        if _could_be_typo(said, is_sure or is_followed or is_answer) and (entry := self._atlas.near_miss(said)):
            return (entry,)
        return () if (is_sure or is_answer) and self._is_shaped_like_a_place(start, end, is_followed) else None

    def _is_only_goal(self, start: int, end: int) -> bool:
        """Less is asked of the one strange word of a first message: "heading to munising", "Ypres, 3 May"."""
        words, said = self._words, self._words.said(start, end)
        if not said.isascii() or len(said) < _SHORTEST_STRANGE_WORD or words.starting("given_name", start):
            return False
        if words.ending("not_a_town", end) or words.starting("not_a_town", end):
            return False
        is_strange = not _dictionary().knows(self._tokens[start].word)
        before = words.ending("name_before", start)
        if before and before.key == "toward":
            return said[0].isupper() and not said.isupper() and words.starting("name_after", end) is not None
        if before and before.key == "strong":
            is_closed = bool(self._tokens[end].kinds or words.starting("name_end", end))
            return is_closed and (is_strange or (bool(self._atlas.named(said)) and not self._taken))
        is_heading = start == 1 and said[0].isupper() and self._tokens[end].word == ","
        return is_heading and is_strange and not self._taken and any(token.number for token in self._tokens)

    def _is_in_list(self, start: int, end: int) -> bool:
        link = self._words.starting("name_link", end)
        return start in self._list_items or (link is not None and link.end in self._listed_starts)

    def _end_of_name(self, start: int) -> int:
        """Where the run of words that the vocabulary doesn't know stops."""
        if start >= len(self._tokens):
            return start
        chinese, capital = self._tokens[start].is_chinese, self._is_capital(start)
        longest = _MOST_CHARACTERS if chinese else _MOST_WORDS if capital else 1
        for end in range(start, min(start + longest + 1, len(self._tokens))):
            token = self._tokens[end]
            if end in self._taken:
                return start
            if token.kinds or not token.word.isalpha() or token.is_chinese != chinese:
                return end
            if any(self._words.starting(table, end) for table in _ENDS_A_NAME):
                return end
            if not chinese and end > start and not (capital and self._is_capital(end)):
                return end
        return start

    def _is_capital(self, at: int) -> bool:
        return self._words.said(at, at + 1)[:1].isupper()

    def _is_shaped_like_a_place(self, start: int, end: int, is_followed: bool) -> bool:
        words = self._words
        if words.ending("not_a_town", end) or words.starting("not_a_town", end):
            return False
        if self._tokens[start].is_chinese:
            has_ending = words.ending("town_ending", end) is not None
            return end - start >= 2 + (has_ending and not is_followed) and (is_followed or has_ending)
        said = words.said(start, end)
        if end == start + 1 and words.starting("given_name", start):
            return False
        return said[0].isupper() and not said.isupper() and self._tokens[end].word != "s"


@cache
def _dictionary() -> Speller:
    return Speller(())


def _could_be_typo(said: str, cued: bool) -> bool:
    """A short word in lower case is too often one slip from a place: "chill", "parts"."""
    return said[0].isupper() or (cued and (len(said) > 5 or not said.isascii()))
