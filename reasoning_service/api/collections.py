"""CollectionService."""

import asyncio
from functools import partial

from google.protobuf.empty_pb2 import Empty

from reasoning_service.engine import Engine
from reasoning_service.jobs import collections as jobs
from reasoning_service.jobs.pages import page_asked
from reasoning_service.records.files import check_size
from reasoning_service.records.values import MAX_RECORD_BYTES, parse_json, record_json
from reasoning_service.storage import collections
from reasoning_service.transactions.checks import check_name
from tripgraph.errors import InvalidArgumentError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import collection_service_pb2 as api


class CollectionServicer:
    def __init__(self, engine: Engine) -> None:
        self._database, self._sandbox = engine.database, engine.sandbox

    async def import_collection(self, request: api.ImportCollectionRequest, caller: Caller) -> api.Collection:
        check_name(request.name, "collection", 200)
        check_size(len(request.content))
        return await self._sandbox.run(jobs.import_file, caller.owner, request)

    async def list_collections(
        self, request: api.ListCollectionsRequest, caller: Caller
    ) -> api.ListCollectionsResponse:
        size, start = page_asked(request)
        rows = await self._database.read(lambda c: collections.of_owner(c, caller.owner, start, size + 1))
        token = str(start + size) if rows[size:] else ""
        return api.ListCollectionsResponse(collections=map(collections.as_message, rows[:size]), next_page_token=token)

    async def get_collection(self, request: api.GetCollectionRequest, caller: Caller) -> api.Collection:
        row = await self._database.look_up(partial(collections.get, owner=caller.owner, name=request.name))
        return collections.as_message(row)

    async def delete_collection(self, request: api.DeleteCollectionRequest, caller: Caller) -> Empty:
        await self._database.write(partial(collections.delete, owner=caller.owner, name=request.name))
        await asyncio.to_thread(self._database.erase_traces)
        return Empty()

    async def list_records(self, request: api.ListRecordsRequest, caller: Caller) -> api.ListRecordsResponse:
        if request.filter:
            return await self._sandbox.run(jobs.list_records, caller.owner, request)
        return await asyncio.to_thread(jobs.list_records, self._database, caller.owner, request)

    async def create_record(self, request: api.CreateRecordRequest, caller: Caller) -> api.Record:
        text, fields = _checked(request.json)
        number = await self._database.write(
            lambda c: collections.add_record(c, caller.owner, request.name, text, fields)
        )
        return api.Record(number=number, json=text)

    async def update_record(self, request: api.UpdateRecordRequest, caller: Caller) -> api.Record:
        (text, fields), number = _checked(request.json), request.number
        await self._database.write(
            lambda c: collections.set_record(c, caller.owner, request.name, number, text, fields)
        )
        return api.Record(number=number, json=text)

    async def delete_record(self, request: api.DeleteRecordRequest, caller: Caller) -> Empty:
        await self._database.write(lambda c: collections.delete_record(c, caller.owner, request.name, request.number))
        return Empty()


def _checked(text: str) -> tuple[str, list[str]]:
    """A record's stored text, and its fields."""
    if len(text) > MAX_RECORD_BYTES:
        raise InvalidArgumentError("The record is over the limit of 1 MB.")
    record = parse_json(text, "The record")
    return record_json(record, "The record"), list(record)
