"""The graph as the steps of an edit so far have left it. Nodes and edges go by their keys here."""

from graph_service.concepts import CONCEPT_PREFIX
from graph_service.model import Pair, Tie, copied, is_live
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.annotations_pb2 import Note
from tripgraph.v1.graph_pb2 import DROP_REASON_CUT, DROP_REASON_STALE, Graph, Node
from tripgraph.v1.state_pb2 import TripState


class Workspace:
    def __init__(self, graph: Graph, state: TripState) -> None:
        self.nodes = {node.key: copied(node) for node in graph.nodes if is_live(node)}
        self.notes: dict[str, Note] = {note.key: note for note in state.annotations.notes}
        self._keys = {node.id: key for key, node in self.nodes.items()}
        self.edges: dict[Pair, Tie] = {}
        self._pairs: dict[str, Pair] = {}
        for edge in (*graph.dropped_edges, *graph.edges):
            pair = self._keys.get(edge.source, ""), self._keys.get(edge.target, "")
            if all(pair) and edge.dropped not in (DROP_REASON_CUT, DROP_REASON_STALE):
                self.edges[pair] = Tie.of(edge)._replace(source=pair[0], target=pair[1])
                self._pairs[edge.id] = pair

    def node(self, name: str) -> Node:
        """The node with this id, concept id, temporary id or key."""
        key = self._keys.get(name, self._keys.get(name.removeprefix(CONCEPT_PREFIX), name))
        if name and not key:
            raise InvalidArgumentError(f"the node {name!r} has no key yet. Name it in a later edit.")
        if key not in self.nodes:
            raise InvalidArgumentError(f"there is no node {name[:80]!r}.")
        return self.nodes[key]

    def edge(self, edge_id: str, source: str, target: str) -> Tie:
        """The edge with this id, or where there is none, between these two nodes."""
        pair = self._pairs.get(edge_id) if edge_id else (self.node(source).key, self.node(target).key)
        if pair is None or pair not in self.edges:
            raise InvalidArgumentError(f"there is no edge {(edge_id or f'{source} -> {target}')[:80]!r}.")
        return self.edges[pair]

    def add(self, node: Node, temporary_id: str) -> None:
        if temporary_id in self._keys or temporary_id in self.nodes:
            raise InvalidArgumentError(f"the id {temporary_id[:80]!r} is taken.")
        if temporary_id:
            self._keys[temporary_id] = node.key
        if node.key:
            self.nodes.setdefault(node.key, node)

    def remove(self, key: str) -> None:
        del self.nodes[key]
        self.edges = {pair: tie for pair, tie in self.edges.items() if key not in pair}
