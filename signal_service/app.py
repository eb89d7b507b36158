"""Wires the signal service."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from signal_service.model.reader import ModelReader
from signal_service.servicer import SignalServicer
from tripgraph.serving.methods import Binding
from tripgraph.settings import Settings
from tripgraph.v1 import signal_service_pb2


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Sequence[Binding]]:
    servicer = SignalServicer(ModelReader(settings))
    yield [Binding(signal_service_pb2.DESCRIPTOR.services_by_name["SignalService"], servicer)]
