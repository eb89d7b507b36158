"""The rows of an xlsx sheet, as the text that a CSV export of it would hold."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from reasoning_service.records.tables import TableRow
from reasoning_service.records.values import unknown
from tripgraph.errors import InvalidArgumentError

_MAX_UNPACKED_BYTES = 256 * 1024 * 1024
_PADDED = re.compile("00+")


def rows(content: bytes, sheet_name: str, notes: list[str]) -> Iterator[TableRow]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED_BYTES:
            raise InvalidArgumentError("The workbook unpacks to over the limit of 256 MB.")
        yield from _rows(content, sheet_name, notes)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise InvalidArgumentError("The file is not an xlsx workbook, or is damaged or under a password.") from None


def _rows(content: bytes, sheet_name: str, notes: list[str]) -> Iterator[TableRow]:
    sheet = _chosen(_opened(content, data_only=True), sheet_name, notes)
    formulas = _opened(content, data_only=False)[sheet.title]
    formulas.reset_dimensions()
    written = enumerate(formulas.iter_rows(), 1)
    for number, cells in enumerate(sheet.iter_rows(), 1):
        # A formula that no spreadsheet has worked out reads as a cell that exists, and has no value or type.
        if any(cell.value is None and cell.data_type == "n" and hasattr(cell, "row") for cell in cells):
            sources = next(row for at, row in written if at == number)
            for cell, source in zip(cells, sources, strict=False):
                if cell.value is None and cell.data_type == "n" and source.data_type == "f":
                    advice = "Open the workbook in a spreadsheet and save it."
                    raise InvalidArgumentError(f"The formula in {source.coordinate} has no saved value. {advice}")
        yield number, [_text(cell) for cell in cells]


def _opened(content: bytes, *, data_only: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):
        return load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)


def _chosen(book: Any, name: str, notes: list[str]) -> Any:
    for sheet in book.worksheets:
        # Some writers record a wrong size.
        sheet.reset_dimensions()
    if name:
        if name not in book.sheetnames:
            raise InvalidArgumentError(f"The import names the sheet {name[:80]!r}, {unknown(name, book.sheetnames)}")
        return book[name]
    filled = [each for each in book.worksheets if each.sheet_state == "visible" and any(map(any, each.values))]
    tables = [each for each in filled if any(sum(value is not None for value in row) > 1 for row in each.values)]
    if len(tables) == 1 and len(filled) > 1:
        notes.append(f"The sheet {tables[0].title!r} was read, as the only one with several columns.")
        return tables[0]
    if len(filled) > 1:
        titles = ", ".join(each.title for each in filled)
        raise InvalidArgumentError(f"The workbook has several sheets ({titles}). Name one with --sheet.")
    return (filled or book.worksheets)[0]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides the noise of its sums.
        return f"{value:.15g}"
    if type(value) is int and _PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
