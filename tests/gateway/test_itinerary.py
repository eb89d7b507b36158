import json
from decimal import Decimal

import pytest

from tests.support.deployment import Server
from tests.support.mock_model import Answer, MockModel
from tests.support.trips import trip_after
from tripgraph import Client
from tripgraph.v1.annotations_pb2 import Pin
from tripgraph.v1.conversation_service_pb2 import REPLY_MODE_RULES
from tripgraph.v1.signal_pb2 import PinCommand, Signal

COLOSSEUM, PANTHEON = "it/rome/colosseum", "it/rome/pantheon"


def day_of(itinerary):
    return {item.id: day.day for day in itinerary.days for item in day.items}


def pin(item_id, **fields):
    return Signal(pin=PinCommand(pin=Pin(item_id=item_id, **fields)))


def test_a_parent_plans_italy_from_shanghai_and_accepts_the_route(client):
    trip = trip_after(
        client, "我们5个人从上海出发去意大利玩12天，2027年4月10日出发，预算10万", "我妈膝盖不好", "机票花了4万"
    )
    assumed = client.itinerary(trip)
    assert [day.date for day in assumed.days] == [f"2027-04-{day}" for day in range(10, 22)]
    assert max(item.effort for day in assumed.days for item in day.items) == 2
    assert (assumed.daily_allowance.amount, assumed.model_use.used) == ("5000", False)

    state = client.edit(trip, *assumed.proposal.signals).state
    assert [place.name for place in state.destinations] == ["罗马", "佛罗伦萨", "威尼斯"] and state.days == 12
    accepted = client.itinerary(trip)
    assert accepted.days == assumed.days and not accepted.HasField("proposal")


def test_pins_and_drops_outlast_later_turns_and_a_change_of_city(client):
    trip = trip_after(client, "3 days in Rome")
    client.edit(trip, pin(COLOSSEUM, day=3), pin(PANTHEON, dropped=True))
    client.say(trip, "What about Paris?")
    paris = client.itinerary(trip)
    assert {day.place_id for day in paris.days} == {"fr/paris"} and not paris.problems
    client.say(trip, "Go back to Rome")
    client.say(trip, "Make it 5 days")
    rome = client.itinerary(trip)
    assert len(rome.days) == 5 and day_of(rome)[COLOSSEUM] == 3 and PANTHEON not in day_of(rome)


def test_sights_and_the_plan_are_answered_in_the_chat(client):
    trip = trip_after(client, "3 days in Rome, and I have a bad knee")
    turn = client.say(trip, "What should I see?")
    assert "• Colosseum" in turn.reply and "• Roman Forum" not in turn.reply
    assert [source.collection for source in turn.sources] == ["atlas"]
    assert "Day 3, Rome: " in client.say(trip, "Show me the itinerary").reply


@pytest.fixture(scope="module")
def model():
    with MockModel() as running:
        yield running


@pytest.fixture(scope="module")
def modelled(model, tmp_path_factory):
    settings = {**model.settings, "graph_use_function_slots": False}
    with Server(tmp_path_factory.mktemp("days") / "home", **settings) as server, Client(server.address) as client:
        yield client


def planned(client, text):
    trip = client.create().id
    client.say(trip, text, reply_mode=REPLY_MODE_RULES)
    return trip, client.itinerary(trip)


def test_a_model_writes_the_days_and_the_checker_has_the_last_word(modelled, model):
    def write(call):
        facts = json.loads(call.body["messages"][1]["content"])
        assert facts["trip"]["nothing_strenuous"]
        day = facts["day"]
        names = {
            1: [min(day["suggested"], key=lambda each: each["hours"])["name"], "Teatro Verde"],
            2: ["Roman Forum"],
        }.get(day["number"])
        return json.dumps({"sights": [{"name": name} for name in names]}) if names else "What a lovely day!"

    model.script = write
    trip, rome = planned(modelled, "3 days in Rome, and I have a bad knee")
    assert [day.by_model for day in rome.days] == [True, False, False] and all(day.items for day in rome.days)
    assert [item.name for day in rome.days for item in day.items if item.unverified] == ["Teatro Verde"]
    assert not any("Forum" in item.name for day in rome.days for item in day.items)
    assert rome.model_use.used and Decimal(rome.model_use.cost_usd) > 0

    calls = model.count
    assert modelled.itinerary(trip) == rome and model.count == calls


@pytest.mark.parametrize(
    ("city", "answer", "reason"),
    [
        ("Paris", Answer(status=401), "API key"),
        ("London", Answer(text='{"sights": [{"name": "Eiffel Tower"}]}'), "passed the check"),
    ],
)
def test_a_model_that_is_down_or_wrong_gives_the_rules_plan_and_the_reason(
    modelled, model, client, city, answer, reason
):
    model.script = [answer]
    _, itinerary = planned(modelled, f"2 days in {city}")
    assert itinerary.days == planned(client, f"2 days in {city}")[1].days
    assert not itinerary.model_use.used and reason in itinerary.model_use.reason


def test_a_slow_model_gives_the_rules_plan_and_the_reason(model, home, client):
    # On a server of its own, since a busy machine would pass so short a limit in the other tests too.
    model.script = [Answer(hang=True)]
    settings = {**model.settings, "graph_use_function_slots": False, "model_timeout_seconds": 0.2}
    with Server(home, **settings) as server, Client(server.address) as hasty:
        _, itinerary = planned(hasty, "2 days in Madrid")
    assert itinerary.days == planned(client, "2 days in Madrid")[1].days
    assert not itinerary.model_use.used and "in time" in itinerary.model_use.reason


def test_a_model_without_a_price_is_not_called(model, home):
    settings = {**model.settings, "graph_use_function_slots": False, "model_prices": None}
    with Server(home, **settings) as server, Client(server.address) as client:
        calls = model.count
        _, itinerary = planned(client, "2 days in Vienna")
    assert len(itinerary.days) == 2 and "price" in itinerary.model_use.reason and model.count == calls
