"""Turns a request into an estimate, or into a run that is ready for a worker."""

import asyncio
import hashlib
import secrets
from contextlib import suppress
from functools import partial
from typing import Any

import sqlalchemy as sa

from reasoning_service.jobs import preparing
from reasoning_service.jobs.preparing import Order
from reasoning_service.records.values import to_json
from reasoning_service.sandbox import Sandbox
from reasoning_service.storage import runs
from reasoning_service.storage.schema import Row, now
from reasoning_service.transactions.limits import check_limits, in_force
from reasoning_service.transactions.money import nanos
from reasoning_service.transactions.plans import parameters_for
from reasoning_service.transactions.terms import model_for, price_for
from tripgraph.database import Database
from tripgraph.errors import InvalidArgumentError, TripgraphError
from tripgraph.model import current_model
from tripgraph.serving.caller import Caller
from tripgraph.settings import Settings
from tripgraph.v1 import run_pb2
from tripgraph.v1.definition_pb2 import Definition, Limits
from tripgraph.v1.run_service_pb2 import RunRequest


def ceiling_of(caller: Caller) -> int | None:
    return None if caller.ceiling_usd is None else nanos(caller.ceiling_usd)


class Launcher:
    def __init__(self, settings: Settings, database: Database, sandbox: Sandbox) -> None:
        self._settings, self._database, self._sandbox = settings, database, sandbox

    async def estimate(self, definition: Definition, request: RunRequest, caller: Caller) -> run_pb2.Estimate:
        order, obstacles = self._order(definition, request, caller), []
        for settle in (self._settle_model, partial(self._settle_price, caller=caller)):
            try:
                await asyncio.to_thread(settle, order.recipe)
            except TripgraphError as obstacle:
                obstacles.append(obstacle.message)
        estimate = await self._sandbox.run(preparing.estimate, caller.owner, order)
        estimate.warnings.extend(obstacles)
        return estimate

    async def launch(self, definition: Definition, request: RunRequest, caller: Caller) -> Row:
        """A run that can't be prepared leaves nothing behind."""
        order = self._order(definition, request, caller)
        self._settle_model(order.recipe)
        await asyncio.to_thread(self._settle_price, order.recipe, caller)
        run_id = secrets.token_hex(8)
        try:
            if earlier := await self._database.write(partial(_open, order=order, run_id=run_id, caller=caller)):
                return earlier
            columns = await self._sandbox.run(preparing.prepare, caller.owner, order, run_id)
            return await self._database.write(
                partial(_start, order=order, run_id=run_id, caller=caller, columns=columns)
            )
        except BaseException:
            with suppress(TripgraphError):
                await asyncio.shield(self._database.write(partial(runs.delete_if_unprepared, run_id=run_id)))
            raise

    def _order(self, definition: Definition, request: RunRequest, caller: Caller) -> Order:
        if request.sample < 0:
            raise InvalidArgumentError("sample must not be negative.")
        if len(request.request_id) > 200 or not request.request_id.isprintable():
            raise InvalidArgumentError("request_id must be at most 200 printable characters.")
        check_limits(definition.limits)
        recipe = Definition()
        recipe.CopyFrom(definition)
        timeout = Limits(call_timeout_seconds=min(3 * self._settings.model_timeout_seconds, 3600))
        recipe.limits.CopyFrom(in_force(timeout, definition.limits))
        return Order(caller.owner, recipe, parameters_for(definition, request.parameters_json), request)

    def _settle_model(self, recipe: Definition) -> None:
        recipe.model = model_for(self._settings, current_model(self._settings), recipe.model).name

    def _settle_price(self, recipe: Definition, caller: Caller) -> None:
        if recipe.model:
            price = price_for(self._settings, recipe, recipe.model, under_ceiling=caller.ceiling_usd is not None)
            recipe.price.input_per_million = f"{price.input_per_million:f}"
            recipe.price.output_per_million = f"{price.output_per_million:f}"


def _fingerprint(order: Order) -> bytes:
    """The same for two orders that ask for the same prompts, whatever their limits."""
    work, request = Definition(), order.request
    work.CopyFrom(order.recipe)
    for field in ("version", "description", "limits", "price", "create_time"):
        work.ClearField(field)
    asked = to_json([sorted(order.parameters.items()), request.subject, request.trip_id, request.sample, request.fresh])
    return hashlib.sha256(work.SerializeToString(deterministic=True) + asked.encode()).digest()


def _continued(connection: sa.Connection, order: Order, caller: Caller) -> Row | None:
    row = runs.unfinished(connection, order.owner, _fingerprint(order)) if order.request.continue_unfinished else None
    if row is None:
        return None
    # Limits that were raised on the run itself stay, unless the definition has changed since.
    limits = Limits.FromString(row.limits) if row.version == order.recipe.version else order.recipe.limits
    changed = {"version": order.recipe.version, "recipe": order.recipe.SerializeToString()}
    return runs.go_on(connection, row, limits, ceiling_of(caller), **changed)


def _open(connection: sa.Connection, order: Order, run_id: str, caller: Caller) -> Row | None:
    """Stores a pending run, unless an earlier one serves the order."""
    recipe, request = order.recipe, order.request
    repeated = runs.by_request(connection, order.owner, request.request_id) if request.request_id else None
    if earlier := repeated or _continued(connection, order, caller):
        return earlier
    columns = {
        "id": run_id,
        "owner": order.owner,
        "request_id": request.request_id or None,
        "definition": recipe.name,
        "version": recipe.version,
        "state": run_pb2.RUN_STATE_PENDING,
        "parameters": to_json(order.parameters),
        "recipe": recipe.SerializeToString(),
        "limits": recipe.limits.SerializeToString(),
        "fingerprint": _fingerprint(order),
        "ceiling": ceiling_of(caller),
    }
    runs.insert(connection, columns, set(request.trip_sources.conversation_ids))
    return None


def _start(connection: sa.Connection, order: Order, run_id: str, caller: Caller, columns: dict[str, Any]) -> Row:
    """Of two equal runs that were prepared side by side, only the first starts."""
    if twin := _continued(connection, order, caller):
        runs.delete(connection, run_id)
        return twin
    runs.get(connection, order.owner, run_id, hold=True)
    if columns["reused"] == columns["total"]:
        return runs.update(connection, run_id, state=run_pb2.RUN_STATE_COMPLETED, end_time=now(), **columns)
    return runs.update(connection, run_id, state=runs.GENERATING, **columns)
