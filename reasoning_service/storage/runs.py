"""Runs, as their owners make, read and steer them."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from reasoning_service.storage.schema import Row, holds, now, run_trips, runs, take_turn
from reasoning_service.transactions.money import dollars
from tripgraph.errors import FailedPreconditionError, NotFoundError
from tripgraph.v1 import run_pb2
from tripgraph.v1.definition_pb2 import Definition, Limits
from tripgraph.v1.run_pb2 import Run

PREPARING = (run_pb2.RUN_STATE_PENDING, run_pb2.RUN_STATE_FETCHING_DATA, run_pb2.RUN_STATE_COMBINING_DATA)
GENERATING = run_pb2.RUN_STATE_GENERATING_OUTPUTS
GOING = (*PREPARING, GENERATING)
_NEWEST_FIRST = runs.c.create_time.desc()


def is_at_rest(row: Row) -> bool:
    return row.state not in GOING and row.lease is None


def pending_items(row: Row) -> int:
    return int(row.total - row.succeeded - row.failed)


def as_message(row: Row) -> Run:
    run = Run.FromString(row.errors)
    run.id, run.definition, run.version, run.state = row.id, row.definition, row.version, row.state
    run.reason, run.sampling, run.parameters_json = row.reason, row.sampling, row.parameters
    run.model = Definition.FromString(row.recipe).model
    run.limits.MergeFromString(row.limits)
    run.create_time.FromMicroseconds(row.create_time)
    if row.end_time:
        run.end_time.FromMicroseconds(row.end_time)
    metrics = run.metrics
    for count in ("total", "succeeded", "failed", "reused", "calls", "input_tokens", "output_tokens"):
        setattr(metrics, count, getattr(row, count))
    metrics.processed, metrics.elapsed_seconds = row.succeeded + row.failed, row.elapsed / 1e6
    metrics.estimated_cost_usd, metrics.cost_usd = dollars(row.estimated), dollars(row.spent)
    metrics.unconfirmed_cost_usd = dollars(row.unconfirmed)
    if row.state == GENERATING and (made := metrics.processed - row.reused):
        metrics.remaining_seconds = metrics.elapsed_seconds / made * pending_items(row)
    return run


def get(connection: sa.Connection, owner: str, run_id: str, *, hold: bool = False) -> Row:
    query = runs.select().where(runs.c.owner == owner, holds(runs.c.id, run_id))
    row = connection.execute(query.with_for_update() if hold else query).first()
    if row is None:
        raise NotFoundError(f"There is no run {run_id[:80]!r}.")
    return row


def page(connection: sa.Connection, owner: str, definition: str, before: int | None, limit: int) -> Sequence[Row]:
    """Newest first, without built-in transactions."""
    query = runs.select().where(runs.c.owner == owner, runs.c.version > 0)
    if definition:
        query = query.where(holds(runs.c.definition, definition))
    if before is not None:
        query = query.where(runs.c.create_time < before)
    return connection.execute(query.order_by(_NEWEST_FIRST).limit(limit)).all()


def by_request(connection: sa.Connection, owner: str, request_id: str) -> Row | None:
    take_turn(connection, "request", owner, request_id)
    return connection.execute(runs.select().filter_by(owner=owner, request_id=request_id)).first()


def unfinished(connection: sa.Connection, owner: str, fingerprint: bytes) -> Row | None:
    """The latest run of this work that is making calls or is paused."""
    take_turn(connection, "work", owner, fingerprint.hex())
    query = runs.select().filter_by(owner=owner, fingerprint=fingerprint).order_by(_NEWEST_FIRST).limit(1)
    wanted = query.where(runs.c.state.in_((GENERATING, run_pb2.RUN_STATE_PAUSED)))
    return connection.execute(wanted.with_for_update()).first()


def insert(connection: sa.Connection, columns: dict[str, Any], conversation_ids: Iterable[str]) -> None:
    connection.execute(runs.insert().values(create_time=now(), heartbeat=now(), **columns))
    ties = [{"run_id": columns["id"], "owner": columns["owner"], "conversation_id": each} for each in conversation_ids]
    if ties:
        connection.execute(run_trips.insert(), ties)


def update(connection: sa.Connection, run_id: str, **columns: Any) -> Row:
    return connection.execute(runs.update().filter_by(id=run_id).values(columns).returning(runs)).one()


def go_on(connection: sa.Connection, row: Row, limits: Limits, ceiling: int | None, **more: Any) -> Row:
    columns = {"state": GENERATING, "reason": "", "end_time": None, "ceiling": ceiling, **more}
    return update(connection, row.id, limits=limits.SerializeToString(), **columns)


def delete(connection: sa.Connection, run_id: str) -> None:
    connection.execute(runs.delete().filter_by(id=run_id))


def delete_of_definition(connection: sa.Connection, owner: str, name: str) -> None:
    its = (runs.c.owner == owner) & (runs.c.definition == name) & (runs.c.version > 0)
    going = connection.scalar(sa.select(runs.c.id).where(its, runs.c.state.in_(GOING)))
    if going:
        raise FailedPreconditionError(f"The run {going} of this definition is going. Cancel it first.")
    connection.execute(runs.delete().where(its))


def delete_of_trips(connection: sa.Connection, owner: str, conversation_ids: Sequence[str]) -> int:
    deleted = 0
    for start in range(0, len(conversation_ids), 500):
        named = run_trips.c.conversation_id.in_(conversation_ids[start : start + 500])
        tied = runs.c.id.in_(sa.select(run_trips.c.run_id).where(named))
        deleted += connection.execute(runs.delete().where(runs.c.owner == owner, tied)).rowcount
    return deleted


def delete_unprepared(connection: sa.Connection, silent_since: int) -> None:
    """Removes runs whose maker died before they were ready. Nothing was spent on them."""
    connection.execute(runs.delete().where(runs.c.state.in_(PREPARING), runs.c.heartbeat < silent_since))


def delete_if_unprepared(connection: sa.Connection, run_id: str) -> None:
    connection.execute(runs.delete().where(runs.c.state.in_(PREPARING), runs.c.id == run_id))
