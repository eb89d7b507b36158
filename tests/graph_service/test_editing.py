"""Operations on the graph, as signals."""

import math

import pytest
from google.protobuf.json_format import MessageToDict
from grpc import StatusCode

from graph_service.editing import translate
from tests.graph_service.trips import HIKING, KNEE, edges_of, graph_of, italy, live, place
from tripgraph import keys
from tripgraph.errors import TripgraphError
from tripgraph.v1.facts_pb2 import SOURCE_EDIT
from tripgraph.v1.graph_pb2 import GraphOperation

STATE = italy()
GRAPH = graph_of(STATE)
ROME, NOTE = place("Rome")["id"], "note:1-1"
ROME_VALUE = {"id": ROME, "name": "Rome"}


def op(kind, id="", **fields):
    return GraphOperation(op=f"OPERATION_KIND_{kind.upper()}" if isinstance(kind, str) else kind, id=id, **fields)


def edge_id(source, target):
    return edges_of(GRAPH)[source, target].id


def commands(*operations):
    signals = translate(GRAPH, STATE, operations, 7).signals
    assert all((signal.evidence.turn, signal.evidence.source) == (7, SOURCE_EDIT) for signal in signals)
    for signal in signals:
        signal.ClearField("evidence")
    return [MessageToDict(signal, preserving_proto_field_name=True) for signal in signals]


@pytest.mark.parametrize(
    ("key", "value", "command"),
    [
        (keys.PEOPLE, {"people": 4}, {"party": {"people": 4}}),
        (keys.DURATION, {"days": 9}, {"duration": {"operation": "DURATION_OPERATION_CORRECT", "days": 9}}),
        (
            keys.stay(ROME),
            {"days": 2},
            {"duration": {"operation": "DURATION_OPERATION_CORRECT", "days": 2, "place": {"id": ROME}}},
        ),
        (
            keys.BUDGET,
            {"money": {"amount": "900"}},
            {"budget": {"operation": "BUDGET_OPERATION_SET", "amount": {"amount": "900", "currency": "CNY"}}},
        ),
        (keys.DATES, {"dates": {"start_date": "2027-04-12"}}, {"dates": {"start_date": "2027-04-12"}}),
        (keys.ORIGIN, {"place": {"said": "Oslo"}}, {"origin": {"place": {"said": "Oslo"}}}),
        (
            keys.destination(ROME),
            {"place": {"id": ROME, "said": "Milan"}},
            {
                "destination": {
                    "operation": "DESTINATION_OPERATION_REPLACE",
                    "places": [{"said": "Milan"}],
                    "replaced": [ROME_VALUE],
                }
            },
        ),
    ],
)
def test_changing_a_slots_node_is_the_matching_signal(key, value, command):
    assert commands(op("change_node", live(GRAPH)[key].id, value=value)) == [command]


@pytest.mark.parametrize(
    ("key", "command"),
    [
        (keys.PEOPLE, {"party": {"people": 0}}),
        (keys.DATES, {"dates": {"clear": True}}),
        (keys.ORIGIN, {"origin": {}}),
        (NOTE, {"note": {"note": {"key": NOTE}, "remove": True}}),
        (
            keys.destination(ROME),
            {"destination": {"operation": "DESTINATION_OPERATION_REMOVE", "places": [ROME_VALUE]}},
        ),
        (keys.conflict("mobility_scenic_conflict"), {"conflict": {"conflict_id": "mobility_scenic_conflict"}}),
    ],
)
def test_removing_a_node_empties_its_slot(key, command):
    assert commands(op("remove_node", key)) == [command]


def test_a_venue_sent_back_with_another_name_is_another_venue():
    value = {"venue": {"id": "it/colosseum", "name": "Pantheon"}}
    gone, new = (command["venue"] for command in commands(op("change_node", "slot:venue:it/colosseum", value=value)))
    assert gone["remove"] and new == {"venue": {"name": "Pantheon"}}


def test_a_limit_in_other_words_is_the_same_limit():
    (command,) = commands(op("change_node", KNEE, label="Mobility: both knees"))
    assert command["constraint"] == {
        "constraint": {"kind": "CONSTRAINT_KIND_MOBILITY", "topic": "knee", "text": "both knees", "hard": True}
    }


def test_a_theme_in_other_words_is_another_wish():
    gone, new = (command["preference"] for command in commands(op("change_node", HIKING, label="Museums")))
    assert (gone["preference"]["topic"], gone["remove"]) == ("hiking", True)
    assert new == {"preference": {"kind": "PREFERENCE_KIND_ACTIVITY", "topic": "museum", "text": "Museums"}}


def test_later_steps_name_a_new_node_by_its_temporary_id():
    first, second, drawn, locked = commands(
        op("add_node", "x", label=" a  quiet\nroom ", importance=3),
        op("add_node", "y", label="earplugs"),
        op("add_edge", source="y", target="x"),
        op("lock_node", "x"),
    )
    assert first == {"note": {"note": {"key": "note:7-1", "text": "a quiet room", "importance": 1}}}
    assert second["note"]["note"]["key"] == "note:7-2"
    assert drawn == {"link": {"link": {"source_key": "note:7-2", "target_key": "note:7-1", "turn": 7}}}
    assert locked == {"mark": {"key": "note:7-1", "locked": True}}


def test_a_concept_stands_for_its_main_node():
    concept = next(concept for concept in GRAPH.concepts if concept.title == "Rome")
    assert commands(op("pause_node", concept.id)) == [{"mark": {"key": keys.destination(ROME), "paused": True}}]


def test_relinking_cuts_one_edge_and_draws_another():
    cut, drawn = (c["link"]["link"] for c in commands(op("relink_edge", edge_id(KNEE, HIKING), target=keys.DURATION)))
    assert (cut["target_key"], cut["cut"]) == (HIKING, True)
    assert drawn == {"source_key": KNEE, "target_key": keys.DURATION, "type": "EDGE_TYPE_CONSTRAINT", "turn": 7}


def test_a_locked_node_can_be_removed_once_it_is_unlocked():
    assert len(commands(op("unlock_node", keys.BUDGET), op("remove_node", keys.BUDGET))) == 2


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (op(0), r"\(unspecified\): the op is unknown"),
        (op(99), "the op is unknown: 99"),
        (op("add_node", label="x", type=42), r"\(add_node\): the node's type is unknown"),
        (op("add_node", label="x", importance=math.nan), r"\(add_node\): importance must be a number"),
        (op("add_node", label=" "), "1 to 500 characters"),
        (op("add_node", label="x" * 501), "1 to 500 characters"),
        (op("add_node"), "give a label"),
        (op("add_node", key="slot:orign", value={"place": {"said": "Oslo"}}), "doesn't fit the key"),
        (op("add_node", keys.GOAL, label="x"), "is taken"),
        (op("add_edge", source=NOTE, target="gone"), r"\(add_edge\): there is no node 'gone'"),
        (op("add_edge", source=NOTE, target=KNEE, edge_type=8), "the edge's type is unknown"),
        (op("add_edge", source=NOTE, target=KNEE, confidence=math.nan), "confidence must be a number"),
        (op("add_edge", source=NOTE, target=NOTE), "to itself"),
        (op("add_edge", source=keys.GOAL, target=NOTE), "none can leave it"),
        (op("remove_edge", "gone"), "there is no edge 'gone'"),
        (op("remove_node", keys.GOAL), "can't be removed"),
        (op("change_node", keys.REMAINING, value={"money": {"amount": "1"}}), "worked out"),
        (op("change_node", keys.BUDGET, label="Budget: 9000"), "Send value.money"),
        (op("change_node", keys.PEOPLE, value={"days": 3}), "value.people"),
        (op("change_node", keys.PEOPLE, value={"people": 0}), "at least 1"),
        (op("change_node", keys.PEOPLE, importance=1), "only a note's"),
        (op("change_node", NOTE), "nothing to change"),
    ],
)
def test_a_bad_operation_is_refused_by_name(operation, message):
    with pytest.raises(TripgraphError, match=rf"^operations\[1\] .*{message}") as refusal:
        commands(op("lock_node", KNEE), operation)
    assert refusal.value.code == StatusCode.INVALID_ARGUMENT


@pytest.mark.parametrize(
    ("operations", "message"),
    [
        ([op("remove_node", keys.BUDGET)], "is locked"),
        ([op("lock_node", NOTE), op("remove_node", NOTE)], "is locked"),
        ([op("remove_edge", edge_id(keys.PEOPLE, keys.GOAL))], "primary slot"),
        ([op("remove_edge", edge_id(keys.REMAINING, keys.GOAL))], "no way to the goal"),
    ],
)
def test_an_edit_that_could_not_hold_is_refused(operations, message):
    with pytest.raises(TripgraphError, match=message) as refusal:
        commands(*operations)
    assert refusal.value.code == StatusCode.FAILED_PRECONDITION


def test_an_edge_to_a_node_that_an_earlier_step_removed_dangles():
    with pytest.raises(TripgraphError, match="there is no node"):
        commands(op("remove_node", NOTE), op("add_edge", source=NOTE, target=KNEE))


def test_too_many_nodes_are_refused_before_any_operation_is_read():
    with pytest.raises(TripgraphError, match="at most 2,000 nodes"):
        commands(*[op("add_node")] * 2000)
