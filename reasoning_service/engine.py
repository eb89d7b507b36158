"""The parts of the reasoning service, and what the planner asks of them."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from reasoning_service import steering
from reasoning_service.launcher import Launcher
from reasoning_service.records.values import Record, to_json
from reasoning_service.sandbox import Sandbox
from reasoning_service.storage import collections, items, runs
from reasoning_service.storage.schema import Row
from reasoning_service.supervisor import Supervisor
from tripgraph.database import Database
from tripgraph.errors import TripgraphError
from tripgraph.serving.caller import Caller
from tripgraph.settings import Settings
from tripgraph.sources import TRIP_PREFIX
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.run_pb2 import Item, Run
from tripgraph.v1.run_service_pb2 import RunRequest, TripSources

_WATCH_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class CollectionInfo:
    """`stamp` changes whenever the records do."""

    name: str
    fields: tuple[str, ...]
    stamp: str


class Engine:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.sandbox = Sandbox(settings)
        self.launcher = Launcher(settings, database, self.sandbox)
        self.supervisor = Supervisor(settings, database, self.sandbox)

    async def collections(self, owner: str) -> list[CollectionInfo]:
        rows = await self.database.look_up(partial(collections.of_owner, owner=owner))
        return [CollectionInfo(row.name, tuple(json.loads(row.fields)), f"{row.id}-{row.update_time}") for row in rows]

    async def records(self, owner: str, name: str) -> list[Record]:
        return await self.database.read(lambda c: [json.loads(text) for _, text in collections.read(c, owner, name)])

    async def start(self, definition: Definition, request: RunRequest, caller: Caller) -> Run:
        row = await self.launcher.launch(definition, request, caller)
        self.supervisor.wake()
        return runs.as_message(row)

    async def steer(self, owner: str, run_id: str, change: Callable[[sa.Connection, Row], Row]) -> Run:
        row = await self.database.write(lambda c: change(c, runs.get(c, owner, run_id, hold=True)))
        self.supervisor.wake()
        return runs.as_message(row)

    async def watch(self, owner: str, run_id: str) -> AsyncGenerator[Run, None]:
        """The run now and at each change, until it is at rest."""
        self.supervisor.wake()
        last = None
        while True:
            row = await self.database.look_up(partial(runs.get, owner=owner, run_id=run_id))
            if (run := runs.as_message(row)) != last:
                yield (last := run)
            if runs.is_at_rest(row):
                return
            await self.supervisor.next_rest(_WATCH_SECONDS)

    async def run_built_in(
        self,
        definition: Definition,
        records: Mapping[str, Sequence[Record]],
        caller: Caller,
        conversation_id: str,
        seconds: float,
    ) -> tuple[Run, list[Item]]:
        """Runs a definition that is not stored on records that are not. After `seconds`, gives what it has."""
        records_json = {name: to_json(rows) for name, rows in records.items()}
        request = RunRequest(trip_sources=TripSources(records_json=records_json, conversation_ids=[conversation_id]))
        built_in = Definition()
        built_in.CopyFrom(definition)
        # Under a name that no stored definition can have, whose total it would count toward.
        built_in.name = TRIP_PREFIX + definition.name
        run = await self.start(built_in, request, caller)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    async for latest in self.watch(caller.owner, run.id):
                        run = latest
        finally:
            if run.state == runs.GENERATING:
                with suppress(TripgraphError):
                    run = await asyncio.shield(self.steer(caller.owner, run.id, steering.cancel))
        return run, await self.database.read(lambda connection: list(items.read(connection, run.id)))
