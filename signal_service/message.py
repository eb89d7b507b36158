"""A message cut into clauses, each with its mentions, the vocabulary's phrases in it, and its mood."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from signal_service.text.phrases import Hit
from signal_service.text.tokens import EDGE, SENTENCE_ENDS, Token

_Value = TypeVar("_Value")
# How far a "not" reaches, in words; a Chinese character counts as half a word.
_NEGATION_REACH = 5


@dataclass(slots=True, eq=False)
class Clause:
    """The tokens from `start` up to `end`. `closer` is the mark that ends it."""

    index: int
    sentence: int
    start: int
    end: int
    closer: str
    hits: dict[str, list[Hit]] = field(default_factory=dict)
    question: bool = False
    # Why it tells nothing of this trip, if so: "hearsay", "past" or "hypothetical".
    aside: str = ""
    # Who it is about, where it says: "speaker", "companion" or "outsider".
    subject: str = ""

    @property
    def is_statement(self) -> bool:
        return not (self.question or self.aside)

    def of(self, table: str, *keys: str) -> list[Hit]:
        hits = self.hits.get(table, [])
        return [hit for hit in hits if hit.key in keys] if keys and hits else hits

    def has(self, table: str, *keys: str) -> bool:
        for hit in self.hits.get(table, ()):  # noqa: SIM110 - the hottest call; any() takes twice as long
            if not keys or hit.key in keys:
                return True
        return False

    def covered_by(self, *tables: str) -> set[int]:
        """The positions inside the phrases of some tables."""
        covered: set[int] = set()
        for table in self.hits.keys() & tables:
            for hit in self.hits[table]:
                covered.update(range(hit.start, hit.end))
        return covered

    def keys(self, table: str) -> set[str]:
        return {hit.key for hit in self.hits.get(table, ())}


class Message:
    def __init__(self, text: str, tokens: list[Token], hits: Sequence[Hit]) -> None:
        self.text, self.tokens = text, tokens
        self.clauses: list[Clause] = []
        self._clause_at: list[int] = []
        self._edges: set[int] = set()
        self._tables: dict[str, list[Hit]] = defaultdict(list)
        self._mentions: dict[type, list[int]] = defaultdict(list)
        self._split()
        inside_words = {at for hit in hits if hit.table == "whole_word" for at in range(hit.start + 1, hit.end)}
        for hit in hits:
            if hit.start not in inside_words:
                self._file(hit)

    def _split(self) -> None:
        start = sentence = 0
        for at, token in enumerate(self.tokens):
            self._clause_at.append(len(self.clauses))
            if token.value is not None:
                self._mentions[type(token.value)].append(at)
            elif token.kinds == EDGE:
                self._edges.add(at)
                if at > start:
                    self.clauses.append(Clause(len(self.clauses), sentence, start, at, token.word))
                elif token.word == "?" and self.clauses:
                    self.clauses[-1].closer = "?"
                start = at + 1
                sentence += token.word in SENTENCE_ENDS

    def _file(self, hit: Hit) -> None:
        table, key, start, end = hit.table, hit.key, hit.start, hit.end
        while start < end and start in self._edges:
            hit = Hit(table, key, start := start + 1, end)
        while start < end and end - 1 in self._edges:
            hit = Hit(table, key, start, end := end - 1)
        if start < end:
            self._tables[table].append(hit)
            self.clauses[self._clause_at[start]].hits.setdefault(table, []).append(hit)

    def clause_at(self, at: int) -> Clause:
        return self.clauses[self._clause_at[at]]

    def beside(self, clause: Clause, step: int) -> Clause | None:
        """The clause so many before or after this one, if it is of the same sentence."""
        index = clause.index + step
        other = self.clauses[index] if 0 <= index < len(self.clauses) else None
        return other if other and other.sentence == clause.sentence else None

    def of(self, table: str, *keys: str) -> list[Hit]:
        hits = self._tables.get(table, [])
        return [hit for hit in hits if hit.key in keys] if keys and hits else hits

    def mentions(self, kind: type[_Value], clause: Clause | None = None) -> Iterator[tuple[int, _Value]]:
        """The position and value of each mention of a kind, in the message or in one clause."""
        if kind in self._mentions:
            for at in range(clause.start, clause.end) if clause else self._mentions[kind]:
                if isinstance(value := self.tokens[at].value, kind):
                    yield at, value

    def roles(self, table: str, at: int) -> set[str]:
        """The keys of a table's phrases that cover a token."""
        if table not in self._tables:
            return set()
        clause = self.clause_at(at)
        nearby = self.clauses[max(clause.index - 1, 0) : clause.index + 1]
        return {hit.key for each in nearby for hit in each.hits.get(table, ()) if hit.start <= at < hit.end}

    def number_in(self, hit: Hit) -> int | None:
        """The count in a phrase: its first figure, other than an age or the 一 of 一家四口."""
        figures = [at for at in range(hit.start, hit.end) if self.tokens[at].number is not None]
        counts = [at for at in figures if not {"岁", "家", "year", "yr", "yo", "-"} & {self.tokens[at + 1].word}]
        return self.tokens[(counts or figures)[0]].count if figures else None

    def said(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def gist(self, clause: Clause) -> str:
        """A clause without the conjunctions and small talk that open it."""
        start = clause.start
        for hit in clause.of("lead_in"):
            start = hit.end if hit.start == start and hit.end < clause.end else start
        return self.said(start, clause.end)

    def weight(self, positions: Iterator[int] | range) -> float:
        """How many words some tokens come to."""
        return sum(0.5 if self.tokens[at].is_chinese else 1 for at in positions)

    def is_hedged(self, at: int) -> bool:
        """Whether a word such as "about" or 左右 stood beside a token. Such words are no tokens themselves."""
        before, token, after = self.tokens[at - 1 : at + 2]
        return bool((self.text[before.end : token.start] + self.text[token.end : after.start]).strip())

    def is_denied(self, at: int) -> bool:
        """Whether a "not" stands shortly before a token, in its clause."""
        return any(
            hit.end <= at and self.weight(range(hit.end, at)) <= _NEGATION_REACH
            for hit in self.clause_at(at).of("negation")
        )

    def loose_words(self, clause: Clause, *tables: str) -> float:
        """How much a clause says besides its mentions, small talk, and the phrases of `tables`."""
        covered = clause.covered_by("filler", *tables)
        tokens = self.tokens
        return self.weight(
            at
            for at in range(clause.start, clause.end)
            if at not in covered and not tokens[at].kinds and tokens[at].word.isalnum()
        )
