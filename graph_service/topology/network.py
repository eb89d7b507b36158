"""The graph as the topology's passes see it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import networkx as nx

from graph_service.model import Pair, Tie, edge_type_from
from graph_service.topology.meaning import Sense, terms
from tripgraph import keys
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH, EdgeType
from tripgraph.v1.graph_pb2 import DropReason, EdgeOrigin, Node

_PRIMARY_KEYS = (keys.PEOPLE, keys.SCOPE, keys.DURATION, keys.BUDGET)
_DESTINATION = keys.destination("")
_CONFIDENCE = {
    graph_pb2.EDGE_ORIGIN_BACKBONE: 0.95,
    graph_pb2.EDGE_ORIGIN_ANCHOR: 0.75,
    graph_pb2.EDGE_ORIGIN_REPAIR: 0.55,
}


class Vertex(NamedTuple):
    """All that rebalancing reads of a node."""

    id: str
    key: str
    sense: Sense
    importance: float
    is_risk: bool
    is_primary: bool
    is_note: bool
    computed: bool
    label: str

    @classmethod
    def of(cls, node: Node) -> "Vertex":
        sense, is_risk = Sense(node.type, tuple(node.families[:])), node.layer == graph_pb2.LAYER_RISK
        key = node.key
        is_primary, is_note = key in _PRIMARY_KEYS or key.startswith(_DESTINATION), key.startswith(keys.NOTE_PREFIX)
        return cls(node.id, key, sense, node.importance, is_risk, is_primary, is_note, node.computed, node.label)

    def terms(self) -> frozenset[str]:
        return frozenset() if self.computed else terms(self.label)

    def shape(self) -> tuple[object, ...]:
        """The vertex with its label's terms in place of the label: a change of figures alone leaves this as it was."""
        return self[:-1], self.terms()


class Balanced(NamedTuple):
    edges: list[Tie]
    dropped: list[Tie]
    # The length of each node's longest path to the root, from the root outward.
    depths: dict[str, int]


class Network:
    """`ties` holds the dependencies. Conflicts are no paths, and are kept apart.

    `outward` has the same edges turned round, since every search starts at the root.
    """

    def __init__(self, vertices: Sequence[Vertex], stated: Iterable[Tie]) -> None:
        self.vertices = {vertex.id: vertex for vertex in vertices}
        # Ties between scores go to the node that is read first.
        self.rank = {node: rank for rank, node in enumerate(self.vertices)}
        self.root = next(vertex.id for vertex in vertices if vertex.key == keys.GOAL)
        self.ties: dict[Pair, Tie] = {}
        self.conflicts: dict[Pair, Tie] = {}
        self.dropped: dict[Pair, Tie] = {}
        self.cut: set[Pair] = set()
        self.protected: set[Pair] = set()
        for tie in sorted(stated):
            pair = tie[:2]
            if tie.dropped:
                self.dropped[pair] = tie
                self.cut.add(pair)
            elif tie.type != EDGE_TYPE_CONFLICTS_WITH:
                self.ties[pair] = tie
                if tie.origin == graph_pb2.EDGE_ORIGIN_PRESCRIBED:
                    self.protected.add(pair)
            elif self.root in pair:
                self.dropped[pair] = tie._replace(dropped=graph_pb2.DROP_REASON_CYCLE)
            else:
                self.conflicts[pair] = tie
        self.outward: nx.DiGraph[str] = nx.DiGraph()
        self.outward.add_nodes_from(self.vertices)
        self.outward.add_edges_from([(target, source) for source, target in self.ties])
        self.sources, self.targets = self.outward.successors, self.outward.predecessors

    def order(self, tie: Tie) -> tuple[int, int]:
        return self.rank[tie.source], self.rank[tie.target]

    def leads(self, source: str, target: str) -> bool:
        """Whether a path goes from one node to another."""
        if (source, target) in self.ties:
            return True
        # Most nodes have nothing two steps behind them, and need no search.
        for near in self.sources(target):
            if any(self.sources(near)):
                return nx.has_path(self.outward, target, source)
        return False

    def loose_ends(self) -> list[Vertex]:
        """The nodes, other than the root, that no edge leaves."""
        tied = {source for source, _ in self.ties} | {self.root}
        return [vertex for node, vertex in self.vertices.items() if node not in tied]

    def join(
        self, source: str, target: str, origin: EdgeOrigin.ValueType, kind: EdgeType.ValueType | None = None
    ) -> None:
        """Draws an edge, by default of the type that its source implies."""
        kind = kind or edge_type_from(self.vertices[source].sense.type)
        self.restore(Tie(source, target, kind, _CONFIDENCE[origin], origin))

    def restore(self, tie: Tie) -> None:
        self.ties[tie.source, tie.target] = tie
        self.outward.add_edge(tie.target, tie.source)

    def detach(self, pair: Pair) -> Tie:
        self.outward.remove_edge(pair[1], pair[0])
        return self.ties.pop(pair)

    def set_aside(self, tie: Tie, reason: DropReason.ValueType) -> None:
        """Keeps a stated edge on record, with the reason why it is not in force."""
        if tie.origin not in _CONFIDENCE:
            self.dropped[tie.pair] = tie._replace(dropped=reason)

    def drop(self, pair: Pair, reason: DropReason.ValueType) -> None:
        self.set_aside(self.detach(pair), reason)

    def depths(self) -> dict[str, int]:
        return {node: depth for depth, nodes in enumerate(nx.topological_generations(self.outward)) for node in nodes}

    def result(self) -> Balanced:
        kept = [*self.ties.values(), *self.conflicts.values()]
        return Balanced(sorted(kept, key=self.order), sorted(self.dropped.values(), key=self.order), self.depths())
