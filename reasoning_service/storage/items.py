"""A run's items, and the snapshot that they were made from."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from reasoning_service.storage.schema import Row, run_items, run_rows
from reasoning_service.transactions.money import dollars
from tripgraph.errors import NotFoundError
from tripgraph.v1 import run_pb2
from tripgraph.v1.run_pb2 import Item

UNANSWERED = {
    "state": run_pb2.ITEM_STATE_PENDING,
    "text": "",
    "output": "",
    "error": "",
    "reused": False,
    "end_time": 0,
}
BATCH = 500
_column = run_items.c
_FINISH = run_items.update().where(_column.run_id == sa.bindparam("run"), _column.number == sa.bindparam("item"))


def insert(connection: sa.Connection, rows: Sequence[dict[str, Any]], items: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(run_rows.insert(), rows)
    if items:
        connection.execute(run_items.insert(), items)


def reusable(
    connection: sa.Connection, owner: str, digests: Sequence[bytes], max_output_tokens: int
) -> dict[bytes, dict[str, Any]]:
    """The columns of the owner's latest output for each digest that has one.

    An answer that ended by itself under one limit on its length would have done so under a higher one.
    """
    query = sa.select(*_column["digest", "state", "text", "output", "end_time"]).where(_column.digest.in_(digests))
    query = query.filter_by(owner=owner, state=run_pb2.ITEM_STATE_SUCCEEDED)
    query = query.where(_column.max_output_tokens <= max_output_tokens)
    return {row.digest: row._asdict() for row in connection.execute(query.order_by(_column.end_time))}


def pending(connection: sa.Connection, run_id: str, after: int, limit: int) -> Sequence[Row]:
    query = sa.select(*_column["number", "system", "prompt", "text", "output"])
    query = query.filter_by(run_id=run_id, state=run_pb2.ITEM_STATE_PENDING)
    return connection.execute(query.where(_column.number > after).order_by(_column.number).limit(limit)).all()


def finish(connection: sa.Connection, results: Sequence[dict[str, Any]]) -> None:
    """Each result has the `run`, the `item`, and the columns to set."""
    if results:
        connection.execute(_FINISH, results)


def reopen_failed(connection: sa.Connection, run_id: str) -> None:
    connection.execute(run_items.update().filter_by(run_id=run_id, state=run_pb2.ITEM_STATE_FAILED).values(UNANSWERED))


def reopen(connection: sa.Connection, run_id: str, number: int) -> Row:
    """Makes one item pending again, and returns it as it was. It keeps its output until there is a new one."""
    row = connection.execute(run_items.select().filter_by(run_id=run_id, number=number)).first()
    if row is None:
        raise NotFoundError(f"The run has no item {number}.")
    kept = {"text": row.text, "output": row.output} if row.state == run_pb2.ITEM_STATE_SUCCEEDED else {}
    connection.execute(run_items.update().filter_by(run_id=run_id, number=number).values(UNANSWERED | kept))
    return row


def outcomes(connection: sa.Connection, run_id: str) -> Iterator[Row]:
    query = sa.select(*_column["number", "identity", "state", "text", "output"]).filter_by(run_id=run_id)
    return iter(connection.execute(query.order_by(_column.number)))


def read(connection: sa.Connection, run_id: str, after: int = 0, state: int = 0, batch: int = BATCH) -> Iterator[Item]:
    """The items after a number, in order, fetched as they are needed."""
    while True:
        wanted = (_column.number > after) & (_column.state == state if state else sa.true())
        items = _read(connection, run_id, wanted, batch)
        yield from items
        if len(items) < batch:
            return
        after = items[-1].number


def numbered(connection: sa.Connection, run_id: str, numbers: Sequence[int]) -> dict[int, Item]:
    return {item.number: item for item in _read(connection, run_id, _column.number.in_(numbers), len(numbers))}


def _read(connection: sa.Connection, run_id: str, wanted: sa.ColumnElement[bool], limit: int) -> list[Item]:
    query = run_items.select().filter_by(run_id=run_id).where(wanted).order_by(_column.number).limit(limit)
    rows = connection.execute(query).all()
    used = [json.loads(row.row_numbers) for row in rows]
    snapshot = run_rows.select().filter_by(run_id=run_id).where(run_rows.c.number.in_(set().union(*used)))
    views = {row.number: (row.view, row.json) for row in connection.execute(snapshot)}
    return [_as_message(row, [views[number] for number in numbers]) for row, numbers in zip(rows, used, strict=True)]


def _as_message(row: Row, inputs: Sequence[tuple[str, str]]) -> Item:
    item = Item(
        number=row.number,
        state=row.state,
        inputs_json=inputs_json(inputs),
        prompt=row.prompt,
        system=row.system,
        text=row.text,
        output_json=row.output,
        error=row.error,
        reused=row.reused,
        cost_usd=dollars(row.cost),
    )
    if row.end_time:
        item.end_time.FromMicroseconds(row.end_time)
    return item


def inputs_json(inputs: Sequence[tuple[str, str]]) -> str:
    """One object from views' names, which need no escaping, and their rows as JSON."""
    return "{" + ", ".join(f'"{view}": {row}' for view, row in inputs) + "}"
