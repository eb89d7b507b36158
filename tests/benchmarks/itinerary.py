"""How long the rules take to plan and check a 14-day trip."""

from functools import partial

from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.trip import Trip
from tests.benchmarks.report import Result, median_ms
from tests.support.itineraries import KNEE, likes, trip_to

TRIPS = {
    "Italy, a bad knee": trip_to("it", 14, origin="cn/shanghai", constraints=[KNEE], start_date="2027-04-10"),
    "Japan": trip_to("jp", 14, origin="us/new-york", preferences=[likes("food")]),
    "all in Beijing": trip_to("cn/beijing", 14, language="zh"),
}


def plan(state):
    return plan_by_rule(Trip.of(state))


def run():
    for name, state in TRIPS.items():
        ms = median_ms(partial(plan, state), 21)
        yield Result(f"14-day itinerary, planned and checked: {name}", ms, "ms", "50 ms", ms <= 50)
