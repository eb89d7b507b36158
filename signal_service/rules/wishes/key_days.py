"""The days that are built around an event: a match, a talk, a wedding."""

from collections.abc import Iterator
from datetime import date

from signal_service.mentions.dates import Dates, Day
from signal_service.mentions.lengths import TripDay
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import Reading
from tripgraph.v1.facts_pb2 import KeyDay

_TRAVEL_CUES = frozenset({"start", "end", "leave"})


def read_key_days(reading: Reading) -> None:
    message = reading.message
    standing = {day.topic for day in reading.state.key_days}
    seen = set()
    for hit in message.of("event"):
        clause = message.clause_at(hit.start)
        if hit.key in seen or not clause.is_statement:
            continue
        day = KeyDay(topic=hit.key, text=message.said(hit.start, hit.end))
        is_called_off = clause.has("money", "cancel") or clause.has("taste_after", "dislike")
        if hit.key in standing and (is_called_off or message.is_denied(hit.start)):
            seen.add(hit.key)
            reading.emit("key day dropped", clause.start, clause.end, key_day={"key_day": day, "remove": True})
        elif any(_set_when(reading, each, clause, day) for each in _with_bare_neighbours(reading, clause)):
            seen.add(hit.key)
            _set_where(reading, clause, day)
            reading.emit("key day", clause.start, clause.end, key_day={"key_day": day})


def _with_bare_neighbours(reading: Reading, clause: Clause) -> Iterator[Clause]:
    """An event's day is in its clause, or, if that names no date, in one beside it that holds nothing else."""
    yield clause
    for step in () if any(reading.message.mentions(Dates, clause)) else (1, -1):
        other = reading.message.beside(clause, step)
        if other and reading.message.loose_words(other, "glue") <= 1:
            yield other


def _set_when(reading: Reading, dated: Clause, event: Clause, day: KeyDay) -> bool:
    message = reading.message
    for _, trip_day in message.mentions(TripDay, dated):
        day.day = trip_day.number
        return True
    if dated is not event and event.sentence in reading.trip_sentences:
        return False
    for at, dates in message.mentions(Dates, dated):
        found = dates.first.resolve(reading.today, reading.earliest_for(dates.first))
        is_spending = dates.first.days_ahead == 0 and dated.index in reading.expense_clauses
        if found is None or dates.last or is_spending or message.roles("date", at) & _TRAVEL_CUES:
            continue
        opens_trip = dated.has("place", "visit") and not reading.state.start_date
        reading.claimed |= set() if opens_trip else {at}
        if opens_trip or not _is_before_the_trip(reading, dates.first, found):
            day.date = found.isoformat()
            return True
    return False


def _is_before_the_trip(reading: Reading, said: Day, found: date) -> bool:
    """With the trip still weeks off, "I have a meeting tomorrow" is about life at home."""
    return said.days_ahead is not None and found.isoformat() < reading.state.start_date


def _set_where(reading: Reading, clause: Clause, day: KeyDay) -> None:
    for _, named in reading.message.mentions(Named, clause):
        entry = reading.entry(named)
        if entry and entry.kind == "venue":
            day.venue_id, day.place_id = entry.id, entry.parent_id
        elif entry and entry.id in reading.places:
            day.place_id = entry.id
