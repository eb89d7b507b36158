"""The worker's start and end."""

import asyncio
import fcntl
import gc
import os
import signal
from pathlib import Path

import uvloop

from reasoning_service.children import Parent
from reasoning_service.storage.schema import SERVICE
from reasoning_service.transactions import watchdog
from reasoning_service.worker.dispatch import Dispatcher
from tripgraph.database import Database
from tripgraph.serving.logs import configure_logs


async def _serve(parent: Parent, database: Database) -> None:
    loop = asyncio.get_running_loop()
    dispatcher = Dispatcher(parent.settings, database, on_rest=lambda: parent.send(None))
    loop.add_signal_handler(signal.SIGTERM, dispatcher.shut_down)
    parent.listen(lambda _: loop.call_soon_threadsafe(dispatcher.wake))
    if database.is_sqlite:
        # A worker that holds this knows that no other lives, and need not wait for leases to run out.
        turn = os.open(Path(f"{database.url.database}.worker"), os.O_CREAT | os.O_RDWR, 0o600)
        await asyncio.to_thread(fcntl.flock, turn, fcntl.LOCK_EX)
    await dispatcher.serve()
    # All that matters is committed, and DBOS's threads would take seconds to join.
    os._exit(0)


def main() -> None:
    parent = Parent()
    configure_logs(parent.settings.log_level)
    watchdog.enable(fatal=False)
    # Calls make many short-lived objects and few cycles.
    gc.set_threshold(20_000)
    uvloop.run(_serve(parent, Database(parent.settings, SERVICE)))


main()
