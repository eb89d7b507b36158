"""Compiling, guarding and applying: from slots to nodes with a history."""

import math

import pytest

from graph_service.compiler import compile_patch, elect
from graph_service.draft import DeletePolicy, Draft
from graph_service.rebuild import rebuild
from slot_service.slots import project
from tests.graph_service import invariants
from tests.graph_service.trips import HIKING, KNEE, advance, graph_of, italy, live, place, said, state_of, targets
from tripgraph import keys
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1 import graph_pb2 as pb
from tripgraph.v1.graph_pb2 import Graph, Node

KYOTO, OSAKA = (keys.destination(place(name)["id"]) for name in ("Kyoto", "Osaka"))


def going_to(city, **fields):
    return state_of(destinations=[place(city)], **fields)


def rebuilt(slots, graph=None):
    return rebuild(graph or Graph(), slots, 2, DeletePolicy())


def node_of(graph, key):
    (node,) = (node for node in graph.nodes if node.key == key)
    return node


def with_rival(slots, key, **fields):
    rival = slots.nodes.add()
    rival.CopyFrom(next(slot for slot in slots.nodes if slot.key == key))
    rival.MergeFrom(Node(**fields))
    return slots


def test_a_patch_holds_only_what_changed():
    draft = Draft(graph_of(italy()))
    assert len(compile_patch(draft, project(italy()))) == 0
    patch = compile_patch(draft, project(italy(spent=2000)))
    assert [node.key for node in patch.updated] == [keys.SPENT, keys.REMAINING] and len(patch) == 2


def test_election_goes_by_status_then_confidence_then_importance():
    proposed = Node(status=pb.NODE_STATUS_PROPOSED, confidence=1, importance=1)
    unsure = Node(status=pb.NODE_STATUS_CONFIRMED, confidence=0.7, importance=1)
    minor, major = (Node(status=pb.NODE_STATUS_CONFIRMED, confidence=0.9, importance=i) for i in (0.1, 0.2))
    assert elect([proposed, unsure]) is unsure
    assert elect([unsure, minor]) is minor
    assert elect([minor, major]) is major


@pytest.mark.parametrize("locked", [False, True])
def test_a_redundant_node_is_deleted_or_if_locked_demoted(locked):
    graph = graph_of(going_to("Kyoto"))
    primary = node_of(graph, KYOTO).id
    graph.nodes.add(id="twin", key=KYOTO, label="Kyoto", status=pb.NODE_STATUS_PROPOSED, locked=locked)
    after = advance(graph, going_to("Kyoto")).graph
    assert live(after)[KYOTO].id == primary
    twins = [(node.status, list(node.tags)) for node in after.nodes if node.id == "twin"]
    assert twins == [(pb.NODE_STATUS_REJECTED, ["redundant", "auto_cleaned"])] * locked


def test_a_stale_node_is_deleted_with_its_edges():
    before = graph_of(going_to("Kyoto"))
    response = advance(before, going_to("Osaka"), 2)
    assert [node.key for node in response.graph.nodes] == [keys.GOAL, OSAKA]
    assert response.changes.removed_node_ids == [node_of(before, KYOTO).id]
    assert response.changes.removed_edge_ids == [before.edges[0].id]


@pytest.mark.parametrize(("locks", "allow_delete"), [([KYOTO], True), ([], False)])
def test_a_stale_node_that_may_not_be_deleted_is_rejected_and_never_current(locks, allow_delete):
    before = graph_of(going_to("Kyoto", annotations={"locked_keys": locks}))
    after = advance(before, going_to("Osaka"), 2, allow_delete).graph
    kyoto = node_of(after, KYOTO)
    assert (kyoto.status, kyoto.tags) == (pb.NODE_STATUS_REJECTED, ["stale_slot", "auto_cleaned"])
    assert not kyoto.HasField("box") and not targets(after, KYOTO)
    assert not any("Kyoto" in part.title for part in (*after.concepts, *after.motifs, *after.contexts))

    back = node_of(advance(after, going_to("Kyoto"), 3, allow_delete).graph, KYOTO)
    assert (back.id, back.status, back.tags) == (kyoto.id, pb.NODE_STATUS_CONFIRMED, [])
    kinds = [pb.REVISION_KIND_ADDED, pb.REVISION_KIND_REMOVED, pb.REVISION_KIND_ADDED]
    assert [revision.kind for revision in back.revision_history] == kinds


def test_with_deletion_off_a_stale_edge_is_kept_out_of_force():
    state = italy()
    del state.conflicts[:]
    after = advance(graph_of(italy()), state, 2, allow_delete=False).graph
    assert sum(edge.dropped == pb.DROP_REASON_STALE for edge in after.dropped_edges) == 3
    assert all(edge.dropped != pb.DROP_REASON_STALE for edge in advance(after, state, 3).graph.dropped_edges)


def test_grounding_gives_each_node_its_motif_type_and_claim():
    state = italy()
    state.key_days.add(topic="match", day=2)
    nodes = live(graph_of(state))
    expected = {
        pb.MOTIF_TYPE_EXPECTATION: (keys.GOAL, "slot:key_day:match"),
        pb.MOTIF_TYPE_HYPOTHESIS: (keys.BUDGET, KNEE),
        pb.MOTIF_TYPE_BELIEF: (HIKING,),
        pb.MOTIF_TYPE_COGNITIVE_STEP: (keys.PEOPLE, keys.DURATION, keys.SPENT),
    }
    assert all(nodes[key].motif_type == motif for motif, group in expected.items() for key in group)
    assert nodes[KNEE].claim == "A plan must allow for “Mobility: bad knee”."


def test_a_node_keeps_its_latest_revisions_and_the_caller_gets_them_all():
    graph, history = Graph(), []
    for turn in range(1, 6):
        response = advance(graph, state_of(people=turn, evidence={"people": said(f"{turn} of us", turn)}), turn)
        graph = response.graph
        history += [r for r in response.revisions if r.node_id == node_of(graph, keys.PEOPLE).id]
    assert [revision.evidence.words for revision in history] == [f"{turn} of us" for turn in range(1, 6)]
    assert [revision.turn for revision in node_of(graph, keys.PEOPLE).revision_history] == [3, 4, 5]


def test_marks_and_conflicts_are_revisions_but_saying_a_thing_again_is_not():
    def kinds(**fields):
        before = graph_of(state_of(people=2))
        response = advance(before, state_of(people=2, **fields), 2)
        return [r.kind for r in response.revisions if r.node_id == node_of(before, keys.PEOPLE).id]

    marks = {"locked_keys": [keys.PEOPLE], "paused_keys": [keys.PEOPLE]}
    assert kinds(annotations=marks) == [pb.REVISION_KIND_LOCKED, pb.REVISION_KIND_PAUSED]
    assert kinds(conflicts=[{"id": "x", "text": "No.", "keys": [keys.PEOPLE]}]) == [pb.REVISION_KIND_DISPUTED]
    assert kinds(evidence={"people": said("the two of us", 2)}) == []


def test_a_node_that_says_nothing_is_pruned_with_its_edges():
    slots = project(italy())
    next(slot for slot in slots.nodes if slot.key == keys.DURATION).value.days = 0
    graph = rebuilt(slots).graph
    assert keys.DURATION not in live(graph) and len(targets(graph, keys.DATES)) == 1


@pytest.mark.parametrize(("rival", "total"), [(14, 7), (3, 7), (8, 8)])
def test_a_rival_total_wins_unless_it_is_an_outlier(rival, total):
    slots = with_rival(project(italy()), keys.DURATION, value={"days": rival}, confidence=1)
    graph = rebuilt(slots).graph
    assert node_of(graph, keys.DURATION).value.days == total
    invariants.check(graph, slots)
    assert rebuilt(slots, graph).graph == graph


def test_a_sole_total_stands_however_far_it_is_from_the_stays():
    state = italy()
    state.days = 30
    assert live(graph_of(state))[keys.DURATION].value.days == 30


def test_a_rival_that_wins_takes_over_the_id_and_the_edges():
    before = graph_of(italy())
    after = rebuilt(with_rival(project(italy()), keys.BUDGET, label="Budget: 9", confidence=1), before).graph
    assert (node_of(after, keys.BUDGET).id, node_of(after, keys.BUDGET).label) == (
        node_of(before, keys.BUDGET).id,
        "Budget: 9",
    )
    assert targets(after, keys.BUDGET) == {keys.GOAL, keys.REMAINING}


def test_a_graph_that_was_tampered_with_is_made_whole():
    whole = graph_of(italy())
    broken = graph_of(italy())
    broken.edges.add(source=broken.nodes[0].id, target="nowhere", origin=pb.EDGE_ORIGIN_ANCHOR)
    broken.edges.add(source="nowhere", target=broken.nodes[0].id)
    del broken.edges[0]
    broken.nodes[1].importance, broken.nodes[2].box.x = math.nan, -5
    broken.nodes[3].ClearField("revision_history")
    mended = advance(broken, italy()).graph
    assert list(mended.edges) == list(whole.edges)
    assert [(node.importance, node.box) for node in mended.nodes] == [(n.importance, n.box) for n in whole.nodes]


def test_scores_are_clamped():
    slots = project(state_of(people=2))
    slots.nodes[1].importance, slots.nodes[1].confidence = 7, -1
    node = rebuilt(slots).graph.nodes[1]
    assert (node.importance, node.priority, node.confidence) == (1, 1, 0)


@pytest.mark.parametrize(
    ("part", "fields", "message"),
    [
        ("nodes", {"type": 9}, "add_node slot:origin: the node's type is unknown"),
        ("nodes", {"confidence": math.nan}, "add_node slot:origin: confidence must be a number"),
        ("edges", {"type": 9}, "add_edge .*: the edge's type is unknown"),
        ("edges", {"target": "slot:nothing"}, "add_edge .*: there is no node slot:nothing"),
        ("edges", {"confidence": math.inf}, "add_edge .*: confidence must be a number"),
    ],
)
def test_malformed_slots_are_refused_by_op(part, fields, message):
    slots = project(italy())
    item = getattr(slots, part)[1]
    item.MergeFrom(type(item)(**fields))
    with pytest.raises(InvalidArgumentError, match=message):
        rebuilt(slots)


def test_slots_without_a_goal_are_refused():
    with pytest.raises(InvalidArgumentError, match="no goal"):
        rebuilt(pb.Slots())


def test_two_thousand_nodes_in_one_ring_are_taken_and_one_more_is_refused():
    state = state_of()
    for number in range(1999):
        state.annotations.notes.add(key=f"note:{number}", text="one more thing")
        state.annotations.links.add(source_key=f"note:{number}", target_key=f"note:{(number + 1) % 1999}")
    assert len(graph_of(state).edges) == 1999
    state.people = 2
    with pytest.raises(InvalidArgumentError, match="at most 2,000 nodes"):
        graph_of(state)
