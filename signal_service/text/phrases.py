"""Finds every phrase of a vocabulary in a run of tokens, in one pass and without backtracking.

A phrase is written with `(a|b)` for a choice, `[a|b]` for an optional choice, `<name>` for a named list of phrases,
`{kind}` for a mention, `^` for the edge of a clause, and `~` for up to three other words or characters.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from signal_service.text.tokens import Token

# A table's phrases under this key only hide the shorter ones inside them: 花生 hides 花.
NONE = "none"

_SYNTAX = re.compile(r"<[\w.]+>|\{\w+\}|[][()|^~]|[^][()|^~<{]+")
_ANY = "{any}"
_STOPS_A_GAP = frozenset({"edge", "place", "date", "length", "money"})


class Hit(NamedTuple):
    """A phrase of `table` and `key` that covers the tokens from `start` up to `end`."""

    table: str
    key: str
    start: int
    end: int


@dataclass(eq=False, slots=True)
class Choice:
    options: list[tuple["str | Choice", ...]] = field(default_factory=list)


class _Label(NamedTuple):
    table: str
    key: str


# What is left of one phrase: its next element and the rest, down to its label.
_Thread: TypeAlias = "_Label | tuple[str | Choice, _Thread]"
# A token's word and kinds; and the tables whose phrases end at a state, each with its keys.
_Symbol: TypeAlias = tuple[str, tuple[str, ...]]
_Labels: TypeAlias = list[tuple[str, list[str]]]
_GAP = Choice([(_ANY,) * length for length in range(4)])


def parse(phrase: str, words: Callable[[str], Iterable[str]], named: Mapping[str, Choice]) -> Choice:
    """Reads a phrase's syntax. `words` cuts its literal text as a message's would be."""
    return _choice(iter(_SYNTAX.findall(phrase)), "", words, named)


def _choice(
    parts: Iterator[str], closer: str, words: Callable[[str], Iterable[str]], named: Mapping[str, Choice]
) -> Choice:
    options: list[list[str | Choice]] = [[]]
    for part in parts:
        if part == closer:
            break
        if part == "|":
            options.append([])
        elif part in ("(", "["):
            options[-1].append(_choice(parts, ")" if part == "(" else "]", words, named))
        elif part in (")", "]"):
            raise ValueError(f"A phrase has a stray {part}")
        elif part[0] == "<":
            options[-1].append(named[part[1:-1]])
        elif part in ("^", "~"):
            options[-1].append("{edge}" if part == "^" else _GAP)
        else:
            options[-1] += [part] if part[0] == "{" else words(part)
    else:
        if closer:
            raise ValueError(f"A phrase lacks its {closer}")
    return Choice([*map(tuple, options), *([()] if closer == "]" else [])])


class _State:
    """All the phrases that are still possible after some tokens."""

    __slots__ = ("labels", "moves", "threads")

    def __init__(self, threads: Iterable[_Thread]) -> None:
        self.threads: dict[str, list[_Thread]] = defaultdict(list)
        self.moves: dict[_Symbol, _State | None] = {}
        labels: dict[str, set[str]] = defaultdict(set)
        waiting = list(threads)
        while waiting:
            thread = waiting.pop()
            if isinstance(thread, _Label):
                labels[thread.table].add(thread.key)
            elif isinstance(thread[0], str):
                self.threads[thread[0]].append(thread[1])
            else:
                waiting += (_chain(option, thread[1]) for option in thread[0].options)
        self.labels: _Labels = [(table, [] if NONE in keys else sorted(keys)) for table, keys in labels.items()]


def _chain(elements: Sequence[str | Choice], rest: _Thread) -> _Thread:
    for element in reversed(elements):
        rest = (element, rest)
    return rest


_UNSEEN = _State(())


class Phrasebook:
    """An automaton over tokens, whose states are built when a text first reaches them."""

    def __init__(self, phrases: Mapping[tuple[str, str], Choice]) -> None:
        self._phrases = phrases
        self._start = _State((choice, _Label(*label)) for label, choice in phrases.items())
        self._states: dict[frozenset[_Thread], _State] = {}

    def words(self) -> set[str]:
        """Every word and placeholder that a phrase holds."""
        seen: set[str | Choice] = set()
        waiting = list(self._phrases.values())
        while waiting:
            unseen = {element for option in waiting.pop().options for element in option} - seen
            seen |= unseen
            waiting += (element for element in unseen if isinstance(element, Choice))
        return {element for element in seen if isinstance(element, str)}

    def scan(self, tokens: Sequence[Token]) -> list[Hit]:
        """The phrases in the order of their starts. One that lies inside a longer one of its table is left out."""
        hits: list[Hit] = []
        reach: dict[str, int] = {}
        symbols = [(token.word, token.kinds) for token in tokens]
        for start in range(len(tokens)):
            for end, labels in self._matches(symbols, start):
                for table, keys in labels:
                    if end > reach.get(table, 0):
                        reach[table] = end
                        for key in keys:
                            hits.append(Hit(table, key, start, end))
        return hits

    def _matches(self, symbols: Sequence[_Symbol], start: int) -> list[tuple[int, _Labels]]:
        """Where the phrases from `start` end, longest first."""
        matches: list[tuple[int, _Labels]] = []
        state, end = self._start, start
        while end < len(symbols):
            move = symbols[end]
            if move[0] not in state.threads:
                move = ("", move[1])
            following = state.moves.get(move, _UNSEEN)
            if following is _UNSEEN:
                following = self._learn(state, move)
            if following is None:
                break
            state, end = following, end + 1
            if state.labels:
                matches.insert(0, (end, state.labels))
        return matches

    def _learn(self, state: _State, move: _Symbol) -> _State | None:
        word, kinds = move
        symbols = [word, *(f"{{{kind}}}" for kind in kinds), *([_ANY] if _STOPS_A_GAP.isdisjoint(kinds) else [])]
        threads = frozenset(thread for symbol in symbols for thread in state.threads.get(symbol, ()))
        if threads and threads not in self._states:
            self._states[threads] = _State(threads)
        state.moves[move] = self._states.get(threads)
        return state.moves[move]
