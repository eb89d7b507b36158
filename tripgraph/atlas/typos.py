"""Matches a mistyped name to the names that are one slip of the finger away."""

from collections import defaultdict
from collections.abc import Iterable

# Shorter names are one edit from too many other words.
_FEWEST_LETTERS = 5
_FEWEST_CHARACTERS = 4


class TypoIndex:
    def __init__(self, keys: Iterable[str]) -> None:
        # People seldom get the first letter wrong, and insisting on it keeps "Harris" from "Paris".
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for key in filter(_long_enough, keys):
            self._by_initial[key[0]].append(key)

    def near(self, typed: str) -> list[str]:
        if not _long_enough(typed):
            return []
        return [key for key in self._by_initial.get(typed[0], ()) if _one_edit_apart(typed, key)]


def _long_enough(key: str) -> bool:
    return len(key) >= (_FEWEST_LETTERS if key.isascii() else _FEWEST_CHARACTERS)


def _one_edit_apart(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two neighbours swapped."""
    if abs(len(one) - len(other)) > 1 or one == other:
        return False
    at = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[at:], other[at:]
    swapped = one[1::-1] + one[2:]
    return other in (one[1:], swapped) or other[1:] in (one, one[1:])
