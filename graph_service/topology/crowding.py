"""Keeps the goal from becoming the hub of everything."""

from graph_service.topology.anchoring import Anchors
from graph_service.topology.cycles import keep_score
from graph_service.topology.network import Network
from graph_service.topology.tuning import Tuning
from tripgraph.v1.graph_pb2 import DROP_REASON_CROWDED, EDGE_ORIGIN_ANCHOR, EDGE_ORIGIN_USER


def relieve_root(network: Network, anchors: Anchors, tuning: Tuning) -> bool:
    """Over maxRootIncoming, anchors the root's weakest nodes elsewhere. True if there were any.

    Primary slots, risks, and edges that are prescribed or the user's stay, even if they alone are too many.
    """
    root = network.root
    incoming = [network.ties[node, root] for node in network.sources(root)]
    excess = len(incoming) - tuning.max_root_incoming
    if excess <= 0:
        return False
    movable = [
        tie
        for tie in incoming
        if tie.pair not in network.protected
        and tie.origin != EDGE_ORIGIN_USER
        and not (network.vertices[tie.source].is_risk or network.vertices[tie.source].is_primary)
    ]
    movable.sort(key=lambda tie: (keep_score(network, tie), -network.rank[tie.source]))
    moved = [network.detach(tie.pair) for tie in movable[:excess]]
    for tie in moved:
        if not any(network.targets(tie.source)):
            anchor = anchors.best(network.vertices[tie.source], may_use_root=False)
            if anchor is None:
                network.restore(tie)
                continue
            network.join(tie.source, anchor, EDGE_ORIGIN_ANCHOR, tie.type)
        network.set_aside(tie, DROP_REASON_CROWDED)
    return bool(moved)
