"""Tests an itinerary against its trip, whoever wrote it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from reasoning_service.planner.days import Day, event_id
from reasoning_service.planner.pace import strain
from reasoning_service.planner.places import km_to_reach, same_thing, sights_at, visit
from reasoning_service.planner.trip import Trip
from tripgraph import atlas
from tripgraph.atlas.sights import Sight
from tripgraph.v1.facts_pb2 import Money
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_KEY_EVENT, ITEM_KIND_SIGHT, ITEM_KIND_TRAVEL, Itinerary, ItineraryDay


class Rule(StrEnum):
    """What an itinerary can get wrong."""

    LENGTH = "length"
    CALENDAR = "calendar"
    TRAVEL = "travel"
    CITY_MISSING = "city_missing"
    PLACE_UNSEEN = "place_unseen"
    KEY_DAY = "key_day"
    KEY_DAY_ELSEWHERE = "key_day_elsewhere"
    MUST_SEE = "must_see"
    PIN = "pin"
    REFUSED = "refused"
    STRENUOUS = "strenuous"
    DISLIKED = "disliked"
    OUT_OF_SEASON = "out_of_season"
    ELSEWHERE = "elsewhere"
    UNMARKED = "unmarked"
    REPEATED = "repeated"
    OVERFULL = "overfull"
    SCATTERED = "scattered"
    EMPTY_DAY = "empty_day"
    ALLOWANCE = "allowance"


@dataclass(frozen=True, slots=True)
class Violation:
    rule: Rule
    day: int = 0
    subject: str = ""  # the id of the item or place


def check(itinerary: Itinerary, trip: Trip) -> list[Violation]:
    if len(itinerary.days) != len(trip.days):
        return [Violation(Rule.LENGTH)]
    pairs = list(zip(trip.days, itinerary.days, strict=True))
    seen = {day.number: sights_of(written, trip) for day, written in pairs}
    found = [Violation(Rule.CITY_MISSING, 0, stop.place_id) for stop in trip.route.stops if not stop.days]
    for day, written in pairs:
        found += _check_frame(day, written)
        found += _check_sights(day, seen[day.number], trip)
    placed = {event_id(event) for day in trip.days for event in day.events}
    found += [Violation(Rule.KEY_DAY, 0, id) for id in map(event_id, trip.state.key_days) if id not in placed]
    found += [*_check_demands(seen, trip), *_check_repeats(seen, trip), *_check_open_days(seen, trip)]
    found += _check_stops(seen, trip)
    if itinerary.daily_allowance != (trip.daily_allowance() or Money()):
        found.append(Violation(Rule.ALLOWANCE))
    return found


def sights_of(written: ItineraryDay, trip: Trip) -> list[Sight]:
    """A day's sights as the atlas has them: what the day itself says of their hours and effort is not trusted."""
    demanded = {demand.sight.id: demand.sight for demand in trip.demands}
    items = (item for item in written.items if item.kind not in (ITEM_KIND_TRAVEL, ITEM_KIND_KEY_EVENT))
    return [demanded.get(item.id) or visit(item.id, item.name, written.place_id) for item in items]


def _check_frame(day: Day, written: ItineraryDay) -> Iterator[Violation]:
    if (written.day, written.date, written.place_id) != (day.number, day.date, day.place.id):
        yield Violation(Rule.CALENDAR, day.number)
    if [item.id for item in written.items if item.kind == ITEM_KIND_TRAVEL] != [each.id for each in day.journeys]:
        yield Violation(Rule.TRAVEL, day.number)
    events = {item.id for item in written.items if item.kind == ITEM_KIND_KEY_EVENT}
    for id in sorted(events ^ set(map(event_id, day.events))):
        yield Violation(Rule.KEY_DAY, day.number, id)
    for event in day.events:
        if event.place_id and not _is_near(day, event.place_id):
            yield Violation(Rule.KEY_DAY_ELSEWHERE, day.number, event_id(event))
    for item in written.items:
        if item.kind == ITEM_KIND_SIGHT and not item.unverified and atlas.load().get(item.id) is None:
            yield Violation(Rule.UNMARKED, day.number, item.id)


def _is_near(day: Day, target_id: str) -> bool:
    return km_to_reach(day.place.id, target_id) is not None or atlas.load().contains(target_id, day.place.id)


def _check_sights(day: Day, sights: list[Sight], trip: Trip) -> Iterator[Violation]:
    pinned = {demand.sight.id for demand in trip.demands if demand.day_is_possible and demand.day == day.number}
    for each in sights:
        if objection := trip.wishes.objection(each):
            yield Violation(Rule(objection), day.number, each.id)
        if each.id not in pinned and atlas.load().get(each.id) and not _is_near(day, each.id):
            yield Violation(Rule.ELSEWHERE, day.number, each.id)
    if too_much := strain(day, sights, trip.wishes):
        yield Violation(Rule(too_much), day.number)


def _check_demands(seen: dict[int, list[Sight]], trip: Trip) -> Iterator[Violation]:
    day_of = {each.id: number for number, sights in seen.items() for each in sights}
    for demand in trip.demands:
        if demand.day and day_of.get(demand.sight.id) != demand.day:
            yield Violation(Rule.PIN, demand.day, demand.sight.id)
        if demand.sight.id not in day_of:
            yield Violation(Rule.MUST_SEE, 0, demand.sight.id)


def _check_stops(seen: dict[int, list[Sight]], trip: Trip) -> Iterator[Violation]:
    """A stop must be seen, and not only slept in. Where no sights are known, some free time there will do."""
    for id in dict.fromkeys(day.place.id for day in trip.days):
        # Its own must-see, if that is missing, already says so.
        if trip.is_seen(id, seen) or any(
            d.sight in sights_at(id) and not (d.day or d.day_trip_to) for d in trip.demands
        ):
            continue
        has_free_time = any(day.hours and not seen[day.number] for day in trip.days if day.place.id == id)
        if trip.unused_sights(id, (each for sights in seen.values() for each in sights)) or not has_free_time:
            yield Violation(Rule.PLACE_UNSEEN, 0, id)


def _check_repeats(seen: dict[int, list[Sight]], trip: Trip) -> Iterator[Violation]:
    """Two ways to see one thing are both kept where the traveller named both."""
    demanded = {demand.sight.id for demand in trip.demands}
    ids = Counter(each.id for sights in seen.values() for each in sights)
    things = Counter(same_thing(each) for sights in seen.values() for each in sights)
    things.update(trip.seen_on_key_days)
    for number, sights in seen.items():
        for each in sights:
            if ids[each.id] > 1 or (things[same_thing(each)] > 1 and each.id not in demanded):
                yield Violation(Rule.REPEATED, number, each.id)


def _check_open_days(seen: dict[int, list[Sight]], trip: Trip) -> Iterator[Violation]:
    used = [each for sights in seen.values() for each in sights]
    unused: dict[str, list[Sight]] = {}
    for day in trip.days:
        if day.is_whole and not seen[day.number]:
            if day.place.id not in unused:
                unused[day.place.id] = trip.unused_sights(day.place.id, used)
            if any(not strain(day, [each], trip.wishes) for each in unused[day.place.id]):
                yield Violation(Rule.EMPTY_DAY, day.number)
