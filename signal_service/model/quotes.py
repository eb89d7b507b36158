"""A model's quote, found in the message: the clauses and mentions that it covers, and the cue words in it."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from signal_service.message import Clause
from signal_service.reading import Reading
from tripgraph.atlas import fold
from tripgraph.v1.facts_pb2 import SOURCE_MODEL, Evidence

_Value = TypeVar("_Value")
# Below the least sure rule's.
_CONFIDENCE = 0.6


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    # The trip has the value already, or the rules have just read it.
    KNOWN = "known"


@dataclass(frozen=True)
class Quote:
    """The characters from `start` up to `end` of the message that `reading` has read."""

    reading: Reading
    start: int
    end: int

    @classmethod
    def find(cls, reading: Reading, words: str) -> "Quote | None":
        """Case, width and the script of Chinese may differ. Folding keeps every character in its place."""
        start = fold(reading.message.text).find(fold(words)) if words else -1
        return cls(reading, start, start + len(words)) if start >= 0 else None

    def covers(self, at: int) -> bool:
        token = self.reading.message.tokens[at]
        return self.start <= token.start and token.end <= self.end

    def mentions(self, kind: type[_Value]) -> Iterator[tuple[int, _Value]]:
        return ((at, value) for at, value in self.reading.message.mentions(kind) if self.covers(at))

    def clauses(self) -> Iterator[Clause]:
        return (clause for clause in self.reading.message.clauses if self.within(clause))

    def within(self, clause: Clause) -> str:
        """The part of the quote that lies in a clause."""
        start, end = self._span(clause)
        return self.reading.message.text[start:end] if start < end else ""

    def cue(self, clause: Clause, name: str) -> re.Match[str] | None:
        """The first word of a list in cues.toml that the quote holds within a clause."""
        return cues(name).search(fold(self.within(clause)))

    def states(self, clause: Clause) -> bool:
        """Whether a clause tells of this trip, and is no question, aside or expense."""
        return clause.is_statement and clause.index not in self.reading.expense_clauses

    def affirms(self, clause: Clause, cue: str) -> bool:
        return self.states(clause) and not clause.has("negation") and bool(self.cue(clause, cue))

    def evidence(self, clause: Clause, slot: str) -> Evidence:
        start, end = self._span(clause)
        return Evidence(
            turn=self.reading.turn,
            start=start,
            end=end,
            words=self.within(clause),
            rule=f"model: {slot}",
            confidence=_CONFIDENCE,
            source=SOURCE_MODEL,
        )

    def _span(self, clause: Clause) -> tuple[int, int]:
        tokens = self.reading.message.tokens
        return max(self.start, tokens[clause.start].start), min(self.end, tokens[clause.end - 1].end)


@cache
def cues(name: str) -> re.Pattern[str]:
    """A list by its dotted name. One that doesn't exist matches nothing."""
    table, _, key = name.partition(".")
    words = _lists()[table].get(key, "") if key else _lists()[table]
    return re.compile("|".join(map(_pattern, words.split())) or "(?!)")


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(files("signal_service.model").joinpath("cues.toml").read_text("utf-8"))


def _pattern(word: str) -> str:
    if not word.isascii():
        return word
    return f"(?<![a-z]){word.replace('_', ' ').replace('*', '[a-z]{0,20}')}(?![a-z])"
