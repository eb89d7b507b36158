import pytest

from reasoning_service.planner.adoption import with_model_days
from reasoning_service.planner.checker import check
from reasoning_service.planner.model_days import ProposedDay
from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.trip import Trip
from tests.support.itineraries import KNEE, trip_to, venue
from tripgraph.v1.annotations_pb2 import Pin

TRIP = Trip.of(
    trip_to(
        "it/rome",
        2,
        constraints=[KNEE],
        venues=[venue("it/rome/trastevere", refused=True)],
        pins=[Pin(item_id="it/rome/pantheon", day=1), Pin(item_id="it/rome/colosseum", day=2)],
    )
)
BY_RULE = plan_by_rule(TRIP)


def first_day(*sights, tip=""):
    named = [{"name": each} if isinstance(each, str) else each for each in sights]
    itinerary = with_model_days(TRIP, BY_RULE, {1: ProposedDay(sights=named, tip=tip)})
    assert check(itinerary, TRIP) == []
    assert itinerary.days[1] == BY_RULE.days[1]
    return itinerary.days[0]


def names(day):
    return [item.name for item in day.items]


def test_a_sound_day_is_kept_in_the_models_order_with_its_tip():
    day = first_day("Testaccio Market", "万神殿", tip="Go hungry.")
    assert day.by_model and names(day) == ["Testaccio Market", "Pantheon"] and day.note.endswith("Go hungry.")


def test_a_sight_that_the_atlas_lacks_is_kept_and_marked():
    day = first_day("Pantheon", "Palazzo Doria Pamphilj")
    assert [(item.name, item.unverified) for item in day.items] == [
        ("Pantheon", False),
        ("Palazzo Doria Pamphilj", True),
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        "Trastevere",
        "An evening in TRASTEVERE",
        "Roman Forum",
        "Sunset at the Colosseum",
        "Eiffel Tower",
        "Paris",
        "Rome",
        "Testaccio Market",
        "x" * 500,
        {"name": "Monte Mario trail", "strenuous": True},
    ],
)
def test_a_wrong_sight_is_taken_out_and_a_forgotten_pin_put_back(wrong):
    day = first_day("Testaccio Market", wrong, tip="Enjoy both.")
    assert day.by_model and names(day) == ["Pantheon", "Testaccio Market"] and "Enjoy" not in day.note


def test_an_overfull_day_is_cut_to_what_fits():
    assert names(first_day("Pantheon", "Cinema A", "Cinema B", "Cinema C", "Cinema D")) == [
        "Pantheon",
        "Cinema A",
        "Cinema B",
    ]


@pytest.mark.parametrize("sights", [(), ("Trastevere", "Louvre Museum")])
def test_a_day_with_nothing_usable_gives_way_to_the_rules_day(sights):
    assert first_day(*sights) == BY_RULE.days[0]


@pytest.mark.parametrize("tip", ["Tickets are €18.", "Take the 9:05 train.", "End the day in Trastevere."])
def test_a_tip_with_unchecked_figures_or_a_refused_sight_is_dropped(tip):
    assert tip not in first_day("Pantheon", tip=tip).note
