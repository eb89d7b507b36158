"""The user's own nodes and edges."""

from slot_service.slots.builder import Role, SlotBuilder
from slot_service.slots.note_words import read_note
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import NODE_TYPE_BELIEF, NODE_TYPE_CONSTRAINT, NODE_TYPE_PREFERENCE, Note
from tripgraph.v1.state_pb2 import TripState

_RISKS = {graph_pb2.FAMILY_HEALTH, graph_pb2.FAMILY_SAFETY}
_LINK_CONFIDENCE = 0.9


def add_notes(builder: SlotBuilder, state: TripState) -> None:
    for note in state.annotations.notes:
        text, confidence = note.text, note.confidence if note.HasField("confidence") else 1.0
        builder.node(note.key, _role(note), text, note.evidence, at_most=confidence).value.text = text


def _role(note: Note) -> Role:
    families, read_type = read_note(note.text)
    node_type = note.type or read_type
    if _RISKS.intersection(families):
        layer, importance = graph_pb2.LAYER_RISK, 0.85
    elif node_type in (NODE_TYPE_PREFERENCE, NODE_TYPE_BELIEF):
        layer, importance = graph_pb2.LAYER_PREFERENCE, 0.45
    else:
        layer, importance = graph_pb2.LAYER_REQUIREMENT, 0.7 if node_type == NODE_TYPE_CONSTRAINT else 0.45
    return Role(node_type, layer, note.importance if note.HasField("importance") else importance, families)


def add_links(builder: SlotBuilder, state: TripState) -> None:
    """A link whose end is gone waits in the state, and comes back with it."""
    for link in state.annotations.links:
        source, target = link.source_key, link.target_key
        if source == target or source not in builder.nodes or target not in builder.nodes:
            continue
        confidence = link.confidence if link.HasField("confidence") else _LINK_CONFIDENCE
        edge = builder.edge(source, target, link.type, confidence, graph_pb2.EDGE_ORIGIN_USER)
        edge.type, edge.confidence, edge.turn = link.type or edge.type, confidence, link.turn
        if link.cut:
            edge.dropped = graph_pb2.DROP_REASON_CUT
        elif edge.origin == graph_pb2.EDGE_ORIGIN_SUGGESTED:
            edge.origin = graph_pb2.EDGE_ORIGIN_USER
