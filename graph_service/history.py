"""What a turn did to the graph: each node's revision, and the list of changes."""

from collections.abc import MutableSequence, Sequence

from graph_service.draft import Draft
from graph_service.model import Tie, is_live
from tripgraph.v1 import graph_pb2
from tripgraph.v1.graph_pb2 import GraphChanges, Node, Revision, RevisionKind

KEPT_REVISIONS = 3

_STATUS_REVISIONS = {
    graph_pb2.NODE_STATUS_DISPUTED: graph_pb2.REVISION_KIND_DISPUTED,
    graph_pb2.NODE_STATUS_CONFIRMED: graph_pb2.REVISION_KIND_CONFIRMED,
}


def record_revisions(draft: Draft, turn: int, changes: GraphChanges) -> list[Revision]:
    """Gives the turn's revisions, and enters them in the nodes' own histories and in `changes`."""
    revisions = []
    for node_id in draft.touched:
        before, after = draft.stored.get(node_id), draft.nodes.get(node_id)
        kinds = _what_happened(before, after)
        label = (after or before or Node()).label
        if after is not None:
            history = [*(before.revision_history if before else ())]
            history += [Revision(turn=turn, kind=kind, label=label) for kind in kinds]
            del after.revision_history[:]
            after.revision_history.extend(history[-KEPT_REVISIONS:])
        if not kinds:
            continue
        _listing(kinds[0], changes).append(node_id)
        words = after.evidence if after is not None and after.evidence.turn == turn and is_live(after) else None
        revisions += [Revision(node_id=node_id, turn=turn, kind=kind, label=label, evidence=words) for kind in kinds]
    return revisions


def _what_happened(before: Node | None, after: Node | None) -> list[RevisionKind.ValueType]:
    if after is None or not is_live(after):
        return [graph_pb2.REVISION_KIND_REMOVED] if before is not None and is_live(before) else []
    if before is None or not is_live(before):
        return [graph_pb2.REVISION_KIND_ADDED]
    kinds = []
    if _substance(before) != _substance(after):
        kinds.append(graph_pb2.REVISION_KIND_CHANGED)
    if before.locked != after.locked:
        kinds.append(graph_pb2.REVISION_KIND_LOCKED if after.locked else graph_pb2.REVISION_KIND_UNLOCKED)
    if before.paused != after.paused:
        kinds.append(graph_pb2.REVISION_KIND_PAUSED if after.paused else graph_pb2.REVISION_KIND_RESUMED)
    if before.status != after.status and after.status in _STATUS_REVISIONS:
        kinds.append(_STATUS_REVISIONS[after.status])
    return kinds or ([graph_pb2.REVISION_KIND_CHANGED] if before.status != after.status else [])


def _substance(node: Node) -> tuple[object, ...]:
    """What a node says. A fact that is only said again has new evidence, and is no change."""
    return node.label, node.value, node.type, node.importance, node.confidence if node.value.text else None


def _listing(kind: RevisionKind.ValueType, changes: GraphChanges) -> MutableSequence[str]:
    if kind == graph_pb2.REVISION_KIND_ADDED:
        return changes.added_node_ids
    return changes.removed_node_ids if kind == graph_pb2.REVISION_KIND_REMOVED else changes.updated_node_ids


def record_edge_changes(before: Sequence[Tie], after: Sequence[Tie], changes: GraphChanges) -> None:
    same = set(before).intersection(after)
    gone = {tie.pair: tie for tie in before if tie not in same}
    for tie in [tie for tie in after if tie not in same]:
        old = gone.pop(tie.pair, None)
        if old is None:
            changes.added_edge_ids.append(tie.id)
        elif (old.type, old.confidence) != (tie.type, tie.confidence):
            changes.updated_edge_ids.append(tie.id)
    changes.removed_edge_ids.extend(tie.id for tie in gone.values())
