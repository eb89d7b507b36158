"""The itinerary as a reader sees it: stays, their days, and what each day holds."""

from dataclasses import dataclass
from itertools import groupby

from gateway.exports.phrases import phrases
from gateway.exports.prose import Said, capital, line
from tripgraph import wording
from tripgraph.enums import word
from tripgraph.trip import pick
from tripgraph.v1 import itinerary_pb2
from tripgraph.v1.itinerary_pb2 import DayPart, ItemKind, Itinerary, ItineraryDay, ItineraryItem

_MOST_TAGS = 2


@dataclass(frozen=True)
class Item:
    kind: str
    part: str
    name: str
    other_name: str
    details: str
    effort: str
    marks: list[str]
    note: str


@dataclass(frozen=True)
class Day:
    title: str
    date: str
    entries: list[Item]
    note: str


@dataclass(frozen=True)
class Stay:
    name: str
    span: str
    length: str
    dates: str
    days: list[Day]


def stays(itinerary: Itinerary, language: str, said: Said) -> list[Stay]:
    """Each run of days in one place."""
    runs = [list(days) for _, days in groupby(itinerary.days, lambda day: day.place_id)]
    return [
        Stay(
            name=line(run[0].place_name),
            span=_span(run[0].day, run[-1].day, language),
            length=wording.days(len(run), language),
            dates=wording.date_range(run[0].date, run[-1].date, language),
            days=[describe_day(day, language, said) for day in run],
        )
        for run in runs
    ]


def describe_day(day: ItineraryDay, language: str, said: Said) -> Day:
    note = said.once(day.note)
    return Day(
        title=capital(wording.day_of_trip(day.day, language)),
        date=wording.calendar_date(day.date, language, year=False, weekday=True) if day.date else "",
        entries=[_item(item, language) for item in day.items],
        note=note if note or day.items else phrases(language)["open_day"],
    )


def _span(first: int, last: int, language: str) -> str:
    if first == last:
        return capital(wording.day_of_trip(first, language))
    return pick(language, f"Days {first}–{last}", f"第{first}–{last}天")


def _item(item: ItineraryItem, language: str) -> Item:
    words = phrases(language)
    details = [
        words["hours"].format(f"{item.hours:.3g}") if item.hours else "",
        *item.tags[:_MOST_TAGS],
    ]
    marks = {
        "key_event": item.kind == itinerary_pb2.ITEM_KIND_KEY_EVENT,
        "pinned": item.pinned,
        "unverified": item.unverified,
    }
    return Item(
        kind=word(ItemKind, item.kind),
        part=words.get(word(DayPart, item.part), ""),
        name=capital(line(item.name)),
        other_name="" if item.other_name == item.name else line(item.other_name),
        details=" · ".join(filter(None, details)),
        effort=words.get(f"effort_{item.effort}", ""),
        marks=[words[mark] for mark, holds in marks.items() if holds],
        note=line(item.note),
    )
