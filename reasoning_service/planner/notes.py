"""What a traveller should know about a whole plan."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from reasoning_service.planner.pace import strain
from reasoning_service.planner.places import sights_at
from reasoning_service.planner.scheduling import Schedule
from reasoning_service.planner.trip import Trip
from reasoning_service.planner.wishes import Objection
from tripgraph import wording
from tripgraph.money import format_money
from tripgraph.routes.proposal import route_text
from tripgraph.routes.route import trip_length
from tripgraph.routes.seasons import is_out_of_season
from tripgraph.routes.stays import stay_at
from tripgraph.trip import pick

_Notes = Iterator[tuple[str, str]]
_FAMOUS_RANKS = 6
_BEST_RANKS = 2
_MOST_NAMED = 6


def plan_notes(trip: Trip, planned: Schedule) -> list[str]:
    notes = (
        *_on_the_route(trip),
        *_on_day_trips(trip, planned),
        *_on_short_stays(trip, planned),
        *_on_limits(trip),
        *_on_the_season(trip),
        *_on_money(trip),
        *_on_checking(trip, planned),
    )
    return [pick(trip.language, *note) for note in notes]


def _on_the_route(trip: Trip) -> _Notes:
    if trip.route.assumed and not trip.route.squeezed:
        route = route_text(trip.route, trip.state)
        if trip_length(trip.state):
            yield f"The route is a suggestion: {route}.", f"路线是建议方案：{route}。"
        else:
            yield f"The trip has no length yet, so this assumes {route}.", f"还没定天数，暂按{route}安排。"
    if not trip.state.origin.id:
        yield (
            "No time is set aside for getting there and back, as the trip has no starting point yet.",
            "还不知道出发地，所以没有留出往返路上的时间。",
        )


def _on_day_trips(trip: Trip, planned: Schedule) -> _Notes:
    for demand, day in product(trip.demands, trip.days):
        if demand.day_trip_to and demand.sight in planned[day.number]:
            there, base = demand.day_trip_to, day.place.name
            yield (
                f"{there} is seen from {base}, on day {day.number}.",
                f"{there}安排在第{day.number}天，从{base}当天往返。",
            )


def _on_short_stays(trip: Trip, planned: Schedule) -> _Notes:
    """Names a stop's best sights where none of its days could hold them, whoever fills the days."""
    used = [each for sights in planned.values() for each in sights]
    for id, place in {day.place.id: day.place.name for day in trip.days}.items():
        days = [day for day in trip.days if day.place.id == id]
        best = (each for each in trip.unused_sights(id, used) if each in sights_at(id)[:_BEST_RANKS])
        missed = [each.name(trip.language) for each in best if all(strain(day, [each], trip.wishes) for day in days)]
        # A stop that is not seen at all is a problem already.
        if missed and trip.is_seen(id, planned):
            names = wording.listed(missed, trip.language)
            yield (
                f"The stay in {place} is too short for {names}: add a day to go.",
                f"在{place}的时间不够去{names}，想去可以多留一天。",
            )


def _on_limits(trip: Trip) -> _Notes:
    wishes, language = trip.wishes, trip.language
    places = {day.place.id: day.place.name for day in trip.days}
    if wishes.easy_only:
        yield "The days are short, and nothing strenuous is planned.", "每天安排得较少，不排费体力的项目。"
        if left_out := _famous_but(Objection.STRENUOUS, trip):
            yield f"Left out as too strenuous: {left_out}.", f"因太费体力而没有排入：{left_out}。"
    elif wishes.gentle or wishes.children:
        yield "The days are short, with time to rest.", "节奏放慢了，每天都留有休息时间。"
    if wishes.wheelchair:
        yield "An easy sight is not always step-free: ask each one ahead.", "轻松的景点未必全程无障碍，请逐一提前确认。"
    high = wording.listed([name for id, name in places.items() if stay_at(id).high], language)
    if high and (wishes.gentle or wishes.children):
        yield f"Ask a doctor about the altitude of {high} before you go.", f"{high}海拔高，出发前请咨询医生。"


def _on_the_season(trip: Trip) -> _Notes:
    wishes, language = trip.wishes, trip.language
    places = {day.place.id: day.place.name for day in trip.days}
    if quiet := wording.listed([name for id, name in places.items() if is_out_of_season(id, wishes.months)], language):
        yield f"This is the off season in {quiet}: check what is open.", f"这时是{quiet}的淡季，请先确认开放情况。"
    if left_out := _famous_but(Objection.OUT_OF_SEASON, trip):
        yield f"Left out as out of season: {left_out}.", f"因不在当季而没有排入：{left_out}。"


def _famous_but(objection: Objection, trip: Trip) -> str:
    """The sights that a traveller would look for in the plan, and that this objection keeps out."""
    places = dict.fromkeys(day.place.id for day in trip.days)
    famous = (each for id in places for each in sights_at(id)[:_FAMOUS_RANKS] if each.id not in trip.wishes.asked_for)
    names = [each.name(trip.language) for each in famous if trip.wishes.objection(each) is objection]
    return wording.listed(names[:_MOST_NAMED], trip.language)


def _on_money(trip: Trip) -> _Notes:
    allowance, people = trip.daily_allowance(), trip.state.people
    if allowance is None or not Decimal(allowance.amount):
        return
    available = format_money(trip.state.budget.available, allowance.currency, trip.language)
    each = format_money(Decimal(allowance.amount) // max(people, 1), allowance.currency, trip.language)
    share = (f" ({each} a person a day)", f"（每人每天{each}）") if people > 1 else ("", "")
    yield (
        f"The daily allowance spreads the {available} still available over the trip{share[0]}. "
        "It must also cover any transport and lodging that is not in the ledger yet.",
        f"每日额度由还可用的{available}按天均摊{share[1]}，尚未记账的交通和住宿也要从中支出。",
    )


def _on_checking(trip: Trip, planned: Schedule) -> _Notes:
    if any(planned.values()) or any(day.journeys for day in trip.days):
        yield (
            "Hours are estimates, and those for travel run from door to door. "
            "Check timetables and opening days, and book the best-known sights ahead.",
            "时长均为估计，交通按门到门计。班次和开放日请自行核实，热门景点请提前预约。",
        )
