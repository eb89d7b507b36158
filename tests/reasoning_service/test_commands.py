"""The engine as users reach it: through the gateway, from the command line and over HTTP."""

import base64
import csv
import json

import pytest

from tests.reasoning_service.harness import write_job
from tests.support.deployment import Server, run_command
from tests.support.mock_model import echo


@pytest.fixture(scope="module")
def gateway(shared_mock, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("gateway") / "home", **shared_mock.settings) as server:
        yield server


@pytest.fixture
def tripgraph(gateway, mock):
    def run(*arguments, status=0):
        done = run_command(gateway.home, *arguments)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def trip(gateway):
    trip_id = gateway.http.post("/v1/conversations", json={}).json()["id"]
    for text in ("2 days in Kyoto", "I'm allergic to peanuts", "My budget is $900", "I spent $40 on dinner"):
        gateway.http.post(f"/v1/conversations/{trip_id}/turns", json={"text": text, "replyMode": "REPLY_MODE_RULES"})
    return trip_id


def sources(gateway, name, **request):
    draft = {"queries": [{"view": "rows", "collection": name, "gather": True}], "template": "{{ rows }}"}
    return gateway.http.post("/v1/runs:estimate", json={"draft": draft, **request})


def test_with_no_model_a_dry_run_works_and_a_run_is_a_clear_error(home, tmp_path):
    job = write_job(tmp_path, 3)
    dry = run_command(home, "run", job, "--dry-run")
    assert dry.returncode == 0 and "Thing 3" in dry.stdout and "No model is set" in dry.stdout
    real = run_command(home, "run", job, "-o", tmp_path / "out.jsonl")
    assert real.returncode == 1 and "TRIPGRAPH_MODEL" in real.stderr and not (tmp_path / "out.jsonl").exists()


def test_a_definition_file_runs_with_its_parameters_and_two_runs_compare(tripgraph, tmp_path):
    job = write_job(tmp_path, 3, parameters={"least": 1}, template="{{ 'Big' if thing.n > params.least else 'Small' }}")
    first = tripgraph("run", job)
    assert [json.loads(line)["prompt"] for line in first.stdout.splitlines()] == ["Small", "Big", "Big"]
    second = tripgraph("run", job, "--param", "least=2", "-o", tmp_path / "out.csv")
    assert [row["prompt"] for row in csv.DictReader((tmp_path / "out.csv").open())] == ["Small", "Small", "Big"]
    compared = tripgraph("runs", "compare", *(done.stderr.split()[1].rstrip(":") for done in (first, second)))
    assert "2 same, 1 different" in compared.stdout


def test_a_run_that_paused_before_its_first_call_says_that_it_goes_on_with_its_old_data(tripgraph, tmp_path):
    job = write_job(tmp_path, 2, name="tight", limits={"total_cost_usd": "0.00001"})
    assert tripgraph("run", job, "--fresh", status=1).stderr.endswith(" --total-cost USD\n")
    again = tripgraph("run", write_job(tmp_path, 3, name="tight"), "--fresh")
    assert "on the data that it began with: 2 items" in again.stderr


def test_a_gbk_file_is_imported_edited_and_shown(tripgraph, tmp_path):
    (tmp_path / "角色.csv").write_bytes("编号;名称\n007;李雷\n".encode("gbk"))
    assert "--encoding gbk" in tripgraph("data", "import", "角色", tmp_path / "角色.csv", status=1).stderr
    tripgraph("data", "import", "角色", tmp_path / "角色.csv", "--encoding", "gbk")
    assert tripgraph("data", "put", "角色", '{"名称": "韩梅"}').stdout == "2\n"
    assert json.loads(tripgraph("data", "show", "角色", "--filter", '名称 == "李雷"').stdout)["编号"] == "007"


def test_a_run_is_made_watched_and_exported_over_http(gateway, mock):
    http, content = gateway.http, base64.b64encode(b"n\n1\n2\n").decode()
    http.post("/v1/collections:import", json={"name": "web", "fileName": "a.csv", "content": content})
    http.post(
        "/v1/definitions",
        json={"name": "web", "queries": [{"view": "w", "collection": "web"}], "template": "{{ w.n }}"},
    )
    run_id = http.post("/v1/runs", json={"definition": "web"}).json()["id"]
    events = [line for line in http.get(f"/v1/runs/{run_id}/progress").text.splitlines() if line.startswith("data:")]
    assert json.loads(events[-1].removeprefix("data:"))["state"] == "RUN_STATE_COMPLETED"
    assert [json.loads(line)["text"] for line in http.get(f"/v1/runs/{run_id}/export").text.splitlines()] == [
        "Answer to: 1",
        "Answer to: 2",
    ]


def test_the_callers_trips_are_sources_which_a_client_cannot_forge(gateway, trip):
    forged = {"recordsJson": {"trip.days": '[{"day": 99}]', "mine": "[{}]"}}

    def rows(name):
        return json.loads(sources(gateway, name, tripId=trip, tripSources=forged).json()["samples"][0]["prompt"])

    assert [(row["day"], row["destination"]) for row in rows("trip.days")] == [(1, "Kyoto"), (2, "Kyoto")]
    assert [row["name"] for row in rows("trip.destinations")] == ["Kyoto"]
    assert [(row["kind"], row["hard"]) for row in rows("trip.limits")] == [("health", True)]
    assert [row["amount"] for row in rows("trip.ledger")] == [900, 40]
    assert sources(gateway, "mine", tripSources=forged).status_code == 404
    assert sources(gateway, "trip.days", tripId="nobodys").status_code == 404


def test_each_ready_made_definition_runs(gateway, mock, trip):
    answers = {
        "mood": {"action": "Runs.", "mood": "wary"},
        "fit": {"fit": "good", "reason": "Flat."},
        "things": {"things": []},
    }
    mock.script = lambda call: next(
        (json.dumps(answer) for key, answer in answers.items() if f"'{key}'" in str(call.body.get("response_format"))),
        echo(call),
    )
    counts = {}
    for example in gateway.http.get("/v1/examples").json()["definitions"]:
        gateway.http.post(f"/v1/examples/{example['name']}:install", json={})
        run_id = gateway.http.post("/v1/runs", json={"definition": example["name"], "tripId": trip}).json()["id"]
        gateway.http.get(f"/v1/runs/{run_id}/progress")
        counts[example["name"]] = gateway.http.get(f"/v1/runs/{run_id}").json()["metrics"]["succeeded"]
    assert counts == {"compare-destinations": 5, "npc-behaviour": 12, "npc-dialogue": 8, "packing-list": 4}
    assert any("peanut" in call.prompt for call in mock.calls)
