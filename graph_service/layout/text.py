"""Fits text to a width without a font at hand. Widths are in ems, and err on the wide side."""

import re
import unicodedata

_NARROW, _WIDE = "ijlI.,:;'|!()[]/ ft", "mwMW@%"
_ASCII = {
    chr(code): 0.31 if chr(code) in _NARROW else 0.92 if chr(code) in _WIDE else 0.72 if chr(code).isupper() else 0.57
    for code in range(32, 127)
} | {"r": 0.39, "-": 0.35}
_CJK = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
# A line may break after any of these. Punctuation stays with its character, a unit with its figure,
# and the last character with the one before it.
_PIECE = re.compile(
    rf"[（《“]?(?:\(\w+ \d+\)|[{_CJK}]{{2}}$|[\d,.]*\d[{_CJK}]|[{_CJK}]|[^\s{_CJK}]+)[，。、：；！？）》”]* ?|\S ?"
)
_ELLIPSIS = "…"


def width(text: str) -> float:
    return sum([_ASCII.get(character) or _width_beyond_ascii(character) for character in text])


def _width_beyond_ascii(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    if character >= "\u2000":
        return 1.3 if unicodedata.category(character) == "So" else 1.0
    return 0.76 if character.isupper() else 0.62


def one_line(text: str) -> str:
    """The text with single spaces, and without the control characters that no file format allows."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(c) in ("Cc", "Cn", "Cs") else c for c in text)
    return " ".join(text.split())


def wrap(text: str, room: float, most_lines: int) -> list[str]:
    """Lines no wider than `room`. What doesn't fit in them is left out, and marked."""
    text = one_line(text)
    if len(text) < 4 * room and width(text) <= room:
        return [text]
    lines, used = [""], 0.0
    for piece in _pieces(text, room):
        needed = width(piece.rstrip())
        if used + needed > room and lines[-1]:
            if len(lines) == most_lines:
                lines[-1] = _cut_short(lines[-1], room)
                break
            lines.append("")
            used = 0.0
        lines[-1] += piece
        used += needed + _ASCII[" "] * piece.endswith(" ")
    return [line.rstrip() for line in lines]


def _pieces(text: str, room: float) -> list[str]:
    """A word that is wider than a line may break anywhere."""
    return [part for piece in _PIECE.findall(text) for part in (piece if width(piece.rstrip()) > room else [piece])]


def _cut_short(line: str, room: float) -> str:
    while width(line.rstrip() + _ELLIPSIS) > room:
        line = line[:-1]
    return line.rstrip() + _ELLIPSIS
