"""Tripgraph against a real server with a poor model. What the model says varies; what Tripgraph makes of it may not."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.deployment import TRIPGRAPH, Server, environment, run_command
from tripgraph import Client

pytestmark = pytest.mark.real_model

CASES = Path(__file__).parents[1] / "dialogues" / "cases"
DEFINITION = """
name: greetings
queries: [{view: guest, file: guests.csv}, {view: city, file: cities.csv}]
template: "Welcome {{ guest.name }} to {{ city.name }} in one sentence."
limits: {max_cost_usd: 1, concurrency: 1, max_output_tokens: 300}
"""


def extraction_counts(server):
    """The extraction counters of /metrics, by their label."""
    lines = server.http.get("/metrics").text.splitlines()
    counters = ("tripgraph_extraction_calls_total", "tripgraph_extraction_values_total")
    return {line.split('"')[1]: int(float(line.split()[-1])) for line in lines if line.startswith(counters)}


def test_extraction_falls_back_to_json_and_keeps_what_the_rules_read(server):
    trip = server.http.post("/v1/conversations", json={}).json()
    body = {"text": "I want to go to Kyoto for 5 days", "replyMode": "REPLY_MODE_RULES"}
    turn = server.http.post(f"/v1/conversations/{trip['id']}/turns", json=body).json()
    use = turn["extractionModelUse"]
    print(f"\nExtraction: {use}")
    assert [place["name"] for place in turn["state"]["destinations"]] == ["Kyoto"] and turn["state"]["days"] == 5
    assert extraction_counts(server)["answered"] == 1
    assert use["model"] == "smollm2" and float(use["costUsd"]) > 0


def test_a_reply_streams_in_pieces_after_the_stored_turn(server):
    with Client(server.address) as client:
        stored, *pieces, whole = client.stream(client.create().id, "I want to go to Kyoto")
    print(f"\nReply: {len(pieces)} pieces, {whole.reply[:80]!r}")
    assert stored.reply_pending and stored.state.destinations[0].name == "Kyoto"
    assert whole.reply_model_use.used, whole.reply_model_use.reason
    assert len(pieces) > 1 and "".join(pieces).strip() == whole.reply.strip()


def test_a_reasoning_run_answers_every_combination(llama, home, tmp_path):
    (tmp_path / "guests.csv").write_text("name\nAda\nLin\n")
    (tmp_path / "cities.csv").write_text("name\nRome\nKyoto\n")
    (tmp_path / "run.yaml").write_text(DEFINITION)
    done = run_command(home, "run", tmp_path / "run.yaml", "-o", tmp_path / "out.jsonl", **llama.settings)
    assert done.returncode == 0, done.stderr
    items = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    print(f"\nReasoning: {[item['text'] for item in items]}")
    assert len({item["prompt"] for item in items}) == 4
    assert all(item["ok"] and item["text"] for item in items)


@pytest.mark.parametrize("name", ["spec", "revisions"])
def test_the_dialogues_score_in_full_with_the_model_called_on_every_turn(llama, home, name):
    dialogues = (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()
    before = llama.completions()
    with Server(home, **llama.settings) as server:
        replay = [*TRIPGRAPH, "replay", CASES / f"{name}.jsonl", "--score", "--server", server.address]
        done = subprocess.run(replay, env=environment(home), capture_output=True, text=True, timeout=3600)
        counts = extraction_counts(server)
    turns = sum(len(json.loads(dialogue)["turns"]) for dialogue in dialogues)
    print(f"\n{done.stderr.strip()}\n{turns} turns, {llama.completions() - before} completions, {counts}")
    assert done.returncode == 0 and "accuracy 100.0%" in done.stderr, done.stderr
    assert counts["answered"] + counts.get("broken_answer", 0) == turns <= llama.completions() - before
    assert counts["rejected"] > 0
