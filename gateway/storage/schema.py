"""The gateway's tables as they are today. Times are microseconds since 1970, and messages are protobuf."""

import time
from pathlib import Path

import sqlalchemy as sa

from tripgraph.database import Database
from tripgraph.settings import Settings

metadata = sa.MetaData()


def _of_conversation() -> tuple[sa.Column[str], sa.Column[str]]:
    parent = sa.ForeignKey("conversations.id", ondelete="CASCADE")
    return sa.Column("conversation_id", sa.Text, parent, primary_key=True), sa.Column("owner", sa.Text, nullable=False)


conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("request_id", sa.Text),
    sa.Column("user_id", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    # The destinations' names, which stand in for an empty title.
    sa.Column("places", sa.Text, nullable=False),
    sa.Column("search_text", sa.Text, nullable=False),
    sa.Column("language_code", sa.Text, nullable=False),
    sa.Column("time_zone", sa.Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    # Until this time, a gateway that keeps losing the race for the next version has the right of way.
    sa.Column("reserved_until", sa.BigInteger, nullable=False),
    sa.Column("create_time", sa.BigInteger, nullable=False),
    sa.Column("update_time", sa.BigInteger, nullable=False),
    sa.Index("conversations_by_age", "owner", "create_time"),
    sa.Index("conversations_by_user", "owner", "user_id", "create_time"),
    sa.Index("conversations_by_request", "owner", "request_id", unique=True),
)

turns = sa.Table(
    "turns",
    metadata,
    *_of_conversation(),
    # Version 0 is the empty trip.
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("request_id", sa.Text),
    sa.Column("request_digest", sa.LargeBinary),
    # Where the turn stands in the history: see Cursor.
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("parent", sa.Integer),
    sa.Column("tip", sa.Integer, nullable=False),
    # The Turn without state, graph and summary, compressed.
    sa.Column("record", sa.LargeBinary, nullable=False),
    # A Turn with only those three, compressed. Null for all but the last turn of an import.
    sa.Column("snapshot", sa.LargeBinary),
    sa.Index("turns_by_request", "conversation_id", "request_id", unique=True),
)

ledger_entries = sa.Table(
    "ledger_entries",
    metadata,
    *_of_conversation(),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("entry", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

revisions = sa.Table(
    "revisions",
    metadata,
    *_of_conversation(),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("node_id", sa.Text, nullable=False),
    sa.Column("revision", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

itineraries = sa.Table(
    "itineraries",
    metadata,
    *_of_conversation(),
    sa.Column("inputs_digest", sa.LargeBinary, nullable=False),
    sa.Column("itinerary", sa.LargeBinary, nullable=False),
)

api_keys = sa.Table(
    "api_keys",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    # SHA-256 of the key. Null once it is revoked.
    sa.Column("digest", sa.LargeBinary, unique=True),
    sa.Column("ceiling_usd", sa.Text, nullable=False),
    sa.Column("create_time", sa.BigInteger, nullable=False),
)


def now() -> int:
    return time.time_ns() // 1000


def open_database(settings: Settings) -> Database:
    database = Database(settings, "gateway")
    database.migrate(Path(__file__).parent / "migrations")
    return database
