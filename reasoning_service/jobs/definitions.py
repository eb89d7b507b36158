"""Checks definitions, and installs the ready-made ones."""

from pathlib import Path

from reasoning_service.records.files import read_file
from reasoning_service.records.values import unknown
from reasoning_service.storage import collections, definitions
from reasoning_service.transactions.checks import check_definition
from tripgraph.database import Database
from tripgraph.errors import NotFoundError
from tripgraph.sources import collections_of
from tripgraph.v1.definition_pb2 import Definition

_EXAMPLES = Path(__file__).parents[1] / "examples"


def check(_database: Database, _owner: str, definition: Definition) -> None:
    check_definition(definition)


def install_example(database: Database, owner: str, name: str) -> Definition:
    known = examples()
    if name not in known:
        raise NotFoundError(f"The call names the example {name[:60]!r}, {unknown(name, known)}")
    definition = known[name]
    with database.writing() as connection:
        lacking = collections_of(definition) - {row.name for row in collections.of_owner(connection, owner)}
        for path in _EXAMPLES.glob("data/*"):
            if path.stem in lacking:
                loaded = read_file(path.name, path.read_bytes())
                collections.replace(connection, owner, path.stem, loaded.fields, loaded.texts)
        stored = definitions.versions(connection, owner, name, 1)
        return stored[0] if stored else definitions.create(connection, owner, definition)


def examples() -> dict[str, Definition]:
    from reasoning_service.transactions.definition_files import read_definition

    return {path.stem: read_definition(path.read_bytes())[0] for path in sorted(_EXAMPLES.glob("*.yaml"))}
