"""What the stores hand out and take in, and how a turn is packed into a row."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from tripgraph.atlas import fold
from tripgraph.errors import NotFoundError
from tripgraph.trip import pick
from tripgraph.v1.conversation_pb2 import Conversation, Turn
from tripgraph.v1.graph_pb2 import Revision
from tripgraph.v1.state_pb2 import TripState


@dataclass(frozen=True, slots=True)
class Cursor:
    """A turn's place in the history. Turns that changed the trip form a chain, each pointing to its `parent`."""

    position: int
    """The changing turn whose trip is current."""
    parent: int | None
    """Where an undo leads from `position`, or None at the start."""
    tip: int
    """The end of the chain, toward which a redo leads."""

    @property
    def can_undo(self) -> bool:
        return self.parent is not None

    @property
    def can_redo(self) -> bool:
        return self.tip != self.position


@dataclass(frozen=True, slots=True)
class Head:
    """All that the next turn reads of a conversation."""

    id: str
    owner: str
    user_id: str
    language_code: str
    time_zone: str
    reserved_until: int
    cursor: Cursor
    turn: Turn


@dataclass(frozen=True, slots=True)
class NewTurn:
    """A turn that is ready to be stored."""

    turn: Turn
    cursor: Cursor
    revisions: Sequence[Revision] = ()
    request_digest: bytes | None = None


def no_such_conversation(conversation_id: str) -> NotFoundError:
    return NotFoundError(f"There is no conversation {conversation_id[:80]!r}.")


def pack(turn: Turn) -> tuple[bytes, bytes]:
    """A turn's record and snapshot. They are kept apart so that listing the history reads no graphs."""
    snapshot = Turn(state=turn.state, graph=turn.graph, summary=turn.summary)
    return pack_record(turn), zlib.compress(snapshot.SerializeToString(), 1)


def pack_record(turn: Turn) -> bytes:
    record = Turn()
    record.CopyFrom(turn)
    for field in ("state", "graph", "summary", "reply_pending"):
        record.ClearField(field)
    return zlib.compress(record.SerializeToString(), 1)


def unpack(*parts: bytes) -> Turn:
    return Turn.FromString(b"".join(map(zlib.decompress, parts)))


def listing_columns(state: TripState) -> dict[str, str]:
    """What listings show of a trip, and search in."""
    places = [*state.destinations, state.scope, state.origin]
    spellings = " ".join(f"{place.id.partition('/')[2]} {place.full_name} {place.said}" for place in places)
    names = pick(state.language_code, ", ", "、").join(place.name for place in state.destinations)
    # PostgreSQL's text cannot hold NUL.
    return {"places": names.replace("\0", ""), "search_text": fold(spellings).replace("\0", "")}


def conversation_of(row: sa.Row[Any], turn: Turn | None = None) -> Conversation:
    conversation = Conversation(
        id=row.id,
        version=row.version,
        title=row.title or row.places,
        language_code=row.language_code,
        time_zone=row.time_zone,
        user_id=row.user_id,
    )
    conversation.create_time.FromMicroseconds(row.create_time)
    conversation.update_time.FromMicroseconds(row.update_time)
    if turn is not None:
        conversation.MergeFrom(Conversation(state=turn.state, graph=turn.graph, summary=turn.summary))
        conversation.version, conversation.can_undo, conversation.can_redo = turn.version, turn.can_undo, turn.can_redo
    return conversation
