"""A child of the sandbox: does one job after another."""

import queue
import resource
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from reasoning_service.children import Parent
from reasoning_service.sandbox import MEMORY_BYTES, Fault, out_of_memory
from reasoning_service.storage.schema import SERVICE
from reasoning_service.transactions import watchdog
from tripgraph.database import Database
from tripgraph.errors import TripgraphError


def _outcome(database: Database, job: Callable[..., object], args: Any, kwargs: Any) -> object:
    try:
        return job(database, *args, **kwargs)
    except TripgraphError as refusal:
        return refusal
    except MemoryError:
        return out_of_memory()
    except Exception as fault:
        frames = traceback.extract_tb(fault.__traceback__)
        return Fault(type(fault).__name__, [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames])


def main() -> None:
    parent = Parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS has no such limit, and a container may have set a lower one.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    watchdog.enable(fatal=True)
    database = Database(parent.settings, SERVICE)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    parent.listen(jobs.put)
    while True:
        started = time.thread_time()
        parent.send((_outcome(database, *jobs.get()), time.thread_time() - started))


main()
