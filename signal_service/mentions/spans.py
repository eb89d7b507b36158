"""What the finders of mentions share: the tokens with their phrases, and the claims that they make on them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from signal_service.text.phrases import Hit
from signal_service.text.tokens import Token


class Claim(NamedTuple):
    """The tokens from `start` up to `end` are one mention."""

    start: int
    end: int
    kind: str
    value: object


@dataclass
class Words:
    """A text's tokens, and the phrases that start and end at each."""

    text: str
    tokens: list[Token]
    hits: list[Hit]

    def __post_init__(self) -> None:
        self._starting: dict[tuple[str, int], Hit] = {}
        self._ending: dict[tuple[str, int], Hit] = {}
        self._tables: dict[str, list[Hit]] = defaultdict(list)
        for hit in self.hits:
            self._starting[hit.table, hit.start] = self._ending[hit.table, hit.end] = hit
            self._tables[hit.table].append(hit)

    def of(self, table: str) -> list[Hit]:
        return self._tables.get(table, [])

    def starting(self, table: str, at: int) -> Hit | None:
        return self._starting.get((table, at))

    def ending(self, table: str, at: int) -> Hit | None:
        return self._ending.get((table, at))

    def inside(self, table: str, span: Hit) -> Iterator[Hit]:
        return (hit for at in range(span.start, span.end) if (hit := self.starting(table, at)))

    def key_inside(self, table: str, span: Hit) -> str:
        return next((hit.key for hit in self.inside(table, span)), "")

    def numbers(self, span: Hit) -> list[Token]:
        return [token for token in self.tokens[span.start : span.end] if token.number is not None]

    def said(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]
