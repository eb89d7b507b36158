"""Reads of what a conversation has gathered, and its stored itinerary. A `Head` is the proof of ownership."""

import sqlalchemy as sa

from gateway.storage import records
from gateway.storage.records import Head
from gateway.storage.schema import conversations, itineraries, ledger_entries, revisions, turns
from tripgraph.database import Database
from tripgraph.ledger import mark_standing
from tripgraph.v1.conversation_pb2 import Turn
from tripgraph.v1.graph_pb2 import Revision
from tripgraph.v1.itinerary_pb2 import Itinerary
from tripgraph.v1.ledger_pb2 import LedgerEntry


def _up_to(table: sa.Table, head: Head) -> sa.ColumnElement[bool]:
    # Rows are never changed, so bounding each read by the head's version makes several reads agree.
    return (table.c.conversation_id == head.id) & (table.c.version <= head.turn.version)


def read_ledger(connection: sa.Connection, conversation_id: str, version: int) -> list[LedgerEntry]:
    """The whole ledger as of a version, oldest first, with each entry's standing."""
    wanted = (ledger_entries.c.conversation_id == conversation_id) & (ledger_entries.c.version <= version)
    query = sa.select(ledger_entries.c.entry).where(wanted).order_by(*ledger_entries.c["version", "number"])
    entries = [LedgerEntry.FromString(entry) for entry in connection.scalars(query)]
    mark_standing(entries)
    return entries


class HistoryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def turns(self, head: Head, *, before: int | None = None, limit: int | None = None) -> list[Turn]:
        """Turns without their states and graphs, newest first."""
        query = sa.select(turns.c.record).where(_up_to(turns, head), turns.c.version > 0)
        if before is not None:
            query = query.where(turns.c.version < min(before, head.turn.version + 1))
        query = query.order_by(turns.c.version.desc()).limit(limit)
        return await self._database.read(lambda connection: list(map(records.unpack, connection.scalars(query))))

    async def ledger(self, head: Head) -> list[LedgerEntry]:
        return await self._database.read(lambda connection: read_ledger(connection, head.id, head.turn.version))

    async def booked_by(self, head: Head, versions: list[int]) -> list[LedgerEntry]:
        """The entries that these turns booked, oldest first, without those that only undo or redo others."""
        span = ledger_entries.c.version.between(min(versions), max(versions))
        query = sa.select(*ledger_entries.c["version", "entry"]).where(_up_to(ledger_entries, head), span)
        ordered = query.order_by(*ledger_entries.c["version", "number"])
        rows, wanted = await self._database.read(lambda connection: connection.execute(ordered).all()), set(versions)
        entries = (LedgerEntry.FromString(row.entry) for row in rows if row.version in wanted)
        return [entry for entry in entries if not (entry.reverses or entry.reinstates)]

    async def revisions(self, head: Head, node_id: str | None = None) -> list[Revision]:
        query = sa.select(revisions.c.revision).where(_up_to(revisions, head))
        if node_id is not None:
            query = query.where(revisions.c.node_id == node_id)
        query = query.order_by(*revisions.c["version", "number"])
        return await self._database.read(lambda connection: list(map(Revision.FromString, connection.scalars(query))))

    async def itinerary(self, head: Head, inputs_digest: bytes) -> Itinerary | None:
        wanted = (itineraries.c.conversation_id == head.id) & (itineraries.c.inputs_digest == inputs_digest)
        query = sa.select(itineraries.c.itinerary).where(wanted)
        stored = await self._database.look_up(lambda connection: connection.scalar(query))
        return None if stored is None else Itinerary.FromString(stored)

    async def save_itinerary(self, head: Head, inputs_digest: bytes, itinerary: Itinerary) -> None:
        def write(connection: sa.Connection) -> None:
            # The lock orders this against other writers, and against the conversation's deletion.
            owner = connection.scalar(
                sa.select(conversations.c.owner).where(conversations.c.id == head.id).with_for_update()
            )
            if owner is not None:
                connection.execute(itineraries.delete().where(itineraries.c.conversation_id == head.id))
                row = {"inputs_digest": inputs_digest, "itinerary": itinerary.SerializeToString()}
                connection.execute(itineraries.insert().values(conversation_id=head.id, owner=owner, **row))

        await self._database.write(write)
