"""What an owner may do to a run in each of its states. Each function gets the run's row, held for the transaction."""

import sqlalchemy as sa

from reasoning_service.launcher import ceiling_of
from reasoning_service.storage import items, runs
from reasoning_service.storage.schema import Row, now
from reasoning_service.transactions.limits import check_limits, in_force
from tripgraph.enums import word
from tripgraph.errors import FailedPreconditionError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import run_pb2
from tripgraph.v1.definition_pb2 import Limits
from tripgraph.v1.run_pb2 import RUN_STATE_CANCELLED, RUN_STATE_COMPLETED, RUN_STATE_FAILED, RUN_STATE_PAUSED


def pause(connection: sa.Connection, row: Row) -> Row:
    _require(row, "paused", runs.GENERATING, RUN_STATE_PAUSED)
    return runs.update(connection, row.id, state=RUN_STATE_PAUSED, reason=row.reason or "It was paused on request.")


def cancel(connection: sa.Connection, row: Row) -> Row:
    _require(row, "cancelled", runs.GENERATING, RUN_STATE_PAUSED, RUN_STATE_FAILED, RUN_STATE_CANCELLED)
    return runs.update(connection, row.id, state=RUN_STATE_CANCELLED, reason="", end_time=row.end_time or now())


def resume(connection: sa.Connection, row: Row, limits: Limits, caller: Caller) -> Row:
    """What made a run fail has most likely made its items fail, so those are tried again too."""
    _require(row, "resumed", runs.GENERATING, RUN_STATE_PAUSED, RUN_STATE_FAILED)
    if row.state == RUN_STATE_FAILED:
        return retry(connection, row, limits, caller)
    return runs.go_on(connection, row, _changed(row, limits), ceiling_of(caller))


def retry(connection: sa.Connection, row: Row, limits: Limits, caller: Caller) -> Row:
    _require_rest(row, "retried")
    if row.succeeded == row.total:
        return row
    items.reopen_failed(connection, row.id)
    return runs.go_on(connection, row, _changed(row, limits), ceiling_of(caller), failed=0)


def regenerate(connection: sa.Connection, row: Row, number: int, caller: Caller) -> Row:
    _require_rest(row, "changed")
    if runs.pending_items(row):
        raise FailedPreconditionError("The run still has items to make. Resume it first.")
    item = items.reopen(connection, row.id, number)
    count = "succeeded" if item.state == run_pb2.ITEM_STATE_SUCCEEDED else "failed"
    counts = {count: getattr(row, count) - 1, "reused": row.reused - item.reused}
    return runs.go_on(connection, row, Limits.FromString(row.limits), ceiling_of(caller), **counts)


def _changed(row: Row, limits: Limits) -> Limits:
    check_limits(limits)
    return in_force(Limits.FromString(row.limits), limits)


def _require(row: Row, done: str, *states: int) -> None:
    if row.state not in states:
        state = word(run_pb2.RunState, row.state).replace("_", " ")
        raise FailedPreconditionError(f"The run can't be {done}, since its state is {state!r}.")


def _require_rest(row: Row, done: str) -> None:
    _require(row, done, RUN_STATE_COMPLETED, RUN_STATE_FAILED, RUN_STATE_PAUSED)
    if not runs.is_at_rest(row):
        raise FailedPreconditionError("The run is still finishing its calls. Try again when they have ended.")
