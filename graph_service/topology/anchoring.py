"""A* anchoring: hangs each free node on the node with the lowest score.

score(anchor) = PATH_WEIGHT * g(root -> anchor) + lexical + slotDistancePenalty + typePenalty + riskPenalty
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

import networkx as nx

from graph_service.model import Tie
from graph_service.topology.meaning import Sense, lexical_penalty, sense_penalty, terms
from graph_service.topology.network import Network, Vertex
from graph_service.topology.tuning import Tuning
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONSTRAINT, EDGE_TYPE_DETERMINE, EDGE_TYPE_ENABLE
from tripgraph.v1.graph_pb2 import EDGE_ORIGIN_ANCHOR, FAMILY_PARTY, FAMILY_PLACE

# A hop costs about 1 and meaning at most about 0.4, so unweighted the root would nearly always win.
# At this weight, a hop costs as much as the step from one family to its closest relative.
PATH_WEIGHT = 0.04

_TYPE_BIAS = {EDGE_TYPE_DETERMINE: 1.08, EDGE_TYPE_ENABLE: 0.95, EDGE_TYPE_CONSTRAINT: 0.88}
_WISH = "slot:preference:"
# Where a node of no known family goes when it can't stay at the root.
_GENERAL = (FAMILY_PLACE, FAMILY_PARTY)

# An anchor's score, its rank, its id, and whether its family is related.
_Scored = tuple[float, int, str, bool]


def travel_cost(tie: Tie) -> float:
    return _TYPE_BIAS[tie.type] + 0.35 * (1 - tie.confidence)


def is_free(key: str) -> bool:
    """Notes and wishes have no place of their own in the graph."""
    return not key.startswith("slot:") or key.startswith(_WISH)


def anchor_free_nodes(network: Network, tuning: Tuning) -> None:
    free = [vertex for vertex in network.loose_ends() if is_free(vertex.key)]
    if not free:
        return
    anchors = Anchors(network, tuning)
    for vertex in free:
        if anchor := anchors.best(vertex, may_use_root=(vertex.id, network.root) not in network.cut):
            network.join(vertex.id, anchor, EDGE_ORIGIN_ANCHOR)


class Anchors:
    """The nodes that reach the root now, as places to hang others on."""

    def __init__(self, network: Network, tuning: Tuning) -> None:
        self._network, self._steps = network, tuning.max_a_star_steps
        ties = network.ties
        self._path_cost: dict[str, float] = nx.single_source_dijkstra_path_length(
            network.graph.reverse(copy=False), network.root, weight=lambda to, node, _: travel_cost(ties[node, to])
        )
        self._searches: dict[Sense, list[_Scored]] = {}

    def best(self, vertex: Vertex, *, may_use_root: bool) -> str | None:
        """Of the root and the anchors that share a family or a word with the node, the best. Failing that, any."""
        root, allowed = self._network.root, self._allowed_for(vertex)
        sense = vertex.sense if may_use_root or vertex.sense.families else vertex.sense._replace(families=_GENERAL)
        found = self._search(sense)
        related = next((scored for scored in found if scored[3] and allowed(scored[2])), None)
        choices = [scored for scored in self._sharing_a_word(vertex, sense) if allowed(scored[2])]
        choices += [related] if related else []
        choices += [self._score(sense, root)] if may_use_root and allowed(root) else []
        if choices:
            return min(choices)[2]
        return next((anchor for _, _, anchor, _ in found if allowed(anchor)), None)

    def _score(self, sense: Sense, anchor: str, lexical: float = 1.0) -> _Scored:
        penalty, related = sense_penalty(sense, self._network.vertices[anchor].sense)
        return PATH_WEIGHT * self._path_cost[anchor] + lexical + penalty, self._network.rank[anchor], anchor, related

    def _search(self, sense: Sense) -> list[_Scored]:
        """Walks out from the root, always from the best score, for at most maxAStarSteps. Gives all it saw, best first.

        Words play no part in it, so one search serves all nodes of the same sense.
        """
        if sense not in self._searches:
            root, below = self._network.root, self._network.graph.predecessors
            seen = {root: self._score(sense, root)}
            frontier = [seen[root]]
            for _ in range(self._steps):
                if not frontier or len(seen) == len(self._path_cost):
                    break
                for node in below(heapq.heappop(frontier)[2]):
                    if node not in seen and node in self._path_cost:
                        seen[node] = self._score(sense, node)
                        heapq.heappush(frontier, seen[node])
            del seen[root]
            self._searches[sense] = sorted(seen.values())
        return self._searches[sense]

    def _sharing_a_word(self, vertex: Vertex, sense: Sense) -> Iterator[_Scored]:
        if vertex.is_note:
            own = terms(vertex.label)
            sharing = {anchor: theirs for term in own for anchor, theirs in self._by_term.get(term, ())}
            for anchor, theirs in sharing.items():
                yield self._score(sense, anchor, lexical_penalty(own, theirs))

    @cached_property
    def _by_term(self) -> dict[str, list[tuple[str, frozenset[str]]]]:
        index = defaultdict(list)
        for anchor in self._path_cost:
            vertex = self._network.vertices[anchor]
            theirs = frozenset() if vertex.computed else terms(vertex.label)
            for term in theirs:
                index[term].append((anchor, theirs))
        return index

    def _allowed_for(self, vertex: Vertex) -> Callable[[str], bool]:
        """An anchor must make no cycle, and not undo the user's say. A slot hangs only on the trunk."""
        network, node, is_note = self._network, vertex.id, vertex.is_note
        below = nx.ancestors(network.graph, node) if any(network.graph.predecessors(node)) else ()

        def allowed(anchor: str) -> bool:
            if anchor == network.root:
                return True
            pair, other = (node, anchor), network.vertices[anchor]
            if anchor == node or anchor in below or pair in network.dropped or pair in network.conflicts:
                return False
            return not other.computed if is_note else other.is_primary

        return allowed
