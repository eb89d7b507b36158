"""The itinerary that the rules make."""

from reasoning_service.planner.checker import check
from reasoning_service.planner.notes import plan_notes
from reasoning_service.planner.problems import problems
from reasoning_service.planner.scheduling import schedule
from reasoning_service.planner.trip import Trip
from reasoning_service.planner.writing import in_walking_order, write_day
from tripgraph.routes import as_choice
from tripgraph.v1.itinerary_pb2 import Itinerary


def plan_by_rule(trip: Trip) -> Itinerary:
    if not trip.days:
        return Itinerary()
    planned = schedule(trip)
    itinerary = Itinerary(
        days=[write_day(trip, day, in_walking_order(planned[day.number])) for day in trip.days],
        proposal=as_choice(trip.route, trip.state),
        notes=plan_notes(trip, planned),
        daily_allowance=trip.daily_allowance(),
    )
    itinerary.problems.extend(problems(trip, check(itinerary, trip)))
    return itinerary
