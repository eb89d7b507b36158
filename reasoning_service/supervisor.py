"""Keeps a worker process while runs need one. DBOS and the model's client live there, off this event loop."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from reasoning_service.children import Child
from reasoning_service.sandbox import Sandbox
from reasoning_service.storage import leases, runs
from reasoning_service.storage.schema import now
from tripgraph.database import Database
from tripgraph.settings import Settings

_POLL_SECONDS = 2
_STOP_SECONDS = 8
_SILENT_PREPARATION_SECONDS = 300
_CRASHES_TO_GIVE_UP = 3
_log = logging.getLogger(__name__)


@contextmanager
def _surviving() -> Iterator[None]:
    """The next round may find the database back, or room for a process."""
    try:
        yield
    except Exception:
        _log.warning("runs could not be attended to", exc_info=True)


class Supervisor:
    def __init__(self, settings: Settings, database: Database, sandbox: Sandbox) -> None:
        self._settings, self._database, self._sandbox = settings, database, sandbox
        self._worker: Child | None = None
        self._woken, self._rested = asyncio.Event(), asyncio.Event()
        # Whoever serves an SQLite file is alone with it, so an earlier holder's preparations are dead.
        self._dead_before = now() if database.is_sqlite else 0

    def wake(self) -> None:
        """Says that a run may be waiting."""
        self._woken.set()
        if self._worker:
            self._worker.send(None)

    async def next_rest(self, seconds: float) -> None:
        """Waits until the worker gives a run up, or for the time to pass."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._rested.wait(), seconds)

    async def serve(self) -> None:
        """Until it is cancelled. It looks only after a first wait, so that a short command starts no worker."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._tidy())
            crashes = 0
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)
                self._woken.clear()
                with _surviving():
                    if await self._database.look_up(partial(leases.unattended, alone=self._database.is_sqlite)):
                        crashes = crashes + 1 if await self._keep_worker() > 0 else 0
                    if crashes >= _CRASHES_TO_GIVE_UP:
                        crashes, reason = 0, "The worker process keeps failing. The server's log has the cause."
                        await self._database.write(partial(leases.fail_waiting, reason=reason))

    async def _keep_worker(self) -> int:
        """Starts a worker, and returns its exit status."""
        worker = self._worker = await Child.start("reasoning_service.worker", self._settings)
        try:
            with suppress(EOFError):
                while True:
                    await worker.receive()
                    self._rested.set()
                    self._rested.clear()
            if status := await worker.process.wait():
                _log.warning("the worker ended", extra={"fields": {"status": status}})
            return status
        finally:
            self._worker = None
            worker.signal(signal.SIGTERM)
            with suppress(TimeoutError):
                await asyncio.wait_for(worker.process.wait(), _STOP_SECONDS)
            await worker.end()

    async def _tidy(self) -> None:
        while True:
            await self._sandbox.end_idle()
            silent_since = max(now() - _SILENT_PREPARATION_SECONDS * 1_000_000, self._dead_before)
            with _surviving():
                await self._database.write(partial(runs.delete_unprepared, silent_since=silent_since))
            await asyncio.sleep(10)
