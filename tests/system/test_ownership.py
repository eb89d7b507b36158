"""Every RPC in the descriptors is walked, over gRPC and HTTP, to show that a key sees only what is its own."""

import base64
import json

import grpc
import pytest
from google.api import annotations_pb2
from google.protobuf import descriptor_pool
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from gateway.http.routes import HttpRule
from tests.support.deployment import Server, run_command
from tests.support.mock_model import MockModel

SECRET = "annsecret"
DEFINITION = {"name": SECRET, "queries": [{"view": "row", "collection": SECRET}], "template": "Say {{ row.word }}"}
ROWS = base64.b64encode(f"word\n{SECRET}\n".encode()).decode()
# These name nothing of another owner's, so they succeed, and must show nothing of Ann's.
OPEN_TO_ALL = {
    *("CreateConversation", "ListConversations", "DeleteUser", "ImportConversation", "GetModelSetup"),
    *("ImportCollection", "ListCollections", "CreateDefinition", "ListDefinitions", "ListExamples", "InstallExample"),
    "ListRuns",
}
FORBIDDEN = {"UpdateModelSetup", "TestModelSetup"}


class Tenant:
    def __init__(self, server, key):
        self.server, self.headers = server, {"authorization": f"Bearer {key}"} if key else {}

    def get(self, path):
        return self.server.http.get(path, headers=self.headers).raise_for_status()

    def post(self, path, body):
        return self.server.http.post(path, json=body, headers=self.headers).raise_for_status().json()

    def over_http(self, rpc, fields):
        rule = HttpRule.of(rpc)
        rest = {name: value for name, value in fields.items() if name not in rule.path_fields}
        body = {"": None, "*": rest}.get(rule.body, rest.get(rule.body, {}))
        query = {} if rule.body else rest
        path = rule.path.format(**fields)
        answer = self.server.http.request(rule.verb, path, json=body, params=query, headers=self.headers)
        return ("OK", answer.text) if answer.is_success else (answer.json()["error"]["status"], "")

    def over_grpc(self, rpc, fields):
        request, parse = (
            ParseDict(fields, GetMessageClass(rpc.input_type)()),
            GetMessageClass(rpc.output_type).FromString,
        )
        with grpc.insecure_channel(self.server.address) as channel:
            call = channel.unary_stream(f"/{rpc.containing_service.full_name}/{rpc.name}", None, parse)
            try:
                answers = list(call(request.SerializeToString(), metadata=list(self.headers.items())))
            except grpc.RpcError as failure:
                return failure.code().name, ""
        return "OK", json.dumps([MessageToDict(answer) for answer in answers])

    def finished_run(self):
        run = self.post("/v1/runs", {"definition": SECRET})["id"]
        self.get(f"/v1/runs/{run}/progress")
        return self.get(f"/v1/runs/{run}").json()

    def store_one_of_everything(self):
        self.trip = self.post("/v1/conversations", {"title": SECRET, "userId": "shared", "requestId": "1"})["id"]
        text = "3 days in Rome, budget $900. I'm allergic to peanuts"
        self.node = self.post(f"/v1/conversations/{self.trip}/turns", {"text": text})["graph"]["nodes"][0]["id"]
        self.post("/v1/collections:import", {"name": SECRET, "fileName": "rows.csv", "content": ROWS})
        self.post("/v1/definitions", DEFINITION)
        self.run = self.finished_run()

    def everything(self):
        paths = [f"conversations/{self.trip}", f"collections/{SECRET}/records", f"definitions/{SECRET}/versions"]
        return [self.get(f"/v1/{path}").json() for path in [*paths, f"runs/{self.run['id']}/items", "runs"]]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def world(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("keys") / "home"
    url = request.getfixturevalue("postgres").create_database() if request.param == "postgresql" else None
    keys = [run_command(home, "keys", "create", name, database_url=url).stdout.strip() for name in ("ann", "bo", "cy")]
    with MockModel() as model, Server(home, database_url=url, **model.settings) as server:
        tenants = [Tenant(server, key) for key in keys]
        tenants[0].store_one_of_everything()
        yield tenants


def public_rpcs(server):
    """What the running gateway says it serves, so that a new RPC cannot be left out."""
    with grpc.insecure_channel(server.address) as channel:
        served = ProtoReflectionDescriptorDatabase(channel)
        pool = descriptor_pool.DescriptorPool(served)
        services = [pool.FindServiceByName(name) for name in served.get_services() if name.startswith("tripgraph.")]
    rpcs = [rpc for service in services for rpc in service.methods]
    assert len(rpcs) > 50
    assert all(rpc.GetOptions().HasExtension(annotations_pb2.http) for rpc in rpcs)
    return rpcs


def aimed_at(owner, rpc, own_name):
    """A well-formed request that names the owner's things wherever the RPC names anything."""
    is_run = rpc.containing_service.name == "RunService"
    values = {
        "id": owner.run["id"] if is_run else owner.trip,
        "other_id": owner.run["id"],
        "node_id": owner.node,
        "name": {"ImportCollection": own_name, "InstallExample": "npc-dialogue"}.get(rpc.name, SECRET),
        "definition": SECRET if is_run else {**DEFINITION, "name": SECRET},
        "user_id": "shared",
        "number": 1,
        "field": "text",
        "text": "Spent $5",
        "title": "mine",
        "json": "{}",
        "signals": [{"party": {"people": 2}}],
        "operations": [{"op": "OPERATION_KIND_LOCK_NODE", "id": owner.node}],
        "file_name": "rows.csv",
        "content": base64.b64encode(b"word\nmine\n").decode(),
        "archive": {"formatVersion": 1, "conversation": {"id": owner.trip, "state": {}}},
    }
    if rpc.name == "CreateDefinition":
        values["definition"] = {**DEFINITION, "name": own_name, "queries": [{"view": "row", "collection": own_name}]}
    if rpc.name == "CreateConversation":
        values["request_id"] = "1"
    if rpc.name == "ListRuns":
        del values["definition"]
    return {name: value for name, value in values.items() if name in rpc.input_type.fields_by_name}


@pytest.mark.parametrize("way", ["over_grpc", "over_http"])
def test_another_keys_things_are_not_found(world, way):
    ann, bo, _ = world
    before = ann.everything()
    for rpc in public_rpcs(ann.server):
        status, shown = getattr(bo, way)(rpc, aimed_at(ann, rpc, way))
        expected = "OK" if rpc.name in OPEN_TO_ALL else "PERMISSION_DENIED" if rpc.name in FORBIDDEN else "NOT_FOUND"
        assert (rpc.name, status) == (rpc.name, expected)
        assert not any(private in shown for private in (SECRET, ann.trip, ann.run["id"])), rpc.name
    assert ann.everything() == before


@pytest.mark.parametrize("key", ["", "tg_unknown"])
def test_once_a_key_exists_every_call_needs_one(world, key):
    ann = world[0]
    stranger = Tenant(ann.server, key)
    for rpc in public_rpcs(ann.server):
        fields = aimed_at(ann, rpc, "stranger")
        assert {stranger.over_grpc(rpc, fields), stranger.over_http(rpc, fields)} == {("UNAUTHENTICATED", "")}, rpc.name
    assert ann.server.http.get("/metrics").status_code == 401


def test_outputs_limits_and_trip_sources_do_not_cross_keys(world):
    ann, _, cy = world
    fresh = cy.post("/v1/conversations", {"userId": "shared"})["id"]
    assert cy.get(f"/v1/conversations/{fresh}/carryOver").json() == {"constraints": []}
    draft = {"name": "t", "queries": [{"view": "t", "collection": "trip.destinations"}], "template": "{{ t }}"}
    answer = cy.server.http.post("/v1/runs:estimate", json={"draft": draft, "tripId": ann.trip}, headers=cy.headers)
    assert answer.status_code == 404
    cy.store_one_of_everything()
    assert (cy.run["metrics"]["succeeded"], cy.run["metrics"]["reused"]) == (1, 0)
    assert ann.finished_run()["metrics"]["reused"] == 1
