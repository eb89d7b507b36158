"""Approximate transitive reduction."""

from collections import Counter

from graph_service.model import Tie
from graph_service.topology.network import Network
from graph_service.topology.tuning import Tuning
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_DETERMINE
from tripgraph.v1.graph_pb2 import DROP_REASON_SHORTCUT


def reduce_shortcuts(network: Network, tuning: Tuning) -> None:
    """Drops each edge whose target its source also reaches by a longer path, so every node reaches what it did."""
    ways_out = Counter(source for source, _ in network.ties)
    suspects = [
        pair
        for pair, tie in network.ties.items()
        if ways_out[tie.source] > 1 and pair not in network.protected and not is_spared(tie, tuning)
    ]
    if suspects:
        far = _reached_in_two_hops_or_more(network)
        for source, target in suspects:
            if far[source] >> network.rank[target] & 1:
                network.drop((source, target), DROP_REASON_SHORTCUT)


def is_spared(tie: Tie, tuning: Tuning) -> bool:
    return tie.type != EDGE_TYPE_DETERMINE and tie.confidence >= tuning.transitive_cutoff


def _reached_in_two_hops_or_more(network: Network) -> dict[str, int]:
    """For each node, a set of nodes as one bit for each rank."""
    reached: dict[str, int] = {}
    far: dict[str, int] = {}
    for node in network.depths():
        near = beyond = 0
        for target in network.targets(node):
            near |= 1 << network.rank[target]
            beyond |= reached[target]
        reached[node], far[node] = near | beyond, beyond
    return far
