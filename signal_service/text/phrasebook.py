"""Finds every phrase of a vocabulary in a run of tokens, in one pass and without backtracking."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from signal_service.text.phrases import ANY, NONE, Choice, Hit
from signal_service.text.tokens import Token

_STOPS_A_GAP = frozenset({"edge", "place", "date", "length", "money"})
# A choice with more options is indexed once for all states, rather than copied into each.
_SHORT_LIST = 4
# Past this, what was learnt is forgotten, so that no traffic can fill the memory.
_MOST_MOVES = 200_000


class _Label(NamedTuple):
    table: str
    key: str


_Elements: TypeAlias = tuple[str | Choice, ...]
# What is left of one phrase: its next element and the rest, down to its label.
_Thread: TypeAlias = "_Label | tuple[str | Choice, _Thread]"
# A token's word, or "" for one in no phrase; with its kinds, if it has any.
_Symbol: TypeAlias = str | tuple[str, tuple[str, ...]]


def _chain(elements: _Elements, rest: _Thread) -> _Thread:
    for element in reversed(elements):
        rest = (element, rest)
    return rest


@cache
def _openings(choice: Choice) -> dict[str, list[_Elements]]:
    """What is left of a choice's phrases after each first word. Under "", that it may be empty."""
    openings, waiting = defaultdict(list), list(choice.options)
    while waiting:
        first, *rest = waiting.pop() or ("",)
        if isinstance(first, str):
            openings[first].append(tuple(rest))
        else:
            waiting += ((*option, *rest) for option in first.options)
    return dict(openings)


class _State:
    """All the phrases that are still possible after some tokens."""

    __slots__ = ("_by_word", "_lists", "labels", "moves")

    def __init__(self, threads: Iterable[_Thread], *, shares_lists: bool = True) -> None:
        self.moves: dict[_Symbol, _State] = {}
        self._by_word: dict[str, list[_Thread]] = defaultdict(list)
        lists: dict[Choice, list[_Thread]] = defaultdict(list)
        labels: dict[str, set[str]] = defaultdict(set)
        waiting = list(threads)
        while waiting:
            thread = waiting.pop()
            if isinstance(thread, _Label):
                labels[thread.table].add(thread.key)
                continue
            first, rest = thread
            if isinstance(first, str):
                self._by_word[first].append(rest)
            elif shares_lists and len(first.options) > _SHORT_LIST:
                lists[first].append(rest)
                if "" in _openings(first):
                    waiting.append(rest)
            else:
                waiting += (_chain(option, rest) for option in first.options)
        self._lists = [(_openings(choice), rests) for choice, rests in lists.items()]
        # The tables whose phrases end here, each with its keys.
        self.labels = [(table, [] if NONE in keys else sorted(keys)) for table, keys in labels.items()]

    def after(self, word: str) -> list[_Thread]:
        threads = list(self._by_word.get(word, ()))
        for openings, rests in self._lists:
            if word in openings:
                threads += [_chain(elements, rest) for elements in openings[word] for rest in rests]
        return threads


_DEAD_END = _State(())


class Phrasebook:
    """An automaton over tokens, whose states are built when a text first reaches them."""

    def __init__(self, phrases: Mapping[tuple[str, str], Choice]) -> None:
        self._words = _words_in(phrases.values())
        self._start = _State(((choice, _Label(*label)) for label, choice in phrases.items()), shares_lists=False)
        self._forget()

    def words(self) -> set[str]:
        """Every word and placeholder that a phrase holds."""
        return self._words

    def scan(self, tokens: Sequence[Token]) -> list[Hit]:
        """The phrases in the order of their starts. One that lies inside a longer one of its table is left out."""
        hits: list[Hit] = []
        reach: dict[str, int] = defaultdict(int)
        symbols, count = self._symbols(tokens), len(tokens)
        for start in range(count):
            state, end, matches = self._start, start, []
            while end < count:
                state = state.moves.get(symbols[end]) or self._learn(state, symbols[end])
                if state is _DEAD_END:
                    break
                end += 1
                if state.labels:
                    matches.append((end, state.labels))
            for end, labels in reversed(matches):
                for table, keys in labels:
                    if end > reach[table]:
                        reach[table] = end
                        for key in keys:
                            hits.append(Hit(table, key, start, end))
        return hits

    def _symbols(self, tokens: Sequence[Token]) -> list[_Symbol]:
        words = [token.word if token.word in self._words else "" for token in tokens]
        return [(word, token.kinds) if token.kinds else word for word, token in zip(words, tokens, strict=True)]

    def _learn(self, state: _State, symbol: _Symbol) -> _State:
        if self._moves >= _MOST_MOVES:
            self._forget()
        word, kinds = (symbol, ()) if isinstance(symbol, str) else symbol
        threads = state.after(word) if word else []
        if word and not threads:
            # Here the word counts for no more than one that is in no phrase.
            unknown = ("", kinds) if kinds else ""
            following = state.moves.get(unknown) or self._learn(state, unknown)
        else:
            placeholders = [f"{{{kind}}}" for kind in kinds] + [ANY] * _STOPS_A_GAP.isdisjoint(kinds)
            left = frozenset(threads).union(*map(state.after, placeholders))
            following = self._states.get(left) or self._states.setdefault(left, _State(left))
        state.moves[symbol] = following
        self._moves += 1
        return following

    def _forget(self) -> None:
        self._states: dict[frozenset[_Thread], _State] = {frozenset(): _DEAD_END}
        self._start.moves = {}
        self._moves: int = 0


def _words_in(choices: Iterable[Choice]) -> set[str]:
    seen: set[str | Choice] = set()
    waiting = list(choices)
    while waiting:
        unseen = {element for option in waiting.pop().options for element in option} - seen
        seen |= unseen
        waiting += (element for element in unseen if isinstance(element, Choice))
    return {element for element in seen if isinstance(element, str)}
