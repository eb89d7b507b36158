"""The seven conflicts: when each holds, and the ways out that it offers."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from slot_service import limits
from slot_service.money import amounts, rates, receipts
from slot_service.money.book import number
from slot_service.trip import destinations, stays
from slot_service.trip.duration import total_signal
from slot_service.turn import RefusedError, Turn
from tripgraph import keys, wording
from tripgraph.money import format_money
from tripgraph.tags import TAGS
from tripgraph.v1 import facts_pb2, signal_pb2, state_pb2
from tripgraph.v1.facts_pb2 import Constraint, KeyDay, Place, Preference
from tripgraph.v1.signal_pb2 import (
    BudgetCommand,
    ConstraintCommand,
    DatesCommand,
    DurationCommand,
    EntryReference,
    ExpenseCommand,
    KeyDayCommand,
    PreferenceCommand,
    Signal,
)
from tripgraph.v1.state_pb2 import Choice, ConflictKind, TripState

_LUXURY_YUAN_A_DAY = Decimal(1400)
_DAYS_A_DESTINATION = 1.5
_MANY_HARD_LIMITS = 3
_SHORT_TRIP_DAYS = 5
_MOST_ALIKE_WAYS = 2


class Finding(NamedTuple):
    text: str
    keys: Sequence[str]
    ways_out: Sequence[Choice]
    inputs: object


def _budget_lodging(turn: Turn, trip: TripState) -> Finding | None:
    luxury = [wish for wish in trip.preferences if wish.topic == "luxury" and not wish.avoid]
    budget = trip.budget
    if not (luxury and budget.total):
        return None
    # An unknown party or length counts as 1, so the conflict holds whatever they turn out to be.
    shares = (trip.people or 1) * (trip.days or 1)
    try:
        needed, _ = rates.convert(turn, _LUXURY_YUAN_A_DAY * shares, "CNY", budget.currency)
    except RefusedError:
        return None
    if number(budget.total) >= needed:
        return None
    has, takes = (
        _money(turn, trip, (amount / shares).to_integral_value()) for amount in (number(budget.total), needed)
    )
    text = turn.say(
        f"Luxury lodging takes about {takes} a person a day, and the budget allows {has}.",
        f"住豪华酒店每人每天大约要{takes}，现在的预算只有{has}。",
    )
    plainer = _way(turn, "drop_luxury", "stay somewhere plainer", "不住豪华酒店", *map(_without, luxury))
    ways = [_raise_budget(turn, trip, needed.to_integral_value(ROUND_CEILING)), plainer]
    return Finding(text, [keys.BUDGET, *map(keys.preference, luxury)], ways, (budget.total, budget.currency, shares))


def _density(turn: Turn, trip: TripState) -> Finding | None:
    places, days = trip.destinations, trip.days
    count = len(places)
    if count < 2 or not days or days >= _DAYS_A_DESTINATION * count:
        return None
    length = wording.days(days, turn.language)
    text = turn.say(f"{count} destinations in {length} is a rush.", f"{length}去{count}个地方太赶了。")
    kept = [Place(id=place.id, said=place.said) for place in places[: max(int(days / _DAYS_A_DESTINATION), 1)]]
    names = wording.listed([place.name for place in places[: len(kept)]], turn.language)
    fewer = destinations.signal(signal_pb2.DESTINATION_OPERATION_KEEP_ONLY, kept)
    ways = [
        _lengthen(turn, math.ceil(_DAYS_A_DESTINATION * count)),
        _way(turn, "fewer_places", f"keep only {names}", f"只去{names}", fewer, total_signal(days)),
    ]
    involved = [keys.destination(place.id) for place in places]
    return Finding(text, [keys.DURATION, *involved], ways, (days, sorted(involved)))


def _mobility(turn: Turn, trip: TripState) -> Finding | None:
    wishes = [wish for wish in trip.preferences if wish.strenuous and not wish.avoid]
    hindering = [limit for limit in trip.constraints if _bears_on_effort(limit)] if wishes else []
    if not hindering:
        return None
    themes = [wish for wish in wishes if wish.topic in TAGS] or wishes
    wished = wording.listed([wording.wish(wish, turn.language) for wish in themes], turn.language)
    limit = wording.limit(hindering[0], turn.language)
    text = turn.say(f'Strenuous {wished} doesn\'t go with "{limit}".', f"{wished}比较费体力，和“{limit}”有冲突。")
    eased = [Preference(kind=wish.kind, topic=wish.topic, text=wording.wish(wish, turn.language)) for wish in wishes]
    ways = [
        _way(
            turn,
            "go_gently",
            f"keep {wished} gentle",
            f"{wished}只选轻松的",
            *(Signal(preference=PreferenceCommand(preference=wish)) for wish in eased),
        ),
        _way(turn, "drop_wish", f"leave out {wished}", f"不安排{wished}", *map(_without, wishes)),
    ]
    involved = [*map(keys.preference, wishes), *map(keys.constraint, hindering)]
    return Finding(text, involved, ways, sorted(involved))


def _too_many_limits(turn: Turn, trip: TripState) -> Finding | None:
    hard = [limit for limit in trip.constraints if limit.hard]
    if len(hard) < _MANY_HARD_LIMITS or not 0 < trip.days <= _SHORT_TRIP_DAYS:
        return None
    length = wording.days(trip.days, turn.language)
    text = turn.say(
        f"{len(hard)} hard limits leave little room in {length}.", f"{length}里有{len(hard)}条硬性限制，余地很小。"
    )
    ways = [_lengthen(turn, _SHORT_TRIP_DAYS + 1)]
    for limit in [limit for limit in hard if limit.kind != facts_pb2.CONSTRAINT_KIND_HEALTH][-_MOST_ALIKE_WAYS:]:
        softened, words = Signal(constraint=ConstraintCommand(constraint=limit)), wording.limit(limit, turn.language)
        softened.constraint.constraint.hard = False
        softened.constraint.constraint.ClearField("evidence")
        ways.append(
            _way(turn, f"soften:{limit.topic}", f'make "{words}" flexible', f"把“{words}”改为尽量满足", softened)
        )
    involved = sorted(map(keys.constraint, hard))
    return Finding(text, [keys.DURATION, *involved], ways, (trip.days, involved))


def _over_budget(turn: Turn, trip: TripState) -> Finding | None:
    budget = trip.budget
    if not budget.total:
        return None
    pending = number(budget.pending)
    committed = number(budget.spent) + pending
    if (excess := committed - Decimal(budget.total)) <= 0:
        return None
    used, over = _money(turn, trip, committed), _money(turn, trip, excess)
    text = turn.say(f"You have spent {used}, which is {over} over budget.", f"已经花了{used}，超出预算{over}。")
    involved = [keys.BUDGET, keys.SPENT] if committed > pending else [keys.BUDGET]
    if pending:
        text = turn.say(
            f"Spent and pending money comes to {used}, which is {over} over budget.",
            f"已花加待付共{used}，超出预算{over}。",
        )
        involved.append(keys.PENDING)
    ways = [_raise_budget(turn, trip, committed)]
    for entry in [each for each in budget.pending_entries if number(each.converted.amount) >= excess][
        -_MOST_ALIKE_WAYS:
    ]:
        cancel = ExpenseCommand(operation=signal_pb2.EXPENSE_OPERATION_CANCEL, entry=EntryReference(id=entry.id))
        name = receipts.name(turn, entry)
        ways.append(_way(turn, f"release:{entry.id}", f"cancel the {name}", f"取消{name}", Signal(expense=cancel)))
    return Finding(text, involved, ways, (budget.total, committed.normalize()))


def _segments(turn: Turn, trip: TripState) -> Finding | None:
    own, days = stays.own_days(trip), trip.days
    if not 0 < days < own:
        return None
    places = [place for place in trip.destinations if place.days and not place.days_inherited]
    planned, length = wording.days(own, turn.language), wording.days(days, turn.language)
    text = turn.say(
        f"The stays add up to {planned}, but the trip is {length}.", f"各地加起来有{planned}，行程却只有{length}。"
    )
    ways = [_lengthen(turn, own)]
    if days >= len(places):
        ways.append(_shorten(turn, places, days))
    involved = [keys.DURATION, *(keys.stay(place.id) for place in places)]
    return Finding(text, involved, ways, (days, [(place.id, place.days) for place in places]))


def _key_day_outside(turn: Turn, trip: TripState) -> Finding | None:
    outside = [day for day in trip.key_days if _days_outside(trip, day)]
    if not outside:
        return None
    day = outside[0]
    gap, event = _days_outside(trip, day), wording.key_day(day, turn.language)
    span = (
        wording.date_range(trip.start_date, trip.end_date, turn.language)
        if day.date
        else wording.days(trip.days, turn.language)
    )
    text = turn.say(f"The trip ({span}) misses a key day: {event}.", f"{event}不在行程（{span}）之内。")
    ways = [_lengthen(turn, day.day)] if not day.date else _reach_date(turn, trip, day.date, gap)
    dropped = Signal(key_day=KeyDayCommand(key_day=KeyDay(topic=day.topic), remove=True))
    ways.append(_way(turn, "drop_key_day", "drop it", "去掉这项安排", dropped))
    involved = [keys.DATES if day.date else keys.DURATION, *map(keys.key_day, outside)]
    return Finding(text, involved, ways, (span, [(each.topic, each.date, each.day) for each in outside]))


def _days_outside(trip: TripState, day: KeyDay) -> int:
    """How far a key day lies after the trip's end, or with a minus sign before its start."""
    if not day.date:
        return max(day.day - trip.days, 0) if trip.days else 0
    if trip.end_date and day.date > trip.end_date:
        return (date.fromisoformat(day.date) - date.fromisoformat(trip.end_date)).days
    if day.date < trip.start_date:
        return (date.fromisoformat(day.date) - date.fromisoformat(trip.start_date)).days
    return 0


def _reach_date(turn: Turn, trip: TripState, day: str, gap: int) -> list[Choice]:
    shown, by = wording.calendar_date(day, turn.language, year=False), wording.days(abs(gap), turn.language)
    english, chinese = ("later", "推迟") if gap > 0 else ("earlier", "提前")
    ways = [
        _way(
            turn,
            "move_trip",
            f"move the trip {by} {english}",
            f"整个行程{chinese}{by}",
            Signal(dates=DatesCommand(shift_days=gap)),
        )
    ]
    if trip.start_date and trip.end_date and trip.days + abs(gap) < limits.DAYS:
        wider = DatesCommand(
            start_date=min(day, trip.start_date),
            end_date=max(day, trip.end_date),
            boundary=signal_pb2.BOUNDARY_INCLUSIVE,
        )
        words = (
            (f"stay until {shown}", f"延长到{shown}")
            if gap > 0
            else (f"start on {shown} and stay longer", f"{shown}就出发，返程不变")
        )
        ways.append(_way(turn, "extend_dates", *words, Signal(dates=wider)))
    return ways


def _shorten(turn: Turn, places: Sequence[Place], total: int) -> Choice:
    days = [place.days for place in places]
    for _ in range(sum(days) - total):
        days[days.index(max(days))] -= 1
    cut = [(place, count) for place, count in zip(places, days, strict=True) if count != place.days]
    phrases = [
        turn.say(f"{place.name} to {wording.days(count, 'en')}", f"{place.name}减到{count}天") for place, count in cut
    ]
    signals = [
        Signal(
            duration=DurationCommand(operation=signal_pb2.DURATION_OPERATION_SET, days=count, place=Place(id=place.id))
        )
        for place, count in cut
    ]
    listed = wording.listed(phrases, turn.language)
    return _way(turn, "shorten_stays", f"cut {listed}", listed, *signals)


def _bears_on_effort(limit: Constraint) -> bool:
    if limit.kind == facts_pb2.CONSTRAINT_KIND_HEALTH:
        return facts_pb2.CONCERN_EFFORT in limit.concerns
    return limit.kind == facts_pb2.CONSTRAINT_KIND_MOBILITY


def _way(turn: Turn, id: str, english: str, chinese: str, *signals: Signal) -> Choice:
    return Choice(id=id, text=turn.say(english, chinese), signals=signals)


def _lengthen(turn: Turn, days: int) -> Choice:
    return _way(turn, "lengthen", f"make the trip {days} days", f"延长到{days}天", total_signal(days))


def _raise_budget(turn: Turn, trip: TripState, total: Decimal) -> Choice:
    shown = _money(turn, trip, total)
    command = BudgetCommand(
        operation=signal_pb2.BUDGET_OPERATION_SET, amount=amounts.money(total, trip.budget.currency)
    )
    return _way(turn, "raise_budget", f"raise the budget to {shown}", f"把预算提到{shown}", Signal(budget=command))


def _without(wish: Preference) -> Signal:
    return Signal(preference=PreferenceCommand(preference=Preference(topic=wish.topic), remove=True))


def _money(turn: Turn, trip: TripState, amount: Decimal) -> str:
    return format_money(amount, trip.budget.currency, turn.language)


# In the order in which they are put to the traveller.
RULES: dict[ConflictKind.ValueType, Callable[[Turn, TripState], Finding | None]] = {
    state_pb2.CONFLICT_KIND_MOBILITY_SCENIC_CONFLICT: _mobility,
    state_pb2.CONFLICT_KIND_SEGMENTS_EXCEED_TOTAL: _segments,
    state_pb2.CONFLICT_KIND_KEY_DAY_OUTSIDE_TRIP: _key_day_outside,
    state_pb2.CONFLICT_KIND_OVER_BUDGET: _over_budget,
    state_pb2.CONFLICT_KIND_BUDGET_LODGING: _budget_lodging,
    state_pb2.CONFLICT_KIND_DURATION_DESTINATION_DENSITY: _density,
    state_pb2.CONFLICT_KIND_TOO_MANY_HARD_CONSTRAINTS: _too_many_limits,
}
