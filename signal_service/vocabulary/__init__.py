"""The words of each language, read from the TOML files beside this one.

A file holds tables, and a table holds keys, each with its phrases (see `text.phrases` for their syntax). The languages'
files are merged, so a message may mix them. `<name>` stands for a list under `[words]`, a whole table, or `table.key`.
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from signal_service.text import number_words
from signal_service.text.phrasebook import Phrasebook
from signal_service.text.phrases import NONE, Choice, parse
from signal_service.text.tokens import tokenise
from signal_service.text.typos import Speller

_FOLDER = Path(__file__).parent
# The files that are no cues for the rules, with the layer that reads each.
_BOOKS = {
    **dict.fromkeys(("mentions", "currencies", "calendar", "names", "misspelt"), "mentions"),
    "clauses": "clauses",
    "replies": "replies",
}


@dataclass(frozen=True)
class Vocabulary:
    spellings: dict[str, list[str]]
    speller: Speller
    mentions: Phrasebook
    clauses: Phrasebook
    cues: Phrasebook
    replies: Phrasebook
    topics: dict[str, Any]


@cache
def load() -> Vocabulary:
    files = [(path.stem, _read(path)) for path in sorted(_FOLDER.glob("*/*.toml"))]
    spellings = {
        spelling: plain.split()
        for _, tables in files
        for plain, variants in tables.pop("spelling", {}).items()
        for spelling in variants.split()
    }

    likeliest = [word for _, tables in files for line in tables.pop("likeliest", ()) for word in line.split()]

    @cache
    def words(literal: str) -> list[str]:
        return [token.word for token in tokenise(literal, spellings)]

    named: dict[str, Choice] = defaultdict(Choice)
    books: dict[str, dict[tuple[str, str], Choice]] = defaultdict(lambda: defaultdict(Choice))
    for stem, tables in files:
        book = books[_BOOKS.get(stem, "cues")]
        for (table, *path), phrase in _entries(tables):
            options = parse(phrase, words, named).options
            for name in _names(table, path):
                named[name].options += options
            if table != "words":
                book[table, ".".join(path)].options += options
    if unknown := [name for name, choice in named.items() if not choice.options]:
        raise ValueError(f"The vocabulary has no lists named {unknown}")
    mentions, clauses, cues, replies = (Phrasebook(books[name]) for name in ("mentions", "clauses", "cues", "replies"))
    speller = Speller(number_words.WORDS | mentions.words() | cues.words(), likeliest)
    return Vocabulary(spellings, speller, mentions, clauses, cues, replies, _read(_FOLDER / "topics.toml"))


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _entries(tables: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in tables.items():
        if isinstance(value, dict):
            yield from _entries(value, (*path, key))
        else:
            yield (*path, key), value if isinstance(value, str) else "|".join(value)


def _names(table: str, path: list[str]) -> list[str]:
    """The names by which other phrases can refer to an entry."""
    if table == "words":
        return path
    return [] if path == [NONE] else [".".join([table, *path[:depth]]) for depth in range(len(path) + 1)]
