"""Runs, as workers take, advance and give them up. A commit without the lease stores nothing."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from reasoning_service.storage import accounts, items
from reasoning_service.storage.runs import GENERATING, pending_items, update
from reasoning_service.storage.schema import Row, now, runs
from reasoning_service.transactions.money import dollars, nanos
from tripgraph.v1 import run_pb2
from tripgraph.v1.definition_pb2 import Limits

LEASE_SECONDS = 8
_ASSIGNED = "assigned"
_HELD = (
    sa.select(*runs.c["owner", "definition", "state", "limits", "allowance", "ceiling"])
    .filter_by(id=sa.bindparam("run"), lease=sa.bindparam("held"))
    .with_for_update()
)
_ADVANCE = runs.update().filter_by(id=sa.bindparam("run"))


@dataclass(frozen=True, slots=True)
class Progress:
    """What one commit stores. Counts are totals, so storing them twice does no harm."""

    run_id: str
    lease: str
    counts: dict[str, Any]
    results: Sequence[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Standing:
    """What a commit learns. `shortfall` names the limit that kept the allowance under what was wanted."""

    state: int
    limits: bytes
    allowance: int
    shortfall: str


@dataclass(frozen=True, slots=True)
class Stop:
    """Why a stretch of work ends. A run that is left generating is taken up again."""

    state: int = GENERATING
    reason: str = ""


def unattended(connection: sa.Connection, *, alone: bool = False) -> Sequence[Row]:
    """Runs that need a worker. `alone` says that no worker lives, whatever the heartbeats show."""
    waiting = (runs.c.state == GENERATING) & runs.c.lease.is_(None)
    abandoned = (runs.c.lease > "") & (sa.true() if alone else runs.c.heartbeat < now() - LEASE_SECONDS * 1_000_000)
    return connection.execute(sa.select(*runs.c["id", "stretch", "heartbeat"]).where(waiting | abandoned)).all()


def assign(connection: sa.Connection, seen: Row) -> bool:
    """Of several workers that saw a run unattended, one gets True. This also ends any earlier holder's lease."""
    unchanged = runs.update().filter_by(id=seen.id, stretch=seen.stretch, heartbeat=seen.heartbeat)
    return bool(connection.execute(unchanged.values(lease=_ASSIGNED, heartbeat=now())).rowcount)


def take(connection: sa.Connection, run_id: str, stretch: int) -> Row | None:
    """Takes the lease. What an earlier holder reserved and never accounted for may have been spent."""
    taking = runs.update().filter_by(id=run_id, stretch=stretch).returning(runs)
    columns = {"lease": secrets.token_hex(8), "heartbeat": now(), "unconfirmed": runs.c.allowance - runs.c.spent}
    return connection.execute(taking.values(columns)).first()


def skip(connection: sa.Connection, run_id: str, stretch: int) -> None:
    """Moves on from a stretch whose workflow ended without giving the run up."""
    connection.execute(runs.update().filter_by(id=run_id, stretch=stretch).values(lease=None, stretch=stretch + 1))


def fail_waiting(connection: sa.Connection, reason: str) -> None:
    waiting = runs.update().filter_by(state=GENERATING, lease=None)
    connection.execute(waiting.values(state=run_pb2.RUN_STATE_FAILED, reason=reason, end_time=now()))


def advance(connection: sa.Connection, progress: Progress, wanted: int) -> Standing | None:
    """Stores progress, and raises the allowance toward `wanted`. None when the lease is lost."""
    held = connection.execute(_HELD, {"run": progress.run_id, "held": progress.lease}).first()
    if held is None:
        return None
    allowance, shortfall = _granted(connection, held, max(held.allowance, _used(progress)), wanted)
    _store(connection, progress, allowance=allowance)
    return Standing(held.state, held.limits, allowance, shortfall)


def release(connection: sa.Connection, progress: Progress, stop: Stop, limits: bytes, remark: str) -> None:
    """Stores the last progress, returns what is left of the reservation, and sets the state.

    `remark` becomes the reason of a run that completes.
    """
    held = connection.execute(_HELD, {"run": progress.run_id, "held": progress.lease}).first()
    if held is None:
        return
    _charge(connection, held, _used(progress) - held.allowance)
    _store(connection, progress, allowance=_used(progress))
    row = update(connection, progress.run_id, lease=None, stretch=runs.c.stretch + 1)
    if row.state != run_pb2.RUN_STATE_CANCELLED and not pending_items(row):
        all_failed = Stop(run_pb2.RUN_STATE_FAILED, f"Every item failed. {_latest_error(row)}")
        stop = Stop(run_pb2.RUN_STATE_COMPLETED, remark) if row.succeeded else all_failed
    elif row.state != GENERATING or row.limits != limits:
        # What the owner has asked for since then stands.
        return
    ended = stop.state in (run_pb2.RUN_STATE_COMPLETED, run_pb2.RUN_STATE_FAILED)
    update(connection, row.id, state=stop.state, reason=stop.reason, end_time=now() if ended else None)


def _used(progress: Progress) -> int:
    return int(progress.counts["spent"] + progress.counts["unconfirmed"])


def _latest_error(row: Row) -> str:
    return next((error.message for error in run_pb2.Run.FromString(row.errors).errors), "")


def _store(connection: sa.Connection, progress: Progress, allowance: int) -> None:
    items.finish(connection, progress.results)
    connection.execute(
        _ADVANCE, {"run": progress.run_id, "heartbeat": now(), "allowance": allowance, **progress.counts}
    )


def _charge(connection: sa.Connection, held: Row, amount: int) -> tuple[int, int]:
    return (
        accounts.add(connection, held.owner, accounts.IN_ALL, amount),
        accounts.add(connection, held.owner, held.definition, amount),
    )


def _granted(connection: sa.Connection, held: Row, least: int, wanted: int) -> tuple[int, str]:
    """Charges all that is wanted, then gives back whatever passes a limit."""
    wanted = max(wanted, least)
    if wanted == held.allowance:
        return wanted, ""
    limits = Limits.FromString(held.limits)
    in_all, by_definition = _charge(connection, held, wanted - held.allowance)
    excesses = [(wanted - nanos(limits.max_cost_usd), f"the cost cap of ${limits.max_cost_usd} (max_cost_usd)")]
    if total := limits.total_cost_usd:
        excesses.append((by_definition - nanos(total), f"the definition's cap of ${total} in all (total_cost_usd)"))
    if held.ceiling is not None:
        excesses.append((in_all - held.ceiling, f"the key's ceiling of ${dollars(held.ceiling)}"))
    excess, limit = max(excesses)
    if excess <= 0:
        return wanted, ""
    allowance = max(wanted - excess, least)
    _charge(connection, held, allowance - wanted)
    return allowance, limit
