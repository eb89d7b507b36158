"""Start-up, memory, and the CPU that a turn takes in each service."""

import subprocess
import sys
import time
from contextlib import closing
from statistics import median

import psutil

from tests.benchmarks.chats import scratch_home, turns_a_second
from tests.benchmarks.report import Result, median_ms
from tests.support.deployment import TRIPGRAPH, Cluster, Server
from tests.support.postgres import Postgres


def seconds_until_ready():
    with scratch_home() as home:
        started = time.perf_counter()
        with Server(home) as server:
            server.http.get("/readyz").raise_for_status()
            return time.perf_counter() - started


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children(recursive=True)])


def cpu_a_turn():
    with (
        scratch_home() as home,
        closing(Postgres()) as postgres,
        Cluster(home, database_url=postgres.create_database()) as cluster,
    ):
        processes = {name: psutil.Process(server.process.pid) for name, (server,) in cluster.services.items()}
        processes["PostgreSQL"] = psutil.Process(postgres.pid)
        turns_a_second(cluster.gateways[0].address, 16, 320)
        before = {name: cpu_seconds(process) for name, process in processes.items()}
        turns_a_second(cluster.gateways[0].address, 16, 3200)
        for name, process in processes.items():
            yield Result(
                f"CPU a turn, five processes on PostgreSQL: {name}", (cpu_seconds(process) - before[name]) / 3.2, "ms"
            )


def run():
    bare = median_ms(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 9)
    helped = median_ms(lambda: subprocess.run([*TRIPGRAPH, "--help"], check=True, capture_output=True), 9)
    yield Result("tripgraph --help", helped, "ms", "under 300 ms", helped < 300, "bare Python", bare)
    ready = median(seconds_until_ready() for _ in range(3))
    yield Result("serve is ready, on a new data folder", ready, "s", "within 3 s", ready <= 3)
    with scratch_home() as home, Server(home) as server:
        process = psutil.Process(server.process.pid)
        at_start, sizes = process.memory_info().rss / 1e6, []
        for _ in range(10):
            turns_a_second(server.address, 20, 2000)
            sizes.append(process.memory_info().rss / 1e6)
        yield Result(
            "most memory over 20,000 turns", max(sizes), "MB", "under 350 MB", max(sizes) < 350, "at start", at_start
        )
    yield from cpu_a_turn()
