"""The least that a turn could take: four empty gRPC calls and one durable SQLite commit."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import grpc
import uvloop

from tests.benchmarks.report import median_ms


@contextmanager
def floor_meter(folder):
    """Yields a function that measures the floor now, in milliseconds, against a server in another process."""
    server = subprocess.Popen([sys.executable, "-m", __name__], stdout=subprocess.PIPE, text=True)
    try:
        with (
            grpc.insecure_channel(f"127.0.0.1:{server.stdout.readline().strip()}") as channel,
            closing(sqlite3.connect(folder / "floor.db", isolation_level=None)) as database,
        ):
            database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE rows (body)")
            empty = channel.unary_unary("/Floor/Empty")

            def least_turn():
                for _ in range(4):
                    empty(b"")
                database.execute("INSERT INTO rows VALUES (1)")

            yield lambda repeats: median_ms(least_turn, repeats)
    finally:
        server.kill()
        server.wait()


async def _serve():
    async def empty(request, context):
        return b""

    server = grpc.aio.server()
    handlers = {"Empty": grpc.unary_unary_rpc_method_handler(empty)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Floor", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(_serve())
