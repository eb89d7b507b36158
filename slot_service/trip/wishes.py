"""Limits, preferences, venues and key days."""

import re

from slot_service import limits, sanitiser
from slot_service.lists import check_room, first, put, take
from slot_service.money import amounts
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys
from tripgraph.atlas import fold
from tripgraph.money import decimal_text
from tripgraph.tags import TAGS
from tripgraph.v1 import facts_pb2
from tripgraph.v1.facts_pb2 import Constraint, ConstraintKind, KeyDay, Money, Preference, PreferenceKind
from tripgraph.v1.signal_pb2 import ConstraintCommand, KeyDayCommand, PreferenceCommand, VenueCommand

_TOPIC_LENGTH = 60
# A form gives a limit or a wish only its kind and its text, so what the planner needs is filled in from those.
_USUAL_CONCERNS = {
    facts_pb2.CONSTRAINT_KIND_MOBILITY: [facts_pb2.CONCERN_EFFORT],
    facts_pb2.CONSTRAINT_KIND_DIET: [facts_pb2.CONCERN_FOOD],
}
_TOPICS_BY_NAME = {fold(name): tag for tag, names in TAGS.items() for name in (tag.replace("_", " "), *names)}
_LUXURY = re.compile("luxur|(five|5).star|豪华|奢华|五星")


def change_constraint(turn: Turn, command: ConstraintCommand) -> None:
    given, held = command.constraint, turn.state.constraints
    key = keys.constraint(given)
    if command.remove:
        _lift(turn, given, key)
        return
    text = sanitiser.clean_text(turn, given.text, key)
    kind = given.kind if given.kind in ConstraintKind.values()[1:] else facts_pb2.CONSTRAINT_KIND_OTHER
    limit = Constraint(
        kind=kind,
        topic=_topic(turn, given.topic or text, key),
        text=text,
        hard=given.hard or kind == facts_pb2.CONSTRAINT_KIND_HEALTH,
        concerns=sorted(set(given.concerns)) or _USUAL_CONCERNS.get(kind, []),
        cap_per=given.cap_per,
        evidence=turn.evidence,
    )
    if given.HasField("cap"):
        currency = amounts.currency_of(turn, given.cap, key)
        limit.cap.CopyFrom(Money(amount=decimal_text(amounts.positive(given.cap, currency, key)), currency=currency))
    old = first(held, lambda other: (other.kind, other.topic) == (kind, limit.topic))
    if old is None or turn.is_edit or (old.hard, old.cap) != (limit.hard, limit.cap):
        put(held, limit, lambda other: other == old)
    check_room(len(held), limits.CONSTRAINTS, key, "limits", "限制条件")


def change_preference(turn: Turn, command: PreferenceCommand) -> None:
    given, held = command.preference, turn.state.preferences
    key = keys.preference(given)
    text = sanitiser.clean_text(turn, given.text, key)
    topic = _topic(turn, given.topic or _wish_topic(given, text), key)
    if command.remove:
        _check_removed(turn, take(held, lambda other: other.topic == topic), key, "wish", topic)
        return
    kind = given.kind if given.kind in PreferenceKind.values()[1:] else facts_pb2.PREFERENCE_KIND_ACTIVITY
    wish = Preference(kind=kind, topic=topic, text=text, avoid=given.avoid)
    wish.strenuous = given.strenuous or (topic == "hiking" and not given.topic)
    wish.evidence.CopyFrom(turn.evidence)
    old = first(held, lambda other: other.topic == topic)
    if old is None or turn.is_edit or (old.avoid, old.strenuous) != (wish.avoid, wish.strenuous):
        put(held, wish, lambda other: other.topic == topic)
    check_room(len(held), limits.PREFERENCES, key, "wishes", "偏好")


def change_venue(turn: Turn, command: VenueCommand) -> None:
    venue, held = sanitiser.venue(turn, command.venue), turn.state.venues
    if command.remove:
        removed = take(held, lambda other: other.id == venue.id)
        _check_removed(turn, removed, keys.venue(venue), "venue", venue.name)
        return
    venue.place_id = venue.place_id or _only_destination(turn)
    put(held, venue, lambda other: other.id == venue.id)
    check_room(len(held), limits.VENUES, keys.venue(venue), "venues", "景点")


def change_key_day(turn: Turn, command: KeyDayCommand) -> None:
    given, held = command.key_day, turn.state.key_days
    key = keys.key_day(given)
    text = sanitiser.clean_text(turn, given.text, key)
    topic = _topic(turn, given.topic or text, key)
    if command.remove:
        _check_removed(turn, take(held, lambda other: other.topic == topic), key, "key day", topic)
        return
    old = first(held, lambda other: other.topic == topic) or KeyDay()
    day = KeyDay(topic=topic, text=text or old.text, date=old.date, day=old.day, evidence=turn.evidence)
    if given.date or given.day:
        day.date = given.date and sanitiser.calendar_day(given.date, key).isoformat()
        day.day = given.day if given.day in (0, -1) else sanitiser.day_count(given.day, key)
    day.venue_id = sanitiser.known_place_id(turn, given.venue_id, key) or old.venue_id
    venue = turn.policy.atlas.get(given.venue_id)
    named = sanitiser.known_place_id(turn, given.place_id, key) or (venue.parent_id if venue else "")
    day.place_id = named or old.place_id or _only_destination(turn)
    put(held, day, lambda other: other.topic == topic)
    check_room(len(held), limits.KEY_DAYS, key, "key days", "关键日")


def _lift(turn: Turn, given: Constraint, key: str) -> None:
    if not (given.kind or given.topic):
        raise sanitiser.no_operation(key)
    topic = given.topic and _topic(turn, given.topic, key)
    lifted = take(turn.state.constraints, lambda limit: given.kind in (0, limit.kind) and topic in ("", limit.topic))
    _check_removed(turn, lifted, key, "limit", topic or key)


def _topic(turn: Turn, words: str, key: str) -> str:
    topic = fold(sanitiser.clean_text(turn, words, key)).replace(" ", "_")[:_TOPIC_LENGTH]
    if not topic:
        raise RefusedError(key, "The command needs a topic or a text.", "没看出具体是什么要求。")
    return topic


def _wish_topic(wish: Preference, text: str) -> str:
    if wish.kind == facts_pb2.PREFERENCE_KIND_LODGING and _LUXURY.match(fold(text)):
        return "luxury"
    return _TOPICS_BY_NAME.get(fold(text), text)


def _only_destination(turn: Turn) -> str:
    destinations = turn.state.destinations
    return destinations[0].id if len(destinations) == 1 else ""


def _check_removed(turn: Turn, removed: object, key: str, thing: str, name: str) -> None:
    """In chat, denying what the trip never had is no fault."""
    if not removed and turn.is_edit:
        raise UnknownError(key, f"The trip has no {thing} {sanitiser.shown(name)}.", "行程里没有这一项。")
