"""Brings spoken or unpunctuated text into clauses: mends slips of the tongue, and cuts where a new thought starts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from signal_service.text.pauses import pauses_in, words_in
from signal_service.text.phrasebook import Phrasebook
from signal_service.text.phrases import Hit
from signal_service.text.tokens import EDGE, Token

_ALWAYS = "always"
_VALUES = frozenset({"place", "date", "length", "money", "n"})
# How many words a speaker repeats when mending a slip: "three of us, no, four of us".
_LONGEST_ECHO = 3
_SHORTEST_RUN_ON = 7
# The log odds that the pauses of a stretch must come to: in a message with no marks, and in one with some.
_SURE_UNMARKED, _SURE_MARKED = 1.8, 3.5


def cut_clauses(tokens: list[Token], phrases: Phrasebook) -> list[Token]:
    hits = phrases.scan(tokens)
    denied = {hit.end - 1 for hit in hits if hit.table == "denied_value"}
    found = (_slip(tokens, hit) for hit in hits if hit.table == "slip")
    if slips := [slip for slip in found if slip and slip.start not in denied]:
        tokens = _without(tokens, slips)
        hits = phrases.scan(tokens)
    cuts, cut = _cuts(tokens, hits), []
    for at, token in enumerate(tokens):
        if at in cuts and EDGE not in (token.kinds, tokens[at - 1].kinds):
            cut.append(Token(",", token.start, token.start, EDGE))
        cut.append(token)
    return cut


def _cuts(tokens: Sequence[Token], hits: Iterable[Hit]) -> set[int]:
    """Where a phrase always parts clauses, or one that can close a clause meets one that can open the next."""
    closing: dict[str, set[int]] = defaultdict(set)
    opening: dict[str, set[int]] = defaultdict(set)
    bound: set[int] = set()
    for hit in hits:
        if hit.table == "closes":
            closing[hit.key].add(hit.end)
        elif hit.table == "opens":
            opening[hit.key].add(hit.start)
        elif hit.table == "bond":
            bound.update(range(hit.start + 1, hit.end))
    meetings = {at for key, ends in closing.items() for at in ends & opening[key]}
    return (meetings | closing[_ALWAYS] | opening[_ALWAYS] | set(_unmarked_pauses(tokens))) - bound


def _unmarked_pauses(tokens: Sequence[Token]) -> Iterator[int]:
    """Most long stretches are one clause, so a doubtful pause counts only beside others."""
    edges = [at for at, token in enumerate(tokens) if token.kinds == EDGE]
    stretches = [(start + 1, tokens[start + 1 : end]) for start, end in pairwise(edges) if end > start + 1]
    least_evidence = _SURE_UNMARKED if len(stretches) == 1 else _SURE_MARKED
    for start, stretch in stretches:
        pauses = pauses_in(stretch) if words_in(stretch) >= _SHORTEST_RUN_ON else {}
        if sum(pauses.values()) >= least_evidence:
            yield from (start + at for at in pauses)


def _slip(tokens: Sequence[Token], mending: Hit) -> range | None:
    """The tokens from a value that is taken back up to the one of its kind that takes its place."""
    second = mending.end - 1
    for first in range(mending.start - 1, max(mending.start - 2 - _LONGEST_ECHO, 0), -1):
        if _VALUES.isdisjoint(tokens[first].kinds):
            continue
        echo = [token.word for token in tokens[first + 1 : mending.start]]
        is_echoed = echo == [token.word for token in tokens[second + 1 : second + 1 + len(echo)]]
        return range(first, second) if is_echoed and _are_alike(tokens[first], tokens[second]) else None
    return None


def _are_alike(first: Token, second: Token) -> bool:
    """Of one kind, or a figure that was broken off before its unit: "three, no, four days"."""
    if first.number is None:
        return first.kinds[0] == second.kinds[0]
    is_small = "small" in first.kinds
    if second.number is None:
        return second.kinds[0] == ("length" if is_small else "money")
    return ("bare" in first.kinds) == ("bare" in second.kinds) or (is_small and "small" in second.kinds)


def _without(tokens: Sequence[Token], slips: Sequence[range]) -> list[Token]:
    """The value that stands keeps the slip among its words, as evidence."""
    mended = list(tokens)
    for slip in slips:
        mended[slip.stop] = replace(mended[slip.stop], start=mended[slip.start].start)
    dropped = {at for slip in slips for at in slip}
    return [token for at, token in enumerate(mended) if at not in dropped]
