"""The root and the trunk."""

from graph_service.topology.network import Network
from tripgraph import keys
from tripgraph.v1.graph_pb2 import DROP_REASON_CYCLE, EDGE_ORIGIN_BACKBONE


def build_backbone(network: Network) -> None:
    """Lets no edge leave the goal, and joins each primary slot to it: a city through the country that it narrows."""
    root = network.root
    for target in list(network.targets(root)):
        network.drop((root, target), DROP_REASON_CYCLE)
    primaries = [vertex for vertex in network.vertices.values() if vertex.is_primary]
    scope = next((vertex.id for vertex in primaries if vertex.key == keys.SCOPE), "")
    for vertex in primaries:
        if (vertex.id, scope) in network.protected:
            continue
        network.protected.add((vertex.id, root))
        if (vertex.id, root) not in network.ties:
            network.join(vertex.id, root, EDGE_ORIGIN_BACKBONE)
