"""A trip as an iCalendar file (RFC 5545): one all-day event for each day."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from gateway.exports.document import language_of, title_of
from gateway.exports.phrases import phrases
from gateway.exports.prose import Said, line, shorten
from gateway.exports.schedule import Item, describe_day
from tripgraph import wording
from tripgraph.errors import FailedPreconditionError
from tripgraph.trip import in_force, pick
from tripgraph.v1.conversation_pb2 import TripArchive
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_TRAVEL

_LINE_OCTETS = 75
_LONGEST_SUMMARY = 120


def to_ics(archive: TripArchive) -> str:
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Tripgraph//Tripgraph//EN",
        "CALSCALE:GREGORIAN",
        f"X-WR-CALNAME:{_escape(title_of(archive))}",
        *(_days(archive) if any(day.date for day in archive.itinerary.days) else _whole_trip(archive)),
        "END:VCALENDAR",
    ]
    return "".join(f"{_fold(text)}\r\n" for text in lines)


def _days(archive: TripArchive) -> Iterator[str]:
    language = language_of(archive)
    words = phrases(language)
    for planned in archive.itinerary.days:
        day, place = describe_day(planned, language, Said()), line(planned.place_name)
        names = wording.listed([item.name for item in day.entries], language) or words["open_day"]
        # A journey names the place already.
        travels = any(item.kind == ITEM_KIND_TRAVEL for item in planned.items)
        yield from _event(
            archive,
            f"day-{planned.day}",
            planned.date,
            planned.date,
            SUMMARY=shorten(names if travels else f"{place}{words['colon']}{names}", _LONGEST_SUMMARY),
            LOCATION=place,
            DESCRIPTION="\n".join([day.title, *(_item(item, words) for item in day.entries), day.note]).strip(),
        )


def _whole_trip(archive: TripArchive) -> Iterator[str]:
    """One event for a trip that has dates but no plan."""
    state = in_force(archive.conversation.state)
    if not state.start_date:
        raise FailedPreconditionError(
            pick(
                language_of(archive),
                'A calendar needs dates, and this trip has no start date. Say one, such as "We leave on 10 April".',
                "日历需要日期，而这次旅行还没有出发日期。请先告诉我，例如“4月10日出发”。",
            )
        )
    return _event(archive, "trip", state.start_date, state.end_date or state.start_date, SUMMARY=title_of(archive))


def _item(item: Item, words: dict[str, str]) -> str:
    text = f"{item.part}{words['colon']}{item.name}" if item.part else item.name
    return " · ".join(filter(None, [text, item.other_name, item.details, item.effort, *item.marks, item.note]))


def _event(archive: TripArchive, name: str, first: str, last: str, **texts: str) -> Iterator[str]:
    """The UID stays and the sequence rises, so a calendar that imports a later export updates its events."""
    conversation = archive.conversation
    yield "BEGIN:VEVENT"
    yield f"UID:{conversation.id}-{name}@tripgraph"
    yield f"SEQUENCE:{conversation.version}"
    yield f"DTSTAMP:{conversation.update_time.ToDatetime():%Y%m%dT%H%M%SZ}"
    yield f"DTSTART;VALUE=DATE:{date.fromisoformat(first):%Y%m%d}"
    yield f"DTEND;VALUE=DATE:{date.fromisoformat(last) + timedelta(days=1):%Y%m%d}"
    yield from (f"{field}:{_escape(text)}" for field, text in texts.items() if text)
    yield "TRANSP:TRANSPARENT"
    yield "END:VEVENT"


def _escape(text: str) -> str:
    return re.sub(r"[\\;,]", r"\\\g<0>", text).replace("\n", "\\n")


def _fold(text: str) -> str:
    """Breaks a line at 75 octets, never inside a character."""
    pieces, used = [], 0
    for letter in text:
        size = len(letter.encode())
        if used + size > _LINE_OCTETS:
            pieces.append("\r\n ")
            used = 1
        pieces.append(letter)
        used += size
    return "".join(pieces)
