"""The slots that outline a trip: its goal, places, time and party."""

from slot_service.slots.builder import Role, SlotBuilder, ceiling
from tripgraph import atlas, keys, wording
from tripgraph.trip import in_force
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import (
    EDGE_TYPE_CONSTRAINT,
    EDGE_TYPE_DETERMINE,
    EDGE_TYPE_ENABLE,
    NODE_TYPE_BELIEF,
    NODE_TYPE_CONSTRAINT,
    NODE_TYPE_FACT,
    NODE_TYPE_PREFERENCE,
)
from tripgraph.v1.facts_pb2 import KeyDay, Place, Venue
from tripgraph.v1.graph_pb2 import LAYER_INTENT, LAYER_PREFERENCE, LAYER_REQUIREMENT, LAYER_RISK
from tripgraph.v1.state_pb2 import TripState

_GOAL = Role(NODE_TYPE_BELIEF, LAYER_INTENT, 1.0, [graph_pb2.FAMILY_GOAL], computed=True)
_ORIGIN = Role(NODE_TYPE_FACT, LAYER_REQUIREMENT, 0.6, [graph_pb2.FAMILY_TRANSPORT])
_PLACE = Role(NODE_TYPE_FACT, LAYER_REQUIREMENT, 0.9, [graph_pb2.FAMILY_PLACE])
_DURATION = Role(NODE_TYPE_CONSTRAINT, LAYER_REQUIREMENT, 0.85, [graph_pb2.FAMILY_TIME])
_DATES = Role(NODE_TYPE_CONSTRAINT, LAYER_REQUIREMENT, 0.75, [graph_pb2.FAMILY_TIME])
_PEOPLE = Role(NODE_TYPE_FACT, LAYER_REQUIREMENT, 0.8, [graph_pb2.FAMILY_PARTY])
# These stand for one part of the trip. They have no family, so only a note that names them is anchored there.
_ONE_OF_SEVERAL_PLACES = _PLACE._replace(families=())
_STAY = Role(NODE_TYPE_FACT, LAYER_REQUIREMENT, 0.7)
_VENUE = Role(NODE_TYPE_PREFERENCE, LAYER_PREFERENCE, 0.6)
_KEY_DAY = Role(NODE_TYPE_CONSTRAINT, LAYER_RISK, 0.9)

_PLACES_IN_GOAL = 3


def add_goal(builder: SlotBuilder, state: TripState) -> None:
    live = in_force(state)
    where, days = _where(builder, live), wording.days(live.days, builder.language) if live.days else ""
    if where:
        label = builder.say(f"{days} in {where}" if days else f"Trip to {where}", f"{where}{days}之旅")
    else:
        label = builder.say(f"A trip of {days}" if days else "Plan a trip", f"{days}的旅行" if days else "规划一次旅行")
    builder.node(keys.GOAL, _GOAL, label)


def _where(builder: SlotBuilder, state: TripState) -> str:
    places, scope = state.destinations, state.scope
    if scope.id and all(atlas.load().contains(scope.id, place.id) for place in places):
        return scope.name
    names = [place.name for place in places[:_PLACES_IN_GOAL]]
    if more := len(places) - len(names):
        return builder.say(f"{', '.join(names)} and {more} more", f"{'、'.join(names)}等{len(places)}地")
    return wording.listed(names, builder.language)


def add_places(builder: SlotBuilder, state: TripState) -> None:
    origin, scope, places = state.origin, state.scope, state.destinations
    if origin.id:
        _add_place(builder, keys.ORIGIN, _ORIGIN, builder.say(f"From {origin.name}", f"从{origin.name}出发"), origin)
    scope_id = scope.id if all(place.id != scope.id for place in places) else ""
    if scope_id:
        _add_place(builder, keys.SCOPE, _PLACE, scope.name, scope)
    for place in places:
        key = keys.destination(place.id)
        _add_place(builder, key, _PLACE if len(places) == 1 else _ONE_OF_SEVERAL_PLACES, place.name, place)
        if scope_id and atlas.load().contains(scope_id, place.id):
            builder.prescribe(key, keys.SCOPE, EDGE_TYPE_DETERMINE)
        if place.days:
            _add_stay(builder, place, repeats_total=len(places) == 1 and place.days == state.days)
    if origin.id:
        first_stop = keys.destination(places[0].id) if places else keys.GOAL
        builder.suggest(keys.ORIGIN, keys.SCOPE if scope_id else first_stop, EDGE_TYPE_DETERMINE)
    for venue in state.venues:
        _add_venue(builder, venue)
    for day in state.key_days:
        _add_key_day(builder, day)


def _add_place(builder: SlotBuilder, key: str, role: Role, label: str, place: Place) -> None:
    value = builder.node(key, role, label, place.evidence, at_most=ceiling(place.unverified)).value.place
    value.id, value.name, value.unverified = place.id, place.name, place.unverified


def _add_stay(builder: SlotBuilder, place: Place, *, repeats_total: bool) -> None:
    key = keys.stay(place.id)
    if repeats_total and key not in builder.locked and key not in builder.paused:
        return
    days = wording.days(place.days, builder.language)
    label = builder.say(f"{days} in {place.name}", f"{place.name}{days}")
    builder.node(key, _STAY, label, place.days_evidence, at_most=ceiling(place.days_inherited)).value.days = place.days
    builder.prescribe(key, keys.destination(place.id), EDGE_TYPE_DETERMINE)


def _add_venue(builder: SlotBuilder, venue: Venue) -> None:
    key, city = keys.venue(venue), keys.destination(venue.place_id)
    label = (builder.say("Skip: ", "不去：") if venue.refused else builder.say("See: ", "想去：")) + venue.name
    value = builder.node(key, _VENUE, label, venue.evidence, at_most=ceiling(venue.unverified)).value.venue
    value.CopyFrom(venue)
    value.ClearField("evidence")
    edge_type = EDGE_TYPE_CONSTRAINT if venue.refused else EDGE_TYPE_ENABLE
    if city in builder.nodes:
        builder.prescribe(key, city, edge_type)
    else:
        builder.suggest(key, keys.GOAL, edge_type)


def _add_key_day(builder: SlotBuilder, day: KeyDay) -> None:
    key, city = keys.key_day(day), keys.destination(day.place_id)
    label = builder.say("Key day: ", "关键日：") + wording.key_day(day, builder.language)
    value = builder.node(key, _KEY_DAY, label, day.evidence).value.key_day
    value.CopyFrom(day)
    value.ClearField("evidence")
    builder.prescribe(key, city if city in builder.nodes else keys.GOAL, EDGE_TYPE_CONSTRAINT)


def add_time(builder: SlotBuilder, state: TripState) -> None:
    days, start, end, evidence = state.days, state.start_date, state.end_date, state.evidence
    if days:
        label = builder.say("Length: ", "总时长：") + wording.days(days, builder.language)
        builder.node(keys.DURATION, _DURATION, label, evidence.get("days")).value.days = days
    if start or end:
        label = builder.say("Dates: ", "日期：") + wording.date_range(start, end, builder.language)
        words = max(
            filter(None, (evidence.get("start_date"), evidence.get("end_date"))), key=lambda e: e.turn, default=None
        )
        dates = builder.node(keys.DATES, _DATES, label, words).value.dates
        dates.start_date, dates.end_date = start, end
        if days:
            builder.prescribe(keys.DATES, keys.DURATION, EDGE_TYPE_DETERMINE)
        else:
            builder.prescribe(keys.DATES, keys.GOAL, EDGE_TYPE_CONSTRAINT)


def add_party(builder: SlotBuilder, state: TripState) -> None:
    if people := state.people:
        label = builder.say("Party: ", "同行：") + wording.people(people, builder.language)
        builder.node(keys.PEOPLE, _PEOPLE, label, state.evidence.get("people")).value.people = people
