"""Collections and their records."""

import json
import secrets
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from reasoning_service.records.values import MAX_RECORDS, check_field_count
from reasoning_service.storage.schema import Row, collections, holds, now, records, take_turn
from tripgraph.errors import InvalidArgumentError, NotFoundError
from tripgraph.sources import TRIP_PREFIX
from tripgraph.v1.collection_service_pb2 import Collection


def _named(owner: str, name: str) -> sa.ColumnElement[bool]:
    return (collections.c.owner == owner) & holds(collections.c.name, name)


def _missing(name: str) -> NotFoundError:
    hint = " Trips are sources only in a definition's queries." if name.startswith(TRIP_PREFIX) else ""
    return NotFoundError(f"There is no collection {name[:200]!r}.{hint}")


def as_message(row: Row) -> Collection:
    collection = Collection(name=row.name, record_count=row.record_count, fields=json.loads(row.fields))
    collection.update_time.FromMicroseconds(row.update_time)
    return collection


def get(connection: sa.Connection, owner: str, name: str) -> Row:
    row = connection.execute(collections.select().where(_named(owner, name))).first()
    if row is None:
        raise _missing(name)
    return row


def of_owner(connection: sa.Connection, owner: str, offset: int = 0, limit: int | None = None) -> Sequence[Row]:
    query = collections.select().filter_by(owner=owner).order_by(collections.c.name)
    return connection.execute(query.offset(offset).limit(limit)).all()


def read(
    connection: sa.Connection, owner: str, name: str, after: int = 0, limit: int | None = None
) -> list[tuple[int, str]]:
    """Numbers and JSON of the records after a number. One statement reads them, so an import never shows in part."""
    joined = collections.outerjoin(records, (records.c.collection_id == collections.c.id) & (records.c.number > after))
    query = sa.select(records.c.number, records.c.json).select_from(joined).where(_named(owner, name))
    rows = connection.execute(query.order_by(records.c.number).limit(limit)).all()
    if not rows:
        raise _missing(name)
    return [(number, text) for number, text in rows if number is not None]


def replace(connection: sa.Connection, owner: str, name: str, fields: Sequence[str], texts: Sequence[str]) -> Row:
    take_turn(connection, "collection", owner, name)
    connection.execute(collections.delete().where(_named(owner, name)))
    key = secrets.token_hex(8)
    counts = {"record_count": len(texts), "last_number": len(texts), "fields": json.dumps(fields)}
    connection.execute(collections.insert().values(id=key, owner=owner, name=name, update_time=now(), **counts))
    for start in range(0, len(texts), 5000):
        numbered = enumerate(texts[start : start + 5000], start + 1)
        rows = [{"collection_id": key, "owner": owner, "number": number, "json": text} for number, text in numbered]
        connection.execute(records.insert(), rows)
    return get(connection, owner, name)


def delete(connection: sa.Connection, owner: str, name: str) -> None:
    connection.execute(collections.delete().filter_by(id=_held(connection, owner, name).id))


def add_record(connection: sa.Connection, owner: str, name: str, text: str, fields: Iterable[str]) -> int:
    row = _held(connection, owner, name)
    if row.record_count >= MAX_RECORDS:
        raise InvalidArgumentError(f"A collection holds at most {MAX_RECORDS:,} records.")
    number: int = row.last_number + 1
    connection.execute(records.insert().values(collection_id=row.id, owner=owner, number=number, json=text))
    _touch(connection, row, fields, record_count=row.record_count + 1, last_number=number)
    return number


def set_record(connection: sa.Connection, owner: str, name: str, number: int, text: str, fields: Iterable[str]) -> None:
    row = _held(connection, owner, name)
    _change_record(connection, row, number, records.update().values(json=text))
    _touch(connection, row, fields)


def delete_record(connection: sa.Connection, owner: str, name: str, number: int) -> None:
    row = _held(connection, owner, name)
    _change_record(connection, row, number, records.delete())
    _touch(connection, row, (), record_count=row.record_count - 1)


def _held(connection: sa.Connection, owner: str, name: str) -> Row:
    take_turn(connection, "collection", owner, name)
    return get(connection, owner, name)


def _change_record(connection: sa.Connection, row: Row, number: int, change: sa.Update | sa.Delete) -> None:
    if not connection.execute(change.filter_by(collection_id=row.id, number=number)).rowcount:
        raise NotFoundError(f"The collection {row.name!r} has no record {number}.")


def _touch(connection: sa.Connection, row: Row, fields: Iterable[str], **counts: int) -> None:
    known = list(dict.fromkeys([*json.loads(row.fields), *fields]))
    check_field_count(len(known))
    changed = {"fields": json.dumps(known), "update_time": max(now(), row.update_time + 1), **counts}
    connection.execute(collections.update().filter_by(id=row.id).values(changed))
