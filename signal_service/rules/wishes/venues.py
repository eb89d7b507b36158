"""The venues that the traveller wants to see, or refuses."""

from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.wishes.tastes import Taste, taste_for
from tripgraph.atlas import Entry
from tripgraph.v1.facts_pb2 import Venue

_MOST_VENUES = 40


def read_venues(reading: Reading) -> None:
    message = reading.message
    seen: set[str] = set()
    for at, named in message.mentions(Named):
        clause = message.clause_at(at)
        entry = reading.entry(named) if named.is_venue else None
        if entry is None or entry.id in seen or len(seen) >= _MOST_VENUES or message.roles("venue", at):
            continue
        if len({each.parent_id for each in named.entries if each.kind == "venue"}) > 1 and not _is_on_trip(
            reading, entry
        ):
            continue  # Which Disneyland?
        taste = Taste.DISLIKE if clause.has("money", "cancel") else taste_for(message, at, at + 1)
        if _is_meant(reading, clause, taste):
            seen.add(entry.id)
            reading.trip_sentences |= set() if reading.places else {clause.sentence}
            venue = Venue(id=entry.id, place_id=entry.parent_id, refused=taste == Taste.DISLIKE)
            reading.emit("venue refused" if venue.refused else "venue", at, at + 1, venue={"venue": venue})


def _is_on_trip(reading: Reading, venue: Entry) -> bool:
    return any(reading.atlas.contains(id, venue.id) for id in reading.places)


def _is_meant(reading: Reading, clause: Clause, taste: Taste) -> bool:
    if clause.index in reading.expense_clauses or clause.has("place_verb", "some_day") or taste == Taste.INDIFFERENT:
        return False
    if taste == Taste.DISLIKE and clause.aside == "past":
        after = reading.message.beside(clause, 1)
        return after is not None and after.has("trip", "drop_it", "not_going")
    if not reading.tells_of_trip(clause):
        return False
    if taste != Taste.UNTOLD:
        return True
    is_listed = reading.message.loose_words(clause, "link", "glue", "when") <= 2 and not clause.has("place_remark")
    is_planned = clause.has("mood", "intent", "request") or clause.has("event")
    return clause.subject != "companion" and (is_listed or is_planned or clause.sentence in reading.trip_sentences)
