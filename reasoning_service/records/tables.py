"""Rows of text cells as records: finds the header, and leaves out what is not data."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from reasoning_service.records.columns import typed_columns
from reasoning_service.records.values import MAX_RECORDS, Record, check_field_count
from tripgraph.errors import InvalidArgumentError

# A row's number in the file, and its cells.
TableRow = tuple[int, list[str]]

_ROWS_TO_FIND_HEADER_IN = 30
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|[合总總小][计計][:：]?", re.IGNORECASE)
# Around a table that was copied from a chat.
_CODE_FENCE = re.compile(r"```\w*")
_FIGURE = re.compile(r"-?[\d.,]+")


def table_records(raw_rows: Iterable[TableRow], delimiter: str, notes: list[str]) -> Iterator[Record]:
    rows = _filled(raw_rows)
    if not rows:
        return iter(())
    at = _header_position(rows)
    notes += [f"Row {number} was left out as a title: {_shown(cells)}" for number, cells in rows[:at]]
    header_number, header = rows[at]
    body = _without_footer([row for row in rows[at + 1 :] if row[1] != header], len(header), notes)
    body = _without_units(body, notes)
    names = _names(header_number, header, body)
    columns = {name: [cells[i] if i < len(cells) else "" for _, cells in body] for i, name in names.items()}
    typed = typed_columns(columns, delimiter, notes)
    return (dict(zip(typed, values, strict=True)) for values in zip(*typed.values(), strict=True))


def _filled(rows: Iterable[TableRow]) -> list[TableRow]:
    """The rows that hold anything, without blanks around cells or empty cells at the end."""
    filled: list[TableRow] = []
    for number, raw in rows:
        cells = [unicodedata.normalize("NFC", cell.strip()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and _CODE_FENCE.fullmatch(cells[0])):
            check_field_count(len(cells))
            filled.append((number, cells))
        if len(filled) > MAX_RECORDS + _ROWS_TO_FIND_HEADER_IN:
            raise InvalidArgumentError(f"The file is over the limit of {MAX_RECORDS:,} records.")
    return filled


def _count(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _header_position(rows: Sequence[TableRow]) -> int:
    """The first row that is about as wide as the table. A narrower one with a gap below is a title too."""
    counts = [_count(cells) for _, cells in rows[:_ROWS_TO_FIND_HEADER_IN]]
    widest = max(counts)
    if sum(count > 1 for count in counts) == 1 and counts.index(widest) > 0 and len(counts) > 2:
        # One wide row among single cells is a fault in that row, and no header.
        widest = 1
    for at, count in enumerate(counts):
        gap_below = at + 1 < len(rows) and rows[at + 1][0] > rows[at][0] + 1
        if count >= widest or (2 * count > widest and not (gap_below and rows[at][1][0])):
            return at
    return 0


def _without_footer(body: list[TableRow], width: int, notes: list[str]) -> list[TableRow]:
    """Leaves out a last row of totals. A last row that may be a remark is kept, and pointed out."""
    if len(body) < 2 or width < 2:
        return body
    number, cells = body[-1]
    if _TOTAL.fullmatch(next(filter(None, cells))) and _sums_up(body):
        notes.append(f"Row {number} was left out as a total: {_shown(cells)}")
        return body[:-1]
    if _count(cells) == 1 and all(_count(other) > 1 for _, other in body[:-1]):
        notes.append(f"Row {number} has only one cell. Delete it if it is a remark: {_shown(cells)}")
    return body


def _without_units(body: list[TableRow], notes: list[str]) -> list[TableRow]:
    """Leaves out a first row that has nothing but words, each above a column of figures."""
    if len(body) < 3:
        return body
    (number, cells), below = body[0], [other for _, other in body[1:_ROWS_TO_FIND_HEADER_IN]]
    for index in (index for index, cell in enumerate(cells) if cell):
        over_figures = all(index < len(other) and _FIGURE.fullmatch(other[index]) for other in below)
        if not over_figures or any(map(str.isdigit, cells[index])) or _count(cells) == _count(below[0]):
            return body
    notes.append(f"Row {number} was left out as units: {_shown(cells)}")
    return body[1:]


def _sums_up(body: Sequence[TableRow]) -> bool:
    """Whether the last row has nothing but figures beside its label, so that it is not a thing named Total."""
    return not any(any(map(str.isalpha, cell)) for cell in list(filter(None, body[-1][1]))[1:])


def _names(header_number: int, header: Sequence[str], body: Sequence[TableRow]) -> dict[int, str]:
    """The fields by column. Only the first column may hold values under no name, as a row index does."""
    names = {index: " ".join(name.split()) for index, name in enumerate(header) if name}
    for number, cells in body:
        if len(cells) > len(header) or len(names) < len(header):
            stray = next((index for index, cell in enumerate(cells) if cell and index not in names), None)
            if stray == 0:
                names = {0: "column 1", **names}
            elif stray is not None:
                raise InvalidArgumentError(
                    f"Row {number} has {cells[stray][:40]!r} in column {stray + 1}, for which the header in row "
                    f"{header_number} has no name. Name the column, or quote a cell that holds the delimiter."
                )
    if len(set(names.values())) < len(names):
        repeated = max(names.values(), key=list(names.values()).count)
        raise InvalidArgumentError(f"The header in row {header_number} has {repeated[:80]!r} twice. Rename one.")
    return names


def _shown(cells: Sequence[str]) -> str:
    return repr(" ".join(filter(None, cells))[:60])
