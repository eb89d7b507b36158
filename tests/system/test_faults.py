"""Real processes are killed under load, and the money must still add up."""

import itertools
import random
import resource
import signal
import string
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal

import psutil
import pytest

from gateway.storage.schema import open_database
from tests.reasoning_service.harness import wait_until
from tests.support.deployment import Cluster, Server
from tests.support.postgres import Postgres
from tests.support.trips import ledger_adds_up, refused, trip_after
from tripgraph import Client, TripgraphError
from tripgraph.settings import Settings


class Spender:
    """A client that keeps booking expenses, and sends each again until it is acknowledged."""

    def __init__(self, client):
        self.client = client
        self.trip = trip_after(client, "5 days in Rome, budget $900000")
        self.acknowledged = []

    def spend_until(self, stop):
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count(1)):
            amount, deadline = Decimal(number) + Decimal("0.25"), time.monotonic() + 120
            while not self._sent(f"Spent ${amount} on snacks", str(number)):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            self.acknowledged.append(amount)
            time.sleep(0.02)

    def _sent(self, text, request_id):
        try:
            return self.client.say(self.trip, text, request_id=request_id)
        except TripgraphError as failure:
            if failure.code.name != "UNAVAILABLE":
                raise
            return None


@contextmanager
def load_on(gateway):
    """Yields a function that waits until every client has got further. At the end, checks each ledger."""
    stop = threading.Event()
    with Client(gateway.address) as client, ThreadPoolExecutor(4) as pool:
        spenders = [Spender(client) for _ in range(4)]
        running = [pool.submit(spender.spend_until, stop) for spender in spenders]

        def progress():
            goals = [len(spender.acknowledged) + 3 for spender in spenders]
            while any(len(spender.acknowledged) < goal for spender, goal in zip(spenders, goals, strict=True)):
                assert not any(future.done() for future in running), [f.result() for f in running if f.done()]
                time.sleep(0.01)

        try:
            progress()
            yield progress
            progress()
        finally:
            stop.set()
        for spender, future in zip(spenders, running, strict=True):
            future.result()
            trip = client.get(spender.trip)
            assert Decimal(trip.state.budget.spent) == sum(spender.acknowledged)
            assert trip.version == len(spender.acknowledged) + 1
            assert ledger_adds_up(client, spender.trip)


def test_killing_each_service_in_turn_loses_and_repeats_nothing(home, database_url):
    with Cluster(home, database_url=database_url) as cluster, load_on(cluster.gateways[0]) as progress:
        for (server,) in cluster.services.values():
            server.kill()
            server.start()
            progress()


def test_a_restart_of_postgresql_loses_and_repeats_nothing(home):
    with closing(Postgres()) as postgres, Server(home, database_url=postgres.create_database()) as server:
        with load_on(server):
            postgres.stop()
            assert server.http.get("/readyz").status_code == 503
            postgres.start()
        assert server.http.get("/v1/collections").status_code == 200


def test_twenty_clients_through_two_gateways_add_up_exactly(home, database_url):
    with Cluster(home, replicas=["gateway"], database_url=database_url) as cluster, ExitStack() as stack:
        clients = [stack.enter_context(Client(gateway.address)) for gateway in cluster.gateways]
        trip = trip_after(clients[0], "5 days in Rome, budget $900000")

        def spend(number):
            return [clients[number % 2].say(trip, f"Spent ${number}.10 on snacks").version for _ in range(5)]

        with ThreadPoolExecutor(20) as pool:
            versions = sorted(itertools.chain(*pool.map(spend, range(1, 21))))
        assert versions == list(range(2, 102))
        assert Decimal(clients[1].get(trip).state.budget.spent) == 5 * 210 + 10
        assert ledger_adds_up(clients[0], trip)


def test_replicas_share_the_calls_and_one_may_stop_or_die_unnoticed(home):
    with Cluster(home, replicas=["signal", "slot"]) as cluster, Client(cluster.gateways[0].address) as client:
        # A replica gets calls only once the gateway has connected to it.
        signals = cluster.services["signal"]
        wait_until(
            lambda: (
                trip_after(client, "Hello")
                and all('method="Extract"' in replica.http.get("/metrics").text for replica in signals)
            )
        )
        trip = trip_after(client, *["Spent $1 on snacks"] * 10)
        signals[0].kill()
        cluster.services["slot"][1].process.terminate()
        for _ in range(30):
            turn = client.say(trip, "Spent $1 on snacks")
        assert (turn.state.budget.spent, cluster.services["slot"][1].process.wait(60)) == ("40", 0)


def test_while_a_stage_is_down_a_turn_fails_whole_and_can_be_sent_again(home):
    with Cluster(home) as cluster, Client(cluster.gateways[0].address) as client:
        gateway, (graph,) = cluster.gateways[0], cluster.services["graph"]
        trip = trip_after(client, "5 days in Rome, budget $900")
        graph.kill()
        with refused("UNAVAILABLE", "graph service"):
            client.say(trip, "Spent $40 on lunch", request_id="lunch")
        assert gateway.http.post(f"/v1/conversations/{trip}/turns", json={"text": "Hello"}).status_code == 503
        assert (gateway.http.get("/healthz").status_code, gateway.http.get("/readyz").status_code) == (200, 503)
        assert (client.get(trip).version, len(list(client.ledger(trip)))) == (1, 1)
        graph.start()
        cluster.wait_until_ready()
        assert client.say(trip, "Spent $40 on lunch", request_id="lunch").state.budget.spent == "40"


def fill_until_refused(client, trip):
    chance = random.Random(1)
    for stored in range(2000):
        try:
            client.say(trip, f"Spent $1 on snacks. {''.join(chance.choices(string.ascii_lowercase, k=6000))}")
        except TripgraphError as failure:
            return stored, failure
    pytest.fail("the disk never filled")


def test_a_file_that_cannot_grow_gives_a_clear_error_and_the_database_still_opens(home):
    with Server(home) as server, Client(server.address) as client:
        trip, process = client.create().id, psutil.Process(server.process.pid)
        process.rlimit(resource.RLIMIT_FSIZE, (600_000, resource.RLIM_INFINITY))
        stored, failure = fill_until_refused(client, trip)
        assert (failure.code.name, "disk is full" in failure.message) == ("RESOURCE_EXHAUSTED", True)
        assert client.get(trip).version == stored
        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        client.say(trip, "Spent $1 on snacks")
        process.send_signal(signal.SIGKILL)
    with Server(home) as server, Client(server.address) as client:
        assert client.get(trip).state.budget.spent == str(stored + 1)
    with closing(open_database(Settings(home=home))) as database, database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
