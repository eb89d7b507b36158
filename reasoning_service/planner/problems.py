"""Tells the traveller what the checker found that no plan could have avoided."""

from collections.abc import Iterator

from reasoning_service.planner.checker import Rule, Violation
from reasoning_service.planner.days import FIXED_ITEMS, event_id, start_date
from reasoning_service.planner.trip import Demand, Trip
from tripgraph import atlas, wording
from tripgraph.routes import key_day_number
from tripgraph.routes.proposal import place_on_route
from tripgraph.routes.route import MOST_DAYS, trip_length
from tripgraph.trip import pick
from tripgraph.v1.itinerary_pb2 import PlanProblem
from tripgraph.v1.state_pb2 import CONFLICT_KIND_OVER_BUDGET

_Told = tuple[str, str, str]  # the cause, and the words in English and Chinese


def problems(trip: Trip, violations: list[Violation]) -> list[PlanProblem]:
    told = [(each, 0) for each in (*_of_the_length(trip), *_of_unknown_pins(trip))]
    told += [(_explained(trip, each), each.day if each.day <= len(trip.days) else 0) for each in violations]
    found = [PlanProblem(cause=cause, text=pick(trip.language, en, zh), day=day) for (cause, en, zh), day in told]
    over_budget = (conflict for conflict in trip.state.conflicts if conflict.kind == CONFLICT_KIND_OVER_BUDGET)
    return found + [PlanProblem(cause=conflict.id, text=conflict.text) for conflict in over_budget]


def _of_the_length(trip: Trip) -> Iterator[_Told]:
    days = len(trip.days)
    if days and trip_length(trip.state) > MOST_DAYS:
        yield "too_long", f"Only the first {days} days are planned.", f"只排了前{days}天。"
    elif trip.route.squeezed and all(stop.days for stop in trip.route.stops):
        yield "segments_exceed_total", *_why_stays_were_cut(trip)


def _why_stays_were_cut(trip: Trip) -> tuple[str, str]:
    days, places = len(trip.days), [each for each in trip.state.destinations if each.id not in trip.route.day_trips]
    dayless = [place for place in places if not place.days or place.days_inherited]
    if dayless and sum(place.days for place in places if place not in dayless) <= days:
        names = wording.listed([place.name for place in dayless], trip.language)
        return (
            f"The other stays leave too little time for {names}, so the longest were cut short.",
            f"留给{names}的天数不够，已从停留最久的地方匀出时间。",
        )
    return (
        f"The cities' days come to more than the trip's {days}, so the longest stays were cut short.",
        f"各城市天数之和超过了总共{days}天，已缩短停留最久的城市。",
    )


def _of_unknown_pins(trip: Trip) -> Iterator[_Told]:
    venues = {venue.id for venue in trip.state.venues}
    for pin in trip.state.annotations.pins:
        id = pin.item_id
        if not (pin.dropped or pin.name or id in venues or id.startswith(FIXED_ITEMS) or atlas.load().get(id)):
            yield (
                "pin_unknown",
                f"“{id}” is pinned, but no sight has that id. An item of your own needs a name.",
                f"固定了“{id}”，但没有这个景点。自己添加的项目需要名称。",
            )


def _explained(trip: Trip, violation: Violation) -> _Told:
    day = violation.day
    match violation.rule:
        case Rule.CITY_MISSING:
            name = place_on_route(violation.subject, 0, trip.state).name
            return "duration_destination_density", f"{name} is left out: no day is left.", f"天数不够，排不下{name}。"
        case Rule.PLACE_UNSEEN:
            name = place_on_route(violation.subject, 0, trip.state).name
            return (
                "place_unseen",
                f"No time is left to see {name} itself. Stay a day longer.",
                f"{name}没有剩下游览的时间，可以多留一天。",
            )
        case Rule.KEY_DAY | Rule.KEY_DAY_ELSEWHERE:
            return _of_a_key_day(trip, violation)
        case Rule.MUST_SEE | Rule.PIN:
            demand = next(demand for demand in trip.demands if demand.sight.id == violation.subject)
            return _of_a_pin(trip, demand) if violation.rule is Rule.PIN else _of_a_must_see(trip, demand)
        case Rule.OVERFULL | Rule.SCATTERED:
            return (
                "day_overfull",
                f"What you pinned to day {day} is more than that day has time for.",
                f"固定在第{day}天的项目，当天的时间不够用。",
            )
        case _:
            raise AssertionError(f"The rules' own plan breaks a rule: {violation}")


def _of_a_key_day(trip: Trip, violation: Violation) -> _Told:
    event = next(event for event in trip.state.key_days if event_id(event) == violation.subject)
    name, length = wording.key_day(event, trip.language), len(trip.days)
    if violation.rule is Rule.KEY_DAY_ELSEWHERE:
        here = trip.days[violation.day - 1].place.name
        entry = atlas.load().get(event.place_id)
        there = entry.name(trip.language) if entry else place_on_route(event.place_id, 0, trip.state).name
        return (
            "key_day_elsewhere",
            f"Key day “{name}” is in {there or 'another place'}, but that day you are in {here}.",
            f"关键日“{name}”在{there or '别处'}，但当天你在{here}。",
        )
    if key_day_number(event, start_date(trip.state, length), length) is not None:
        return "key_day_outside_trip", f"Key day “{name}” falls outside the trip.", f"关键日“{name}”不在行程之内。"
    if event.date:
        return (
            "key_day_undated",
            f"Key day “{name}” can be placed once the trip has a start date.",
            f"定下出发日期后，才能排入关键日“{name}”。",
        )
    return "key_day_undated", f"Key day “{name}” has no date yet.", f"关键日“{name}”还没有日期。"


def _of_a_pin(trip: Trip, demand: Demand) -> _Told:
    name, day = demand.sight.name(trip.language), demand.day
    if not 0 < day <= len(trip.days):
        return (
            "pin_outside_trip",
            f"{name} is pinned to day {day}, which the trip lacks.",
            f"{name}固定在第{day}天，但行程没有这一天。",
        )
    here = trip.days[day - 1].place.name
    return (
        "pin_elsewhere",
        f"{name} is pinned to day {day}, but that day you are in {here}, too far from it.",
        f"{name}固定在第{day}天，但当天你在{here}，离得太远。",
    )


def _of_a_must_see(trip: Trip, demand: Demand) -> _Told:
    name = demand.name(trip.language)
    if trip.wishes.objection(demand.sight):
        return (
            "mobility_scenic_conflict",
            f"{name} is left out: it is strenuous, which goes against your limit. Pin it to a day to go anyway.",
            f"{name}较费体力，与你的身体限制冲突，没有排入。仍想去的话，可以把它固定到某一天。",
        )
    if not demand.base_id:
        return "off_route", f"{name} is left out: it is too far from every stop.", f"{name}离每一站都太远，没有排入。"
    return (
        "no_room",
        f"{name} is left out: no day has time for it. Stay a day longer.",
        f"时间不够，排不下{name}，可以多留一天。",
    )
