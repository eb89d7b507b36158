"""The themes that the traveller likes or would rather avoid."""

from signal_service.message import Clause
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.wishes.tastes import Taste, is_bare_list, taste_for
from signal_service.text.phrases import Hit
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Preference, PreferenceKind

_KINDS = values(PreferenceKind)


def read_preferences(reading: Reading) -> None:
    seen = set()
    for hit in reading.message.of("wish"):
        clause = reading.message.clause_at(hit.start)
        if hit.key in seen or not _can_hold_wish(reading, clause, hit):
            continue
        taste = _taste(reading, clause, hit)
        if taste in (Taste.LIKE, Taste.DISLIKE) or (taste == Taste.UNTOLD and _is_implied(reading, clause, hit)):
            seen.add(hit.key)
            _emit(reading, clause, hit, taste)


def _can_hold_wish(reading: Reading, clause: Clause, hit: Hit) -> bool:
    in_limit = any(limit.start <= hit.start < limit.end for limit in clause.of("limit"))
    is_idle = clause.index in reading.expense_clauses or clause.has("taste", "everyday")
    return clause.is_statement and not in_limit and not is_idle


def _taste(reading: Reading, clause: Clause, hit: Hit) -> Taste:
    """Some themes are worded with their own "not": "nothing too packed"."""
    if any(hit.start <= negation.start < hit.end for negation in clause.of("negation")):
        return Taste.LIKE
    return taste_for(reading.message, hit.start, hit.end)


def _is_implied(reading: Reading, clause: Clause, hit: Hit) -> bool:
    """With no word of liking, a theme is a wish in a request, in a bare list, or beside the trip or its party."""
    is_laid_out = clause.sentence in reading.trip_sentences or reading.has_signal("party")
    is_bare = is_bare_list(reading.message, clause)
    return is_bare or is_laid_out or clause.has("mood", "intent", "request") or hit.key in reading.topics["own_cue"]


def _emit(reading: Reading, clause: Clause, hit: Hit, taste: Taste) -> None:
    kind, topic = hit.key.split(".")
    standing = {wish.topic for wish in reading.state.preferences if not wish.avoid}
    avoid = taste == Taste.DISLIKE
    wish = Preference(
        kind=PreferenceKind.ValueType(_KINDS[kind]),
        topic=topic,
        text=reading.message.said(hit.start, hit.end),
        avoid=avoid,
        strenuous=not avoid and topic in reading.topics["strenuous"] and not clause.has("gentle"),
    )
    command = {"preference": wish, "remove": avoid and topic in standing}
    reading.emit(f"wish: {kind}", hit.start, hit.end, CUED if taste else IMPLIED, preference=command)
    # A trip has one class of lodging: asking for a hostel ends the wish for luxury.
    classes = reading.topics["lodging_classes"]
    for rival in sorted(standing.intersection(classes) - {topic}) if topic in classes and not avoid else ():
        dropped = {"preference": Preference(kind=wish.kind, topic=rival), "remove": True}
        reading.emit("wish: other lodging", hit.start, hit.end, preference=dropped)
