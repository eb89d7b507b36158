"""Wires the graph service."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from graph_service.draft import DeletePolicy
from graph_service.servicer import GraphServicer
from tripgraph.serving.methods import Binding
from tripgraph.settings import Settings
from tripgraph.v1 import graph_service_pb2


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Sequence[Binding]]:
    servicer = GraphServicer(DeletePolicy(settings.allow_delete))
    yield [Binding(graph_service_pb2.DESCRIPTOR.services_by_name["GraphService"], servicer)]
