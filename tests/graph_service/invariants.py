"""What must hold of every graph, checked without the service's own code."""

from collections import Counter
from itertools import combinations

import networkx as nx

from tests.graph_service.trips import by_keys, edges_of, live
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH


def dependencies(graph):
    network = nx.DiGraph(pair for pair, edge in edges_of(graph).items() if edge.type != EDGE_TYPE_CONFLICTS_WITH)
    network.add_nodes_from(live(graph))
    return network


def check(graph, slots):
    current = [node for node in graph.nodes if node.status != graph_pb2.NODE_STATUS_REJECTED]
    assert Counter(node.key for node in current) == Counter({slot.key for slot in slots.nodes}), "one live node a key"
    assert [node.key for node in current].count("slot:goal") == 1
    assert len({node.id for node in graph.nodes}) == len(graph.nodes)
    assert len({edge.id for edge in graph.edges}) == len(graph.edges)

    network = dependencies(graph)
    assert set(network) == set(live(graph)), "an edge touches a node that is not live"
    assert nx.is_directed_acyclic_graph(network)
    assert nx.ancestors(network, "slot:goal") == set(network) - {"slot:goal"}

    in_force, dropped = edges_of(graph), by_keys(graph, graph.dropped_edges)
    for edge in slots.edges:
        pair = edge.source, edge.target
        if edge.origin == graph_pb2.EDGE_ORIGIN_PRESCRIBED and not edge.dropped and not edge.turn:
            assert pair in in_force, "a prescribed edge was lost"
        assert pair in in_force or dropped[pair].dropped, "an edge vanished without a reason"

    for node in current:
        assert node.motif_type and node.claim and 0 <= node.priority == node.importance <= 1
        assert 1 <= len(node.revision_history) <= 3
    _check_layout(graph, current, network)
    _check_concepts(graph, current)


def _check_layout(graph, current, network):
    boxes = {node.key: node.box for node in current}
    for box in boxes.values():
        assert 0 <= box.x <= graph.width - box.width and 0 <= box.y <= graph.height - box.height
    for one, other in combinations(boxes.values(), 2):
        assert one.x != other.x or one.y >= other.y + other.height or other.y >= one.y + one.height
    assert all(boxes[source].x > boxes[target].x for source, target in network.edges)
    assert all(edge.path for edge in graph.edges)


def _check_concepts(graph, current):
    grouped = Counter(node_id for concept in graph.concepts for node_id in concept.node_ids)
    assert grouped == Counter(node.id for node in current if not node.value.conflict_id)
    concepts, motifs = {concept.id for concept in graph.concepts}, {motif.id for motif in graph.motifs}
    assert len(motifs) == len(graph.motifs)
    for motif in graph.motifs:
        assert len(set(motif.concept_ids)) in (2, 3) and concepts.issuperset(motif.concept_ids)
    for context in graph.contexts:
        assert concepts.issuperset(context.concept_ids) and motifs.issuperset(context.motif_ids)


def check_step(before, response):
    """Ids stay, locked nodes stay, and the changes say exactly what came and went."""
    after, changes = response.graph, response.changes
    old, new = live(before), live(after)
    assert all(new[key].id == node.id for key, node in old.items() if key in new)
    assert {node.id for node in before.nodes if node.locked} <= {node.id for node in after.nodes}
    assert set(changes.added_node_ids) == {new[key].id for key in new.keys() - old.keys()}
    assert set(changes.removed_node_ids) == {old[key].id for key in old.keys() - new.keys()}
    relabelled = {node.id for key, node in new.items() if key in old and old[key].label != node.label}
    assert relabelled <= set(changes.updated_node_ids)
    old_edges, new_edges = {edge.id for edge in before.edges}, {edge.id for edge in after.edges}
    assert set(changes.added_edge_ids) == new_edges - old_edges
    assert set(changes.removed_edge_ids) == old_edges - new_edges
