"""Calls from the gateway to the replicas of one inner service."""

import json
import socket
from collections.abc import AsyncGenerator
from functools import partial
from typing import Protocol, TypeVar

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tripgraph.errors import InvalidArgumentError, TripgraphError, UnavailableError
from tripgraph.serving.caller import Caller
from tripgraph.serving.server import MAX_MESSAGE_BYTES
from tripgraph.serving.tracing import trace_metadata

Request = TypeVar("Request", contravariant=True)
Response = TypeVar("Response", covariant=True)

DEADLINE_SECONDS = 15.0
_RETRY = {
    "maxAttempts": 3,
    "initialBackoff": "0.05s",
    "maxBackoff": "0.5s",
    "backoffMultiplier": 3,
    # A server that is stopping cancels the calls that have reached it and not begun.
    "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
}
_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


class Unary(Protocol[Request, Response]):
    async def __call__(self, request: Request, caller: Caller, seconds: float = ...) -> Response: ...


class Streaming(Protocol[Request, Response]):
    def __call__(self, request: Request, caller: Caller, seconds: float = ...) -> AsyncGenerator[Response, None]: ...


class Peer:
    """A balanced channel. `address` is a name that DNS may resolve to many, or a comma-separated list."""

    def __init__(self, name: str, address: str, secret: str, *, repeatable: bool = False) -> None:
        self.name = name
        self._secret = secret
        config = {
            "loadBalancingConfig": [{"round_robin": {}}],
            "methodConfig": [{"name": [{}], "retryPolicy": _RETRY}] if repeatable else [],
        }
        options = (
            ("grpc.service_config", json.dumps(config)),
            ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
            ("grpc.enable_http_proxy", 0),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 500),
            ("grpc.dns_min_time_between_resolutions_ms", 1000),
        )
        self.channel = grpc.aio.insecure_channel(_target(address), options)

    def unary(self, rpc: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]") -> Unary[Request, Response]:
        return partial(self.call, rpc)

    def streaming(self, rpc: "grpc.aio.UnaryStreamMultiCallable[Request, Response]") -> Streaming[Request, Response]:
        return partial(self.stream, rpc)

    async def call(
        self,
        rpc: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        caller: Caller,
        seconds: float = DEADLINE_SECONDS,
    ) -> Response:
        try:
            return await rpc(request, metadata=self._metadata(caller), timeout=seconds)
        except grpc.aio.AioRpcError as failure:
            raise self._error(failure) from None

    async def stream(
        self,
        rpc: "grpc.aio.UnaryStreamMultiCallable[Request, Response]",
        request: Request,
        caller: Caller,
        seconds: float | None = None,
    ) -> AsyncGenerator[Response, None]:
        call = rpc(request, metadata=self._metadata(caller), timeout=seconds)
        try:
            async for response in call:
                yield response
        except grpc.aio.AioRpcError as failure:
            raise self._error(failure) from None
        finally:
            call.cancel()

    async def is_serving(self) -> bool:
        check = health_pb2_grpc.HealthStub(self.channel).Check  # type: ignore[attr-defined]
        try:
            answer = await check(health_pb2.HealthCheckRequest(), timeout=2)
        except grpc.aio.AioRpcError:
            return False
        return bool(answer.status == health_pb2.HealthCheckResponse.SERVING)

    def _metadata(self, caller: Caller) -> tuple[tuple[str, str], ...]:
        return (*caller.metadata(self._secret), *trace_metadata())

    def _error(self, failure: grpc.aio.AioRpcError) -> TripgraphError:
        if failure.code() in _OUTAGES:
            return UnavailableError(f"The {self.name} service is unavailable. Send the request again.")
        if failure.code() == grpc.StatusCode.UNAUTHENTICATED:
            return UnavailableError(f"The {self.name} service has another TRIPGRAPH_SECRET than the gateway.")
        return TripgraphError(failure.details() or "", failure.code())


def _target(address: str) -> str:
    if "," not in address:
        return address
    try:
        pairs = [part.strip().rsplit(":", 1) for part in address.split(",")]
        return "ipv4:" + ",".join(f"{socket.gethostbyname(host)}:{port}" for host, port in pairs)
    except (OSError, ValueError):
        raise InvalidArgumentError(f"{address!r} is not a list of host:port addresses that resolve.") from None
