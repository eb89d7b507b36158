"""Runs jobs in child processes with bounded time and memory.

A runaway filter or template then ends one child, and no amount of such work holds up the event loop.
"""

import asyncio
import logging
import signal
import time
from asyncio.subprocess import DEVNULL
from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from reasoning_service.children import Child
from reasoning_service.transactions import watchdog
from tripgraph.database import Database
from tripgraph.errors import InvalidArgumentError, TripgraphError, UnavailableError
from tripgraph.settings import Settings

Arguments = ParamSpec("Arguments")
T = TypeVar("T")

JOB_SECONDS = 600
MEMORY_BYTES = 1536 * 1024 * 1024
_CHILDREN, _CHILDREN_FOR_ONE_OWNER = 4, 3
_IDLE_SECONDS = 30
# A child that has worked this long holds memory that only its end gives back.
_LONG_JOB_SECONDS = 1
_log = logging.getLogger(__name__)


class Sandbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._free = asyncio.Semaphore(_CHILDREN)
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._idle: dict[Child, float] = {}

    async def run(
        self,
        job: Callable[Concatenate[Database, str, Arguments], T],
        owner: str,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> T:
        """Calls `job` with the child's database. Cancelling the call ends the job."""
        async with self._shares.setdefault(owner, asyncio.Semaphore(_CHILDREN_FOR_ONE_OWNER)), self._free:
            child = await self._child()
            try:
                async with asyncio.timeout(JOB_SECONDS):
                    child.send((job, (owner, *args), kwargs))
                    outcome, busy_seconds = await child.receive()
            except BaseException as failure:
                raise await _ended(child, failure) from None
            if busy_seconds > _LONG_JOB_SECONDS:
                await child.end()
            else:
                self._idle[child] = time.monotonic()
        if isinstance(outcome, Fault):
            _log.error("a job failed", extra={"fields": {"job": job.__name__, **vars(outcome)}})
            raise RuntimeError(outcome.error)
        if isinstance(outcome, TripgraphError):
            raise outcome
        result: T = outcome
        return result

    async def end_idle(self, seconds: float = _IDLE_SECONDS) -> None:
        due = [child for child, since in self._idle.items() if time.monotonic() - since >= seconds]
        self._idle = {child: since for child, since in self._idle.items() if child not in due}
        await asyncio.gather(*(child.end() for child in due))

    async def _child(self) -> Child:
        while self._idle:
            child, _ = self._idle.popitem()
            if child.process.returncode is None:
                return child
        # Native code that fails may print the user's text.
        return await Child.start("reasoning_service.jobs", self._settings, stderr=DEVNULL)


@dataclass(frozen=True)
class Fault:
    """An unforeseen exception in a job, without its message, which may quote a user."""

    error: str
    stack: list[str]


def out_of_memory() -> InvalidArgumentError:
    return InvalidArgumentError("The data, a filter or the template needed over 1.5 GB of memory, and was stopped.")


async def _ended(child: Child, failure: BaseException) -> BaseException:
    status = await child.process.wait() if isinstance(failure, EOFError) else None
    await child.end()
    if isinstance(failure, TimeoutError):
        return InvalidArgumentError(f"The work took over {JOB_SECONDS // 60} minutes, and was stopped.")
    if status == -signal.SIGVTALRM:
        return InvalidArgumentError(
            f"A filter or the template ran for over {watchdog.SECONDS} s on one row, and was stopped."
        )
    if status == -signal.SIGABRT:
        return out_of_memory()
    if status == -signal.SIGSEGV:
        return InvalidArgumentError("A filter or the template is nested too deeply.")
    return failure if status is None else UnavailableError("The work was interrupted. Send the request again.")
