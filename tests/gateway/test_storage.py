from contextlib import closing

import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gateway.storage import schema
from tests.support.trips import refused
from tripgraph.settings import Settings


def test_the_migrations_make_the_tables_that_the_code_expects(home, database_url):
    with closing(schema.open_database(Settings(home=home, database_url=database_url))) as database:
        with database.reading() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": "gateway_schema_version"})
            assert compare_metadata(context, schema.metadata) == []
        assert all("owner" in table.c for table in schema.metadata.tables.values())


def test_a_database_from_a_newer_release_is_left_alone(settings):
    with closing(schema.open_database(settings)) as database, database.writing() as connection:
        connection.execute(sa.text("UPDATE gateway_schema_version SET version_num = '9999'"))
    with refused("FAILED_PRECONDITION", "newer Tripgraph"):
        schema.open_database(settings)


def test_sqlite_commits_are_durable(settings):
    with closing(schema.open_database(settings)) as database, database.reading() as connection:
        pragmas = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")]
    assert pragmas == ["wal", 2]
