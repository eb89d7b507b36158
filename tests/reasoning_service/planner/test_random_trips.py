import random
from datetime import date, timedelta

from reasoning_service.planner.checker import Rule, check, sights_of
from reasoning_service.planner.pace import strain
from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.trip import Trip
from tests.support.itineraries import KNEE, WHEELCHAIR, likes, trip_to, venue
from tripgraph.atlas.sights import sight, sights_in
from tripgraph.routes.stays import known_stays, stays_within
from tripgraph.tags import TAGS
from tripgraph.v1.annotations_pb2 import Pin
from tripgraph.v1.facts_pb2 import KeyDay
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_SIGHT
from tripgraph.v1.ledger_pb2 import Budget

AREAS = ["it", "jp", "cn", "us", "es", "th", "cn/yunnan", "cn/sichuan", "cn/jiangsu"]
# What a state can make impossible. Any other violation is the planner's own fault.
UNAVOIDABLE = {
    *(Rule.CITY_MISSING, Rule.PLACE_UNSEEN, Rule.KEY_DAY, Rule.KEY_DAY_ELSEWHERE),
    *(Rule.MUST_SEE, Rule.PIN, Rule.OVERFULL, Rule.SCATTERED),
}


def random_trip(seed):
    dice = random.Random(seed)

    def some(items, most):
        return dice.sample(items, min(dice.randint(0, most), len(items)))

    area = dice.choice(AREAS)
    pool = [stay.place_id for stay in stays_within(area)] if dice.random() < 0.7 else sorted(known_stays())
    cities = dice.sample(pool, dice.randint(1, 3))
    named = [f"{id}:{dice.randint(1, 5)}" if dice.random() < 0.4 else id for id in cities]
    places = dice.choices([named, [area], [*named, "unverified/atlantis"]], [7, 2, 1])[0]
    days, start = dice.randint(1, 16), date(2027, 1, 1) + timedelta(dice.randrange(365))
    ids = [each.id for id in cities for each in sights_in(id)]
    return trip_to(
        " ".join(places),
        days,
        language=dice.choice(["en", "zh"]),
        origin=dice.choice([None, "cn/shanghai", "gb/london", "unverified/home"]),
        start_date=dice.choice([None, start.isoformat()]),
        constraints=some([KNEE, WHEELCHAIR], 1),
        preferences=[likes(tag, avoid=dice.random() < 0.3) for tag in some(list(TAGS), 3)],
        venues=[venue(id, refused=dice.random() < 0.4) for id in some(ids, 3)],
        key_days=[KeyDay(topic="talk", day=dice.randint(1, days + 1), place_id=id) for id in some(["", *cities], 1)],
        pins=[Pin(item_id=id, day=dice.randint(1, days), dropped=dice.random() < 0.4) for id in some(ids, 2)],
        budget=Budget(currency="USD", available=dice.choice([None, str(dice.randrange(9000))])),
    )


def assert_keeps_to_the_state(itinerary, state):
    """Read straight from the state, so that a fault which planner and checker share still shows."""
    ids = [item.id for day in itinerary.days for item in day.items if item.kind == ITEM_KIND_SIGHT]
    pinned = {pin.item_id for pin in state.annotations.pins if not pin.dropped}
    out = {v.id for v in state.venues if v.refused} | {p.item_id for p in state.annotations.pins if p.dropped}
    told = " ".join(problem.text for problem in itinerary.problems)
    assert [day.day for day in itinerary.days] == list(range(1, state.days + 1))
    assert len(ids) == len(set(ids)) and out.isdisjoint(ids)
    assert not state.constraints or all(sight(id).effort < 3 or id in pinned for id in filter(sight, ids))
    assert all(v.id in ids or v.id in out or sight(v.id).name(state.language_code) in told for v in state.venues)
    assert all(day.items or day.note for day in itinerary.days)
    for place in state.destinations:
        there = [day for day in itinerary.days if day.place_id == place.id]
        if sights_in(place.id) and not any(item.id == "event/talk" for day in there for item in day.items):
            names = [place.name, *(each.name(state.language_code) for each in sights_in(place.id))]
            assert any(id.startswith(f"{place.id}/") for id in ids) or any(name in told for name in names), place.id
    for event in state.key_days:
        assert event.day > state.days or "event/talk" in [item.id for item in itinerary.days[event.day - 1].items]
    if state.budget.available:
        assert int(itinerary.daily_allowance.amount) * state.days <= int(state.budget.available)


def assert_was_unavoidable(violation, itinerary, trip):
    assert violation.rule in UNAVOIDABLE
    demands = {demand.sight.id: demand for demand in trip.demands}
    if violation.rule in (Rule.OVERFULL, Rule.SCATTERED):
        assert all(item.pinned for item in itinerary.days[violation.day - 1].items if item.kind == ITEM_KIND_SIGHT)
    if violation.rule is Rule.PLACE_UNSEEN:
        for day, written in zip(trip.days, itinerary.days, strict=True):
            for each in trip.unused_sights(day.place.id, []) if day.place.id == violation.subject else []:
                assert strain(day, [*sights_of(written, trip), each], trip.wishes)
    if violation.rule is Rule.MUST_SEE and not trip.wishes.objection((demand := demands[violation.subject]).sight):
        for day, written in zip(trip.days, itinerary.days, strict=True):
            needed = [each for each in sights_of(written, trip) if each.id in demands]
            assert day.place.id != demand.base_id or strain(day, [*needed, demand.sight], trip.wishes)


def test_500_random_trips_pass_the_checker_or_name_what_makes_that_impossible():
    clean = 0
    for seed in range(500):
        state = random_trip(seed)
        trip = Trip.of(state)
        itinerary = plan_by_rule(trip)
        violations = check(itinerary, trip)
        assert_keeps_to_the_state(itinerary, state)
        for violation in violations:
            assert_was_unavoidable(violation, itinerary, trip)
        assert len(itinerary.problems) >= len(violations), seed
        clean += not violations
    print(f"{clean} of 500 pass outright")
    assert 200 < clean < 500  # both outcomes are really tried


def test_the_same_state_gives_the_same_plan():
    for seed in range(20):
        assert plan_by_rule(Trip.of(random_trip(seed))) == plan_by_rule(Trip.of(random_trip(seed)))
