"""The reasoning service, wired together."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from reasoning_service.api.accounts import AccountServicer
from reasoning_service.api.collections import CollectionServicer
from reasoning_service.api.definitions import DefinitionServicer
from reasoning_service.api.runs import RunServicer
from reasoning_service.engine import Engine
from reasoning_service.planner.servicer import PlannerServicer
from reasoning_service.storage.schema import SERVICE
from tripgraph.database import Database
from tripgraph.model import close_clients
from tripgraph.serving.methods import Binding
from tripgraph.settings import Settings
from tripgraph.v1 import (
    account_service_pb2,
    collection_service_pb2,
    definition_service_pb2,
    planner_service_pb2,
    run_service_pb2,
)

MIGRATIONS = Path(__file__).parent / "migrations"


@asynccontextmanager
async def open_engine(settings: Settings) -> AsyncIterator[Engine]:
    async with AsyncExitStack() as stack:
        database = Database(settings, SERVICE)
        stack.callback(database.close)
        await asyncio.to_thread(database.migrate, MIGRATIONS)
        engine = Engine(settings, database)
        stack.push_async_callback(close_clients)
        stack.push_async_callback(engine.sandbox.end_idle, 0)
        supervising = asyncio.create_task(engine.supervisor.serve())
        stack.push_async_callback(asyncio.wait, [supervising])
        stack.callback(supervising.cancel)
        yield engine


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Sequence[Binding]]:
    async with open_engine(settings) as engine:
        yield [
            Binding(
                collection_service_pb2.DESCRIPTOR.services_by_name["CollectionService"], CollectionServicer(engine)
            ),
            Binding(
                definition_service_pb2.DESCRIPTOR.services_by_name["DefinitionService"], DefinitionServicer(engine)
            ),
            Binding(run_service_pb2.DESCRIPTOR.services_by_name["RunService"], RunServicer(engine)),
            Binding(
                account_service_pb2.DESCRIPTOR.services_by_name["AccountService"], AccountServicer(engine.database)
            ),
            Binding(planner_service_pb2.DESCRIPTOR.services_by_name["PlannerService"], PlannerServicer(engine)),
        ]
