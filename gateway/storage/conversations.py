"""Conversations as wholes: made, read, listed, renamed, deleted and handed over."""

import asyncio
import re
import secrets
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from gateway.storage import records, schema
from gateway.storage.history import read_ledger
from gateway.storage.records import NewTurn
from gateway.storage.schema import conversations, turns
from gateway.storage.turns import insert_rows, turn_row
from tripgraph.atlas import fold
from tripgraph.database import Database
from tripgraph.errors import NotFoundError
from tripgraph.v1.conversation_pb2 import Conversation
from tripgraph.v1.ledger_pb2 import LedgerEntry

_NEWEST_FIRST = conversations.c.create_time.desc()
_WORD = re.compile(r"[^\s,，、]+")


def _owned(owner: str, conversation_id: str) -> sa.ColumnElement[bool]:
    return (conversations.c.owner == owner) & (conversations.c.id == conversation_id)


def _with_turn(version: int | None = None) -> sa.Select[Any]:
    wanted = turns.c.version == (conversations.c.version if version is None else version)
    joined = conversations.outerjoin(turns, (turns.c.conversation_id == conversations.c.id) & wanted)
    return sa.select(conversations, turns.c.record, turns.c.snapshot).select_from(joined)


def _whole(row: sa.Row[Any]) -> Conversation:
    return records.conversation_of(row, records.unpack(row.record, row.snapshot))


class ConversationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(
        self,
        owner: str,
        named: Conversation,
        history: Sequence[NewTurn],
        *,
        ledger: Sequence[LedgerEntry] = (),
        request_id: str = "",
    ) -> Conversation:
        """Stores a conversation whose current turn is the last of `history`. A repeated request gives the first's."""
        current, created = history[-1], schema.now()
        row = {
            "id": secrets.token_hex(12),
            "owner": owner,
            "request_id": request_id or None,
            "version": current.turn.version,
            "reserved_until": 0,
            "create_time": created,
            "update_time": created,
            **{field: getattr(named, field) for field in ("user_id", "title", "language_code", "time_zone")},
            **records.listing_columns(current.turn.state),
        }

        if row["title"] == row["places"]:
            # An imported trip that was named after its destinations goes on following them.
            row["title"] = ""

        def write(connection: sa.Connection) -> str:
            connection.execute(conversations.insert(), row)
            insert_rows(connection, owner, row["id"], list(map(turn_row, history)), ledger, current.revisions)
            return str(row["id"])

        try:
            conversation_id = await self._database.write(write)
        except IntegrityError:
            first = sa.select(conversations.c.id).filter_by(owner=owner, request_id=request_id)
            conversation_id = await self._database.look_up(lambda connection: connection.scalars(first).one())
        return await self.get(owner, conversation_id)

    async def get(self, owner: str, conversation_id: str, version: int | None = None) -> Conversation:
        query = _with_turn(version).where(_owned(owner, conversation_id))
        row = await self._database.look_up(lambda connection: connection.execute(query).first())
        if row is None:
            raise records.no_such_conversation(conversation_id)
        if row.snapshot is None:
            raise NotFoundError(f"The conversation holds no state for version {version}. It is at {row.version}.")
        return _whole(row)

    async def page(self, owner: str, user_id: str, text: str, before: int | None, limit: int) -> list[Conversation]:
        """Conversations without state and graph, newest first, made before the time `before`."""
        query = conversations.select().filter_by(owner=owner).order_by(_NEWEST_FIRST).limit(limit)
        if user_id:
            query = query.filter_by(user_id=user_id)
        for word in _WORD.findall(text):
            in_places = conversations.c.search_text.contains(fold(word), autoescape=True)
            query = query.where(in_places | conversations.c.title.icontains(word, autoescape=True))
        if before is not None:
            query = query.where(conversations.c.create_time < before)
        return await self._database.read(
            lambda connection: list(map(records.conversation_of, connection.execute(query)))
        )

    async def latest(self, owner: str, limit: int, user_id: str | None = None) -> list[Conversation]:
        """The newest conversations with their states: the owner's, or one of their users'."""
        query = _with_turn().where(conversations.c.owner == owner).order_by(_NEWEST_FIRST).limit(limit)
        if user_id is not None:
            query = query.where(conversations.c.user_id == user_id)
        return await self._database.read(lambda connection: list(map(_whole, connection.execute(query))))

    async def ledger(self, conversation: Conversation) -> list[LedgerEntry]:
        """The whole ledger of a conversation that this store gave out."""
        return await self._database.read(lambda c: read_ledger(c, conversation.id, conversation.version))

    async def ids_of_user(self, owner: str, user_id: str) -> list[str]:
        query = sa.select(conversations.c.id).filter_by(owner=owner, user_id=user_id)
        return await self._database.read(lambda connection: list(connection.scalars(query)))

    async def update(self, owner: str, conversation_id: str, columns: dict[str, str]) -> None:
        update = conversations.update().where(_owned(owner, conversation_id)).values(columns)
        await self._database.write(lambda connection: connection.execute(update))

    async def delete(self, owner: str, conversation_ids: Sequence[str]) -> None:
        delete = conversations.delete().where(conversations.c.owner == owner, conversations.c.id == sa.bindparam("_id"))
        rows = [{"_id": conversation_id} for conversation_id in conversation_ids]
        await self._database.write(lambda connection: connection.execute(delete, rows))
        await asyncio.to_thread(self._database.erase_traces)

    async def hand_over(self, previous_owner: str, owner: str) -> int:
        """Gives all of one owner's conversations to another, and returns their number."""

        def write(connection: sa.Connection) -> int:
            # Request ids are unique for an owner, and the two owners may have used the same.
            update = conversations.update().filter_by(owner=previous_owner).values(owner=owner, request_id=None)
            moved = connection.execute(update).rowcount
            for table in (turns, schema.ledger_entries, schema.revisions, schema.itineraries):
                connection.execute(table.update().filter_by(owner=previous_owner).values(owner=owner))
            return moved

        return await self._database.write(write)
