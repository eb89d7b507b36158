"""The tables as they are today. Times are microseconds since 1970, and money is billionths of a US dollar."""

import time
import zlib
from typing import Any

import sqlalchemy as sa

SERVICE = "reasoning"
Row = sa.Row[Any]
metadata = sa.MetaData()


def _columns(kind: Any, *names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, **{"nullable": False, **options}) for name in names]


def _child(name: str, parent: str, key: sa.Column[Any], *more: Any) -> sa.Table:
    link = sa.Column(f"{parent}_id", sa.Text, sa.ForeignKey(f"{parent}s.id", ondelete="CASCADE"), primary_key=True)
    return sa.Table(name, metadata, link, key, *_columns(sa.Text, "owner"), *more)


def _number() -> sa.Column[int]:
    return sa.Column("number", sa.Integer, primary_key=True)


collections = sa.Table(
    "collections",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    *_columns(sa.Text, "owner", "name", "fields"),
    *_columns(sa.Integer, "record_count", "last_number"),
    *_columns(sa.BigInteger, "update_time"),
    sa.Index("collections_by_name", "owner", "name", unique=True),
)

records = _child("records", "collection", _number(), *_columns(sa.Text, "json"))

definitions = sa.Table(
    "definitions",
    metadata,
    *_columns(sa.Text, "owner", "name", primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    *_columns(sa.LargeBinary, "definition"),
)

# What is spent or reserved: by one definition's runs, or, where the name is empty, by the owner in all.
spending = sa.Table(
    "spending",
    metadata,
    *_columns(sa.Text, "owner", "definition", primary_key=True),
    *_columns(sa.BigInteger, "amount"),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("request_id", sa.Text),
    *_columns(sa.Text, "owner", "definition", "parameters"),
    *_columns(sa.Text, "reason", "sampling", default=""),
    # A built-in transaction has version 0.
    *_columns(sa.Integer, "version", "state"),
    # The recipe is the definition with its model and price settled. Equal fingerprints mean the same work.
    *_columns(sa.LargeBinary, "recipe", "limits", "fingerprint"),
    *_columns(sa.LargeBinary, "errors", default=b""),
    *_columns(sa.Integer, "total", "succeeded", "failed", "reused", "calls", default=0),
    *_columns(sa.BigInteger, "input_tokens", "output_tokens", "elapsed", default=0),
    # The allowance is all that the run has charged to `spending`: spent, unconfirmed and reserved.
    *_columns(sa.BigInteger, "estimated", "spent", "unconfirmed", "allowance", default=0),
    sa.Column("ceiling", sa.BigInteger),
    # Each stretch of work is one workflow. Only the holder of the lease may store its results.
    *_columns(sa.Integer, "stretch", default=0),
    sa.Column("lease", sa.Text),
    *_columns(sa.BigInteger, "heartbeat", "create_time"),
    sa.Column("end_time", sa.BigInteger),
    sa.Index("runs_by_age", "owner", "create_time"),
    sa.Index("runs_by_request", "owner", "request_id", unique=True),
    sa.Index("runs_by_state", "state"),
    sa.Index("runs_by_lease", "lease"),
)

run_trips = _child(
    "run_trips",
    "run",
    sa.Column("conversation_id", sa.Text, primary_key=True),
    sa.Index("run_trips_by_conversation", "conversation_id"),
)

# The snapshot: those rows of the views that the run's items use.
run_rows = _child("run_rows", "run", _number(), *_columns(sa.Text, "view", "json"))

run_items = _child(
    "run_items",
    "run",
    _number(),
    *_columns(sa.Integer, "state", "max_output_tokens"),
    # The digest stands for all that is sent to the model, and the identity for the records behind the item.
    *_columns(sa.LargeBinary, "digest", "identity"),
    *_columns(sa.Text, "row_numbers", "system", "prompt", "text", "output", "error"),
    *_columns(sa.Boolean, "reused"),
    *_columns(sa.BigInteger, "cost", "end_time"),
    sa.Index("run_items_by_digest", "digest"),
)


def now() -> int:
    return time.time_ns() // 1000


def take_turn(connection: sa.Connection, *key: str) -> None:
    """Holds off other transactions with this key until this one ends. SQLite's writers take turns anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(repr(key).encode()))))


def holds(column: sa.ColumnElement[str], text: str) -> sa.ColumnElement[bool]:
    """Compares with a caller's text. No stored text holds NUL, which PostgreSQL would refuse."""
    return sa.false() if "\0" in text else column == text
