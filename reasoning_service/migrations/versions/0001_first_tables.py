"""Collections, definitions, spending, and runs with their snapshots and items."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _of(kind: Any, names: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name in names.split()]


def _table(name: str, key: str, *columns: Any) -> None:
    op.create_table(name, *_of(sa.Text, "owner"), *columns, sa.PrimaryKeyConstraint(*key.split()))


def _parent(name: str) -> sa.Column[Any]:
    return sa.Column(f"{name}_id", sa.Text, sa.ForeignKey(f"{name}s.id", ondelete="CASCADE"), nullable=False)


def upgrade() -> None:
    _table(
        "collections",
        "id",
        *_of(sa.Text, "id name fields"),
        *_of(sa.Integer, "record_count last_number"),
        *_of(sa.BigInteger, "update_time"),
    )
    _table("records", "collection_id number", _parent("collection"), *_of(sa.Integer, "number"), *_of(sa.Text, "json"))
    _table(
        "definitions",
        "owner name version",
        *_of(sa.Text, "name"),
        *_of(sa.Integer, "version"),
        *_of(sa.LargeBinary, "definition"),
    )
    _table("spending", "owner definition", *_of(sa.Text, "definition"), *_of(sa.BigInteger, "amount"))
    _table(
        "runs",
        "id",
        *_of(sa.Text, "id definition parameters reason sampling"),
        *_of(sa.Text, "request_id lease", nullable=True),
        *_of(sa.Integer, "version state total succeeded failed reused calls stretch"),
        *_of(sa.BigInteger, "input_tokens output_tokens elapsed estimated spent unconfirmed allowance"),
        *_of(sa.BigInteger, "heartbeat create_time"),
        *_of(sa.BigInteger, "ceiling end_time", nullable=True),
        *_of(sa.LargeBinary, "fingerprint limits errors recipe"),
    )
    _table("run_trips", "run_id conversation_id", _parent("run"), *_of(sa.Text, "conversation_id"))
    _table("run_rows", "run_id number", _parent("run"), *_of(sa.Integer, "number"), *_of(sa.Text, "view json"))
    _table(
        "run_items",
        "run_id number",
        _parent("run"),
        *_of(sa.Integer, "number state max_output_tokens"),
        *_of(sa.LargeBinary, "digest identity"),
        *_of(sa.Boolean, "reused"),
        *_of(sa.BigInteger, "cost end_time"),
        *_of(sa.Text, "row_numbers error text output system prompt"),
    )
    op.create_index("collections_by_name", "collections", ["owner", "name"], unique=True)
    op.create_index("runs_by_age", "runs", ["owner", "create_time"])
    op.create_index("runs_by_request", "runs", ["owner", "request_id"], unique=True)
    op.create_index("runs_by_state", "runs", ["state"])
    op.create_index("runs_by_lease", "runs", ["lease"])
    op.create_index("run_trips_by_conversation", "run_trips", ["conversation_id"])
    op.create_index("run_items_by_digest", "run_items", ["digest"])
