"""A file's records, whatever its format."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from reasoning_service.records import delimited, markdown, workbook
from reasoning_service.records.tables import table_records
from reasoning_service.records.values import MAX_RECORDS, check_field_count, parse_json, record_json
from tripgraph.errors import InvalidArgumentError

MAX_FILE_BYTES = 32 * 1024 * 1024
_FORMATS = ("csv", "tsv", "json", "jsonl", "xlsx", "md")
_OTHER_ENDINGS = {"ndjson": "jsonl", "markdown": "md", "tab": "tsv", "xlsm": "xlsx"}


@dataclass
class Loaded:
    """Records as JSON text, their fields, and what was left out of the file."""

    texts: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidArgumentError(f"The file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")


def decoded(content: bytes, encoding: str = "") -> str:
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        advice = "Save it as UTF-8, or name its encoding, such as --encoding gbk."
        raise InvalidArgumentError(f"The file is not {encoding or 'UTF-8'} text at line {line}. {advice}") from None
    except (LookupError, ValueError):
        raise InvalidArgumentError(f"The encoding {encoding[:40]!r} is unknown.") from None
    if "\0" in text:
        raise InvalidArgumentError("The file holds NUL bytes. If it is UTF-16 text, give --encoding utf-16.")
    # A filter must find an accented name however its accents were stored.
    return unicodedata.normalize("NFC", text)


def read_file(file_name: str, content: bytes, encoding: str = "", sheet: str = "") -> Loaded:
    check_size(len(content))
    loaded = Loaded()
    fields: dict[str, object] = {}
    for number, record in enumerate(_records(PurePosixPath(file_name), content, encoding, sheet, loaded.notes), 1):
        if number > MAX_RECORDS:
            raise InvalidArgumentError(f"The file is over the limit of {MAX_RECORDS:,} records.")
        loaded.texts.append(record_json(record, f"Record {number}"))
        fields.update(record)
    check_field_count(len(fields))
    if not loaded.texts:
        raise InvalidArgumentError("The file holds no records.")
    loaded.fields = list(fields)
    return loaded


def _records(name: PurePosixPath, content: bytes, encoding: str, sheet: str, notes: list[str]) -> Any:
    ending = name.suffix.lower().removeprefix(".")
    form = _OTHER_ENDINGS.get(ending, ending)
    if form not in _FORMATS:
        raise InvalidArgumentError(f"The file's name must end in one of: {', '.join(_FORMATS)}.")
    if form == "xlsx":
        return table_records(workbook.rows(content, sheet, notes), ",", notes)
    text = decoded(content, encoding)
    if form == "md":
        return markdown.sections(text, name.stem)
    if form in ("json", "jsonl"):
        return _json_records(text, notes)
    delimiter, rows = delimited.rows(text, "\t" if form == "tsv" else ",")
    return table_records(rows, delimiter, notes)


def _json_records(text: str, notes: list[str]) -> Any:
    """An array, an object, or an object on each line. The content decides, since the two endings get mixed up."""
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    if not lines or (len(lines) > 1 and lines[0][1].lstrip().startswith("{") and lines[0][1].rstrip().endswith("}")):
        try:
            parse_json(lines[0][1] if lines else "{}", "Line 1")
        except InvalidArgumentError:
            pass
        else:
            return (parse_json(line, f"Line {number}") for number, line in lines)
    whole = parse_json(text, "The file")
    if isinstance(whole, dict) and len(whole) == 1:
        ((wrapper, inner),) = whole.items()
        if isinstance(inner, list) and all(isinstance(each, dict) for each in inner):
            notes.append(f"The records were taken from the list under {wrapper[:80]!r}.")
            return inner
    return whole if isinstance(whole, list) else [whole]
