"""A whole turn as a gRPC client sees it: against the floor, and early against late."""

import sqlite3
from contextlib import closing
from statistics import median

import grpc

from tests.benchmarks.chats import Chat, scratch_home
from tests.benchmarks.floor import floor_meter
from tests.benchmarks.report import Result
from tests.support.deployment import Server
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub


def stored_bytes(home):
    with closing(sqlite3.connect(home / "gateway.db")) as database:
        return database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def run():
    with (
        scratch_home() as home,
        Server(home) as server,
        grpc.insecure_channel(server.address) as channel,
        floor_meter(home.parent) as floor,
    ):
        stub = ConversationServiceStub(channel)
        long, sizes, times, floors = Chat.start(stub), [stored_bytes(home)], [], []
        # The two are measured by turns, so that both meet the same noise.
        for _ in range(10):
            floors.append(floor(100))
            times += long.timed(100)
            sizes.append(stored_bytes(home))
        turn, least = median(times), median(floors)
        yield Result("a turn with no model, median", turn, "ms", "at most 5 ×", turn <= 5 * least, "the floor", least)

        early, late = [], []
        for _ in range(10):
            early += Chat.start(stub).timed(20)[10:]
            late += long.timed(10)
        first, last = median(early), median(late)
        yield Result("turns 1,001 to 1,100", last, "ms", "at most 1.5 ×", last <= 1.5 * first, "turns 11 to 20", first)

        before, after = (sizes[2] - sizes[0]) / 200_000, (sizes[10] - sizes[8]) / 200_000
        yield Result(
            "stored for each of turns 801 to 1,000",
            after,
            "KB",
            "linear",
            after <= 1.2 * before,
            "turns 1 to 200",
            before,
        )
