"""Finds where a writer who used marks would have put one, in dictated or hurried text.

Each run of up to three words around a gap speaks for or against a pause there, with a weight that `tools.pauses` has
fitted to punctuated messages. A mention counts as its kind, so that what holds for one place holds for all.
"""

import lzma
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from signal_service.text.tokens import Token

WEIGHTS = Path(__file__).parent / "data" / "pauses.tsv.xz"
_MARGIN = ["^"] * 3
# Where each run starts and ends, counted from the gap.
_RUNS = ((-3, -2), (-2, -1), (-1, 0), (0, 1), (1, 2), (2, 3), (-2, 0), (-1, 1), (0, 2), (1, 3), (-3, -1))
_RUNS_OF_THREE = ((-3, 0), (-2, 1), (-1, 2), (0, 3))
_ENDINGS = ("ing", "ed", "ly", "s")
_LONG_CLAUSE = 8


class Stretch:
    """Tokens with no mark among them."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._words = [*_MARGIN, *map(_word, tokens), *_MARGIN]
        self._shapes = [_shape(word) for word in self._words]

    def signs(self, gap: int, last_pause: int) -> list[str]:
        """What bears on a pause before the token at `gap`."""
        words, shapes, at = self._words, self._shapes, gap + len(_MARGIN)
        signs = [f"{start} {' '.join(words[at + start : at + end])}" for start, end in (*_RUNS, *_RUNS_OF_THREE)]
        since, opener = min(gap - last_pause, _LONG_CLAUSE), words[last_pause + len(_MARGIN)]
        return [
            *signs,
            f"since {since} {shapes[at]}",
            f"opener {opener} {words[at - 1] if since < 3 else shapes[at - 1]}",
            f"after {shapes[at - 1]} {words[at]}",
            f"before {words[at - 1]} {shapes[at]}",
            f"shapes {' '.join(shapes[at - 2 : at + 2])}",
        ]


def pauses_in(tokens: Sequence[Token]) -> dict[int, float]:
    """The positions before which a pause is likelier than none, each with its log odds."""
    stretch, weights, last_pause, pauses = Stretch(tokens), _weights(), 0, {}
    for gap in range(1, len(tokens)):
        if (odds := sum(filter(None, map(weights.get, stretch.signs(gap, last_pause))))) > 0:
            pauses[gap], last_pause = odds, gap
    return pauses


def words_in(tokens: Sequence[Token]) -> float:
    """A Chinese character counts as half a word."""
    return sum(0.5 if token.is_chinese and not token.kinds else 1 for token in tokens)


def _word(token: Token) -> str:
    if token.number is not None:
        return "{1}" if token.number == 1 else "{small}" if "small" in token.kinds else "{n}"
    return f"{{{token.kinds[0]}}}" if token.kinds else token.word


def _shape(word: str) -> str:
    """What is left of a word for one that was never seen: its script, and in English its ending."""
    if not word.isalpha():
        return word
    return next((ending for ending in _ENDINGS if word.endswith(ending)), "a") if word.isascii() else "字"


@cache
def _weights() -> dict[str, float]:
    rows = (line.partition("\t") for line in lzma.decompress(WEIGHTS.read_bytes()).decode().split("\n"))
    return {sign: float(weight) for weight, _, sign in rows}
