import pytest

from tripgraph.v1.state_pb2 import TripState
from tripgraph_cli.dialogues import flat_state
from tripgraph_cli.scoring import misses

STATE = flat_state(TripState()) | {
    "origin": "St. Louis",
    "destinations": ["São Paulo", "杭州市"],
    "days": 4,
    "constraints": ["diet", "health"],
    "budget": {"currency": "USD", "total": 900, "spent": 0, "pending": 20.5, "remaining": 900, "overspent": 0},
}


@pytest.mark.parametrize(
    "labels",
    [
        {"origin": "st louis, MO"},
        {"destinations": ["杭州", "Sao Paulo"]},
        {"constraints": ["diet"], "conflicts": []},
        {"people": None, "budget_total": 900.0, "pending": 20.5},
    ],
)
def test_these_labels_are_met(labels):
    assert misses(labels, STATE) == []


@pytest.mark.parametrize(
    ("labels", "wrong"),
    [
        ({"people": 2}, False),
        ({"spent": 50}, False),
        ({"constraints": ["safety"]}, False),
        ({"destinations": ["杭州", "Sao Paulo", "Lima"]}, False),
        ({"destinations": ["杭州"]}, True),
        ({"days": None}, True),
        ({"pending": 0}, True),
        ({"constraints": []}, True),
    ],
)
def test_a_value_that_differs_is_wrong_and_one_that_lacks_is_not(labels, wrong):
    assert [miss.wrong for miss in misses(labels, STATE)] == [wrong]
