"""One stretch of a run: lanes that ask the model, and a loop that commits their results in small groups.

Two rules bound what a crash can cost. A call starts only if its worst case fits an allowance that is already stored.
And at most twice the concurrency in items is ever begun but not yet committed.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import sqlalchemy as sa

from reasoning_service.storage import items, leases
from reasoning_service.storage.leases import Progress, Stop
from reasoning_service.storage.runs import GENERATING
from reasoning_service.storage.schema import Row, now
from reasoning_service.transactions.limits import batch_size
from reasoning_service.transactions.money import price_from
from reasoning_service.transactions.terms import model_for
from reasoning_service.worker.asking import Asker, Attempt
from reasoning_service.worker.meter import Meter
from tripgraph.database import Database
from tripgraph.errors import TripgraphError
from tripgraph.model import current_model, shared_client
from tripgraph.settings import Settings
from tripgraph.v1 import run_pb2
from tripgraph.v1.definition_pb2 import Definition, Limits

T = TypeVar("T")
Work = Callable[[sa.Connection], T]

_COMMIT_SECONDS = 0.25
_FEWEST_FAILURES_FOR_OUTAGE = 10
_log = logging.getLogger(__name__)


class _HaltedError(Exception):
    """The run is stopping, so a lane leaves its item pending."""


async def persistently(transact: Callable[[Work[T]], Awaitable[T]], work: Work[T]) -> T:
    """Waits out a database that is restarting or full."""
    while True:
        try:
            return await transact(work)
        except TripgraphError as failure:
            _log.warning("the database failed", extra={"fields": {"code": failure.code.name}})
            await asyncio.sleep(1)


class Generation:
    def __init__(self, settings: Settings, database: Database, row: Row) -> None:
        self._settings, self._database, self._row = settings, database, row
        self._limits, self._meter = Limits.FromString(row.limits), Meter(row)
        self._window, self._batch = 2 * self._limits.concurrency, batch_size(self._limits)
        self._queue: deque[Row] = deque()
        self._reading, self._read_up_to = asyncio.Lock(), 0
        self._results: list[dict[str, Any]] = []
        self._uncommitted = self._dearest_call = self._failures_in_a_row = 0
        self._shortfall = self._remark = ""
        self._started = self._leased_at = time.monotonic()
        self._commit_due, self._committed, self._halted = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._stop = Stop()
        self._lanes: list[asyncio.Task[None]] = []

    async def run(self) -> None:
        try:
            if self._row.state == GENERATING:
                await self._work()
        except TripgraphError as refusal:
            self.halt(Stop(run_pb2.RUN_STATE_FAILED, refusal.message))
        except Exception:
            _log.exception("a run failed", extra={"fields": {"run": self._row.id}})
            # This stands over any earlier reason: left generating, the run would meet the same fault for ever.
            self.halt()
            self._stop = Stop(run_pb2.RUN_STATE_FAILED, "Internal error. The server's log has the run's id.")
        finally:
            self.halt(abort=True)
        last = partial(
            leases.release, progress=self._progress(), stop=self._stop, limits=self._row.limits, remark=self._remark
        )
        await persistently(self._database.write, last)

    def halt(self, stop: Stop | None = None, *, abort: bool = False) -> None:
        """Starts no more calls. The first reason stands. `abort` drops the calls in flight too."""
        if not self._halted.is_set():
            self._stop = stop or Stop()
            self._halted.set()
            self._committed.set()
        for lane in self._lanes if abort else ():
            lane.cancel()

    async def rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._halted.wait()

    async def admit(self, worst: int) -> None:
        meter = self._meter
        self._dearest_call = max(self._dearest_call, worst)
        # After a long silence, as when this process was frozen, another worker may have the run.
        while self._halted.is_set() or not meter.fits(worst) or self._silent_for() > leases.LEASE_SECONDS / 2:
            if self._shortfall and not meter.held and not meter.fits(worst):
                reason = f"The next call could pass {self._shortfall}. Resume the run under a higher one."
                self.halt(Stop(run_pb2.RUN_STATE_PAUSED, reason))
            await self._next_commit(at_once=not self._shortfall)

    async def _work(self) -> None:
        settings, recipe = self._settings, Definition.FromString(self._row.recipe)
        recipe.limits.CopyFrom(self._limits)
        model = model_for(settings, current_model(settings), recipe.model)
        price = settings.model_prices.get(model.name) or price_from(recipe.price)
        asker = Asker(await shared_client(model), model, recipe, price, self._meter, self)
        self._started = time.monotonic()
        await self._commit()
        self._lanes = [asyncio.create_task(self._lane(asker)) for _ in range(self._limits.concurrency)]
        ended = asyncio.gather(*self._lanes, return_exceptions=True)
        ended.add_done_callback(lambda _: self._commit_due.set())
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_COMMIT_SECONDS):
                    await self._commit_due.wait()
            if ended.done():
                break
            await self._commit()
        for outcome in ended.result():
            if isinstance(outcome, Exception):
                raise outcome

    async def _lane(self, asker: Asker) -> None:
        try:
            while item := await self._next_item():
                self._finish(item, await asker.ask(item.number, item.system, item.prompt))
        except _HaltedError:
            pass
        except Exception:
            self.halt()
            raise

    async def _next_item(self) -> Row | None:
        while self._uncommitted >= self._window:
            await self._next_commit(at_once=True)
        self._uncommitted += 1
        if not self._queue:
            async with self._reading:
                if not self._queue:
                    page = partial(items.pending, run_id=self._row.id, after=self._read_up_to, limit=self._window + 100)
                    self._queue.extend(await persistently(self._database.look_up, page))
                    self._read_up_to = self._queue[-1].number if self._queue else self._meter.total
        if self._queue:
            return self._queue.popleft()
        self._uncommitted -= 1
        return None

    def _finish(self, item: Row, attempt: Attempt) -> None:
        failure = attempt.failure
        if failure and item.text:
            self._remark = f"Item {item.number} keeps its earlier answer, since asking again failed. {failure.reason}"
            attempt, failure = Attempt(item.number, item.text, item.output, cost=attempt.cost), None
        if failure and failure.fatal:
            self.halt(Stop(run_pb2.RUN_STATE_FAILED, failure.reason))
            raise _HaltedError
        self._meter.succeeded += not failure
        self._meter.failed += bool(failure)
        self._results.append(self._columns(attempt))
        if len(self._results) >= self._batch:
            self._commit_due.set()
        outage = failure and not attempt.answered and failure.kind not in ("too_long", "refusal")
        self._failures_in_a_row = self._failures_in_a_row + 1 if outage else 0
        if failure and self._failures_in_a_row >= max(_FEWEST_FAILURES_FOR_OUTAGE, self._window):
            reason = f"{self._failures_in_a_row} items in a row failed. {failure.reason}"
            self.halt(Stop(run_pb2.RUN_STATE_FAILED, reason))

    def _columns(self, attempt: Attempt) -> dict[str, Any]:
        return {
            "run": self._row.id,
            "item": attempt.number,
            "state": run_pb2.ITEM_STATE_FAILED if attempt.failure else run_pb2.ITEM_STATE_SUCCEEDED,
            "text": attempt.text,
            "output": attempt.output,
            "error": attempt.failure.reason if attempt.failure else "",
            "cost": attempt.cost,
            "max_output_tokens": self._limits.max_output_tokens,
            "end_time": now(),
        }

    async def _next_commit(self, *, at_once: bool) -> None:
        if not self._halted.is_set():
            if at_once:
                self._commit_due.set()
            await self._committed.wait()
        if self._halted.is_set():
            raise _HaltedError

    async def _commit(self) -> None:
        meter, progress, began = self._meter, self._progress(), time.monotonic()
        self._results = []
        self._commit_due.clear()
        wanted = 0 if self._halted.is_set() else meter.used + min(self._window, meter.pending) * self._dearest_call
        standing = await persistently(self._database.write, partial(leases.advance, progress=progress, wanted=wanted))
        if standing is None:
            self.halt(abort=True)
            return
        self._uncommitted -= len(progress.results)
        meter.allowance, self._shortfall, self._leased_at = standing.allowance, standing.shortfall, began
        if standing.state != GENERATING or standing.limits != self._row.limits:
            self.halt(abort=standing.state == run_pb2.RUN_STATE_CANCELLED)
        elif progress.counts["elapsed"] >= self._limits.max_minutes * 60e6:
            limit = f"It reached its time limit of {self._limits.max_minutes:g} minutes (max_minutes)."
            self.halt(Stop(run_pb2.RUN_STATE_PAUSED, f"{limit} Resume the run under a higher one."))
        self._committed.set()
        self._committed.clear()

    def _progress(self) -> Progress:
        elapsed = self._row.elapsed + round((time.monotonic() - self._started) * 1e6)
        return Progress(self._row.id, self._row.lease, {**self._meter.counts(), "elapsed": elapsed}, self._results)

    def _silent_for(self) -> float:
        return time.monotonic() - self._leased_at
