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
    [("ALLOW_DELETE", "perhaps"), ("DATE_RANGE_BOUNDARY_MODE", "open"), ("FX_EUR_TO_CNY", "0"), ("MODEL_PRICES", "{")],
)
def test_a_wrong_setting_is_named(variables, name, value):
    variables[f"TRIPGRAPH_{name}"] = value
    with refused("INVALID_ARGUMENT", f"TRIPGRAPH_{name}"):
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
