"""Turns a day and its sights into what the traveller reads."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from reasoning_service.planner.days import MONDAY, WHOLE_DAY, Day, Journey, event_id
from reasoning_service.planner.pace import is_long_day
from reasoning_service.planner.places import base_of, is_evening_sight, sights_at
from reasoning_service.planner.trip import Trip
from reasoning_service.planner.wishes import MODERATE, is_strenuous
from tripgraph import atlas, wording
from tripgraph.atlas.sights import OUTING_HOURS, Sight
from tripgraph.routes.distance import km_between
from tripgraph.routes.seasons import is_out_of_season
from tripgraph.tags import TAGS
from tripgraph.trip import pick
from tripgraph.v1.facts_pb2 import CONCERN_FOOD, KeyDay
from tripgraph.v1.itinerary_pb2 import (
    DAY_PART_AFTERNOON,
    DAY_PART_ALL_DAY,
    DAY_PART_EVENING,
    DAY_PART_MORNING,
    DAY_PART_UNSPECIFIED,
    ITEM_KIND_KEY_EVENT,
    ITEM_KIND_SIGHT,
    ITEM_KIND_TRAVEL,
    DayPart,
    ItineraryDay,
    ItineraryItem,
)

_BEST_EARLY = frozenset({"market", "wildlife"})
_OUT_OF_TOWN_KM = 20
_A_LIGHT_DAY_HOURS = 3
_MOST_OF_A_DAY_HOURS = 6


def write_day(trip: Trip, day: Day, sights: Sequence[Sight]) -> ItineraryDay:
    """The sights stand in the order given."""
    language = trip.language
    left_behind = day.arrival.start.id if day.arrival else None
    before = [d.sight for d in trip.demands if d.base_id == left_behind and d.day == day.number and d.sight in sights]
    there = [each for each in sights if each not in before]
    items = [_sight_item(trip, day, each, DAY_PART_MORNING) for each in before]
    if day.arrival:
        items.append(_journey_item(day.arrival, DAY_PART_AFTERNOON if before else DAY_PART_MORNING, language))
    items += [_event_item(event, language) for event in day.events]
    items += [_sight_item(trip, day, each, part) for each, part in zip(there, _parts(day, there), strict=True)]
    if day.departure:
        is_late = day.arrival or is_long_day(day, there, trip.wishes)
        leaving = DAY_PART_EVENING if is_late else DAY_PART_AFTERNOON if there else DAY_PART_UNSPECIFIED
        items.append(_journey_item(day.departure, leaving, language))
    return ItineraryDay(
        day=day.number,
        date=day.date,
        place_id=day.place.id,
        place_name=day.place.name,
        items=items,
        note=sentences(_day_remarks(trip, day, sights), language),
    )


def in_walking_order(sights: Sequence[Sight]) -> list[Sight]:
    """From one end of the day's sights to the nearest next: markets and animals early, and baths and nightlife last."""
    left = list(sights)
    path: list[Sight] = []
    while left:
        if path:
            path.append(min(left, key=lambda each: (_time_of_day(each), km_between(path[-1], each))))
        else:
            path.append(min(left, key=lambda a: (_time_of_day(a), -max(km_between(a, b) for b in left), a.rank)))
        left.remove(path[-1])
    return path


def _time_of_day(sight: Sight) -> int:
    if is_evening_sight(sight):
        return 3
    if "hot_spring" in sight.tags and sight.hours < OUTING_HOURS:
        return 2
    return 0 if sight.hours >= OUTING_HOURS or sight.tags & _BEST_EARLY else 1


def sentences(parts: Iterator[tuple[str, str]], language: str) -> str:
    """Joins sentences that are given in English and Chinese."""
    return pick(language, " ", "").join(pick(language, *part) for part in parts)


def tag_names(tags: frozenset[str], language: str) -> list[str]:
    return [pick(language, *names) for tag, names in TAGS.items() if tag in tags]


def _parts(day: Day, sights: Sequence[Sight]) -> Iterator["DayPart.ValueType"]:
    """A light day is stretched over morning and afternoon."""
    after_dark = [] if day.departure else list(takewhile(is_evening_sight, reversed(sights)))[:2]
    done = day.arrival.hours if day.arrival else 0.0
    noon = min(max((done + sum(each.hours for each in sights if each not in after_dark)) / 2, 1.5), 3.5)
    for each in sights:
        if day.events:
            yield DAY_PART_UNSPECIFIED
        elif each.hours >= _MOST_OF_A_DAY_HOURS and not day.arrival:
            yield DAY_PART_ALL_DAY
        elif each in after_dark:
            yield DAY_PART_EVENING
        elif done + min(each.hours / 2, 1.5) <= noon or (day.departure and not day.arrival):
            yield DAY_PART_MORNING
        else:
            yield DAY_PART_AFTERNOON
        done += each.hours


def _journey_item(journey: Journey, part: "DayPart.ValueType", language: str) -> ItineraryItem:
    whole_day = journey.hours >= WHOLE_DAY
    return ItineraryItem(
        id=journey.id,
        kind=ITEM_KIND_TRAVEL,
        name=f"{journey.start.name} → {journey.end.name}",
        hours=0 if whole_day or journey.km is None else journey.hours,
        note=pick(language, *_journey_remark(journey)),
        part=DAY_PART_ALL_DAY if whole_day else part,
    )


def _journey_remark(journey: Journey) -> tuple[str, str]:
    if journey.km is None:
        return "The distance is not known, so half a day is set aside.", "距离不详，先留出半天。"
    km = f"{int(round(journey.km, -2 if journey.km >= 1000 else -1 if journey.km >= 20 else 0)):,}"
    if journey.hours >= WHOLE_DAY:
        return (
            f"About {km} km in a straight line: a long flight, which takes the day and may land on the next.",
            f"直线距离约{km}公里，长途飞行，留出全天，可能次日才到。",
        )
    return f"About {km} km in a straight line.", f"直线距离约{km}公里。"


def _event_item(event: KeyDay, language: str) -> ItineraryItem:
    venue = atlas.load().get(event.venue_id)
    note = pick(language, f"At {venue.name_en}.", f"地点：{venue.name_zh}。") if venue else ""
    name = event.text or event.topic.replace("_", " ")
    return ItineraryItem(id=event_id(event), kind=ITEM_KIND_KEY_EVENT, name=name, note=note)


def _sight_item(trip: Trip, day: Day, sight: Sight, part: "DayPart.ValueType") -> ItineraryItem:
    language = trip.language
    other_name = pick(language, sight.name_zh, sight.name_en)
    return ItineraryItem(
        id=sight.id,
        kind=ITEM_KIND_SIGHT,
        name=next((d.name(language) for d in trip.demands if d.sight.id == sight.id), sight.name(language)),
        other_name=other_name if other_name != sight.name(language) else "",
        hours=sight.hours,
        effort=sight.effort,
        tags=tag_names(sight.tags, language),
        note=sentences(_sight_remarks(trip, day, sight), language),
        pinned=any(d.day_is_possible and d.sight.id == sight.id for d in trip.demands),
        unverified=atlas.load().get(sight.id) is None,
        part=part,
    )


def _sight_remarks(trip: Trip, day: Day, sight: Sight) -> Iterator[tuple[str, str]]:
    wishes = trip.wishes
    if sight.id in wishes.asked_for:
        yield "You asked for this.", "你点名要去。"
    km = km_between(sight, base_of(day.place.id))
    if km >= _OUT_OF_TOWN_KM and sight.hours >= OUTING_HOURS:
        about = 5 * round(km / 5)
        yield f"About {about} km out; the hours include the way there.", f"离市区约{about}公里，时长含往返。"
    if wishes.easy_only and is_strenuous(sight):
        yield "Kept against your limit, because you pinned it.", "与你的身体限制冲突，因你固定了它才保留。"
    elif wishes.easy_only and not sight.effort:
        yield "Ask ahead how tiring it is.", "体力强度不详，请先确认。"
    elif wishes.wheelchair and sight.effort == MODERATE:
        yield "Ask about a step-free way.", "请先问清无障碍路线。"
    elif wishes.children and is_strenuous(sight):
        yield "Hard on small legs: ask about a cable car or a short way.", "对孩子较累，可问问有无缆车或短线。"
    if is_out_of_season(sight.id, day.months):
        yield "Out of season: check that it is open.", "不在当季，请先确认是否开放。"
    if day.weekday == MONDAY and "museum" in sight.tags:
        yield "Many museums close on Mondays: check first.", "不少场馆周一闭馆，请先确认。"
    if "food" in sight.tags:
        diets = [
            wording.limit(limit, trip.language) for limit in trip.state.constraints if CONCERN_FOOD in limit.concerns
        ]
        if diets:
            yield f"When you eat here: {'; '.join(diets)}.", f"用餐留意：{'；'.join(diets)}。"


def _day_remarks(trip: Trip, day: Day, sights: Sequence[Sight]) -> Iterator[tuple[str, str]]:
    name = day.place.name
    if day.first_at_altitude:
        yield f"{name} lies above 3,000 m: take the first day slowly.", f"{name}海拔3000米以上，第一天慢慢适应。"
    if day.events and day.journeys:
        yield "The key day falls on a travel day: leave a wide margin.", "关键日与赶路在同一天，请多留余量。"
    elif day.events:
        yield "Fit the rest of the day around this.", "当天其余安排以此为准。"
    elif is_long_day(day, sights, trip.wishes):
        yield "A long day: start early, and leave your bags on the way.", "这天较赶，请早出发，途中寄存行李。"
    elif sights:
        if day.is_whole and sum(each.hours for each in sights) < _A_LIGHT_DAY_HOURS:
            yield "The rest of the day is free.", "其余时间自由安排。"
    elif day.hours and not sights_at(day.place.id):
        yield f"Left open: I know no sights in {name}.", f"留空：我没有{name}的景点资料。"
    elif day.is_whole:
        yield (
            f"Left open: I know of nothing more in {name} that suits this trip.",
            f"留空：{name}没有更多适合这次行程的景点资料了。",
        )
    elif day.arrival and not day.departure and day.arrival.hours < WHOLE_DAY:
        yield "Arrive, check in and rest.", "抵达后入住休息。"
