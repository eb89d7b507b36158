"""The turn's read and its single commit."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from gateway.storage import records
from gateway.storage.records import Cursor, Head, NewTurn
from gateway.storage.schema import conversations, ledger_entries, now, revisions, turns
from tripgraph.database import Database
from tripgraph.v1.conversation_pb2 import Turn
from tripgraph.v1.graph_pb2 import Revision
from tripgraph.v1.ledger_pb2 import LedgerEntry

_RESERVATION_MICROSECONDS = 500_000

# Built once, since a turn runs each of them.
_earlier = turns.alias("earlier")
_HEAD = (
    sa.select(
        *conversations.c["user_id", "language_code", "time_zone", "reserved_until"],
        *turns.c["position", "parent", "tip", "record", "snapshot"],
        sa.select(_earlier.c.version)
        .where(_earlier.c.conversation_id == conversations.c.id, _earlier.c.request_id == sa.bindparam("request_id"))
        .scalar_subquery(),
    )
    .join(turns, (turns.c.conversation_id == conversations.c.id) & (turns.c.version == conversations.c.version))
    .where(conversations.c.id == sa.bindparam("id"), conversations.c.owner == sa.bindparam("owner"))
)
_ADVANCE = conversations.update().where(
    conversations.c.id == sa.bindparam("_id"),
    conversations.c.owner == sa.bindparam("_owner"),
    conversations.c.version == sa.bindparam("_version"),
)
_INSERT_TURN, _INSERT_ENTRY, _INSERT_REVISION = turns.insert(), ledger_entries.insert(), revisions.insert()


class TurnStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def head(self, owner: str, conversation_id: str, request_id: str = "") -> tuple[Head, int | None]:
        """The conversation as it stands, and the version that `request_id` already made, if any."""
        names = {"id": conversation_id, "owner": owner, "request_id": request_id}
        row = await self._database.look_up(lambda connection: connection.execute(_HEAD, names).first())
        if row is None:
            raise records.no_such_conversation(conversation_id)
        user_id, language_code, time_zone, reserved_until, position, parent, tip, record, snapshot, repeated = row
        cursor, turn = Cursor(position, parent, tip), records.unpack(record, snapshot)
        return Head(conversation_id, owner, user_id, language_code, time_zone, reserved_until, cursor, turn), repeated

    async def stored(self, head: Head, version: int) -> NewTurn:
        """An earlier turn, whole."""
        query = turns.select().where(turns.c.conversation_id == head.id, turns.c.version == version)
        row = await self._database.look_up(lambda connection: connection.execute(query).first())
        if row is None:
            raise records.no_such_conversation(head.id)
        turn = records.unpack(row.record, row.snapshot)
        return NewTurn(turn, Cursor(row.position, row.parent, row.tip), request_digest=row.request_digest)

    async def commit(self, head: Head, new: NewTurn, *, reserved: bool) -> bool:
        """Stores the turn whole. False, with nothing stored, when the conversation has moved on since `head`."""
        turn = new.turn
        columns = {
            "_id": head.id,
            "_owner": head.owner,
            "_version": head.turn.version,
            "version": turn.version,
            "update_time": turn.create_time.ToMicroseconds(),
            "language_code": turn.state.language_code or head.language_code,
            **records.listing_columns(turn.state),
            **({"reserved_until": 0} if reserved else {}),
        }
        row = turn_row(new)

        def write(connection: sa.Connection) -> bool:
            if not connection.execute(_ADVANCE, columns).rowcount:
                return False
            insert_rows(connection, head.owner, head.id, [row], turn.entries, new.revisions)
            return True

        return await self._database.write(write)

    async def reserve(self, head: Head) -> bool:
        """Asks other gateways to hold back for a moment. False when one of them asked first."""
        free = (conversations.c.id == head.id) & (conversations.c.reserved_until < now())
        update = conversations.update().where(free).values(reserved_until=now() + _RESERVATION_MICROSECONDS)
        return await self._database.write(lambda connection: connection.execute(update).rowcount > 0)

    async def save_reply(self, head: Head, turn: Turn) -> None:
        """Puts a model's reply beside the rules' reply of a stored turn."""
        stored = (turns.c.conversation_id == head.id) & (turns.c.version == turn.version)
        update = turns.update().where(stored).values(record=records.pack_record(turn))
        await self._database.write(lambda connection: connection.execute(update))

    async def chain(self, head: Head, newest: int, *, down_to: int = 0, length: int | None = None) -> list[int]:
        """The versions from `newest` back through its parents: at most `length`, and none under `down_to`."""
        first = sa.select(sa.cast(newest, sa.Integer).label("version"), sa.cast(1, sa.Integer).label("depth"))
        walk = first.cte(recursive=True)
        step = sa.select(turns.c.parent, walk.c.depth + 1).where(
            turns.c.conversation_id == head.id, turns.c.version == walk.c.version, turns.c.parent >= down_to
        )
        walk = walk.union_all(step if length is None else step.where(walk.c.depth < length))
        query = sa.select(walk.c.version).order_by(walk.c.depth)
        return await self._database.read(lambda connection: list(connection.scalars(query)))


def turn_row(new: NewTurn) -> dict[str, Any]:
    record, snapshot = records.pack(new.turn)
    return {
        "version": new.turn.version,
        "request_id": new.turn.request_id or None,
        "request_digest": new.request_digest,
        "position": new.cursor.position,
        "parent": new.cursor.parent,
        "tip": new.cursor.tip,
        "record": record,
        "snapshot": snapshot if new.turn.HasField("state") else None,
    }


def insert_rows(
    connection: sa.Connection,
    owner: str,
    conversation_id: str,
    turn_rows: Sequence[dict[str, Any]],
    entries: Sequence[LedgerEntry],
    node_revisions: Sequence[Revision],
) -> None:
    """Inserts turns with their ledger entries and revisions, which are filed under the last of the turns."""
    parent = {"conversation_id": conversation_id, "owner": owner}
    connection.execute(_INSERT_TURN, [parent | row for row in turn_rows])
    under = parent | {"version": turn_rows[-1]["version"]}
    if entries:
        rows = [under | {"number": n, "entry": entry.SerializeToString()} for n, entry in enumerate(entries)]
        connection.execute(_INSERT_ENTRY, rows)
    if node_revisions:
        rows = [
            under | {"number": n, "node_id": revision.node_id, "revision": revision.SerializeToString()}
            for n, revision in enumerate(node_revisions)
        ]
        connection.execute(_INSERT_REVISION, rows)
