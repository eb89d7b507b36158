"""A 14-day trip's PDF through the whole server, from a worker that has to start and from one that is warm."""

import tempfile
from pathlib import Path

from tests.benchmarks.report import Result, median_ms
from tests.gateway.exports.family import TODAY, plan_trip
from tests.support.deployment import Server
from tripgraph import Client

TARGET_MS = 1000
LONGER = {"en": "Make Rome 7 days, 14 days in total", "zh": "罗马改成7天，一共14天"}


def run():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "home")) as server,
        Client(server.address) as client,
    ):
        trips = {language: plan_trip(client, language)[0] for language in LONGER}
        for language, trip in trips.items():
            client.say(trip, LONGER[language], today=TODAY)
            assert len(client.itinerary(trip).days) == 14
        yield Result(
            "14-day PDF, first, with the worker's start", median_ms(lambda: client.export(trips["en"]), 1), "ms"
        )
        for language, trip in trips.items():
            for form in ("full", "brief"):
                took = median_ms(lambda trip=trip, form=form: client.export(trip, brief=form == "brief"), 5)
                yield Result(f"14-day PDF, {form}, {language}, warm", took, "ms", "at most 1 s", took <= TARGET_MS)
