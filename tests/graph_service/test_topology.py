"""What each pass of rebalancing does to a trip."""

import pytest

from tests.graph_service.trips import (
    HIKING,
    KNEE,
    LODGING,
    by_keys,
    edges_of,
    graph_of,
    italy,
    limit,
    link,
    money,
    notes,
    place,
    state_of,
    targets,
    wish,
)
from tripgraph import keys
from tripgraph.v1 import graph_pb2 as pb

A, B, C = "note:1-1", "note:1-2", "note:1-3"
ROME = keys.destination(place("Rome")["id"])
CENTRAL, BAD_KNEE = wish("lodging", "central", text="somewhere central"), limit("mobility", "knee", "bad knee")


def trip(*texts, links=(), **fields):
    basics = {"destinations": [place("Rome")], "days": 5, "people": 2, "budget": money(3000, 100, 50)}
    return graph_of(state_of(**basics | fields, annotations={"notes": notes(*texts), "links": list(links)}))


def reasons(graph):
    return {pair: edge.dropped for pair, edge in by_keys(graph, graph.dropped_edges).items()}


def test_primary_slots_form_the_backbone():
    backbone = {pair for pair, edge in edges_of(trip()).items() if edge.origin == pb.EDGE_ORIGIN_BACKBONE}
    assert backbone == {(key, keys.GOAL) for key in (ROME, keys.DURATION, keys.PEOPLE, keys.BUDGET)}


def test_a_city_reaches_the_goal_through_the_country_that_it_narrows():
    graph = trip(scope=place("Italy"), destinations=[place("Rome"), place("Paris")])
    assert targets(graph, ROME) == {keys.SCOPE}
    assert targets(graph, keys.SCOPE) == targets(graph, keys.destination(place("Paris")["id"])) == {keys.GOAL}


def test_no_edge_leaves_the_goal():
    assert reasons(trip("gifts", links=[link(keys.GOAL, A)])) == {(keys.GOAL, A): pb.DROP_REASON_CYCLE}


@pytest.mark.parametrize(
    "text", ["the hotel must have a lift", "酒店必须有电梯", "酒店一定要有電梯", "Hotels with elevators"]
)
@pytest.mark.parametrize(
    ("fields", "anchors"),
    [
        ({"preferences": [CENTRAL]}, {LODGING}),
        ({"constraints": [BAD_KNEE]}, {KNEE}),
        ({"preferences": [CENTRAL], "constraints": [BAD_KNEE, limit("diet", "vegan")]}, {LODGING, KNEE}),
    ],
)
def test_the_lift_note_anchors_under_lodging_or_mobility(text, fields, anchors):
    (anchor,) = targets(trip(text, **fields), A)
    assert anchor in anchors


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_lift_note_keeps_off_the_goal_in_a_full_trip(language):
    assert targets(graph_of(italy(language)), A) in ({LODGING}, {KNEE})


@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        ("pack the inhaler", "slot:constraint:limiting:health:asthma"),
        ("take some cash", keys.BUDGET),
        ("see Anna in Florence", keys.destination(place("Florence")["id"])),
        ("water the plants", keys.GOAL),
    ],
)
def test_a_note_goes_where_its_meaning_is(text, anchor):
    graph = trip(text, destinations=[place("Rome"), place("Florence")], constraints=[limit("health", "asthma")])
    assert targets(graph, A) == {anchor}


@pytest.mark.parametrize(("concern", "is_kin"), [("CONCERN_EFFORT", True), ("CONCERN_FOOD", False)])
def test_the_lift_note_hangs_on_an_illness_only_if_that_bears_on_effort(concern, is_kin):
    graph = trip("the hotel must have a lift", people=2, constraints=[limit("health", "other", concerns=[concern])])
    (anchor,) = targets(graph, A)
    assert anchor != keys.GOAL and ("health" in anchor) == is_kin


def test_a_note_is_not_put_under_one_of_several_cities_that_it_does_not_name():
    graph = trip("museum tickets", destinations=[place("Rome"), place("Florence")])
    assert not any(target.startswith(keys.DESTINATIONS) for target in targets(graph, A))


def test_anchoring_makes_no_cycle():
    graph = trip("the hotel must have a lift", constraints=[BAD_KNEE], links=[link(KNEE, A)])
    assert targets(graph, KNEE) >= {A} and KNEE not in targets(graph, A)


def test_a_note_is_not_anchored_where_the_user_cut_it_loose():
    graph = trip("a lift", constraints=[BAD_KNEE], links=[link(A, KNEE, cut=True)])
    assert targets(graph, A) == {keys.PEOPLE}


def test_a_cycle_is_broken_at_its_weakest_edge():
    graph = trip("a", "b", "c", links=[link(A, B, "constraint"), link(B, C, "determine"), link(C, A, "enable")])
    assert reasons(graph) == {(B, C): pb.DROP_REASON_CYCLE}
    assert targets(graph, B) == {keys.GOAL}


@pytest.mark.parametrize(("turns", "dropped"), [((2, 3), (A, B)), ((3, 2), (B, A))])
def test_of_two_equal_edges_in_a_cycle_the_later_stays(turns, dropped):
    assert set(reasons(trip("a", "b", links=[link(A, B, turn=turns[0]), link(B, A, turn=turns[1])]))) == {dropped}


def test_a_prescribed_edge_outlasts_a_stronger_one_in_a_cycle():
    graph = trip(links=[link(keys.REMAINING, keys.SPENT, "constraint", confidence=1, turn=9)])
    assert reasons(graph) == {(keys.REMAINING, keys.SPENT): pb.DROP_REASON_CYCLE}
    assert all(keys.REMAINING in targets(graph, key) for key in (keys.BUDGET, keys.SPENT, keys.PENDING))


def test_conflicts_are_neither_cycles_nor_paths():
    graph = trip("a", "b", links=[link(A, B, "conflicts_with"), link(B, A, "conflicts_with")])
    assert (targets(graph, A), targets(graph, B)) == ({B, keys.GOAL}, {A, keys.GOAL})


@pytest.mark.parametrize(
    ("kind", "confidence", "kept"), [("determine", 1, False), ("enable", 0.5, False), ("constraint", 0.9, True)]
)
def test_a_shortcut_goes_unless_it_is_strong(kind, confidence, kept):
    graph = trip("a", "b", "c", links=[link(A, B), link(B, C), link(A, C, kind, confidence=confidence)])
    assert targets(graph, A) == ({B, C} if kept else {B})


def test_a_wish_that_the_user_links_to_a_city_leaves_the_goal():
    graph = trip(preferences=[wish("activity", "hiking")], links=[link(HIKING, ROME)])
    assert reasons(graph) == {(HIKING, keys.GOAL): pb.DROP_REASON_SHORTCUT}


def test_a_slot_that_is_cut_off_is_repaired():
    graph = trip(links=[link(keys.SPENT, keys.REMAINING, cut=True)])
    assert edges_of(graph)[keys.SPENT, keys.GOAL].origin == pb.EDGE_ORIGIN_REPAIR


def test_a_crowded_goal_has_its_weakest_nodes_anchored_elsewhere():
    wishes = [wish("scenic", topic) for topic in ("museum", "art", "park", "view", "beach")]
    graph = trip(preferences=wishes, constraints=[BAD_KNEE])
    at_goal = {source for source, target in edges_of(graph) if target == keys.GOAL}
    assert len(at_goal) == 8 and at_goal > {ROME, keys.BUDGET, keys.DURATION, keys.PEOPLE, keys.REMAINING, KNEE}
    moved = [source for (source, _), reason in reasons(graph).items() if reason == pb.DROP_REASON_CROWDED]
    assert [targets(graph, source) for source in moved] == [{ROME}] * 3


def test_risks_stay_at_a_crowded_goal():
    graph = trip(*["beware of thieves, it is unsafe"] * 12, people=None, destinations=[])
    assert all(targets(graph, f"note:1-{number}") == {keys.GOAL} for number in range(1, 13))
