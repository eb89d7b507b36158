"""The strict patch guard. It refuses what is malformed and normalises the rest, before anything is applied."""

import math
from collections.abc import Collection

from graph_service.draft import Draft
from graph_service.model import MAX_EDGES, MAX_NODES, Patch, Tie, is_live
from tripgraph import keys
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EdgeType, NodeType
from tripgraph.v1.graph_pb2 import Graph, Layer, Node, NodeStatus, Slots

NODE_TYPES = frozenset(NodeType.values()) - {0}
EDGE_TYPES = frozenset(EdgeType.values()) - {0}
_LAYERS = frozenset(Layer.values()) - {0}
_STATUSES = frozenset(NodeStatus.values()) - {0, graph_pb2.NODE_STATUS_REJECTED}
_ORIGINS = (graph_pb2.EDGE_ORIGIN_PRESCRIBED, graph_pb2.EDGE_ORIGIN_SUGGESTED, graph_pb2.EDGE_ORIGIN_USER)
_DROPS = (graph_pb2.DROP_REASON_UNSPECIFIED, graph_pb2.DROP_REASON_CUT)


def check_size(nodes: int, edges: int = 0) -> None:
    if nodes > MAX_NODES:
        raise InvalidArgumentError(f"A graph holds at most {MAX_NODES:,} nodes, and this one would have {nodes:,}.")
    if edges > MAX_EDGES:
        raise InvalidArgumentError(f"A graph holds at most {MAX_EDGES:,} edges, and this one would have {edges:,}.")


def check_graph_size(graph: Graph) -> None:
    """Rejected nodes don't count, or a long chat with deletion off would come to a stop."""
    nodes = graph.nodes
    check_size(sum(map(is_live, nodes)) if len(nodes) > MAX_NODES else 0)


def check_slots(slots: Slots) -> None:
    check_size(len(slots.nodes), len(slots.edges))
    if not any(slot.key == keys.GOAL and slot.label.strip() for slot in slots.nodes):
        raise InvalidArgumentError(f"The slots have no goal: one must have the key {keys.GOAL} and a label.")


def score(value: float, what: str) -> float:
    """A score clamped to 0 to 1. NaN and infinity are refused, since no clamp of them means anything."""
    if not math.isfinite(value):
        raise InvalidArgumentError(f"{what} must be a number from 0 to 1, not {value}.")
    return min(max(value, 0.0), 1.0)


def known(value: int, allowed: Collection[int], what: str) -> None:
    if value not in allowed:
        raise InvalidArgumentError(f"{what} is unknown: {value}.")


def guard(patch: Patch, draft: Draft) -> None:
    for op, nodes in (("add_node", patch.added), ("update_node", patch.updated)):
        for node in nodes:
            _guard_node(node, f"{op} {node.key}")
    if patch.put_edges:
        present = {node_id for node_id, node in draft.nodes.items() if is_live(node)} - patch.removed.keys()
        present.update(node.id for node in (*patch.added, *patch.updated))
        patch.put_edges = [_guarded_edge(tie, present) for tie in patch.put_edges]


def _guard_node(node: Node, op: str) -> None:
    if not node.key:
        raise InvalidArgumentError(f"{op.strip()}: the node has no key.")
    known(node.type, NODE_TYPES, f"{op}: the node's type")
    known(node.layer, _LAYERS, f"{op}: the node's layer")
    known(node.status, _STATUSES, f"{op}: the node's status")
    node.confidence = score(node.confidence, f"{op}: confidence")
    node.importance = score(node.importance, f"{op}: importance")
    node.priority = score(node.priority, f"{op}: priority")


def _guarded_edge(tie: Tie, present: set[str]) -> Tie:
    op = f"add_edge {tie.source} -> {tie.target}"
    for end in tie.pair:
        if end not in present:
            raise InvalidArgumentError(f"{op}: there is no node {end}.")
    if tie.source == tie.target:
        raise InvalidArgumentError(f"{op}: an edge can't join a node to itself.")
    known(tie.type, EDGE_TYPES, f"{op}: the edge's type")
    known(tie.origin, _ORIGINS, f"{op}: the edge's origin")
    known(tie.dropped, _DROPS, f"{op}: the reason for dropping the edge")
    return tie._replace(confidence=score(tie.confidence, f"{op}: confidence"))
