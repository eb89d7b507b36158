"""A* anchoring: hangs each free node on the node with the lowest score.

score(anchor) = PATH_WEIGHT * g(root -> anchor) + lexical + slotDistancePenalty + typePenalty + riskPenalty
"""

import heapq
from collections import defaultdict
from functools import cached_property

import networkx as nx

from graph_service.model import Tie
from graph_service.topology.meaning import Sense, kin, lexical_penalty, sense_penalty
from graph_service.topology.network import Network, Vertex
from graph_service.topology.tuning import Tuning
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONSTRAINT, EDGE_TYPE_DETERMINE, EDGE_TYPE_ENABLE, NODE_TYPE_FACT
from tripgraph.v1.graph_pb2 import EDGE_ORIGIN_ANCHOR, FAMILY_PARTY, FAMILY_PLACE

# A hop costs about 1 and meaning at most about 0.4, so unweighted the root would nearly always win.
# At this weight, a hop costs as much as the step from one family to its closest relative.
PATH_WEIGHT = 0.04

_TYPE_BIAS = {EDGE_TYPE_DETERMINE: 1.08, EDGE_TYPE_ENABLE: 0.95, EDGE_TYPE_CONSTRAINT: 0.88}
_WISH = "slot:preference:"
# A node with no relatives that can't stay at the root goes to the primary slot nearest to this.
_GENERAL = Sense(NODE_TYPE_FACT, (FAMILY_PLACE, FAMILY_PARTY))

# An anchor's score, rank and id.
_Scored = tuple[float, int, str]


def travel_cost(tie: Tie) -> float:
    return _TYPE_BIAS[tie.type] + 0.35 * (1 - tie.confidence)


def is_free(key: str) -> bool:
    """Notes and wishes have no place of their own in the graph."""
    return not key.startswith("slot:") or key.startswith(_WISH)


def anchor_free_nodes(network: Network, anchors: "Anchors") -> None:
    for vertex in network.loose_ends():
        may_use_root = (vertex.id, network.root) not in network.cut
        if is_free(vertex.key) and (anchor := anchors.best(vertex, may_use_root=may_use_root)):
            network.join(vertex.id, anchor, EDGE_ORIGIN_ANCHOR)


class Anchors:
    """The nodes that stated edges join to the root, as places to hang others on. A hung node holds no others."""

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
        """Of the root and the anchors that share a family or a word with the node, the best. Else a general one."""
        sense = vertex.sense
        choices = self._related(sense) + self._sharing_a_word(vertex, sense)
        if may_use_root and not choices:
            return self._network.root
        if may_use_root:
            choices.append(self._score(sense, self._network.root))
        return self._first_allowed(vertex, choices) or self._first_allowed(vertex, self._general)

    @cached_property
    def _general(self) -> list[_Scored]:
        return [self._score(_GENERAL, held.id) for held in self._holders if held.is_primary and held.sense.families]

    def _score(self, sense: Sense, anchor: str, lexical: float = 1.0) -> _Scored:
        network = self._network
        penalty = lexical + sense_penalty(sense, network.vertices[anchor].sense)
        return self._path_cost[anchor] + penalty, network.rank[anchor], anchor

    def _related(self, sense: Sense) -> list[_Scored]:
        """Words play no part in the search, so one serves all nodes of the same sense."""
        if sense not in self._searches:
            families = kin(sense.families)
            found = self._search(sense) if families else []
            self._searches[sense] = [
                self._score(sense, anchor.id) for anchor in found if not families.isdisjoint(anchor.sense.families)
            ]
        return self._searches[sense]

    def _search(self, sense: Sense) -> list[Vertex]:
        """The anchors that A* meets in maxAStarSteps, going out from the root and always on from the best score."""
        if len(self._path_cost) <= self._steps:
            return self._holders
        root = self._network.root
        seen, frontier = {root}, [self._score(sense, root)]
        for _ in range(self._steps):
            for node in self._network.sources(heapq.heappop(frontier)[2]):
                if node not in seen and node in self._path_cost:
                    seen.add(node)
                    heapq.heappush(frontier, self._score(sense, node))
        return [holder for holder in self._holders if holder.id in seen]

    def _sharing_a_word(self, vertex: Vertex, sense: Sense) -> list[_Scored]:
        if not vertex.is_note:
            return []
        own, by_term = vertex.terms(), self._by_term
        if by_term.keys().isdisjoint(own):
            return []
        sharing = {anchor: theirs for term in own if term in by_term for anchor, theirs in by_term[term]}
        return [self._score(sense, anchor, lexical_penalty(own, theirs)) for anchor, theirs in sharing.items()]

    @cached_property
    def _by_term(self) -> dict[str, list[tuple[str, frozenset[str]]]]:
        index = defaultdict(list)
        for holder in self._holders:
            terms = holder.terms()
            for term in terms:
                index[term].append((holder.id, terms))
        return index

    def _first_allowed(self, vertex: Vertex, choices: list[_Scored]) -> str | None:
        """The best anchor that makes no cycle and doesn't undo the user's say. A slot hangs only on the trunk."""
        network, node = self._network, vertex.id
        for _, _, anchor in sorted(choices):
            if anchor == network.root:
                return anchor
            if anchor == node or (node, anchor) in network.dropped or (node, anchor) in network.conflicts:
                continue
            if (vertex.is_note or network.vertices[anchor].is_primary) and not network.leads(anchor, node):
                return anchor
        return None
