"""The syntax of a vocabulary's phrases.

A phrase is written with `(a|b)` for a choice, `[a|b]` for an optional choice, `<name>` for a named list of phrases,
`{kind}` for a mention, `^` for the edge of a clause, and `~` for up to three other words or characters.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

# A table's phrases under this key only hide the shorter ones inside them: 花生 hides 花.
NONE = "none"

_SYNTAX = re.compile(r"<[\w.]+>|\{\w+\}|[][()|^~]|[^][()|^~<{]+")
ANY = "{any}"


@dataclass(slots=True, unsafe_hash=True)
class Hit:
    """A phrase of `table` and `key` that covers the tokens from `start` up to `end`."""

    table: str
    key: str
    start: int
    end: int


@dataclass(eq=False, slots=True)
class Choice:
    options: list[tuple["str | Choice", ...]] = field(default_factory=list)


_GAP = Choice([(ANY,) * length for length in range(4)])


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
