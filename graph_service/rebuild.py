"""One turn of the graph: compile, ground, guard, apply, rebalance, lay out, and find the concepts."""

import zlib

from graph_service import layout
from graph_service.apply import apply_patch
from graph_service.compiler import compile_patch
from graph_service.concepts import add_concepts
from graph_service.draft import DeletePolicy, Draft
from graph_service.grounding import ground
from graph_service.guard import check_graph_size, check_slots, guard
from graph_service.history import record_edge_changes, record_revisions
from graph_service.model import Patch, Tie, is_live
from graph_service.topology import rebalance
from graph_service.topology.network import Vertex
from tripgraph.v1.graph_pb2 import Graph, GraphChanges, Node, Slots
from tripgraph.v1.graph_service_pb2 import RebuildResponse

# Raise this when a pass changes, so that each stored graph is rebuilt in full at its next turn.
_ALGORITHM = 1


def rebuild(stored: Graph, slots: Slots, turn: int, policy: DeletePolicy) -> RebuildResponse:
    check_slots(slots)
    check_graph_size(stored)
    sealed = _is_sealed(stored) and stored.language_code == slots.language_code
    draft = Draft(stored)
    patch = compile_patch(draft, slots, everything=not sealed)
    ground(patch, slots.language_code)
    guard(patch, draft)
    apply_patch(draft, patch, policy)

    response = RebuildResponse(changes=GraphChanges())
    response.revisions.extend(record_revisions(draft, turn, response.changes))
    for node_id in draft.touched:
        if (node := draft.nodes.get(node_id)) is not None and is_live(node):
            layout.fit_label(node, draft.stored.get(node_id))
    graph = response.graph
    graph.language_code = slots.language_code
    nodes = _fill_nodes(graph, draft)
    if sealed and _keeps_shape(draft, patch, nodes):
        ties = draft.stored_edges
        graph.edges.extend(stored.edges)
        graph.dropped_edges.extend(stored.dropped_edges)
        graph.width, graph.height = stored.width, stored.height
    else:
        ties, dropped, depths = rebalance([Vertex.of(node) for node in nodes.values()], draft.stated.values())
        paths = layout.lay_out(graph, nodes, ties, depths)
        _fill_edges(graph, ties, paths, [*dropped, *sorted(draft.stale.values())])
        record_edge_changes(draft.stored_edges, ties, response.changes)
    add_concepts(graph, nodes, ties, slots.questions)
    graph.seal = zlib.crc32(graph.SerializeToString(), _ALGORITHM)
    return response


def _is_sealed(graph: Graph) -> bool:
    """True for a graph as this service left it. Any other, such as one from an edited file, is rebuilt in full."""
    seal = Graph(seal=graph.seal).SerializeToString()
    return bool(seal) and graph.seal == zlib.crc32(graph.SerializeToString().removesuffix(seal), _ALGORITHM)


def _fill_nodes(graph: Graph, draft: Draft) -> dict[str, Node]:
    """Puts the live nodes in the slots' order, and the rejected ones after them. Gives the live ones by id."""
    live, add = {}, graph.nodes.add
    for node_id in draft.order:
        live[node_id] = add()
        live[node_id].CopyFrom(draft.nodes[node_id])
    if len(live) < len(draft.nodes):
        graph.nodes.extend(node for node_id, node in draft.nodes.items() if node_id not in live)
    return live


def _keeps_shape(draft: Draft, patch: Patch, nodes: dict[str, Node]) -> bool:
    """True when rebalancing and layout would get what they got last time, as when only an amount changed."""
    if patch.put_edges or patch.removed_edges or draft.stale.keys() != draft.stored_stale:
        return False
    if list(nodes) != list(draft.stored)[: len(nodes)]:
        return False
    for node_id in draft.touched:
        before, after = draft.stored.get(node_id), nodes.get(node_id)
        if before is None or after is None or before.box.height != after.box.height:
            return False
        if Vertex.of(before).shape() != Vertex.of(after).shape():
            return False
    return True


def _fill_edges(graph: Graph, ties: list[Tie], paths: list[str], dropped: list[Tie]) -> None:
    add = graph.edges.add
    for (source, target, kind, confidence, origin, turn, _), path in zip(ties, paths, strict=True):
        edge_id = f"{source}-{target}"
        add(
            id=edge_id,
            source=source,
            target=target,
            type=kind,
            confidence=confidence,
            origin=origin,
            turn=turn,
            path=path,
        )
    for tie in dropped:
        graph.dropped_edges.add(id=tie.id, **tie._asdict())
