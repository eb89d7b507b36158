"""A run's items as JSON Lines or CSV, a piece at a time."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from reasoning_service.jobs.pages import first_page
from reasoning_service.jobs.results import as_record, matching
from reasoning_service.records.values import Record, to_json, value_at
from reasoning_service.storage import items, runs
from tripgraph.database import Database
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.run_pb2 import Item
from tripgraph.v1.run_service_pb2 import ExportRunRequest

CONTENT_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}
_ITEMS_A_PIECE = 5000
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def export_piece(database: Database, owner: str, request: ExportRunRequest, after: int) -> tuple[bytes, int | None]:
    """The items after a number, and the number after which the next piece starts, if there is one."""
    with database.reading() as connection:
        run = runs.get(connection, owner, request.id)
        page, more = first_page(matching(connection, run, request.filter, after), _ITEMS_A_PIECE)
        first = next(items.read(connection, run.id, batch=1), Item(inputs_json="{}"))
    records = list(map(as_record, page))
    if request.format == "csv":
        schema = json.loads(Definition.FromString(run.recipe).output_schema_json or "{}")
        text = _csv(records, _columns(as_record(first), list(schema.get("properties", ()))), header=not after)
    else:
        text = "".join(to_json(record) + "\n" for record in records)
    return text.encode(), page[-1].number if more else None


def _columns(first: Record, output_fields: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The path to each column's value. All rows of a view have the same top-level fields."""
    columns: dict[str, tuple[str, ...]] = {"number": ("number",)}
    for view, row in first["inputs"].items():
        if isinstance(row, dict):
            columns |= {f"{view}.{field}": ("inputs", view, field) for field in row}
        else:
            columns[f"inputs.{view}"] = ("inputs", view)
    columns |= {"prompt": ("prompt",), "text": ("text",)}
    columns |= {f"output.{field}": ("output", field) for field in output_fields}
    return columns | {name: (name,) for name in ("ok", "error", "reused", "cost_usd")}


def _csv(records: Sequence[Record], columns: dict[str, tuple[str, ...]], *, header: bool) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    if header:
        # Without the mark, Excel reads Chinese as mojibake.
        out.write("\ufeff")
        writer.writerow(map(_cell, columns))
    writer.writerows([_cell(value_at(record, path)) for path in columns.values()] for record in records)
    return out.getvalue()


def _cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if not isinstance(value, str):
        return "" if value is None else to_json(value)
    return f"'{value}" if value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS) else value
