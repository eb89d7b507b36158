"""Many conversations at once, and the tail while a PDF renders and a reasoning run is going."""

import asyncio
import base64
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import grpc

from tests.benchmarks.chats import Chat, open_chats, scratch_home, turns_a_second
from tests.benchmarks.report import Result
from tests.support.deployment import Server
from tests.support.mock_model import MockModel
from tripgraph import Client
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub

SECONDS = 20


def latencies_at(address, rate):
    """Each turn is timed from when it was due, so that a stall counts against all the turns that it delays."""

    async def send(chat, due):
        await chat.send()
        return (time.perf_counter() - due) * 1000

    async def measure():
        async with grpc.aio.insecure_channel(address) as channel:
            chats, start, sent = itertools.cycle(await open_chats(channel, 64)), time.perf_counter(), []
            for number in range(int(rate * SECONDS)):
                await asyncio.sleep((due := start + number / rate) - time.perf_counter())
                sent.append(asyncio.create_task(send(next(chats), due)))
            return await asyncio.gather(*sent)

    return asyncio.run(measure())


def start_run(http, model):
    rows = base64.b64encode("\n".join(["n", *map(str, range(200))]).encode()).decode()
    http.post("/v1/collections:import", json={"name": "rows", "fileName": "a.csv", "content": rows}).raise_for_status()
    definition = {
        "name": "pairs",
        "queries": [{"view": view, "collection": "rows"} for view in "ab"],
        "combine": {"maxCombinations": 10_000},
        "template": "Compare {{ a.n }} with {{ b.n }}.",
        "model": "mock",
    }
    http.post("/v1/definitions", json=definition).raise_for_status()
    run = http.post("/v1/runs", json={"definition": "pairs"}).raise_for_status().json()["id"]
    model.wait_for_calls(20)
    return run


def run():
    with (
        scratch_home() as home,
        MockModel(latency=0.1, record=False) as model,
        Server(home, graph_use_function_slots=False, **model.settings) as server,
        Client(server.address) as client,
    ):
        chat = Chat.start(client.stub(ConversationServiceStub))
        idle = median(chat.timed(300))
        one, many = turns_a_second(server.address, 1, 1000), turns_a_second(server.address, 64, 3200)
        yield Result("64 conversations at once", many, "turns/s", "at least 1 ×", many >= one, "a single one", one)

        stop, run_id = threading.Event(), start_run(server.http, model)
        client.export(chat.id)

        def keep_rendering():
            return sum(bool(client.export(chat.id)) for _ in iter(stop.is_set, True))

        with ThreadPoolExecutor(1) as pool:
            rendering = pool.submit(keep_rendering)
            try:
                tail = quantiles(latencies_at(server.address, many / 3), n=100)[98]
            finally:
                stop.set()
        assert server.http.get(f"/v1/runs/{run_id}").json()["state"] == "RUN_STATE_GENERATING_OUTPUTS"
        name = f"p99 at {many / 3:.0f} turns/s, beside a run and {rendering.result()} PDFs"
        yield Result(name, tail, "ms", "at most 10 ×", tail <= 10 * idle, "the idle median", idle)
