"""What the traveller likes or would rather avoid, the venues that they name, and the days built around an event."""

from signal_service.mentions.dates import Dates
from signal_service.mentions.lengths import TripDay
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import CUED, IMPLIED, Reading
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import KeyDay, Preference, PreferenceKind, Venue

_KINDS = values(PreferenceKind)
_MOST_VENUES = 40


def _is_wished(reading: Reading, clause: Clause) -> bool:
    return clause.is_statement and clause.index not in reading.expense_clauses


def _is_unwanted(reading: Reading, clause: Clause, at: int) -> bool:
    """By a "not" or a dislike before it, with no word of liking between; or by a dislike that ends the clause."""
    likes = [hit.start for hit in clause.of("stance", "like") if hit.start < at]
    dislikes = [hit for hit in clause.of("stance", "dislike") if hit.start != at]
    if any(hit.start > at and clause.end - hit.end <= 1 for hit in dislikes):
        return True
    before = [hit.end for hit in dislikes if hit.start < at]
    return reading.message.is_denied(at) or (bool(before) and before[-1] >= max(likes, default=0))


def read_preferences(reading: Reading) -> None:
    message = reading.message
    standing = {wish.topic for wish in reading.state.preferences}
    seen = set()
    for hit in message.of("wish"):
        clause = message.clause_at(hit.start)
        kind, topic = hit.key.split(".")
        in_limit = any(limit.start <= hit.start < limit.end for limit in clause.of("limit"))
        if topic in seen or in_limit or not _is_wished(reading, clause):
            continue
        unwanted = _is_unwanted(reading, clause, hit.start) or clause.has("stance", "lifted")
        liked = clause.has("stance", "like") or clause.has("mood", "intent", "request")
        listed = message.loose_words(clause, "wish", "link", "glue") <= 1
        if not (
            unwanted or liked or listed or clause.sentence in reading.trip_sentences or reading.has_signal("party")
        ):
            continue
        seen.add(topic)
        wish = Preference(
            kind=PreferenceKind.ValueType(_KINDS[kind]),
            topic=topic,
            text=message.said(hit.start, hit.end),
            avoid=unwanted,
            strenuous=not unwanted and topic in reading.topics["strenuous"] and not clause.has("stance", "gentle"),
        )
        command = {"preference": wish, "remove": unwanted and topic in standing}
        reading.emit(f"wish: {kind}", hit.start, hit.end, CUED if liked else IMPLIED, preference=command)
        if kind == "lodging" and not unwanted:
            _drop_rival_lodging(reading, topic, standing, hit.start, hit.end)


def _drop_rival_lodging(reading: Reading, topic: str, standing: set[str], start: int, end: int) -> None:
    """A trip has one class of lodging: asking for a hostel ends the wish for luxury."""
    classes = reading.topics["lodging_classes"]
    for rival in sorted(standing.intersection(classes) - {topic}) if topic in classes else ():
        wish = Preference(kind=PreferenceKind.ValueType(_KINDS["lodging"]), topic=rival)
        reading.emit("wish: other lodging", start, end, preference={"preference": wish, "remove": True})


def read_venues(reading: Reading) -> None:
    message = reading.message
    seen: set[str] = set()
    for at, named in message.mentions(Named):
        clause = message.clause_at(at)
        entry = reading.entry(named) if message.tokens[at].kinds == ("venue",) else None
        if entry is None or entry.id in seen or len(seen) >= _MOST_VENUES or not reading.tells_of_trip(clause):
            continue
        if message.roles("venue", at) or (clause.subject == "companion" and not clause.has("stance", "like")):
            continue
        refused = _is_unwanted(reading, clause, at) or clause.has("money", "cancel")
        wished = clause.has("stance", "like") or clause.has("mood", "intent", "request") or clause.has("event")
        listed = message.loose_words(clause, "link", "glue", "when") <= 2
        if (refused or wished or listed or clause.sentence in reading.trip_sentences) and (
            clause.index not in reading.expense_clauses
        ):
            seen.add(entry.id)
            reading.trip_sentences |= set() if reading.places else {clause.sentence}
            venue = Venue(id=entry.id, place_id=entry.parent_id, refused=refused)
            reading.emit("venue refused" if refused else "venue", at, at + 1, venue={"venue": venue})


def read_key_days(reading: Reading) -> None:
    message = reading.message
    standing = {day.topic for day in reading.state.key_days}
    seen = set()
    for hit in message.of("event"):
        clause = message.clause_at(hit.start)
        if hit.key in seen or not clause.is_statement:
            continue
        day = KeyDay(topic=hit.key, text=message.said(hit.start, hit.end))
        if hit.key in standing and (clause.has("money", "cancel") or message.is_denied(hit.start)):
            seen.add(hit.key)
            reading.emit("key day dropped", clause.start, clause.end, key_day={"key_day": day, "remove": True})
        elif _set_when(reading, clause, day):
            seen.add(hit.key)
            _set_where(reading, clause, day)
            reading.emit("key day", clause.start, clause.end, key_day={"key_day": day})


def _set_when(reading: Reading, clause: Clause, day: KeyDay) -> bool:
    """Takes the day from the event's clause, or from a clause beside it that holds nothing else."""
    message = reading.message
    beside = [message.beside(clause, step) for step in (1, -1)]
    for each in [clause, *(other for other in beside if other and message.loose_words(other, "glue") <= 1)]:
        for _, trip_day in message.mentions(TripDay, each):
            day.day = trip_day.number
            return True
        for at, dates in message.mentions(Dates, each):
            cues = message.roles("date", at)
            opens_trip = each.has("place", "visit") and not reading.state.start_date
            if (
                dates.last
                or cues & {"start", "end", "leave"}
                or (each is not clause and clause.sentence in reading.trip_sentences)
            ):
                continue
            if dates.first.days_ahead == 0 and each.index in reading.expense_clauses:
                continue
            if found := dates.first.resolve(reading.today, reading.earliest_for(dates.first)):
                day.date = found.isoformat()
                reading.claimed |= set() if opens_trip else {at}
                return True
    return False


def _set_where(reading: Reading, clause: Clause, day: KeyDay) -> None:
    for _, named in reading.message.mentions(Named, clause):
        entry = reading.entry(named)
        if entry and entry.kind == "venue":
            day.venue_id, day.place_id = entry.id, entry.parent_id
        elif entry and entry.id in reading.places:
            day.place_id = entry.id
