"""A Markdown file as one record for each section that has text."""

import re
from collections.abc import Iterator

from reasoning_service.records.values import Record

_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w -]*:.*\n)(?:.*\n)*?---\n")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\u3000\xa0]+|(?=[\u3400-\u9fff]))(.*)")
_UNDERLINE = re.compile(r" {0,3}(={2,}|-{2,})\s*")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")


def sections(text: str, file_title: str) -> Iterator[Record]:
    """`headings` are those that a section stands under, from the outermost to its own, which is its `title`."""
    open_headings: dict[int, str] = {}
    for level, title, lines in _split(_FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", text))):
        if level:
            open_headings = {depth: name for depth, name in open_headings.items() if depth < level} | {level: title}
        if body := "\n".join(lines).strip():
            yield {"title": title or file_title, "headings": list(open_headings.values()), "text": body}


def _split(text: str) -> Iterator[tuple[int, str, list[str]]]:
    level, title, fence = 0, "", ""
    lines: list[str] = []
    for line in map(str.rstrip, text.split("\n")):
        marker = _FENCE.match(line)
        if fence or marker:
            closes = bool(fence and marker and marker[1].startswith(fence))
            fence = "" if closes else fence or (marker[1] if marker else "")
        elif heading := _HEADING.fullmatch(line):
            yield level, title, lines
            level, title, lines = len(heading[1]), re.sub(r" #+$", "", heading[2]).strip(), []
            continue
        elif _UNDERLINE.fullmatch(line) and lines and lines[-1] and not any(lines[-2:-1]):
            yield level, title, lines[:-1]
            level, title, lines = 1 if "=" in line else 2, lines[-1].strip(), []
            continue
        lines.append(line)
    yield level, title, lines
