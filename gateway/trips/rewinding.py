"""Finds where an undo or a redo leads."""

from gateway.storage.history import HistoryStore
from gateway.storage.records import Cursor, Head
from gateway.storage.turns import TurnStore
from tripgraph.v1.signal_pb2 import RewindCommand
from tripgraph.v1.slot_service_pb2 import Rewind


async def find_target(
    command: RewindCommand, head: Head, turns: TurnStore, history: HistoryStore
) -> tuple[Rewind | None, Cursor]:
    """What to restore, as far as the history reaches, and the cursor once it is restored."""
    cursor, steps = head.cursor, min(max(command.steps, 1), head.turn.version)
    if not (cursor.can_redo if command.redo else cursor.can_undo):
        return None, cursor
    if command.redo:
        ahead = await turns.chain(head, cursor.tip, down_to=cursor.position + 1)
        crossed = ahead[-steps:]
        position = crossed[0]
    else:
        *crossed, position = await turns.chain(head, cursor.position, length=steps + 1)
    target = await turns.stored(head, position)
    entries = await history.booked_by(head, crossed)
    rewind = Rewind(state=target.turn.state, entries=entries, redo=command.redo, steps=len(crossed))
    return rewind, Cursor(position, target.cursor.parent, cursor.tip)
