"""What an owner has spent, and all that they have stored."""

import sqlalchemy as sa

from reasoning_service.storage.schema import collections, definitions, metadata, runs, spending
from tripgraph.errors import AlreadyExistsError

IN_ALL = ""
_ADD = sa.text(
    "INSERT INTO spending (owner, definition, amount) VALUES (:owner, :definition, :amount) "
    "ON CONFLICT (owner, definition) DO UPDATE SET amount = spending.amount + excluded.amount RETURNING amount"
)


def add(connection: sa.Connection, owner: str, definition: str, amount: int) -> int:
    """Adds to a total and returns it. The total stays locked until the transaction ends."""
    return int(connection.execute(_ADD, {"owner": owner, "definition": definition, "amount": amount}).scalar_one())


def spent(connection: sa.Connection, owner: str, definition: str) -> int:
    return connection.scalar(sa.select(spending.c.amount).filter_by(owner=owner, definition=definition)) or 0


def hand_over(connection: sa.Connection, previous_owner: str, owner: str) -> None:
    """Moves everything but the previous owner's own total, which would eat into the new one's ceiling."""
    for kind, table in (("collection", collections), ("definition", definitions)):
        theirs = sa.select(table.c.name).filter_by(owner=previous_owner)
        taken = connection.scalar(sa.select(table.c.name).where(table.c.owner == owner, table.c.name.in_(theirs)))
        if taken is not None:
            raise AlreadyExistsError(f"Both owners have a {kind} {taken!r}. Delete one of them first.")
    # Request ids are unique for an owner, and the two may have used the same.
    connection.execute(runs.update().filter_by(owner=previous_owner).values(request_id=None))
    for table in metadata.sorted_tables:
        if table is not spending:
            connection.execute(table.update().filter_by(owner=previous_owner).values(owner=owner))
    by_definition = spending.delete().where(spending.c.owner == previous_owner, spending.c.definition != IN_ALL)
    for name, amount in connection.execute(by_definition.returning(*spending.c["definition", "amount"])).all():
        add(connection, owner, name, amount)
