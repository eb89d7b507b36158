"""Finds cycles with Tarjan's algorithm, and breaks each at the edge least worth keeping."""

import networkx as nx

from graph_service.model import Tie
from graph_service.topology.network import Network
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONSTRAINT, EDGE_TYPE_DETERMINE, EDGE_TYPE_ENABLE
from tripgraph.v1.graph_pb2 import DROP_REASON_CYCLE

_TYPE_SCORE = {EDGE_TYPE_DETERMINE: 0.12, EDGE_TYPE_ENABLE: 0.44, EDGE_TYPE_CONSTRAINT: 0.92}
_TOUCHED_BONUS, _TO_ROOT_BONUS, _RISK_BONUS = 0.32, 0.26, 0.32


def keep_score(network: Network, tie: Tie, *, touched: bool = False) -> float:
    source, target = network.vertices[tie.source], network.vertices[tie.target]
    return (
        _TYPE_SCORE[tie.type]
        + 0.9 * tie.confidence
        + 0.65 * (source.importance + target.importance) / 2
        + _TOUCHED_BONUS * touched
        + _TO_ROOT_BONUS * (tie.target == network.root)
        + _RISK_BONUS * (source.is_risk or target.is_risk)
    )


def find_cycles(network: Network) -> list[set[str]]:
    """The strongly connected components of more than one node."""
    # Only a node with edges both in and out can lie on a cycle, and most graphs have few.
    inner = {source for source, _ in network.ties} & {target for _, target in network.ties}
    between = [pair for pair in network.ties if inner.issuperset(pair)]
    if len(between) < 2:
        return []
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(between)
    return [component for component in nx.strongly_connected_components(graph) if len(component) > 1]


def break_cycles(network: Network, components: list[set[str]]) -> None:
    """Goes through a component's edges from the weakest up, and drops each that still lies on a cycle."""
    for component in components:
        ties = [network.ties[node, to] for node in component for to in network.targets(node) if to in component]
        for tie in _weakest_first(network, ties):
            if network.leads(tie.target, tie.source):
                network.drop(tie.pair, DROP_REASON_CYCLE)


def _weakest_first(network: Network, ties: list[Tie]) -> list[Tie]:
    """The touched edges are those that the user drew last, so later turns come to the same choice."""
    latest = max(tie.turn for tie in ties)

    def strength(tie: Tie) -> tuple[bool, float, tuple[int, int]]:
        score = keep_score(network, tie, touched=0 < tie.turn == latest)
        return tie.pair in network.protected, score, network.order(tie)

    return sorted(ties, key=strength)
