import json
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from tests.support.deployment import Cluster, Server, run_command
from tests.support.mock_model import Answer, MockModel
from tests.support.trips import KYOTO_TO_TOKYO, trip_after
from tripgraph import Client
from tripgraph.v1.conversation_service_pb2 import CreateTurnRequest
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub
from tripgraph.v1.signal_service_pb2 import ExtractRequest
from tripgraph.v1.signal_service_pb2_grpc import SignalServiceStub


def test_five_processes_serve_one_trip_which_survives_a_restart(home):
    with Cluster(home) as cluster:
        gateway = cluster.gateways[0]
        trip = gateway.http.post("/v1/conversations", json={}).json()["id"]
        gateway.http.post(f"/v1/conversations/{trip}/turns", json={"text": KYOTO_TO_TOKYO[0]})
        with grpc.insecure_channel(gateway.address) as channel:
            ConversationServiceStub(channel).CreateTurn(CreateTurnRequest(id=trip, text=KYOTO_TO_TOKYO[1]))
        before = gateway.http.get(f"/v1/conversations/{trip}").json()
        for (server,) in cluster.services.values():
            with grpc.insecure_channel(server.address) as channel:
                assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
                assert any(
                    "tripgraph.v1." in name for name in ProtoReflectionDescriptorDatabase(channel).get_services()
                )
        with (
            grpc.insecure_channel(cluster.services["signal"][0].address) as channel,
            pytest.raises(grpc.RpcError) as no,
        ):
            SignalServiceStub(channel).Extract(ExtractRequest(text="Rome"))
        assert no.value.code() == grpc.StatusCode.UNAUTHENTICATED
        assert [server.stop() for (server,) in cluster.services.values()] == [0] * 5
    with Server(home) as server:
        assert server.http.get(f"/v1/conversations/{trip}").json() == before
    assert (before["version"], before["state"]["focus"]["said"]) == (2, "Tokyo")


def test_several_gateways_start_and_migrate_at_once(tmp_path, postgres):
    url = postgres.create_database()
    servers = [Server(tmp_path / f"home{n}", database_url=url).launch() for n in range(3)]
    try:
        trip = servers[0].wait_until_ready().http.post("/v1/conversations").json()["id"]
        assert all(server.wait_until_ready().http.get(f"/v1/conversations/{trip}").is_success for server in servers)
    finally:
        assert [server.stop() for server in servers] == [0, 0, 0]


def test_sigterm_lets_a_call_in_flight_finish(home):
    with (
        MockModel([Answer("Enjoy Rome.", latency=1)]) as model,
        Server(home, graph_use_function_slots=False, **model.settings) as server,
        Client(server.address) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        turn = pool.submit(client.say, client.create().id, "3 days in Rome")
        model.wait_for_calls(1)
        assert server.stop() == 0
        assert turn.result().reply == "Enjoy Rome."
        assert len(server.output().splitlines()) == 1


@pytest.mark.parametrize(("taken", "free"), [("--port", "--grpc-port"), ("--grpc-port", "--port")])
def test_a_taken_port_is_named(home, taken, free):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        started = run_command(home, "serve", taken, port, free, 0)
    assert started.returncode == 1
    assert started.stderr.startswith(f"tripgraph: Cannot listen on 127.0.0.1:{port}: address already in use.")
    assert not list(home.glob("*.db"))


def test_a_data_folder_is_private_and_served_by_one_process(server):
    assert stat.S_IMODE(server.home.stat().st_mode) == 0o700
    second = run_command(server.home, "serve", "--port", 0, "--grpc-port", 0)
    assert (second.returncode, f"Process {server.process.pid} is using" in second.stderr) == (1, True)


def test_logs_follow_a_request_through_the_stages_and_hold_none_of_its_text(home):
    with MockModel() as model, Server(home, log_level="debug", **model.settings) as server:
        turns = f"/v1/conversations/{server.http.post('/v1/conversations').json()['id']}/turns"
        server.http.post(turns, json={"text": "3 days in Zanzibar"}, headers={"x-request-id": "trace-me"})
        server.http.post(turns, json={"Zanzibar": 1})
    lines = [json.loads(line) for line in server.output().splitlines() if not line.startswith("Tripgraph is at")]
    followed = {line["method"].rsplit(".", 1)[1] for line in lines if line.get("request_id") == "trace-me"}
    assert followed == {"CreateTurn", "Extract", "Advance", "Rebuild", "Reply"}
    assert "zanzibar" not in server.output().lower()


def test_a_turn_is_one_trace_across_the_services(home):
    spans, lock = [], threading.Lock()

    class Collector(trace_service_pb2_grpc.TraceServiceServicer):
        def Export(self, request, context):  # noqa: N802
            with lock:
                spans.extend(s for group in request.resource_spans for scope in group.scope_spans for s in scope.spans)
            return trace_service_pb2.ExportTraceServiceResponse()

    collector = grpc.server(ThreadPoolExecutor(1))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(Collector(), collector)
    endpoint = f"http://127.0.0.1:{collector.add_insecure_port('127.0.0.1:0')}"
    collector.start()
    with Server(home, otel_exporter_otlp_endpoint=endpoint) as server, Client(server.address) as client:
        trip_after(client, "3 days in Rome")
    collector.stop(None)
    (turn,) = (span for span in spans if span.name.endswith("CreateTurn"))
    stages = [span.name.rsplit(".", 1)[1] for span in spans if span.parent_span_id == turn.span_id]
    assert stages == ["Extract", "Advance", "Rebuild"]
