"""The days of a trip before any sight is put in: where, which journeys and key days, and how much time is left."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from reasoning_service.planner.wishes import Wishes
from tripgraph import atlas
from tripgraph.routes import Route, key_day_number
from tripgraph.routes.distance import LONG_HAUL_KM, km_between_places
from tripgraph.routes.proposal import place_on_route
from tripgraph.routes.stays import stay_at
from tripgraph.v1.facts_pb2 import KeyDay, Place
from tripgraph.v1.state_pb2 import TripState

WHOLE_DAY = 8
MONDAY, SUNDAY = 1, 7
FIXED_ITEMS = ("travel/", "event/")  # how the ids of what no pin can move begin
# Hours to set aside from door to door, for a straight line of up to so many km. They are no timetable.
_JOURNEY_HOURS = ((40, 1), (90, 1.5), (190, 2.5), (320, 3.5), (700, 4.5), (1300, 5.5), (2200, 6), (LONG_HAUL_KM, 7))
_UNKNOWN_JOURNEY_HOURS = 4
_MARGIN_HOURS = 1  # against missing the way home
_WORTH_GOING_OUT = 1.5
_BESIDE_A_KEY_DAY = 4


@dataclass(frozen=True, slots=True)
class Journey:
    start: Place
    end: Place
    km: float | None

    @property
    def id(self) -> str:
        return f"travel/{self.start.id}/{self.end.id}"

    @property
    def hours(self) -> float:
        if self.km is None:
            return _UNKNOWN_JOURNEY_HOURS
        return next((hours for km, hours in _JOURNEY_HOURS if self.km < km), WHOLE_DAY)


@dataclass(frozen=True, slots=True)
class Day:
    number: int
    date: str
    place: Place
    arrival: Journey | None
    departure: Journey | None
    events: tuple[KeyDay, ...]
    hours: float  # for sights, and for getting from one to the next
    first_at_altitude: bool
    at_an_end: bool  # the first or last day of the trip

    @property
    def journeys(self) -> list[Journey]:
        return [journey for journey in (self.arrival, self.departure) if journey]

    @property
    def is_whole(self) -> bool:
        return not (self.arrival or self.departure or self.events)

    @property
    def months(self) -> frozenset[int]:
        """Its month, or none without a date."""
        return frozenset([date.fromisoformat(self.date).month] if self.date else [])

    @property
    def weekday(self) -> int:
        """From MONDAY to SUNDAY, or 0 without a date."""
        return date.fromisoformat(self.date).isoweekday() if self.date else 0


def event_id(key_day: KeyDay) -> str:
    return f"event/{key_day.topic}"


def lay_out_days(state: TripState, route: Route, wishes: Wishes) -> Iterator[Day]:
    """A move falls on the first day in the new place, and the way home on the last day."""
    length, number, start = route.days, 0, start_date(state, route.days)
    numbered = [(key_day_number(event, start, length), event) for event in state.key_days]
    previous = state.origin
    for stop in (stop for stop in route.stops if stop.days):
        place = place_on_route(stop.place_id, stop.days, state)
        for nth in range(stop.days):
            number += 1
            arrival = _journey(previous, place) if nth == 0 else None
            departure = _journey(place, state.origin) if number == length else None
            events = tuple(event for day, event in numbered if day == number)
            travel_hours = (arrival.hours if arrival else 0) + (departure.hours + _MARGIN_HOURS if departure else 0)
            yield Day(
                number=number,
                date=_date_after(start, number - 1),
                place=place,
                arrival=arrival,
                departure=departure,
                events=events,
                hours=_hours_free(wishes, travel_hours, bool(events)),
                first_at_altitude=nth == 0 and stay_at(place.id).high,
                at_an_end=number in (1, length),
            )
        previous = place


def start_date(state: TripState, length: int) -> str:
    return state.start_date or _date_after(state.end_date, 1 - length)


def _date_after(start: str, days: int) -> str:
    try:
        return (date.fromisoformat(start) + timedelta(days)).isoformat() if start else ""
    except OverflowError:
        return ""


def _journey(start: Place, end: Place) -> Journey | None:
    if not (start.id and end.id) or start.id == end.id:
        return None
    # The middle of a country is no place to measure from or to.
    entries = [atlas.load().get(place.id) for place in (start, end)]
    vague = any(entry and entry.kind in ("continent", "country", "region") for entry in entries)
    km = km_between_places(start.id, end.id)
    return Journey(start, end, None if vague and (km or 0) < LONG_HAUL_KM else km)


def _hours_free(wishes: Wishes, travel_hours: float, has_event: bool) -> float:
    whole = 5.5 if wishes.easy_only else 6.5 if wishes.gentle or wishes.children else WHOLE_DAY
    hours = whole * (1 - travel_hours / (WHOLE_DAY + 1))
    if has_event:
        hours = min(hours, _BESIDE_A_KEY_DAY)
    return hours if hours >= _WORTH_GOING_OUT else 0
