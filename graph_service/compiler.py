"""Compiles slots to the smallest patch that makes a graph match them."""

from collections.abc import Iterable
from zlib import adler32, crc32

from graph_service.draft import Draft
from graph_service.model import Patch, Tie, copied, edge_type_from, is_live
from tripgraph.v1.annotations_pb2 import NODE_TYPE_UNSPECIFIED, NodeType
from tripgraph.v1.graph_pb2 import NODE_STATUS_CONFIRMED, Node, Slots

_TEMPORARY = "tmp:"


def elect(rivals: Iterable[Node]) -> Node:
    """The primary node of a slot: live before rejected, then confirmed, then by confidence and importance."""
    return max(
        rivals, key=lambda node: (is_live(node), node.status == NODE_STATUS_CONFIRMED, node.confidence, node.importance)
    )


def compile_patch(draft: Draft, slots: Slots, *, everything: bool = False) -> Patch:
    """With `everything`, a node is written again even where it matches its slot."""
    patch = Patch()
    unclaimed = _elect_primaries(draft, patch)
    ids: dict[str, str] = {}
    for index, slot in enumerate(slots.nodes):
        key = slot.key
        node_id, node = unclaimed.pop(key, None) or (f"{_TEMPORARY}{index}", None)
        ids.setdefault(key, node_id)
        content = slot.SerializeToString()
        digest = crc32(content) << 32 | adler32(content)
        if node is None or everything or node.digest != digest:
            wanted = copied(slot)
            wanted.id, wanted.digest = node_id, digest
            (patch.added if node is None else patch.updated).append(wanted)
    patch.removed.update((node_id, "stale_slot") for node_id, node in unclaimed.values() if is_live(node))
    patch.order = list(ids.values())
    _compile_edges(draft, slots, ids, patch)
    return patch


def _elect_primaries(draft: Draft, patch: Patch) -> dict[str, tuple[str, Node]]:
    """Each key's primary node, with its id. The live nodes that lose are removed."""
    primaries: dict[str, tuple[str, Node]] = {}
    for node_id, node in draft.nodes.items():
        _, holder = primaries.setdefault(node.key, (node_id, node))
        if holder is not node:
            winner = elect((holder, node))
            loser = node if winner is holder else holder
            primaries[node.key] = winner.id, winner
            if is_live(loser):
                patch.removed[loser.id] = "redundant"
    return primaries


def _compile_edges(draft: Draft, slots: Slots, ids: dict[str, str], patch: Patch) -> None:
    unclaimed = dict(draft.stated)
    types: dict[str, NodeType.ValueType] = {}
    for edge in slots.edges:
        source, target = edge.source, edge.target
        # An unknown key is left as it is, for the guard to name.
        pair = ids.get(source, source), ids.get(target, target)
        if not (edge_type := edge.type):
            types = types or {slot.key: slot.type for slot in slots.nodes}
            edge_type = edge_type_from(types.get(source, NODE_TYPE_UNSPECIFIED))
        wanted = (*pair, edge_type, edge.confidence, edge.origin, edge.turn, edge.dropped)
        if unclaimed.pop(pair, None) != wanted:
            patch.put_edges.append(Tie(*wanted))
    patch.removed_edges.extend(unclaimed)
