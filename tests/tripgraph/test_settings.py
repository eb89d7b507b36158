import os
import re
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.deployment import Server
from tests.support.trips import refused, trip_after
from tripgraph import Client
from tripgraph.settings import Settings, load_settings
from tripgraph.v1.graph_pb2 import NODE_STATUS_REJECTED
from tripgraph.v1.ledger_pb2 import RATE_SOURCE_SETTING


@pytest.fixture
def variables(monkeypatch, home):
    home.mkdir()
    monkeypatch.setattr(os, "environ", {"TRIPGRAPH_HOME": str(home)})
    return os.environ


def test_the_environment_wins_over_the_settings_file(variables, home):
    lines = ["TRIPGRAPH_MODEL=filed", "# A remark", 'export OPENAI_API_KEY = "a$b"', "TRIPGRAPH_FX_eur_TO_CNY=8.1"]
    (home / "settings.env").write_text("\r\n".join(lines), "utf-8-sig")
    variables["TRIPGRAPH_MODEL"] = "named"
    settings = load_settings()
    assert (settings.model, settings.openai_api_key.get_secret_value()) == ("named", "a$b")
    assert settings.fx_to_cny == {"EUR": Decimal("8.1")}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TRIPGRAPH_ALLOW_DELETE", "perhaps"),
        ("TRIPGRAPH_DATE_RANGE_BOUNDARY_MODE", "open"),
        ("TRIPGRAPH_FX_EUR_TO_CNY", "0"),
        ("TRIPGRAPH_MODEL_PRICES", "{"),
        ("TRIPGRAPH_MODEL_TIMEOUT_SECONDS", "inf"),
        ("TRIPGRAPH_SECRET", "密钥"),
        ("OPENAI_API_KEY", "sk-…"),
        ("OPENAI_BASE_URL", "localhost:11434/v1"),
        ("OPENAI_BASE_URL", "http://localhost:PORT/v1"),
    ],
)
def test_a_wrong_setting_is_named(variables, name, value):
    variables[name] = value
    with refused("INVALID_ARGUMENT", f"The setting {name} is wrong"):
        load_settings()


def test_line_ends_around_a_value_are_dropped_and_a_path_may_start_at_home(variables):
    variables |= {"TRIPGRAPH_SECRET": "abc\n", "TRIPGRAPH_MODEL": "\r", "TRIPGRAPH_TLS_CA_PATH": "~/a", "HOME": "/me"}
    settings = load_settings()
    assert (settings.shared_secret(), settings.model, settings.tls_ca_path) == ("abc", "", Path("/me/a"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [("# 设置".encode("gbk"), "settings.env is not UTF-8"), (b"A=1\n\nTRIPGRAPH_MODEL: gpt\n", "settings.env, line 3")],
)
def test_a_settings_file_that_cannot_be_read_is_named(variables, home, content, cause):
    (home / "settings.env").write_bytes(content)
    with refused("INVALID_ARGUMENT", cause):
        load_settings()


def test_the_manual_lists_exactly_the_settings_that_exist():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    listed = {name.lower() for name in re.findall(r"`(?:TRIPGRAPH_|(?=OPENAI_))([A-Z_<>]+)`", manual)}
    assert listed == Settings.model_fields.keys() - {"fx_to_cny"} | {"fx_<cur>_to_cny"}


def test_settings_reach_the_services(home):
    named = {
        "allow_delete": 0,
        "date_range_boundary_mode": "exclusive",
        "fx_eur_to_cny": 8,
        "allowed_hosts": "trips.test",
    }
    with Server(home, **named) as server, Client(server.address) as client:
        trip = trip_after(client, "5月1日到5月5日去罗马，预算2万元", "换成米兰")
        turn = client.say(trip, "晚饭花了100欧元")
        assert (turn.state.days, turn.state.budget.spent, turn.entries[0].rate.source) == (
            4,
            "800",
            RATE_SOURCE_SETTING,
        )
        assert "slot:destination:it/rome" in [n.key for n in turn.graph.nodes if n.status == NODE_STATUS_REJECTED]
        assert server.http.get("/v1/conversations", headers={"host": "trips.test"}).is_success
