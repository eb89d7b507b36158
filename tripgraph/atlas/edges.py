"""Word edges in Chinese, which is written without spaces: 晚上海边 holds the characters of 上海 but not the word.

A name stands if the likeliest way to cut the few characters around it into words keeps it whole. That takes a table
of word costs (negative log10 probabilities), and is far lighter than segmenting the message.
"""

from collections.abc import Callable, Container
from functools import cache

_LONGEST_WORD = 4
_REACH = _LONGEST_WORD - 1
_UNKNOWN_CHARACTER = 7.0
_ROUNDING = 1e-9
# The costs come from general text, which knows nothing of how likely a place is after these.
_TRAVEL_WORDS = (*"去到从在飞回游玩逛改换住", "玩完", "逛完", "游完", "去完")
_AFTER_TRAVEL_WORD = 2.0
_DIGITS = str.maketrans("0123456789", "十一两三四五六七八九")  # so that 3天 is a word, as 三天 is


class WordEdges:
    def __init__(self, word_costs: dict[str, float], names: Container[str], name_cost: Callable[[str], float]) -> None:
        self._word_costs = word_costs
        self._names = names
        self._name_cost = cache(name_cost)

    def is_word(self, text: str, start: int, end: int) -> bool:
        """Whether the name at `text[start:end]` reads better as a word than as parts of its neighbours."""
        before, name, after = text[max(start - _REACH, 0) : start], text[start:end], text[end : end + _REACH]
        if name.startswith(_TRAVEL_WORDS) and after and name[1:] + after[0] in self._names:
            return False  # 从江油 is "from 江油".
        before = before.translate(_DIGITS)
        window, start, end = before + name + after, len(before), len(before) + len(name)
        if not (self._is_straddled(window, start) or self._is_straddled(window, end)):
            return True
        whole = self._cheapest(before) + self._cost(name) + self._cheapest(after)
        allowance = _AFTER_TRAVEL_WORD if before.endswith(_TRAVEL_WORDS) else _ROUNDING
        return whole <= self._cheapest(window) + allowance

    def _is_straddled(self, text: str, edge: int) -> bool:
        for start in range(max(edge - _LONGEST_WORD + 1, 0), edge):
            for end in range(edge + 1, min(start + _LONGEST_WORD, len(text)) + 1):
                if (word := text[start:end]) in self._word_costs or word in self._names:
                    return True
        return False

    def _cost(self, word: str) -> float:
        ordinary = self._word_costs.get(word, _UNKNOWN_CHARACTER * len(word) + len(word) - 1)
        return min(ordinary, self._name_cost(word)) if word in self._names else ordinary

    def _cheapest(self, text: str) -> float:
        best = [0.0]
        for end in range(1, len(text) + 1):
            best.append(min(best[at] + self._cost(text[at:end]) for at in range(max(end - _LONGEST_WORD, 0), end)))
        return best[-1]
