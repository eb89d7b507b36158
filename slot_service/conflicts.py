"""Opens and ends conflicts. A dismissed one stays quiet until its inputs change."""

import zlib

from slot_service import conflict_rules
from slot_service.lists import refill
from slot_service.turn import Turn
from tripgraph.enums import word
from tripgraph.trip import in_force
from tripgraph.v1.state_pb2 import RESOLVER_SYSTEM, RESOLVER_USER, Conflict, ConflictKind


def decided(conflict_id: str) -> str:
    """What a turn notes when the user picks a way out of a conflict, or dismisses it."""
    return f"decided {conflict_id}"


def review(turn: Turn) -> None:
    state = turn.state
    found = {conflict.id: conflict for conflict in _detect(turn)}
    for conflict in turn.before.conflicts:
        by_user = decided(conflict.id) in turn.said
        if by_user or conflict.id not in found:
            ended = Conflict(id=conflict.id, kind=conflict.kind, text=conflict.text, keys=conflict.keys)
            ended.resolved_by = RESOLVER_USER if by_user else RESOLVER_SYSTEM
            ended.fingerprint = found[conflict.id].fingerprint if conflict.id in found else ""
            refill(state.resolved_conflicts, [*(old for old in state.resolved_conflicts if old.id != ended.id), ended])
    for ended in state.resolved_conflicts:
        if ended.id in found and found[ended.id].fingerprint == ended.fingerprint:
            del found[ended.id]
        else:
            ended.ClearField("fingerprint")
    refill(state.conflicts, found.values())


def _detect(turn: Turn) -> list[Conflict]:
    trip = in_force(turn.state)
    conflicts = []
    for kind, rule in conflict_rules.RULES.items():
        if finding := rule(turn, trip):
            conflict = Conflict(id=word(ConflictKind, kind), kind=kind, text=finding.text, keys=finding.keys)
            conflict.ways_out.extend(finding.ways_out)
            conflict.fingerprint = f"{zlib.crc32(repr(finding.inputs).encode()):08x}"
            conflicts.append(conflict)
    return conflicts
