"""Conversations, their turns, ledgers, revisions and itineraries, and API keys."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _create_child(name: str, key: list[str], *columns: sa.Column[Any], **options: Any) -> None:
    op.create_table(
        name,
        sa.Column("conversation_id", sa.Text, sa.ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
        *_required(sa.Text, "owner"),
        *_required(sa.Integer, *key),
        *columns,
        sa.PrimaryKeyConstraint("conversation_id", *key),
        **options,
    )


def upgrade() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("request_id", sa.Text),
        *_required(sa.Text, "owner", "user_id", "title", "places", "search_text", "language_code", "time_zone"),
        *_required(sa.Integer, "version"),
        *_required(sa.BigInteger, "reserved_until", "create_time", "update_time"),
    )
    op.create_index("conversations_by_age", "conversations", ["owner", "create_time"])
    op.create_index("conversations_by_user", "conversations", ["owner", "user_id", "create_time"])
    op.create_index("conversations_by_request", "conversations", ["owner", "request_id"], unique=True)
    _create_child(
        "turns",
        ["version"],
        sa.Column("request_id", sa.Text),
        sa.Column("request_digest", sa.LargeBinary),
        *_required(sa.Integer, "position", "tip"),
        sa.Column("parent", sa.Integer),
        *_required(sa.LargeBinary, "record"),
        sa.Column("snapshot", sa.LargeBinary),
    )
    op.create_index("turns_by_request", "turns", ["conversation_id", "request_id"], unique=True)
    _create_child("ledger_entries", ["version", "number"], *_required(sa.LargeBinary, "entry"), sqlite_with_rowid=False)
    _create_child(
        "revisions",
        ["version", "number"],
        *_required(sa.Text, "node_id"),
        *_required(sa.LargeBinary, "revision"),
        sqlite_with_rowid=False,
    )
    _create_child("itineraries", [], *_required(sa.LargeBinary, "inputs_digest", "itinerary"))
    op.create_table(
        "api_keys",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("digest", sa.LargeBinary, unique=True),
        *_required(sa.Text, "ceiling_usd"),
        *_required(sa.BigInteger, "create_time"),
    )
