"""Applies a guarded patch, then cleans up after it."""

from collections import defaultdict
from collections.abc import Container
from hashlib import blake2b
from itertools import count

from graph_service.compiler import elect
from graph_service.draft import DeletePolicy, Draft
from graph_service.model import Patch, copied, is_live
from tripgraph import keys
from tripgraph.v1.graph_pb2 import DROP_REASON_STALE, Node

_STAY = keys.stay("")
# A total at or beyond these multiples of the stays' sum is an outlier.
_TOO_LONG, _TOO_SHORT = 1.6, 0.45


def apply_patch(draft: Draft, patch: Patch, policy: DeletePolicy) -> None:
    run_operations(draft, patch, policy)
    prune_invalid_nodes(draft)
    # Only a new node can be a rival: the compiler has settled those that were stored.
    if patch.added and len({node.key for node in draft.nodes.values()}) < len(draft.nodes):
        prune_duration_outliers(draft)
        compact_singleton_slots(draft)
    sweep(draft, policy)


def run_operations(draft: Draft, patch: Patch, policy: DeletePolicy) -> None:
    """Runs the patch, with a lasting id in place of each temporary one."""
    for node_id, reason in patch.removed.items():
        draft.reject(node_id, reason)
    lasting: dict[str, str] = {}
    for node in patch.added:
        temporary, node.id = node.id, _new_id(node.key, draft.nodes)
        lasting[temporary] = node.id
        draft.put(node)
    for node in patch.updated:
        draft.put(node)
    draft.order = [lasting.get(node_id, node_id) for node_id in patch.order]
    for pair in patch.removed_edges:
        tie = draft.stated.pop(pair)
        if not policy.allow_delete:
            draft.stale[pair] = tie._replace(dropped=DROP_REASON_STALE)
    for tie in patch.put_edges:
        pair = lasting.get(tie.source, tie.source), lasting.get(tie.target, tie.target)
        draft.stated[pair] = tie._replace(source=pair[0], target=pair[1])
        draft.stale.pop(pair, None)


def _new_id(key: str, taken: Container[str]) -> str:
    """An id that follows from the key, so that a slot that goes and returns keeps its history."""
    ids = (f"n{blake2b(f'{key}/{attempt}'.encode(), digest_size=4).hexdigest()}" for attempt in count())
    return next(node_id for node_id in ids if node_id not in taken)


def prune_invalid_nodes(draft: Draft) -> None:
    """Rejects a node that says nothing: no label, or a length or party under one."""
    for node_id in list(draft.touched):
        node = draft.nodes[node_id]
        kind = node.value.WhichOneof("kind")
        empty = kind in ("days", "people") and getattr(node.value, kind) < 1 and node.key != keys.GOAL
        if is_live(node) and (empty or not node.label.strip()):
            draft.reject(node_id, "invalid")


def prune_duration_outliers(draft: Draft) -> None:
    """Of rival totals, rejects those far from the sum of the stays. A sole total is the state's, and stands."""
    totals = [node for node in draft.nodes.values() if node.key == keys.DURATION and is_live(node)]
    if len(totals) < 2:
        return
    stays = sum(node.value.days for node in draft.nodes.values() if node.key.startswith(_STAY) and is_live(node))
    outliers = [node for node in totals if not _TOO_SHORT * stays < node.value.days < _TOO_LONG * stays]
    if len(outliers) < len(totals):
        for node in outliers:
            draft.reject(node.id, "outlier")


def compact_singleton_slots(draft: Draft) -> None:
    """Leaves one live node a key. A new node that wins takes over the id, and so the edges, of the slot's holder."""
    rivals: defaultdict[str, list[Node]] = defaultdict(list)
    for node_id, node in draft.nodes.items():
        if is_live(node) or (node_id in draft.touched and "redundant" not in node.tags):
            rivals[node.key].append(node)
    for holder, *newcomers in rivals.values():
        if newcomers:
            winner = copied(elect((holder, *newcomers)))
            winner.id = holder.id
            draft.put(winner)
            for node in newcomers:
                draft.delete(node.id)


def sweep(draft: Draft, policy: DeletePolicy) -> None:
    """Deletes the rejected nodes that may go, and those that were never stored. Their edges go with them."""
    rejected = {node_id: node for node_id, node in draft.nodes.items() if not is_live(node)}
    for node_id, node in rejected.items():
        if policy.may_delete(node) or node_id not in draft.stored:
            draft.delete(node_id)
    if rejected:
        draft.order = [node_id for node_id in draft.order if node_id not in rejected]
        draft.stated = {pair: tie for pair, tie in draft.stated.items() if rejected.keys().isdisjoint(pair)}
    kept = {} if policy.allow_delete else draft.stale
    draft.stale = {pair: tie for pair, tie in kept.items() if pair[0] in draft.nodes and pair[1] in draft.nodes}
