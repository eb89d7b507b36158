"""A graph while it is being changed."""

from dataclasses import dataclass

from graph_service.model import Pair, Tie, copied
from tripgraph.v1 import graph_pb2
from tripgraph.v1.graph_pb2 import Graph, Node

# Rebalancing draws these afresh from the others.
_DERIVED = (graph_pb2.EDGE_ORIGIN_BACKBONE, graph_pb2.EDGE_ORIGIN_ANCHOR, graph_pb2.EDGE_ORIGIN_REPAIR)


@dataclass(frozen=True)
class DeletePolicy:
    """The one rule on what may leave the graph. What may not is kept, and marked as no longer current."""

    allow_delete: bool = True

    def may_delete(self, node: Node) -> bool:
        return self.allow_delete and not node.locked


class Draft:
    """The stored graph's messages are shared, and never written to: a changed node is a new message.

    `stated` holds the edges that the slots asked for, whether rebalancing kept them or not.
    """

    def __init__(self, graph: Graph) -> None:
        self.stored = {node.id: node for node in graph.nodes}
        self.nodes = dict(self.stored)
        self.touched: dict[str, None] = {}
        # Once a patch is applied: the ids of the live nodes, in reading order.
        self.order: list[str] = []
        self.stored_edges = [Tie.of(edge) for edge in graph.edges]
        self.stated = {tie[:2]: tie for tie in self.stored_edges if tie.origin not in _DERIVED}
        self.stale: dict[Pair, Tie] = {}
        for tie in map(Tie.of, graph.dropped_edges):
            if tie.dropped == graph_pb2.DROP_REASON_STALE:
                self.stale[tie.pair] = tie
            elif tie.dropped == graph_pb2.DROP_REASON_CUT:
                self.stated[tie.pair] = tie
            else:
                self.stated[tie.pair] = tie._replace(dropped=graph_pb2.DROP_REASON_UNSPECIFIED)
        self.stored_stale = set(self.stale)

    def put(self, node: Node) -> None:
        node_id = node.id
        self.nodes[node_id], self.touched[node_id] = node, None

    def reject(self, node_id: str, reason: str) -> None:
        node = copied(self.nodes[node_id])
        node.status = graph_pb2.NODE_STATUS_REJECTED
        node.tags[:] = [reason, "auto_cleaned"]
        node.ClearField("box")
        node.ClearField("digest")
        self.put(node)

    def delete(self, node_id: str) -> None:
        del self.nodes[node_id]
        self.touched[node_id] = None
