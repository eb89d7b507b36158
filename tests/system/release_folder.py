"""Writes this version's data folder for `released/`: `python -m tests.system.release_folder`.

The archive holds the databases, a JSON export, and `answers.json`: what the API said of everything stored.
"""

import base64
import json
import tarfile
import tempfile
from datetime import date
from importlib.metadata import version
from pathlib import Path

from tests.support.deployment import Server, run_command
from tests.support.mock_model import MockModel
from tests.support.trips import KYOTO_TO_TOKYO
from tripgraph import Client

CHATS = {
    "zh": [*KYOTO_TO_TOKYO, "机票付了2380", "酒店订了1800还没付", "我对花生过敏", "4月3日出发"],
    "en": [
        "Five of us from Leeds: Rome 3 days, Florence 2, budget 4000 euros",
        "My mum has a bad knee, and we love hiking",
        "Paid $540 for the flights",
        "Sorry, it was $640",
        "Spent 90 euros on dinner",
    ],
}
NOTE = {"op": "OPERATION_KIND_ADD_NODE", "label": "the hotel must have a lift"}
PIN = {"pin": {"pin": {"itemId": "lunch", "name": "Lunch with Aunt Rosa", "day": 2}}}
DEFINITION = {"name": "greet", "queries": [{"view": "npc", "collection": "npcs"}], "template": "Greet {{ npc.name }}"}


def store_trips(server, key, post):
    """Returns the paths that show them."""
    with Client(server.address, api_key=key) as client:
        for language, texts in CHATS.items():
            trip = client.create(language_code=language, user_id="user-1", time_zone="Asia/Shanghai").id
            for text in texts:
                client.say(trip, text, today=date(2027, 3, 2))
            path = f"/v1/conversations/{trip}"
            post(f"{path}/graph:edit", {"operations": [NOTE]})
            post(f"{path}:edit", {"signals": [PIN]})
            client.say(trip, "add 500 to the budget")
            client.undo(trip)
            client.itinerary(trip)
            yield from (path, f"{path}?version=2", f"{path}/turns", f"{path}/ledger")
    yield "/v1/conversations"


def store_runs(server, post):
    """One run that completed, and one that its cap paused."""
    rows = base64.b64encode("id,name\n007,Ada\n008,李雷\n009,Zoë\n".encode()).decode()
    post("/v1/collections:import", {"name": "npcs", "fileName": "npcs.csv", "content": rows})
    post("/v1/definitions", DEFINITION)
    runs = [post("/v1/runs", {"definition": "greet"})["id"]]
    capped = DEFINITION | {"template": "Warn {{ npc.name }}", "limits": {"maxCostUsd": "0.0001"}}
    server.http.put("/v1/definitions/greet", json={"definition": capped}).raise_for_status()
    runs.append(post("/v1/runs", {"definition": "greet"})["id"])
    for run in runs:
        server.http.get(f"/v1/runs/{run}/progress")
        yield f"/v1/runs/{run}/items"
    yield from ("/v1/runs", "/v1/collections", "/v1/collections/npcs/records", "/v1/definitions/greet/versions")


def write(archive):
    with tempfile.TemporaryDirectory() as scratch, MockModel() as model:
        home, copy = Path(scratch) / "home", Path(scratch) / "copy"
        key = run_command(home, "keys", "create", "released").stdout.strip()
        with Server(home, **model.settings) as server:
            server.http.headers["authorization"] = f"Bearer {key}"

            def post(path, body):
                return server.http.post(path, json=body).raise_for_status().json()

            paths = [*store_trips(server, key, post), *store_runs(server, post)]
            answers = {path: server.http.get(path).raise_for_status().json() for path in paths}
            run_command(home, "backup", copy).check_returncode()
            (copy / "trip.json").write_bytes(server.http.get(f"{paths[0]}/export?format=json").content)
        (copy / "answers.json").write_text(json.dumps({"key": key, "answers": answers}), "utf-8")
        with tarfile.open(archive, "x:xz") as packed:
            for file in sorted(copy.iterdir()):
                packed.add(file, file.name)


if __name__ == "__main__":
    write(Path(__file__).with_name("released") / f"{version('tripgraph')}.tar.xz")
