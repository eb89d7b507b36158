import json
import re

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase


@pytest.fixture
def turns(server):
    return f"/v1/conversations/{server.http.post('/v1/conversations').json()['id']}/turns"


def test_a_turn_has_the_public_names(server, turns):
    turn = server.http.post(turns, json={"text": "4 days in Kyoto, budget $2,000.50", "requestId": "1"}).json()
    assert {"reply", "changes", "unclear", "nextQuestion", "state", "graph"} <= turn.keys()
    assert {"id": "jp/kyoto", "name": "Kyoto", "said": "Kyoto"}.items() <= turn["state"]["focus"].items()
    totals = {"currency": "USD", "spent": "0", "pending": "0", "overspent": "0"}
    assert totals.items() <= turn["state"]["budget"].items()
    assert {float(turn["state"]["budget"][name]) for name in ("total", "remaining", "available")} == {2000.5}
    ids = {node["id"] for node in turn["graph"]["nodes"]}
    assert all({edge["source"], edge["target"]} <= ids for edge in turn["graph"]["edges"])


def test_a_streamed_turn_is_the_same_as_server_sent_events(server, turns):
    body = {"text": "去杭州玩3天", "requestId": "1"}
    streamed = server.http.post(f"{turns}:stream", json=body)
    assert streamed.headers["content-type"].startswith("text/event-stream")
    ((name, data),) = re.findall(r"event: (.*)\ndata: (.*)\n\n", streamed.text)
    assert (name, json.loads(data)) == ("turn", server.http.post(turns, json=body).json())


@pytest.mark.parametrize("suffix", ["", ":stream"])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": "Rome', 400, "not valid JSON"),
        (b'{"text": "\xff"}', 400, "not valid JSON"),
        (b'["Rome"]', 400, "JSON object"),
        (b'{"txt": "Rome"}', 400, "Unknown field 'txt'. The fields there are: id, text, requestId"),
        (b'{"text": "Rome", "requestId": 7}', 400, "requestId must be text"),
        (b'{"text": "Rome", "replyMode": "none"}', 400, "REPLY_MODE_NONE"),
        (b'{"text": "\\ud800"}', 400, "surrogate"),
        (b'{"text": ""}', 400, "empty"),
        (b'{"text": "Rome", "today": "soon"}', 400, "YYYY-MM-DD"),
        (b'{"text": "Rome", "version": 5}', 409, "version 0"),
        (b"[" * 100_000, 400, "nested"),
        (b" " * 1_100_000, 413, "1 MB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_body_gets_its_status_and_cause_and_stores_nothing(server, turns, suffix, body, status, cause):
    answer = server.http.post(turns + suffix, content=body)
    assert (answer.status_code, answer.json()["error"]["code"]) == (status, status)
    assert cause in answer.json()["error"]["message"]
    assert server.http.get(turns).json()["turns"] == []


@pytest.mark.parametrize(
    ("verb", "path", "status", "code"),
    [
        ("GET", "/v1/conversations/nope", 404, "NOT_FOUND"),
        ("GET", "/v1/conversations/nope/export?format=pdf", 404, "NOT_FOUND"),
        ("GET", "/v1/conversations/nope/export?format=docx", 400, "INVALID_ARGUMENT"),
        ("GET", "/v1/conversations?pageToken=x", 400, "INVALID_ARGUMENT"),
        ("GET", "/v1/conversations?user=ann", 400, "INVALID_ARGUMENT"),
        ("GET", "/v1/nothing", 404, "NOT_FOUND"),
        ("PUT", "/v1/conversations", 405, "UNIMPLEMENTED"),
    ],
)
def test_errors_are_json(server, verb, path, status, code):
    answer = server.http.request(verb, path)
    assert (answer.status_code, answer.json()["error"]["status"]) == (status, code)


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "127.0.0.1.example"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_sites_page_is_refused(server, headers):
    assert server.http.post("/v1/conversations", headers=headers).status_code == 403


def test_the_servers_own_page_is_let_in(server):
    port = server.url.rsplit(":", 1)[1]
    headers = {"host": f"localhost:{port}", "origin": f"http://localhost:{port}", "sec-fetch-site": "same-origin"}
    assert server.http.post("/v1/conversations", headers=headers).status_code == 200


def test_openapi_describes_every_method_and_resolves(server):
    answer = server.http.get("/openapi.json")
    document = answer.json()
    assert set(re.findall(r"#/components/schemas/(\w+)", answer.text)) == document["components"]["schemas"].keys()
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert all(operation["summary"] for operation in operations)
    streamed = document["paths"]["/v1/conversations/{id}/turns:stream"]["post"]
    assert "text/event-stream" in streamed["responses"]["200"]["content"]


def test_a_mistake_deep_in_a_body_is_named_by_its_path(server, turns):
    change = {"op": "OPERATION_KIND_CHANGE_NODE", "id": "slot:budget", "value": {"money": {"amount": 4500}}}
    answer = server.http.post(turns.replace("/turns", "/graph:edit"), json={"operations": [change]})
    assert answer.json()["error"]["message"] == "operations[0].value.money.amount must be text, in quotes."


def test_an_unchanged_file_of_the_page_is_not_sent_again(server):
    etag = server.http.get("/main.js").headers["etag"]
    again = server.http.get("/main.js", headers={"if-none-match": etag})
    assert (again.status_code, again.content, again.headers["cache-control"]) == (304, b"", "no-cache")
    assert server.http.get("/main.js", headers={"if-none-match": '"older"'}).status_code == 200


def test_probes_and_metrics_for_each_stage(server, turns):
    server.http.post(turns, json={"text": "Rome"})
    assert [server.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    metrics = server.http.get("/metrics").text
    for method in ("CreateTurn", "Extract", "Advance", "Rebuild"):
        assert f'tripgraph_call_seconds_count{{code="OK",method="{method}"' in metrics


def test_grpc_has_health_and_reflection(server):
    with grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health_pb2.HealthCheckResponse.SERVING
        assert "tripgraph.v1.ConversationService" in ProtoReflectionDescriptorDatabase(channel).get_services()
