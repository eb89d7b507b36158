"""Word edges in Chinese, which is written without spaces: 晚上海边 holds the characters of 上海 but not the word.

A name stands if the likeliest way to cut the few characters around it into words keeps it whole. That takes a table
of word costs (negative log10 probabilities), and is far lighter than segmenting the message.
"""

from collections.abc import Callable

_LONGEST_WORD = 4
_UNKNOWN_CHARACTER = 7.0


class WordEdges:
    def __init__(self, word_costs: dict[str, float], name_cost: Callable[[str], float | None]) -> None:
        self._word_costs = word_costs
        self._name_cost = name_cost

    def is_word(self, text: str, start: int, end: int) -> bool:
        """Whether the name at `text[start:end]` reads better as a word than as parts of its neighbours."""
        left, right = max(start - _LONGEST_WORD + 1, 0), min(end + _LONGEST_WORD - 1, len(text))
        if not (self._is_straddled(text, start) or self._is_straddled(text, end)):
            return True
        whole = self._cheapest(text[left:start]) + self._cost(text[start:end]) + self._cheapest(text[end:right])
        return whole <= self._cheapest(text[left:right]) + 1e-9

    def _is_straddled(self, text: str, edge: int) -> bool:
        for start in range(max(edge - _LONGEST_WORD + 1, 0), edge):
            for end in range(edge + 1, min(start + _LONGEST_WORD, len(text)) + 1):
                if text[start:end] in self._word_costs:
                    return True
        return False

    def _cost(self, word: str) -> float:
        ordinary = self._word_costs.get(word, _UNKNOWN_CHARACTER * len(word) + len(word) - 1)
        return min(ordinary, self._name_cost(word) or ordinary)

    def _cheapest(self, text: str) -> float:
        best = [0.0]
        for end in range(1, len(text) + 1):
            best.append(min(best[at] + self._cost(text[at:end]) for at in range(max(end - _LONGEST_WORD, 0), end)))
        return best[-1]
