"""A service's database: SQLite in the data folder, or PostgreSQL by URL."""

import asyncio
import fcntl
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from tripgraph.errors import DiskFullError, FailedPreconditionError, InvalidArgumentError, UnavailableError
from tripgraph.settings import Settings

T = TypeVar("T")

_READERS, _WRITERS = 4, 8
_POSTGRESQL_DISK_FULL = "53100"
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


def database_url(settings: Settings, service: str) -> sa.URL:
    if settings.database_url is None:
        return sa.URL.create("sqlite", database=str(settings.data_folder() / f"{service}.db"))
    try:
        url = sa.make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise InvalidArgumentError("TRIPGRAPH_DATABASE_URL is not a URL such as postgresql://user@host/name.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InvalidArgumentError("TRIPGRAPH_DATABASE_URL must name a PostgreSQL database or an SQLite file.")
    return url


class Database:
    """Transactions, in the calling thread (`reading`, `writing`) or off the event loop (`read`, `write`)."""

    def __init__(self, settings: Settings, service: str) -> None:
        self.service = service
        self.url = database_url(settings, service)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgresql_engine(self.url)
        self._readers = ThreadPoolExecutor(_READERS, f"{service}-read")
        # SQLite has one writer at a time: a queue serves it better than its own sleep-and-retry.
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else _WRITERS, f"{service}-write")

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A connection on which each statement sees the latest commit."""
        with _named_failures(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One durable transaction."""
        with _named_failures(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    async def read(self, work: Callable[[sa.Connection], T]) -> T:
        def run() -> T:
            with self.reading() as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def look_up(self, work: Callable[[sa.Connection], T]) -> T:
        """Reads a few rows by key. On SQLite that never waits, and takes less than a hop to a thread would."""
        if not self.is_sqlite:
            return await self.read(work)
        with self.reading() as connection:
            return work(connection)

    async def write(self, work: Callable[[sa.Connection], T]) -> T:
        def run() -> T:
            with self.writing() as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(self._writers, run)

    def migrate(self, migrations: Path) -> None:
        """Runs the Alembic revisions in `migrations`/versions. Several processes may do so at once."""
        from alembic.config import Config
        from alembic.runtime.environment import EnvironmentContext
        from alembic.script import ScriptDirectory
        from alembic.util import CommandError

        scripts = ScriptDirectory(migrations)
        with self.writing() as connection, EnvironmentContext(Config(), scripts) as environment:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(self.service.encode()))))
            environment.configure(
                connection,
                version_table=f"{self.service}_schema_version",
                transactional_ddl=True,
                fn=lambda current, _: scripts._upgrade_revs("head", current),
            )
            try:
                environment.run_migrations()
            except CommandError:
                raise FailedPreconditionError("A newer Tripgraph wrote this database. Upgrade to open it.") from None

    def erase_traces(self) -> None:
        """After a deletion: empties SQLite's log, which would still hold the deleted rows."""
        if self.is_sqlite:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(
        url,
        pool_size=2 * _READERS,
        max_overflow=-1,
        hide_parameters=True,
        connect_args={"timeout": 30, "isolation_level": None},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        # Turning WAL on does not wait for a busy file, so processes that start together take turns.
        with Path(f"{url.database}.lock").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            for pragma in _SQLITE_PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(
        url,
        # One for each thread, since a connection past the pool's size is closed after each use.
        pool_size=_READERS + _WRITERS,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={"connect_timeout": 5},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # A frozen process must not hold its row locks for ever.
        connection.execute("SET idle_in_transaction_session_timeout = '10s'")
        connection.commit()

    return engine


@contextmanager
def _named_failures() -> Iterator[None]:
    try:
        yield
    except DBAPIError as failure:
        cause = failure.orig
        sqlite_code = getattr(cause, "sqlite_errorname", "")
        if sqlite_code == "SQLITE_FULL" or getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL:
            raise DiskFullError("The database's disk is full, so nothing was stored. Free some space.") from failure
        if sqlite_code.startswith("SQLITE_IOERR"):
            raise DiskFullError("The database could not write: its disk is full or failing.") from failure
        unreadable = sqlite_code in ("SQLITE_NOTADB", "SQLITE_CORRUPT")
        if unreadable or failure.connection_invalidated or isinstance(failure, OperationalError | InterfaceError):
            raise UnavailableError(f"The database is unavailable: {str(cause).splitlines()[0]}") from failure
        raise
