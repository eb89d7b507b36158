"""Fits the weights of `signal_service.text.pauses` by logistic regression: `python -m tools.pauses`.

The messages beside this file are model-written, one a line. Their own marks are the labels. The weights are fitted to
nine in ten of them, and scored on the rest.
"""

import lzma
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from signal_service import vocabulary
from signal_service.mentions.finder import find_mentions
from signal_service.text.pauses import WEIGHTS, Stretch, pauses_in, words_in
from signal_service.text.tokens import EDGE, Token
from tripgraph import atlas

_MESSAGES = Path(__file__).parent / "messages.txt.xz"
_HELD_OUT = 10
# Where clauses are longer on average, the writer has left marks out, and the message teaches nothing.
_LONGEST_CLAUSES, _LONGEST_UNMARKED = 12, 9
_PASSES, _STEP, _DAMPING = 4, 0.2, 0.3
_RAREST, _LIGHTEST = 3, 0.15


class Example(NamedTuple):
    words: list[Token]
    pauses: set[int]

    @property
    def is_punctuated(self) -> bool:
        longest = _LONGEST_CLAUSES if self.pauses else _LONGEST_UNMARKED
        return words_in(self.words) <= longest * (len(self.pauses) + 1)

    def gaps(self) -> Iterator[tuple[list[str], bool]]:
        stretch, last_pause = Stretch(self.words), 0
        for gap in range(1, len(self.words)):
            yield stretch.signs(gap, last_pause), gap in self.pauses
            last_pause = gap if gap in self.pauses else last_pause


def _example(message: str) -> Example:
    words: list[Token] = []
    pauses = set()
    for token in find_mentions(message, vocabulary.load(), atlas.load(), frozenset(), asked=False):
        if token.kinds == EDGE:
            pauses.add(len(words))
        else:
            words.append(token)
    return Example(words, pauses - {0, len(words)})


def _fit(examples: Sequence[Example]) -> dict[str, float]:
    """AdaGrad, which takes smaller steps for the signs that it has often been wrong about."""
    gaps = [gap for example in examples for gap in example.gaps()]
    counts = Counter(sign for signs, _ in gaps for sign in signs)
    gaps = [([sign for sign in signs if counts[sign] >= _RAREST], is_pause) for signs, is_pause in gaps]
    weights: dict[str, float] = defaultdict(float)
    errors: dict[str, float] = defaultdict(lambda: _DAMPING)
    for seed in range(_PASSES):
        random.Random(seed).shuffle(gaps)
        for signs, is_pause in gaps:
            error = is_pause - 1 / (1 + math.exp(-sum(weights[sign] for sign in signs)))
            for sign in signs:
                errors[sign] += error**2
                weights[sign] += _STEP * error / math.sqrt(errors[sign])
    return {sign: weight for sign, weight in weights.items() if abs(weight) >= _LIGHTEST}


def _score(examples: Sequence[Example]) -> str:
    found = [(set(pauses_in(example.words)), example.pauses) for example in examples]
    right = sum(len(guessed & marked) for guessed, marked in found)
    precision = right / sum(len(guessed) for guessed, _ in found)
    recall = right / sum(len(marked) for _, marked in found)
    return f"{len(examples)} held-out messages: precision {precision:.1%}, recall {recall:.1%}"


def main() -> None:
    messages = lzma.decompress(_MESSAGES.read_bytes()).decode().split("\n")
    examples = [example for example in map(_example, messages) if example.is_punctuated]
    weights = _fit([example for at, example in enumerate(examples) if at % _HELD_OUT])
    rows = (f"{weights[sign]:.1f}\t{sign}" for sign in sorted(weights))
    WEIGHTS.write_bytes(lzma.compress("\n".join(rows).encode()))
    print(f"{len(weights)} weights. {_score(examples[::_HELD_OUT])}")


if __name__ == "__main__":
    main()
