"""Rebalancing: the passes that turn the stated edges into a sparse graph in which all leads to the goal."""

from collections.abc import Iterable, Sequence

from graph_service.model import Tie
from graph_service.topology.anchoring import Anchors, anchor_free_nodes
from graph_service.topology.backbone import build_backbone
from graph_service.topology.crowding import relieve_root
from graph_service.topology.cycles import break_cycles, find_cycles
from graph_service.topology.network import Balanced, Network, Vertex
from graph_service.topology.reduction import reduce_shortcuts
from graph_service.topology.repair import repair_connectivity
from graph_service.topology.tuning import tune


def rebalance(vertices: Sequence[Vertex], stated: Iterable[Tie]) -> Balanced:
    """The result depends on the arguments alone, not on earlier turns."""
    network = Network(vertices, stated)
    build_backbone(network)
    cycles = find_cycles(network)
    tuning = tune(len(vertices), len(network.ties), sum(map(len, cycles)))
    break_cycles(network, cycles)
    anchors = Anchors(network, tuning)
    anchor_free_nodes(network, anchors)
    reduce_shortcuts(network, tuning)
    repair_connectivity(network)
    if relieve_root(network, anchors, tuning):
        reduce_shortcuts(network, tuning)
    return network.result()
