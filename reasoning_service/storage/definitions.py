"""Definitions. A version is never changed once it is stored."""

import sqlalchemy as sa

from reasoning_service.storage import runs
from reasoning_service.storage.schema import definitions, holds, now, spending, take_turn
from tripgraph.errors import AbortedError, AlreadyExistsError, NotFoundError
from tripgraph.v1.definition_pb2 import Definition


def versions(connection: sa.Connection, owner: str, name: str, limit: int, up_to: int = 0) -> list[Definition]:
    """Newest first, from the version `up_to` or else the latest."""
    query = sa.select(definitions.c.definition).where(definitions.c.owner == owner, holds(definitions.c.name, name))
    if up_to:
        query = query.where(definitions.c.version <= up_to)
    newest_first = query.order_by(definitions.c.version.desc()).limit(limit)
    return list(map(Definition.FromString, connection.scalars(newest_first)))


def get(connection: sa.Connection, owner: str, name: str, version: int = 0) -> Definition:
    found = versions(connection, owner, name, 1, version)
    if not found or version not in (0, found[0].version):
        which = f" with a version {version}" if version else ""
        raise NotFoundError(f"There is no definition {name[:100]!r}{which}.")
    return found[0]


def latest_of_each(connection: sa.Connection, owner: str, offset: int, limit: int) -> list[Definition]:
    other = definitions.alias()
    latest = sa.select(sa.func.max(other.c.version)).filter_by(owner=owner, name=definitions.c.name).scalar_subquery()
    query = sa.select(definitions.c.definition).filter_by(owner=owner, version=latest).order_by(definitions.c.name)
    return list(map(Definition.FromString, connection.scalars(query.offset(offset).limit(limit))))


def create(connection: sa.Connection, owner: str, definition: Definition) -> Definition:
    take_turn(connection, "definition", owner, definition.name)
    if versions(connection, owner, definition.name, 1):
        raise AlreadyExistsError(f"There is already a definition {definition.name!r}.")
    return _insert(connection, owner, definition, 1)


def update(
    connection: sa.Connection, owner: str, definition: Definition, seen: int | None, *, allow_missing: bool
) -> Definition:
    take_turn(connection, "definition", owner, definition.name)
    if allow_missing and not versions(connection, owner, definition.name, 1):
        return _insert(connection, owner, definition, 1)
    current = get(connection, owner, definition.name)
    if seen not in (None, current.version):
        raise AbortedError(f"The definition is now at version {current.version}, not {seen}. Read it again.")
    definition.version = current.version
    definition.create_time.CopyFrom(current.create_time)
    return current if definition == current else _insert(connection, owner, definition, current.version + 1)


def delete(connection: sa.Connection, owner: str, name: str) -> None:
    take_turn(connection, "definition", owner, name)
    get(connection, owner, name)
    runs.delete_of_definition(connection, owner, name)
    connection.execute(definitions.delete().filter_by(owner=owner, name=name))
    connection.execute(spending.delete().filter_by(owner=owner, definition=name))


def _insert(connection: sa.Connection, owner: str, definition: Definition, version: int) -> Definition:
    definition.version = version
    definition.create_time.FromMicroseconds(now())
    row = {"owner": owner, "name": definition.name, "version": version, "definition": definition.SerializeToString()}
    connection.execute(definitions.insert(), row)
    return definition
