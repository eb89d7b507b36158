"""The rows of CSV and TSV text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from reasoning_service.records.tables import TableRow
from reasoning_service.records.values import MAX_RECORD_BYTES
from tripgraph.errors import InvalidArgumentError

_DELIMITERS = ("\t", ";", ",", "|")
_EXCELS_HINT = re.compile(r'"?sep=(.)"?[,;]*(?=[\r\n])', re.IGNORECASE)
_ROWS_TO_JUDGE_BY = 100


def rows(text: str, expected_delimiter: str) -> tuple[str, Iterator[TableRow]]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    if hint := _EXCELS_HINT.match(text):
        return hint[1], _rows(text[hint.end() :], hint[1])
    start = text[: 4 * MAX_RECORD_BYTES]
    delimiter = max((expected_delimiter, *_DELIMITERS), key=lambda each: _fit(start, each))
    return delimiter, _rows(text, delimiter)


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows have the commonest number of cells, if that is more than one."""
    widths: list[int] = []
    with suppress(InvalidArgumentError):
        for _, cells in islice(_rows(text, delimiter), _ROWS_TO_JUDGE_BY):
            widths += [len(cells)] if any(cells) else []
    count, width = max(((count, width) for width, count in Counter(widths).items()), default=(0, 0))
    return count if width > 1 else 0


def _rows(text: str, delimiter: str) -> Iterator[TableRow]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell of over 1 MB" if "field limit" in str(error) else "a quote that is not closed at its cell's end"
        raise InvalidArgumentError(f"Row {line} has {cause}.") from None
