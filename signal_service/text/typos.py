"""Mends a slip of the finger in an English cue word. A word of the dictionary is never a slip."""

import lzma
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_lowercase

# From SCOWL, whose notices lie beside it. The words of a line share their opening.
DICTIONARY = Path(__file__).parent / "data" / "english.txt.xz"
SHORTEST = 4
_LONGEST = 20
# A shorter word with a wrong letter is too often a name or a foreign word ("bahn"), unless a likeliest cue is near.
_SHORTEST_WITH_WRONG_LETTER = 6
_SHORTEST_RUN_TOGETHER = 6
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "csz", "ck", "gj")
_MISTAKEN_FOR = {
    letter: "".join(row[max(row.index(letter) - 1, 0) : row.index(letter) + 2] for row in _KEY_ROWS if letter in row)
    + "".join(group for group in _SOUND_ALIKE if letter in group)
    for letter in ascii_lowercase
}
_HELD_KEY = re.compile(r"(.)\1{2,}")


def opening(word: str) -> str:
    return word[:3]


def in_dictionary(word: str) -> bool:
    """It holds no word shorter than `SHORTEST`."""
    return f" {word} " in _dictionary().get(opening(word), "")


@cache
def _dictionary() -> dict[str, str]:
    with lzma.open(DICTIONARY, "rt", encoding="ascii") as lines:
        return {opening(line): f" {line.strip()} " for line in lines}


class Speller:
    def __init__(self, cues: Iterable[str], likeliest: Sequence[str] = ()) -> None:
        """`likeliest` are the cues that travellers type most, in order."""
        self.cues, self._likeliest = frozenset(cues), likeliest
        self.mend = lru_cache(maxsize=4096)(self._mend)

    def knows(self, word: str) -> bool:
        return word in self.cues or in_dictionary(word)

    def _mend(self, typed: str) -> tuple[str, ...]:
        """The words that were meant. The likeliest kind of slip that leads to a cue decides."""
        if not SHORTEST <= len(typed) <= _LONGEST or self.knows(typed):
            return (typed,)
        for slips in (_clipped, _swapped, _repeated, _dropped, _mistyped):
            meant = self.cues.intersection(slips(typed))
            if likeliest := next((word for word in self._likeliest if word in meant), None) if meant else None:
                return (likeliest,)
            if meant and (slips is not _mistyped or len(typed) >= _SHORTEST_WITH_WRONG_LETTER):
                return tuple(meant) if len(meant) == 1 else (typed,)
        return next(self._run_together(typed), (typed,))

    def _run_together(self, typed: str) -> Iterator[tuple[str, str]]:
        if len(typed) >= _SHORTEST_RUN_TOGETHER:
            halves = ((typed[:at], typed[at:]) for at in range(2, len(typed) - 1))
            yield from (pair for pair in halves if self.cues.issuperset(pair) and max(map(len, pair)) >= SHORTEST)


# Each of these undoes one kind of slip. People seldom get the first letter wrong, so it stays.
def _clipped(typed: str) -> Iterator[str]:
    yield from [typed + "g"] if typed.endswith("in") else []


def _swapped(typed: str) -> Iterator[str]:
    return (typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] for at in range(1, len(typed) - 1))


def _repeated(typed: str) -> Iterator[str]:
    yield from (_HELD_KEY.sub(kept, typed) for kept in (r"\1", r"\1\1"))
    yield from (typed[:at] + typed[at + 1 :] for at in range(1, len(typed)) if typed[at] == typed[at - 1])


def _dropped(typed: str) -> Iterator[str]:
    last = len(typed) + (len(typed) > SHORTEST)
    return (typed[:at] + letter + typed[at:] for at in range(1, last) for letter in ascii_lowercase)


def _mistyped(typed: str) -> Iterator[str]:
    for at in range(1, len(typed)):
        yield from (typed[:at] + letter + typed[at + 1 :] for letter in _MISTAKEN_FOR[typed[at]])
    if len(typed) >= _SHORTEST_WITH_WRONG_LETTER:
        yield from (typed[:at] + typed[at + 1 :] for at in range(1, len(typed) - 1))
