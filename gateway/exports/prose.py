"""Tidying of text for a document: no control characters, no repeats, no questions that only ask to confirm."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

# Control characters, and the marks that would turn the reading direction of what follows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_SENTENCE = re.compile(r".+?(?:[。！？]+|[.!?]+(?:\s+|$)|$)")
_ASKS_TO_CONFIRM = re.compile(r"请确认|是否(?:为|是)?硬约束|please confirm|is (?:this|that|it) a hard ", re.IGNORECASE)


def line(text: str) -> str:
    """The text on one line."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


def shorten(text: str, most: int) -> str:
    text = line(text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def capital(text: str) -> str:
    """A first word with capitals of its own, such as teamLab, is a name and stays as it is."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def gist(text: str) -> str:
    """What stays of a text without case, spacing and punctuation. Texts with one gist say the same."""
    return "".join(letter for letter in text.casefold() if unicodedata.category(letter)[0] in "LNS") or line(text)


def without_label(text: str, label: str) -> str:
    """The text without a label that it repeats at its start: "diet: diet: no pork" is "no pork"."""
    return re.sub(rf"^(?:(?:{re.escape(label)}|限制因素)\s*[:：]\s*)+", "", line(text), flags=re.IGNORECASE)


def statements(text: str) -> str:
    """A conflict's text without requests to confirm, which a page cannot take."""
    return "".join(part for part in _SENTENCE.findall(line(text)) if not _ASKS_TO_CONFIRM.search(part)).strip()


class Said:
    """Remembers what a document has said, so that it says each thing once."""

    def __init__(self) -> None:
        self._gists = {""}

    def once(self, text: str) -> str:
        """The text the first time, and "" after that."""
        key = gist(text)
        if key in self._gists:
            return ""
        self._gists.add(key)
        return line(text)

    def new(self, texts: Iterable[str]) -> Iterator[str]:
        return filter(None, map(self.once, texts))
