"""RunService."""

import asyncio
from collections.abc import AsyncGenerator
from functools import partial

from google.api.httpbody_pb2 import HttpBody
from google.protobuf.empty_pb2 import Empty

from reasoning_service import steering
from reasoning_service.engine import Engine
from reasoning_service.jobs import results
from reasoning_service.jobs.exporting import CONTENT_TYPES, export_piece
from reasoning_service.storage import definitions, runs
from reasoning_service.storage.schema import Row
from tripgraph.errors import InvalidArgumentError
from tripgraph.paging import page_position, page_size
from tripgraph.serving.caller import Caller
from tripgraph.v1 import run_service_pb2 as api
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.run_pb2 import Estimate, Run

_PIECE_BYTES = 1024 * 1024


class RunServicer:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._database, self._sandbox = engine, engine.database, engine.sandbox

    async def estimate_run(self, request: api.RunRequest, caller: Caller) -> Estimate:
        definition = request.draft if request.HasField("draft") else await self._stored(request, caller)
        return await self._engine.launcher.estimate(definition, request, caller)

    async def create_run(self, request: api.RunRequest, caller: Caller) -> Run:
        if request.HasField("draft"):
            raise InvalidArgumentError("A run needs a stored definition. Save the draft, and give its name.")
        return await self._engine.start(await self._stored(request, caller), request, caller)

    async def get_run(self, request: api.GetRunRequest, caller: Caller) -> Run:
        return runs.as_message(await self._row(request.id, caller))

    async def list_runs(self, request: api.ListRunsRequest, caller: Caller) -> api.ListRunsResponse:
        size, before = page_size(request.page_size), page_position(request.page_token)
        rows = await self._database.read(lambda c: runs.page(c, caller.owner, request.definition, before, size + 1))
        response = api.ListRunsResponse(runs=map(runs.as_message, rows[:size]))
        for run in response.runs:
            del run.errors[:]
        response.next_page_token = str(rows[size - 1].create_time) if rows[size:] else ""
        return response

    def watch_run(self, request: api.GetRunRequest, caller: Caller) -> AsyncGenerator[Run, None]:
        return self._engine.watch(caller.owner, request.id)

    async def pause_run(self, request: api.SteerRunRequest, caller: Caller) -> Run:
        return await self._engine.steer(caller.owner, request.id, steering.pause)

    async def cancel_run(self, request: api.SteerRunRequest, caller: Caller) -> Run:
        return await self._engine.steer(caller.owner, request.id, steering.cancel)

    async def resume_run(self, request: api.ResumeRunRequest, caller: Caller) -> Run:
        change = partial(steering.resume, limits=request.limits, caller=caller)
        return await self._engine.steer(caller.owner, request.id, change)

    async def retry_run(self, request: api.ResumeRunRequest, caller: Caller) -> Run:
        change = partial(steering.retry, limits=request.limits, caller=caller)
        return await self._engine.steer(caller.owner, request.id, change)

    async def regenerate_item(self, request: api.RegenerateItemRequest, caller: Caller) -> Run:
        change = partial(steering.regenerate, number=request.number, caller=caller)
        return await self._engine.steer(caller.owner, request.id, change)

    async def delete_run(self, request: api.SteerRunRequest, caller: Caller) -> Empty:
        await self._database.write(lambda c: runs.delete(c, runs.get(c, caller.owner, request.id).id))
        await asyncio.to_thread(self._database.erase_traces)
        return Empty()

    async def list_items(self, request: api.ListItemsRequest, caller: Caller) -> api.ListItemsResponse:
        return await self._sandbox.run(results.list_items, caller.owner, request)

    async def group_items(self, request: api.GroupItemsRequest, caller: Caller) -> api.GroupItemsResponse:
        return await self._sandbox.run(results.group_items, caller.owner, request)

    async def compare_runs(self, request: api.CompareRunsRequest, caller: Caller) -> api.CompareRunsResponse:
        return await self._sandbox.run(results.compare_runs, caller.owner, request)

    async def export_run(self, request: api.ExportRunRequest, caller: Caller) -> AsyncGenerator[HttpBody, None]:
        request.format = request.format.lower() or "jsonl"
        if request.format not in CONTENT_TYPES:
            raise InvalidArgumentError(f"format {request.format[:20]!r} is unknown. Use jsonl or csv.")
        after: int | None = 0
        while after is not None:
            data, after = await self._sandbox.run(export_piece, caller.owner, request, after)
            for start in range(0, len(data) or 1, _PIECE_BYTES):
                yield HttpBody(content_type=CONTENT_TYPES[request.format], data=data[start : start + _PIECE_BYTES])

    async def _row(self, run_id: str, caller: Caller) -> Row:
        return await self._database.look_up(partial(runs.get, owner=caller.owner, run_id=run_id))

    async def _stored(self, request: api.RunRequest, caller: Caller) -> Definition:
        return await self._database.look_up(
            lambda c: definitions.get(c, caller.owner, request.definition, request.version)
        )
