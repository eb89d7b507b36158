"""A* anchoring: hangs each free node on the node with the lowest score.

score(anchor) = PATH_WEIGHT * g(root -> anchor) + lexical + slotDistancePenalty + typePenalty + riskPenalty
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

import networkx as nx

from graph_service.model import Tie
from graph_service.topology.meaning import Sense, lexical_penalty, sense_penalty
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
        travelled: dict[str, float] = nx.single_source_dijkstra_path_length(
            network.outward, network.root, weight=lambda target, source, _: travel_cost(ties[source, target])
        )
        self._path_cost = {node: PATH_WEIGHT * cost for node, cost in travelled.items()}
        # What is worked out from other nodes comes and goes with them, and holds nothing.
        self._holders = [network.vertices[node] for node in travelled if not network.vertices[node].computed]
        self._searches: dict[Sense, list[_Scored]] = {}

    def best(self, vertex: Vertex, *, may_use_root: bool) -> str | None:
        """Of the root and the anchors that share a family or a word with the node, the best. Failing that, any."""
        allowed, sense = self._allowed_for(vertex), vertex.sense
        if not (sense.families or may_use_root):
            sense = sense._replace(families=_GENERAL)
        choices = [scored for scored in self._sharing_a_word(vertex, sense) if allowed(scored[2])]
        if may_use_root:
            choices.append(self._score(sense, self._network.root))
        found = self._search(sense) if sense.families else []
        for scored in found:
            if scored[3] and allowed(scored[2]):
                choices.append(scored)
                break
        if choices:
            return min(choices)[2]
        return next((anchor for _, _, anchor, _ in found if allowed(anchor)), None)

    def _score(self, sense: Sense, anchor: str, lexical: float = 1.0) -> _Scored:
        penalty, related = sense_penalty(sense, self._network.vertices[anchor].sense)
        return self._path_cost[anchor] + lexical + penalty, self._network.rank[anchor], anchor, related

    def _search(self, sense: Sense) -> list[_Scored]:
        """The anchors that A* comes upon, best first. Words play no part, so it serves all nodes of one sense."""
        if sense not in self._searches:
            if len(self._path_cost) <= self._steps:
                # The walk would come upon them all.
                found = [self._score(sense, holder.id) for holder in self._holders]
            else:
                found = [scored for scored in self._walk(sense) if not self._network.vertices[scored[2]].computed]
            self._searches[sense] = sorted(found)
        return self._searches[sense]

    def _walk(self, sense: Sense) -> Iterable[_Scored]:
        """Goes out from the root, always onward from the best score so far, for maxAStarSteps."""
        root = self._network.root
        seen = {root: self._score(sense, root)}
        frontier = [seen[root]]
        for _ in range(self._steps):
            for node in self._network.sources(heapq.heappop(frontier)[2]):
                if node not in seen and node in self._path_cost:
                    seen[node] = self._score(sense, node)
                    heapq.heappush(frontier, seen[node])
        return seen.values()

    def _sharing_a_word(self, vertex: Vertex, sense: Sense) -> list[_Scored]:
        if not vertex.is_note:
            return []
        terms, by_term = self._network.terms, self._by_term
        own = terms(vertex.id)
        sharing = {anchor for term in own if term in by_term for anchor in by_term[term]}
        return [self._score(sense, anchor, lexical_penalty(own, terms(anchor))) for anchor in sharing]

    @cached_property
    def _by_term(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for holder in self._holders:
            for term in self._network.terms(holder.id):
                index[term].append(holder.id)
        return index

    def _allowed_for(self, vertex: Vertex) -> Callable[[str], bool]:
        """An anchor must make no cycle, and not undo the user's say. A slot hangs only on the trunk."""
        network, node = self._network, vertex.id
        hanging_on_it = nx.descendants(network.outward, node) if any(network.sources(node)) else ()

        def allowed(anchor: str) -> bool:
            if anchor in hanging_on_it or (node, anchor) in network.dropped or (node, anchor) in network.conflicts:
                return False
            return anchor != node and (vertex.is_note or network.vertices[anchor].is_primary)

        return allowed
