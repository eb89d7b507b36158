import pytest

from reasoning_service.planner.checker import Rule, Violation, check
from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.trip import Trip
from tests.support.itineraries import KNEE, likes, trip_to, venue
from tripgraph.v1.annotations_pb2 import Pin
from tripgraph.v1.facts_pb2 import KeyDay
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_SIGHT, ItineraryItem
from tripgraph.v1.ledger_pb2 import Budget

TRIP = Trip.of(
    trip_to(
        "it/rome:4 it/naples:3",
        7,
        start_date="2027-04-13",
        constraints=[KNEE],
        preferences=[likes("sport", avoid=True)],
        venues=[venue("it/rome/borghese-gallery"), venue("it/rome/trastevere", refused=True)],
        key_days=[KeyDay(topic="wedding", day=3)],
        pins=[Pin(item_id="it/rome/pantheon", day=2), Pin(item_id="it/rome/spanish-steps", dropped=True)],
        budget=Budget(currency="EUR", total="2100", available="2100"),
    )
)


def add(day, *ids, alone=False):
    def plant(itinerary):
        items = itinerary.days[day - 1].items
        if alone:
            del items[:]
        # Whoever plants a sight calls it short and easy.
        items.extend(ItineraryItem(id=id, name=id, kind=ITEM_KIND_SIGHT, hours=0.1, effort=1) for id in ids)

    return plant


def move(id, to=None):
    def plant(itinerary):
        day, item = next((day, item) for day in itinerary.days for item in day.items if item.id.startswith(id))
        if to:
            itinerary.days[to - 1].items.append(item)
        day.items.remove(item)

    return plant


PLANTED = [
    (Rule.LENGTH, lambda plan: plan.days.pop()),
    (Rule.CALENDAR, lambda plan: setattr(plan.days[1], "date", "2027-04-20")),
    (Rule.CALENDAR, lambda plan: setattr(plan.days[5], "place_id", "it/rome")),
    (Rule.TRAVEL, move("travel/")),
    (Rule.KEY_DAY, move("event/wedding")),
    (Rule.KEY_DAY, move("event/wedding", to=4)),
    (Rule.MUST_SEE, move("it/rome/borghese-gallery")),
    (Rule.PLACE_UNSEEN, lambda plan: [add(day, alone=True)(plan) for day in (5, 6, 7)]),
    (Rule.PIN, move("it/rome/pantheon", to=1)),
    (Rule.REFUSED, add(1, "it/rome/trastevere")),
    (Rule.REFUSED, add(1, "it/rome/spanish-steps")),
    (Rule.STRENUOUS, add(6, "it/naples/mount-vesuvius", alone=True)),
    (Rule.DISLIKED, add(1, "it/rome/stadio-olimpico")),
    (Rule.OUT_OF_SEASON, add(6, "it/amalfi-coast/maiori-beach", alone=True)),
    (Rule.ELSEWHERE, add(6, "it/venice/burano", alone=True)),
    (Rule.UNMARKED, add(1, "made-up")),
    (Rule.REPEATED, add(4, "it/rome/pantheon")),
    (Rule.OVERFULL, add(1, "it/rome/capitoline-museums", "it/rome/bioparco-di-roma")),
    (Rule.SCATTERED, add(7, "it/naples/sansevero-chapel", "it/rome/testaccio-market", alone=True)),
    (Rule.EMPTY_DAY, add(6, alone=True)),
    (Rule.ALLOWANCE, lambda plan: setattr(plan.daily_allowance, "amount", "301")),
]


def test_the_rules_plan_passes():
    assert check(plan_by_rule(TRIP), TRIP) == []


@pytest.mark.parametrize(("rule", "plant"), PLANTED, ids=[rule for rule, _ in PLANTED])
def test_a_planted_violation_is_caught(rule, plant):
    itinerary = plan_by_rule(TRIP)
    plant(itinerary)
    assert rule in {violation.rule for violation in check(itinerary, TRIP)}


def test_every_rule_that_an_itinerary_can_break_is_planted():
    # These two come from the state, and test_plan.py has them.
    from_the_state = {Rule.CITY_MISSING, Rule.KEY_DAY_ELSEWHERE}
    assert set(Rule) - {rule for rule, _ in PLANTED} == from_the_state


def test_a_plan_that_swaps_a_place_for_a_trip_out_of_it_is_caught():
    trip = Trip.of(trip_to("cn/jiuzhaigou cn/huanglong", 3, origin="cn/shanghai"))
    itinerary = plan_by_rule(trip)
    add(2, "cn/jiuzhaigou/huanglong", alone=True)(itinerary)
    assert check(itinerary, trip) == [Violation(Rule.MUST_SEE, 0, "cn/jiuzhaigou/jiuzhaigou-valley")]
