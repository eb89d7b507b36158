import base64
import ssl
import subprocess

import grpc
import httpx
import pytest

from tests.support.deployment import Server, run_command
from tests.support.mock_model import MockModel
from tests.support.programs import require_program
from tests.support.trips import refused, trip_after
from tripgraph import Client


def new_key(home, *arguments, **settings):
    return run_command(home, "keys", "create", *arguments, **settings).stdout.removesuffix("\n")


def test_a_keys_life_while_serving(home):
    with Server(home) as server, Client(server.address) as keyless:
        trip = trip_after(keyless, "3 days in Rome")
        rows = {"name": "rows", "fileName": "rows.csv", "content": base64.b64encode(b"a\n1\n").decode()}
        server.http.post("/v1/collections:import", json=rows).raise_for_status()
        key = new_key(home, "app")
        with refused("UNAUTHENTICATED", "needs an API key"):
            keyless.get(trip)
        assert trip in run_command(home, "list").stdout
        assert not any(key.encode() in file.read_bytes() for file in home.iterdir() if file.is_file())

        with Client(server.address, api_key=key) as app:
            with refused("NOT_FOUND"):
                app.get(trip)
            assert "1 more trip" in run_command(home, "keys", "claim", "app").stdout
            assert app.say(trip, "Spent $5").version == 2
            assert server.http.get("/v1/collections/rows", headers={"authorization": f"Bearer {key}"}).is_success
            assert trip in run_command(home, "list", api_key=key).stdout
            run_command(home, "keys", "revoke", "app")
            for client in (app, keyless):
                with refused("UNAUTHENTICATED"):
                    client.get(trip)
        assert run_command(home, "keys", "list").stdout.split()[::3] == ["app", "revoked"]
        with Client(server.address, api_key=run_command(home, "keys", "rotate", "app").stdout.strip()) as app:
            assert app.get(trip).version == 2


def test_off_loopback_the_gateway_will_not_start_without_a_key(home):
    started = run_command(home, "serve", "gateway", "--host", "0.0.0.0", "--port", 0, "--grpc-port", 0)
    assert (started.returncode, "tripgraph keys create" in started.stderr) == (1, True)


def test_rate_limits_go_by_key_and_by_user(home):
    keys = [new_key(home, name) for name in ("busy", "calm")]
    with (
        Server(home, key_calls_per_minute=20, user_turns_per_minute=2) as server,
        Client(server.address, api_key=keys[0]) as busy,
        Client(server.address, api_key=keys[1]) as calm,
    ):
        # Twice the limit and one more passes it even if a minute ends on the way.
        with refused("RESOURCE_EXHAUSTED", "20 calls for a key a minute"):
            for _ in range(41):
                list(busy.conversations())
        with refused("RESOURCE_EXHAUSTED", "2 turns for a user a minute"):
            trip_after(calm, *["Hello"] * 5, user_id="chatty")
        assert calm.get(trip_after(calm, "Hello", user_id="quiet")).version == 1


def test_at_its_ceiling_a_key_keeps_its_turns_and_spends_no_more(home):
    key = new_key(home, "app", "--ceiling-usd", "0.2")
    with (
        MockModel(["Noted."]) as model,
        Server(home, **model.settings) as server,
        Client(server.address, api_key=key) as client,
    ):
        trip = client.create().id
        assert {client.say(trip, "Spent $5 on tea").reply_model_use.reason for _ in range(10)} == {""}
        run_command(home, "keys", "ceiling", "app", "0.01")
        calls, turn = model.count, client.say(trip, "Spent $5 on tea")
        assert (turn.state.budget.spent, turn.reply, model.count) == ("55", turn.rules_reply, calls)
        assert "ceiling" in turn.reply_model_use.reason


@pytest.fixture
def certificate(tmp_path):
    paths = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    command = [require_program("openssl"), *request.split(), "-out", paths[0], "-keyout", paths[1]]
    subprocess.run(command, check=True, capture_output=True)
    return paths


def test_tls_covers_grpc_and_http(home, certificate):
    cert, key = certificate
    with Server(home, tls_cert_path=cert, tls_key_path=key) as server:
        with Client(server.address, credentials=grpc.ssl_channel_credentials(cert.read_bytes())) as client:
            trip = trip_after(client, "3 days in Rome")
        trusting = ssl.create_default_context(cafile=cert)
        assert httpx.get(f"{server.url}/v1/conversations/{trip}", verify=trusting, trust_env=False).is_success
        assert trip in run_command(home, "list", "--server", f"tls://{server.address}", tls_ca_path=cert).stdout
        with Client(server.address) as plain, refused("UNAVAILABLE"):
            plain.get(trip)
