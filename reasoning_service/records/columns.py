"""Gives each column of a table one type. A column stays text unless every cell is plainly a number or a truth value."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

_TRUTHS = {"true": True, "false": False}
# Digits with no leading zero. Beyond 15 of them a whole number is an id, which other programs would round.
_NUMBER = r"-?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{groups} \xa0\u202f']\d{{3}}){{1,4}})(?:[{mark}]\d+{exponent})?"
_WITH_MARK = {
    ".": re.compile(_NUMBER.format(groups=",", mark=".", exponent=r"(?:[eE][-+]\d{1,3})?"), re.ASCII),
    ",": re.compile(_NUMBER.format(groups=".", mark=",", exponent=r"(?:[eE][-+]\d{1,3})?"), re.ASCII),
}
_NARROW = str.maketrans("０１２３４５６７８９．－−", "0123456789.--")
_ROUND_POWER = re.compile(r"-?[1-9][eE][-+]\d\d")
_FIGURE = re.compile(r"[-−]?[$€£¥￥]?\s?\d[\d.,．]*\s?[%€元]?")
# How spreadsheets are told to keep leading zeros.
_QUOTED_FORMULA = re.compile(r'="([^"]*)"')
_Numbers = dict[str, int | float]


def typed_columns(columns: Mapping[str, Sequence[str]], delimiter: str, notes: list[str]) -> dict[str, list[Any]]:
    """Empty cells become null."""
    # Where commas part the cells, they are never the decimal mark.
    marks = "." if delimiter == "," else ".,"
    readings = {
        name: {mark: numbers for mark in marks if (numbers := _numbers(cells, mark))} for name, cells in columns.items()
    }
    proven = {mark for by_mark in readings.values() if len(by_mark) == 1 for mark in by_mark}
    typed = {}
    for name, cells in columns.items():
        values: Mapping[str, Any] = _chosen(name, readings[name], proven, delimiter, notes) or _truths(cells)
        if not values and not readings[name]:
            notes += _why_text(name, cells)
        typed[name] = [values[cell] if cell in values else _text(cell) for cell in cells]
    return typed


def _chosen(name: str, by_mark: dict[str, _Numbers], proven: set[str], delimiter: str, notes: list[str]) -> _Numbers:
    if len(by_mark) < 2 or by_mark["."] == by_mark[","]:
        return next(iter(by_mark.values()), {})
    if len(proven) == 1:
        return by_mark[next(iter(proven))]
    doubtful = next(cell for cell, number in by_mark["."].items() if number != by_mark[","][cell])
    if delimiter != ";" and "," not in doubtful:
        return by_mark["."]
    both = f"{by_mark['.'][doubtful]} or {by_mark[','][doubtful]}"
    notes.append(f"The column {name!r} stays text, since {doubtful} may mean {both}. Save it without digit groups.")
    return {}


def _numbers(cells: Sequence[str], mark: str) -> _Numbers:
    """The value of each cell, or nothing unless all are numbers with this decimal mark."""
    numbers: _Numbers = {}
    plain_forms = set()
    for cell in cells:
        if not cell or cell in numbers:
            continue
        figure = cell if cell.isascii() else cell.translate(_NARROW)
        if not (_WITH_MARK[mark].fullmatch(figure) or _ROUND_POWER.fullmatch(figure)):
            return {}
        plain = figure if figure.isdigit() else re.sub(rf"[^\d{mark}eE+-]", "", figure).replace(mark, ".")
        value = int(plain) if plain.lstrip("-").isdigit() else float(plain)
        if not math.isfinite(value) or (" " in cell and mark not in cell and len(cell) > 7):
            # Three groups parted by plain spaces are a telephone number.
            return {}
        numbers[cell] = int(value) if value == int(value) and abs(value) < 1e15 else value
        plain_forms.add(plain if isinstance(numbers[cell], float) else numbers[cell])
    # Where both 1.1 and 1.10 occur, they are labels.
    return numbers if len(plain_forms) == len(set(numbers.values())) else {}


def _why_text(name: str, cells: Sequence[str]) -> list[str]:
    """A note for a column that mostly holds figures. Ids with leading zeros need none."""
    filled = [cell for cell in cells[:1000] if cell]
    odd = [cell for cell in filled if not _WITH_MARK["."].fullmatch(cell)]
    figures = sum(bool(_FIGURE.fullmatch(cell)) for cell in filled)
    if odd and 2 * figures > len(filled) and not odd[0].isdigit():
        return [f"The column {name!r} stays text, since it holds {odd[0][:40]!r}."]
    return []


def _truths(cells: Sequence[str]) -> dict[str, bool]:
    if all(not cell or cell.lower() in _TRUTHS for cell in cells):
        return {cell: _TRUTHS[cell.lower()] for cell in set(cells) if cell}
    return {}


def _text(cell: str) -> str | None:
    quoted = _QUOTED_FORMULA.fullmatch(cell) if cell.startswith("=") else None
    return quoted[1] if quoted else cell or None
