"""Collects slots and edges, and gives each slot its status and the user's marks."""

from collections.abc import Sequence
from typing import NamedTuple

from tripgraph.trip import pick
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EdgeType, NodeType
from tripgraph.v1.facts_pb2 import Evidence
from tripgraph.v1.graph_pb2 import Edge, Family, Layer, Node, Slots
from tripgraph.v1.state_pb2 import TripState

# A fact that was read with less confidence than this is only proposed.
CONFIRMED_FROM = 0.7
_INFERRED_CONFIDENCE = 0.6


class Role(NamedTuple):
    """What all slots of one sort have in common."""

    type: NodeType.ValueType
    layer: Layer.ValueType
    importance: float
    families: Sequence[Family.ValueType] = ()
    computed: bool = False


class SlotBuilder:
    def __init__(self, state: TripState) -> None:
        self.language = state.language_code
        self.slots = Slots(language_code=self.language)
        self.nodes: dict[str, Node] = {}
        self.edges: dict[tuple[str, str], Edge] = {}
        self.locked = set(state.annotations.locked_keys)
        self.paused = set(state.annotations.paused_keys)
        self._disputed = {key for conflict in state.conflicts for key in conflict.keys}
        self._add_node, self._add_edge = self.slots.nodes.add, self.slots.edges.add

    def say(self, english: str, chinese: str) -> str:
        return pick(self.language, english, chinese)

    def node(self, key: str, role: Role, label: str, evidence: Evidence | None = None, *, at_most: float = 1.0) -> Node:
        """Adds a slot, whose value the caller sets. `at_most` caps its confidence."""
        if evidence is not None and not evidence.ByteSize():
            evidence = None
        confidence = min(at_most, (evidence.confidence if evidence else 0) or 1.0)
        node = self.nodes[key] = self._add_node(
            key=key,
            label=label,
            type=role.type,
            layer=role.layer,
            importance=role.importance,
            families=role.families,
            computed=role.computed,
            evidence=evidence,
            confidence=confidence,
            status=self._status(key, confidence),
        )
        if not role.computed and (self.locked or self.paused):
            node.locked, node.paused = key in self.locked, key in self.paused
        return node

    def prescribe(self, source: str, target: str, type: EdgeType.ValueType, confidence: float = 0.9) -> None:
        """Adds an edge that rebalancing must keep."""
        self.edge(source, target, type, confidence, graph_pb2.EDGE_ORIGIN_PRESCRIBED)

    def suggest(self, source: str, target: str, type: EdgeType.ValueType, confidence: float = 0.6) -> None:
        """Adds an edge that rebalancing may move or drop."""
        self.edge(source, target, type, confidence, graph_pb2.EDGE_ORIGIN_SUGGESTED)

    def edge(
        self,
        source: str,
        target: str,
        type: EdgeType.ValueType,
        confidence: float,
        origin: graph_pb2.EdgeOrigin.ValueType,
    ) -> Edge:
        """The edge between two keys, added if it is new."""
        if (source, target) not in self.edges:
            added = self._add_edge(source=source, target=target, type=type, confidence=confidence, origin=origin)
            self.edges[source, target] = added
        return self.edges[source, target]

    def _status(self, key: str, confidence: float) -> graph_pb2.NodeStatus.ValueType:
        if key in self._disputed:
            return graph_pb2.NODE_STATUS_DISPUTED
        if confidence >= CONFIRMED_FROM or key in self.locked:
            return graph_pb2.NODE_STATUS_CONFIRMED
        return graph_pb2.NODE_STATUS_PROPOSED


def ceiling(inferred: bool) -> float:
    """The most confidence that a value can have, which is less where nobody stated or verified it."""
    return _INFERRED_CONFIDENCE if inferred else 1.0
