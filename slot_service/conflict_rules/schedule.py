"""Conflicts with the trip's length and dates."""

import math
from collections.abc import Sequence
from datetime import date

from slot_service import limits
from slot_service.conflict_rules.finding import Finding, lengthen, way
from slot_service.trip import destinations, stays
from slot_service.trip.duration import total_signal
from slot_service.turn import Turn
from tripgraph import keys, wording
from tripgraph.v1 import signal_pb2
from tripgraph.v1.facts_pb2 import KeyDay, Place
from tripgraph.v1.signal_pb2 import (
    DatesCommand,
    DurationCommand,
    KeyDayCommand,
    Signal,
)
from tripgraph.v1.state_pb2 import Choice, TripState

_DAYS_A_DESTINATION = 1.5


def too_many_places(turn: Turn, trip: TripState) -> Finding | None:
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
        lengthen(turn, math.ceil(_DAYS_A_DESTINATION * count)),
        way(turn, "fewer_places", f"keep only {names}", f"只去{names}", fewer, total_signal(days)),
    ]
    involved = [keys.destination(place.id) for place in places]
    return Finding(text, [keys.DURATION, *involved], ways, (days, sorted(involved)))


def stays_exceed_total(turn: Turn, trip: TripState) -> Finding | None:
    own, days = stays.own_days(trip), trip.days
    if not 0 < days < own:
        return None
    places = [place for place in trip.destinations if place.days and not place.days_inherited]
    planned, length = wording.days(own, turn.language), wording.days(days, turn.language)
    text = turn.say(
        f"The stays add up to {planned}, but the trip is {length}.", f"各地加起来有{planned}，行程却只有{length}。"
    )
    ways = [lengthen(turn, own)]
    if days >= len(places):
        ways.append(_shorten(turn, places, days))
    involved = [keys.DURATION, *(keys.stay(place.id) for place in places)]
    return Finding(text, involved, ways, (days, [(place.id, place.days) for place in places]))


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
    return way(turn, "shorten_stays", f"cut {listed}", listed, *signals)


def key_day_outside(turn: Turn, trip: TripState) -> Finding | None:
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
    ways = [lengthen(turn, day.day)] if not day.date else _reach_date(turn, trip, day.date, gap)
    dropped = Signal(key_day=KeyDayCommand(key_day=KeyDay(topic=day.topic), remove=True))
    ways.append(way(turn, "drop_key_day", "drop it", "去掉这项安排", dropped))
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
        way(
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
        ways.append(way(turn, "extend_dates", *words, Signal(dates=wider)))
    return ways
