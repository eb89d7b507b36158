"""The last resort for a node that has no way to the goal."""

from graph_service.topology.network import Network
from tripgraph.v1.graph_pb2 import EDGE_ORIGIN_REPAIR


def repair_connectivity(network: Network) -> None:
    """With no cycles left, every path stops at a loose end or the root, so joining the loose ends joins all."""
    for vertex in network.loose_ends():
        network.join(vertex.id, network.root, EDGE_ORIGIN_REPAIR)
