"""RPCs as plain async methods, and the one way in which they are called, over gRPC or HTTP.

A servicer is any object with a snake_case method for each RPC of its service:

    async def create_turn(self, request: CreateTurnRequest, caller: Caller) -> Turn

A streaming RPC is an async generator. To refuse a call, raise a TripgraphError.
"""

import logging
import re
import secrets
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from typing import Any

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from prometheus_client import Histogram

from tripgraph.errors import TripgraphError
from tripgraph.serving.caller import REQUEST_ID, Caller
from tripgraph.serving.tracing import span

Metadata = Mapping[str, str]
# A request, or a way to read one, so that a stranger's body is never read.
Incoming = Message | Callable[[], Awaitable[Message]]
Authenticate = Callable[[Metadata], Awaitable[Caller]]

_log = logging.getLogger(__name__)
_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_SERVER_FAULTS = {"UNAVAILABLE", "DEADLINE_EXCEEDED"}
_SECONDS = Histogram(
    "tripgraph_call_seconds",
    "Time spent serving a call.",
    ["service", "method", "code"],
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)


@dataclass(frozen=True)
class Binding:
    """A service of the contracts, and the object that serves it, or a tuple of objects that each serve a part."""

    service: ServiceDescriptor
    servicer: object

    def methods(self, authenticate: Authenticate) -> list["Method"]:
        return [Method(rpc, self._handler(method_name(rpc)), authenticate) for rpc in self.service.methods]

    def _handler(self, name: str) -> Any:
        parts = self.servicer if isinstance(self.servicer, tuple) else (self.servicer,)
        return getattr(next((part for part in parts if hasattr(part, name)), self.servicer), name)


def method_name(rpc: MethodDescriptor) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", rpc.name).lower()


def with_request_id(metadata: dict[str, str]) -> dict[str, str]:
    """Keeps the caller's request id if it is safe to log, and else makes one."""
    if not _PLAIN_ID.fullmatch(metadata.get(REQUEST_ID, "")):
        metadata[REQUEST_ID] = secrets.token_hex(8)
    return metadata


@dataclass(frozen=True)
class Method:
    """One RPC, authenticated, timed, logged and traced. It raises only TripgraphError."""

    rpc: MethodDescriptor
    handler: Callable[[Any, Caller], Any]
    authenticate: Authenticate

    async def call(self, request: Incoming, metadata: Metadata) -> Message:
        with self._observed(metadata):
            response: Message = await self.handler(*await self._admit(request, metadata))
            return response

    async def stream(self, request: Incoming, metadata: Metadata) -> AsyncGenerator[Message, None]:
        with self._observed(metadata):
            async with aclosing(self.handler(*await self._admit(request, metadata))) as responses:
                async for response in responses:
                    yield response

    async def _admit(self, request: Incoming, metadata: Metadata) -> tuple[Message, Caller]:
        caller = await self.authenticate(metadata)
        return request if isinstance(request, Message) else await request(), caller

    @contextmanager
    def _observed(self, metadata: Metadata) -> Iterator[None]:
        started, code = time.perf_counter(), "CANCELLED"
        fields: dict[str, object] = {"method": self.rpc.full_name, "request_id": metadata[REQUEST_ID]}
        try:
            with span(self.rpc.full_name, metadata):
                yield
            code = "OK"
        except TripgraphError as refusal:
            code = refusal.code.name
            raise
        except Exception as fault:
            code = "INTERNAL"
            _log.exception("unexpected fault", extra={"fields": fields})
            raise TripgraphError(f"Internal error. The server's log has request {metadata[REQUEST_ID]}.") from fault
        finally:
            seconds = time.perf_counter() - started
            _SECONDS.labels(self.rpc.containing_service.name, self.rpc.name, code).observe(seconds)
            level = logging.WARNING if code in _SERVER_FAULTS else logging.INFO
            if _log.isEnabledFor(level):
                _log.log(level, "call", extra={"fields": {**fields, "code": code, "ms": round(seconds * 1000, 2)}})
