"""What each release stored opens whole, and can be worked on."""

import json
import tarfile
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.deployment import Server
from tests.support.mock_model import MockModel
from tests.support.trips import ledger_adds_up
from tripgraph import Client

ARCHIVES = sorted(Path(__file__).with_name("released").glob("*.tar.xz"))


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda archive: archive.name.removesuffix(".tar.xz"))
def released(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("released") / "home"
    home.mkdir(0o700)
    with tarfile.open(request.param) as archive:
        for member in archive:
            (home / member.name).write_bytes(archive.extractfile(member).read())
    kept = json.loads((home / "answers.json").read_text("utf-8"))
    with MockModel() as model, Server(home, **model.settings) as server:
        server.http.headers["authorization"] = f"Bearer {kept['key']}"
        answers = {path: (then, server.http.get(path).json()) for path, then in kept["answers"].items()}
        with Client(server.address, api_key=kept["key"]) as client:
            yield server, client, answers


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now.get(name), value) for name, value in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def test_everything_reads_as_it_did(released):
    for path, (then, now) in released[2].items():
        assert without_new_fields(now, then) == then, path


def test_its_trips_go_on(released):
    _, client, answers = released
    for listed in answers["/v1/conversations"][0]["conversations"]:
        trip, budget = listed["id"], client.get(listed["id"]).state.budget
        assert Decimal(client.redo(trip).state.budget.total) == Decimal(budget.total) + 500
        spent = client.say(trip, f"Spent 12 {budget.currency} on tea").state.budget.spent
        assert Decimal(spent) == Decimal(budget.spent) + 12
        assert "Aunt Rosa" in client.export(trip, "md").decode()
        assert client.undo(trip, 100).state.budget.total == ""
        assert ledger_adds_up(client, trip)


def test_its_paused_run_resumes_and_its_outputs_are_reused(released):
    server, _, answers = released
    paused = answers["/v1/runs"][0]["runs"][0]
    assert paused["state"] == "RUN_STATE_PAUSED"
    server.http.post(f"/v1/runs/{paused['id']}:resume", json={"limits": {"maxCostUsd": "1"}}).raise_for_status()
    server.http.get(f"/v1/runs/{paused['id']}/progress")
    assert server.http.get(f"/v1/runs/{paused['id']}").json()["metrics"]["succeeded"] == 3
    assert server.http.post("/v1/runs:estimate", json={"definition": "greet", "version": 1}).json()["reusable"] == 3


def test_its_export_imports(released):
    server, _, answers = released
    archive = json.loads((server.home / "trip.json").read_text("utf-8"))
    imported = server.http.post("/v1/conversations:import", json=archive).raise_for_status().json()
    original = next(iter(answers.values()))[0]
    assert imported["state"]["budget"] == original["state"]["budget"]
