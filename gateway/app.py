"""Wires the gateway together."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import sqlalchemy as sa
from starlette.types import ASGIApp

from gateway.access import Access, RateLimit
from gateway.api.conversations import ConversationMethods
from gateway.api.setup import SetupServicer
from gateway.api.turns import TurnMethods
from gateway.api.views import ViewMethods
from gateway.exports.pdf import PdfRenderer
from gateway.http.app import http_app
from gateway.http.guard import BrowserGuard
from gateway.reasoning_api import reasoning_bindings
from gateway.stages import Stages
from gateway.storage.api_keys import KeyStore
from gateway.storage.conversations import ConversationStore
from gateway.storage.history import HistoryStore
from gateway.storage.schema import open_database
from gateway.storage.turns import TurnStore
from gateway.trips.allowance import Allowance
from gateway.trips.commits import Committer
from gateway.trips.exporting import Exporter
from gateway.trips.itineraries import Itineraries
from gateway.trips.pipeline import Pipeline
from gateway.trips.replies import ModelReplies
from tripgraph.database import Database
from tripgraph.errors import FailedPreconditionError, UnavailableError
from tripgraph.serving.methods import Binding
from tripgraph.settings import Settings
from tripgraph.v1 import conversation_service_pb2, setup_service_pb2


@dataclass(frozen=True)
class Gateway:
    bindings: Sequence[Binding]
    access: Access
    http: ASGIApp


@asynccontextmanager
async def open_gateway(settings: Settings, addresses: Mapping[str, str], *, loopback: bool) -> AsyncIterator[Gateway]:
    """`addresses` has one for each inner service, and `loopback` says whether only this machine can call."""
    async with AsyncExitStack() as stack:
        database = await asyncio.to_thread(open_database, settings)
        stack.callback(database.close)
        keys = KeyStore(database)
        if not loopback and not await keys.any_made():
            raise FailedPreconditionError(
                "Off loopback the gateway needs an API key. Run `tripgraph keys create NAME`."
            )
        stages, pdf = Stages(addresses, settings.shared_secret()), PdfRenderer(settings)
        stack.push_async_callback(stages.close)
        stack.push_async_callback(pdf.close)

        async def check_ready() -> None:
            await database.look_up(lambda connection: connection.scalar(sa.select(1)))
            if down := await stages.down():
                raise UnavailableError(f"These services don't answer: {', '.join(down)}.")

        setup = SetupServicer(settings, keys, loopback=loopback)
        bindings = [
            _conversation_binding(settings, database, stages, pdf),
            *reasoning_bindings(stages.reasoning, ConversationStore(database)),
            Binding(setup_service_pb2.DESCRIPTOR.services_by_name["SetupService"], setup),
        ]
        access = Access(keys, settings.key_calls_per_minute)
        methods = [method for binding in bindings for method in binding.methods(access.authenticate)]
        http = http_app(methods, access.authenticate, check_ready)
        yield Gateway(bindings, access, BrowserGuard(http, loopback=loopback, allowed_hosts=settings.allowed_hosts))


def _conversation_binding(settings: Settings, database: Database, stages: Stages, pdf: PdfRenderer) -> Binding:
    conversations, turns, history = ConversationStore(database), TurnStore(database), HistoryStore(database)
    allowance = Allowance(settings, stages)
    pipeline = Pipeline(settings, stages, turns, history, allowance)
    replies = ModelReplies(settings, stages, turns, history, allowance)
    itineraries = Itineraries(stages, history, allowance)
    user_rate = RateLimit(settings.user_turns_per_minute, "turns for a user")
    parts = (
        ConversationMethods(conversations, pipeline, stages),
        TurnMethods(Committer(turns), pipeline, replies, stages, user_rate),
        ViewMethods(turns, history, itineraries, Exporter(stages, conversations, history, itineraries, pdf)),
    )
    return Binding(conversation_service_pb2.DESCRIPTOR.services_by_name["ConversationService"], parts)
