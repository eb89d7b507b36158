"""Starts a DBOS workflow for each run that waits, and adopts the runs of workers that have fallen silent."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from dbos import DBOS, DBOSConfig, SetWorkflowID

from reasoning_service.storage import leases
from reasoning_service.storage.schema import Row
from reasoning_service.worker.generation import Generation, persistently
from tripgraph.database import Database
from tripgraph.settings import Settings

_POLL_SECONDS = 1
_IDLE_SECONDS = 60
# After this much processor time, a worker ends as soon as it is idle, and so gives its memory back.
_WORN_SECONDS = 15
_GRACE_SECONDS = 3
_MOST_RUNS = 100
_log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, settings: Settings, database: Database, on_rest: Callable[[], None]) -> None:
        self._settings, self._database, self._on_rest = settings, database, on_rest
        self._active: dict[Generation, str] = {}
        self._woken = asyncio.Event()
        self._closing = False
        self._assigned_at: dict[str, float] = {}

        # DBOS pickles a workflow's arguments, so they are ids. Items and results are in the service's own tables.
        @DBOS.step(name="generate_outputs")
        async def generate(run_id: str, stretch: int) -> None:
            await self._generate(run_id, stretch)

        @DBOS.workflow(name="reasoning_transaction", max_recovery_attempts=None)
        async def workflow(run_id: str, stretch: int) -> None:
            await generate(run_id, stretch)

        self._workflow = workflow

    def wake(self) -> None:
        self._woken.set()

    def shut_down(self) -> None:
        self._closing = True
        self.wake()

    async def serve(self) -> None:
        """Until it is shut down, or has had nothing to do for a while."""
        DBOS(config=self._config())
        DBOS.launch()
        alone, busy_at = self._database.is_sqlite, time.monotonic()
        while not self._closing:
            self._woken.clear()
            waiting = await persistently(self._database.read, partial(leases.unattended, alone=alone))
            await self._attend_to([row for row in waiting if row.id not in self._active.values()])
            alone = False
            if waiting or self._active or self._starting():
                busy_at = time.monotonic()
            elif time.monotonic() - busy_at > _IDLE_SECONDS or time.process_time() > _WORN_SECONDS:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)
        await self._give_up_runs()

    def _starting(self) -> bool:
        """Whether DBOS may be about to start a workflow here."""
        recent = time.monotonic() - leases.LEASE_SECONDS
        self._assigned_at = {run_id: at for run_id, at in self._assigned_at.items() if at > recent}
        return bool(self._assigned_at)

    async def _attend_to(self, waiting: list[Row]) -> None:
        for row in waiting[: max(_MOST_RUNS - len(self._active), 0)]:
            if not await persistently(self._database.write, partial(leases.assign, seen=row)):
                continue
            self._assigned_at[row.id] = time.monotonic()
            workflow_id = f"{row.id}-{row.stretch}"
            status = await DBOS.get_workflow_status_async(workflow_id)
            if status is None:
                with SetWorkflowID(workflow_id):
                    await DBOS.start_workflow_async(self._workflow, row.id, row.stretch)
            elif status.status == "PENDING":
                _log.info("adopting a run", extra={"fields": {"run": row.id}})
                await DBOS.recover_workflows_async([status.executor_id or ""])
            elif status.status != "ENQUEUED":
                await persistently(self._database.write, partial(leases.skip, run_id=row.id, stretch=row.stretch))
                self.wake()

    async def _generate(self, run_id: str, stretch: int) -> None:
        row = await persistently(self._database.write, partial(leases.take, run_id=run_id, stretch=stretch))
        if row is None:
            return
        generation = Generation(self._settings, self._database, row)
        self._active[generation] = run_id
        self._assigned_at.pop(run_id, None)
        try:
            if self._closing:
                generation.halt()
            await generation.run()
        finally:
            del self._active[generation]
            self._on_rest()
            self.wake()

    async def _give_up_runs(self) -> None:
        """Lets calls in flight finish for a moment. The runs stay generating, for the next worker to take up."""
        self._closing = True
        for abort in (False, True):
            for generation in self._active:
                generation.halt(abort=abort)
            with suppress(TimeoutError):
                async with asyncio.timeout(_GRACE_SECONDS):
                    while self._active:
                        self._woken.clear()
                        await self._woken.wait()

    def _config(self) -> DBOSConfig:
        url = self._database.url
        if self._database.is_sqlite:
            url = url.set(database=f"{url.database}.workflows")
        return {
            "name": "tripgraph",
            "system_database_url": url.render_as_string(hide_password=False),
            "sys_db_pool_size": 4,
            # Two processes must never share an executor, and an upgrade must not strand runs.
            "executor_id": secrets.token_hex(8),
            "application_version": "1",
            "log_level": "ERROR",
        }
