"""The state as slots."""

import pytest

from slot_service.slots import project
from tests.graph_service.trips import HIKING, KNEE, italy, limit, link, money, notes, place, state_of, wish
from tripgraph import keys
from tripgraph.enums import word
from tripgraph.v1 import graph_pb2 as pb
from tripgraph.v1.annotations_pb2 import EdgeType, NodeType

ROME = place("Rome")["id"]


def nodes(state):
    return {node.key: node for node in project(state).nodes}


def edges(state):
    return {(edge.source, edge.target): word(EdgeType, edge.type) for edge in project(state).edges}


def test_an_empty_trip_has_its_goal_and_asks_for_the_primary_slots():
    slots = project(state_of())
    assert [node.key for node in slots.nodes] == [keys.GOAL]
    assert [q.keys[0] for q in slots.questions] == [keys.DESTINATIONS, keys.DURATION, keys.PEOPLE, keys.BUDGET]


@pytest.mark.parametrize(
    ("key", "english", "chinese"),
    [
        (keys.GOAL, "7 days in Rome and Florence", "罗马、佛罗伦萨7天之旅"),
        (keys.ORIGIN, "From Shanghai", "从上海出发"),
        (keys.stay(ROME), "4 days in Rome", "罗马4天"),
        (keys.PEOPLE, "Party: 2 people", "同行：2人"),
        (keys.REMAINING, "Left: CN¥28,800", "剩余：28,800元"),
        (KNEE, "Mobility: bad knee", "行动：膝盖不好"),
        (HIKING, "Wish: hiking", "偏好：徒步登山"),
    ],
)
def test_labels_are_in_the_conversations_language(key, english, chinese):
    assert (nodes(italy("en"))[key].label, nodes(italy("zh"))[key].label) == (english, chinese)


def test_values_are_typed_and_the_words_are_kept():
    slots = nodes(italy())
    assert (slots[keys.DURATION].value.days, slots[keys.PEOPLE].value.people) == (7, 2)
    assert (slots[keys.BUDGET].value.money.amount, slots[keys.BUDGET].value.money.currency) == ("30000", "CNY")
    assert slots[keys.DATES].value.dates.end_date == "2027-04-16"
    assert slots[keys.destination(ROME)].value.place.id == ROME
    assert (slots[KNEE].value.constraint.topic, slots[KNEE].evidence.words) == ("knee", "bad knee")


def test_the_goal_leaves_out_what_is_paused():
    state = italy()
    state.annotations.paused_keys.extend([keys.destination(ROME), keys.DURATION])
    assert nodes(state)[keys.GOAL].label == "Trip to Florence" and nodes(state)[keys.DURATION].paused


def test_the_ledger_has_four_slots_that_lead_to_what_is_left():
    assert edges(state_of(budget=money(900, 100, 50))) == {
        **{(key, keys.REMAINING): "determine" for key in (keys.BUDGET, keys.SPENT, keys.PENDING)},
        (keys.REMAINING, keys.GOAL): "constraint",
    }


def test_overspending_shows_on_what_is_left():
    assert nodes(state_of(budget=money(900, 1000)))[keys.REMAINING].label == "Left: $0 ($100 over)"


def test_a_budget_for_each_person_shows_before_the_party_is_known():
    state = state_of(budget={"currency": "USD", "each": "500", "per": ["PER_PERSON"]})
    assert nodes(state)[keys.BUDGET].label == "Budget: $500 a person" and keys.REMAINING not in nodes(state)


def test_a_hard_limit_constrains_the_goal_and_a_soft_one_determines_it():
    found = edges(italy())
    assert found[KNEE, keys.GOAL] == "constraint"
    assert found["slot:constraint:limiting:diet:vegetarian", keys.GOAL] == "determine"


def test_limits_link_to_what_they_bear_on():
    state = state_of(
        constraints=[limit("mobility", "knee"), limit("religion", "muslim"), limit("diet", "halal")],
        preferences=[wish("activity", "hiking", strenuous=True), wish("food", "food"), wish("scenic", "museum")],
    )
    religion, diet = (keys.constraint(held) for held in state.constraints[1:])
    bearings = {pair for pair in edges(state) if pair[1] != keys.GOAL}
    assert bearings == {(KNEE, HIKING), (religion, diet), (diet, "slot:preference:food:food")}


def test_key_days_and_venues_go_under_their_city_or_else_the_goal():
    state = state_of(
        destinations=[place("Rome")],
        key_days=[{"topic": "match", "place_id": ROME}, {"topic": "talk"}],
        venues=[{"id": "forum", "name": "Forum", "place_id": ROME}],
    )
    assert edges(state) == {
        ("slot:venue:forum", keys.destination(ROME)): "enable",
        ("slot:key_day:match", keys.destination(ROME)): "constraint",
        ("slot:key_day:talk", keys.GOAL): "constraint",
    }
    assert nodes(state)["slot:key_day:match"].layer == pb.LAYER_RISK


def test_a_conflict_constrains_the_goal_and_disputes_its_slots():
    conflict = keys.conflict("mobility_scenic_conflict")
    leaving = {target: kind for (source, target), kind in edges(italy()).items() if source == conflict}
    assert leaving == {keys.GOAL: "constraint", KNEE: "conflicts_with", HIKING: "conflicts_with"}
    assert nodes(italy())[KNEE].status == pb.NODE_STATUS_DISPUTED


def test_what_nobody_stated_or_verified_is_only_proposed():
    unknown = {"id": "unverified/zed", "name": "Zed", "unverified": True}
    slots = nodes(state_of(destinations=[place("Rome", days=3, days_inherited=True), unknown]))
    proposed = {key for key, node in slots.items() if node.status == pb.NODE_STATUS_PROPOSED}
    assert proposed == {keys.stay(ROME), keys.destination("unverified/zed")}


def test_a_sole_citys_days_are_not_shown_twice():
    assert keys.stay(ROME) not in nodes(state_of(destinations=[place("Rome", days=5)], days=5))


@pytest.mark.parametrize(
    ("text", "kind", "families"),
    [
        ("The hotel must have a lift", "constraint", ["lodging", "mobility"]),
        ("希望坐高鐵", "preference", ["transport"]),
        ("I think museums close on Mondays", "belief", ["sights"]),
        ("去清真寺", "fact", ["religion"]),
        ("water the plants", "fact", []),
    ],
)
def test_a_notes_words_give_its_type_and_families(text, kind, families):
    node = nodes(state_of(annotations={"notes": notes(text)}))["note:1-1"]
    assert (word(NodeType, node.type), [word(pb.Family, family) for family in node.families]) == (kind, families)


def test_a_users_link_overrides_or_cuts_an_edge_and_waits_for_a_missing_end():
    links = [link(HIKING, keys.GOAL, "constraint"), link(KNEE, HIKING, cut=True), link(KNEE, "note:gone")]
    state = italy()
    state.MergeFrom(state_of(annotations={"links": links}))
    found = {(edge.source, edge.target): edge for edge in project(state).edges}
    assert found[HIKING, keys.GOAL].origin == pb.EDGE_ORIGIN_USER and edges(state)[HIKING, keys.GOAL] == "constraint"
    assert found[KNEE, HIKING].dropped == pb.DROP_REASON_CUT and (KNEE, "note:gone") not in found
