"""The small values that the passes hand to one another."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from tripgraph.v1 import annotations_pb2, graph_pb2
from tripgraph.v1.annotations_pb2 import EdgeType, NodeType
from tripgraph.v1.graph_pb2 import DropReason, Edge, EdgeOrigin, Node

MAX_NODES = 2000
MAX_EDGES = 8000

Pair = tuple[str, str]

_EDGE_TYPES = {
    annotations_pb2.NODE_TYPE_CONSTRAINT: annotations_pb2.EDGE_TYPE_CONSTRAINT,
    annotations_pb2.NODE_TYPE_FACT: annotations_pb2.EDGE_TYPE_DETERMINE,
}


class Tie(NamedTuple):
    """An edge as a plain value, which is quicker to read and compare than its message."""

    source: str
    target: str
    type: EdgeType.ValueType
    confidence: float
    origin: EdgeOrigin.ValueType
    turn: int = 0
    dropped: DropReason.ValueType = graph_pb2.DROP_REASON_UNSPECIFIED

    @classmethod
    def of(cls, edge: Edge) -> "Tie":
        return cls._make(_read_tie(edge))

    @property
    def id(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def pair(self) -> Pair:
        return self.source, self.target


_read_tie = attrgetter(*Tie._fields)


@dataclass
class Patch:
    """What must change for a graph to match its slots. A new node has a temporary id, which new edges may use."""

    added: list[Node] = field(default_factory=list)
    updated: list[Node] = field(default_factory=list)
    # Each node's id, with the tag that says why it goes.
    removed: dict[str, str] = field(default_factory=dict)
    put_edges: list[Tie] = field(default_factory=list)
    removed_edges: list[Pair] = field(default_factory=list)
    # The id of each slot's node, in reading order.
    order: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, (self.added, self.updated, self.removed, self.put_edges, self.removed_edges)))


def is_live(node: Node) -> bool:
    return node.status != graph_pb2.NODE_STATUS_REJECTED


def copied(node: Node) -> Node:
    copy = Node()
    copy.CopyFrom(node)
    return copy


def edge_type_from(source_type: NodeType.ValueType) -> EdgeType.ValueType:
    """The type of an edge that nobody named: limits constrain, facts determine, and the rest enable."""
    return _EDGE_TYPES.get(source_type, annotations_pb2.EDGE_TYPE_ENABLE)
