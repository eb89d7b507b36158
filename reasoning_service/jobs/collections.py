"""Imports and searches collections."""

import json
from collections.abc import Iterator

import sqlalchemy as sa

from reasoning_service.jobs.pages import first_page, page_asked
from reasoning_service.records.files import read_file
from reasoning_service.storage import collections
from reasoning_service.transactions.filters import Filter
from tripgraph.database import Database
from tripgraph.v1 import collection_service_pb2 as api


def import_file(database: Database, owner: str, request: api.ImportCollectionRequest) -> api.Collection:
    loaded = read_file(request.file_name, request.content, request.encoding, request.sheet)
    with database.writing() as connection:
        row = collections.replace(connection, owner, request.name, loaded.fields, loaded.texts)
    collection = collections.as_message(row)
    collection.notes.extend(loaded.notes[:20])
    return collection


def list_records(database: Database, owner: str, request: api.ListRecordsRequest) -> api.ListRecordsResponse:
    size, after = page_asked(request)
    with database.reading() as connection:
        records = _records(connection, owner, request.name, after, size + 1)
        if request.filter.strip():
            test = Filter(request.filter, "The filter")
            test.check_fields(
                {field: {} for field in json.loads(collections.get(connection, owner, request.name).fields)}
            )
            records = _records(connection, owner, request.name, after, 2000)
            records = (record for record in records if test.holds(json.loads(record.json), record.number))
        page, more = first_page(records, size)
    return api.ListRecordsResponse(records=page, next_page_token=str(page[-1].number) if more else "")


def _records(connection: sa.Connection, owner: str, name: str, after: int, batch: int) -> Iterator[api.Record]:
    while rows := collections.read(connection, owner, name, after, batch):
        yield from (api.Record(number=number, json=text) for number, text in rows)
        after = rows[-1][0]
