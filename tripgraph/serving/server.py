"""A gRPC server with health, reflection and draining."""

import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from tripgraph.errors import FailedPreconditionError, TripgraphError
from tripgraph.serving.caller import Caller
from tripgraph.serving.methods import Authenticate, Binding, Metadata, Method, with_request_id

MAX_MESSAGE_BYTES = 64 * 1024 * 1024
DRAIN_SECONDS = 5
# gRPC refuses trailers over 8 KB, and a Chinese character takes nine bytes there.
_MAX_DETAILS = 800
_OPTIONS = (
    # Without this, a second server would silently share the port.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Clients look a name up again only when they reconnect, and so find new replicas.
    ("grpc.max_connection_age_ms", 120_000),
)


def holding_secret(secret: str) -> Authenticate:
    """How inner services know their callers."""

    async def authenticate(metadata: Metadata) -> Caller:
        return Caller.vouched_for(metadata, secret)

    return authenticate


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def listening_socket(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as failure:
        cause = str(getattr(failure, "strerror", failure)).split(" (")[0].lower()
        advice = "Stop what uses the port, or choose another with --port or --grpc-port."
        raise FailedPreconditionError(f"Cannot listen on {join_address(host, port)}: {cause}. {advice}") from None


@asynccontextmanager
async def serving(
    bindings: Sequence[Binding],
    authenticate: Authenticate,
    host: str = "127.0.0.1",
    port: int = 0,
    credentials: grpc.ServerCredentials | None = None,
) -> AsyncIterator[int]:
    """Serves until the block ends, then lets calls in flight finish. Yields the port."""
    # gRPC does not say why a port cannot be bound.
    listening_socket(host, port).close()
    server = grpc.aio.server(options=_OPTIONS)
    for binding in bindings:
        handlers = {method.rpc.name: _handler(method) for method in binding.methods(authenticate)}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(binding.service.full_name, handlers)])
    names = [binding.service.full_name for binding in bindings]
    status = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    for name in names:
        await status.set(name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    address = join_address(host, port)
    bound = server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
    await server.start()
    try:
        yield bound
    finally:
        await status.enter_graceful_shutdown()
        await server.stop(DRAIN_SECONDS)


def _metadata(context: grpc.aio.ServicerContext[Any, Any]) -> Metadata:
    return with_request_id({key: value for key, value in context.invocation_metadata() or () if isinstance(value, str)})


def _handler(method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
    async def call(request: Message, context: grpc.aio.ServicerContext[Any, Any]) -> Message:
        try:
            return await method.call(request, _metadata(context))
        except TripgraphError as refusal:
            await context.abort(refusal.code, refusal.message[:_MAX_DETAILS])

    async def stream(request: Message, context: grpc.aio.ServicerContext[Any, Any]) -> None:
        try:
            async with aclosing(method.stream(request, _metadata(context))) as responses:
                async for response in responses:
                    await context.write(response)
        except TripgraphError as refusal:
            await context.abort(refusal.code, refusal.message[:_MAX_DETAILS])

    parse = GetMessageClass(method.rpc.input_type).FromString
    serialize = GetMessageClass(method.rpc.output_type).SerializeToString
    if method.rpc.server_streaming:
        return grpc.unary_stream_rpc_method_handler(stream, parse, serialize)
    return grpc.unary_unary_rpc_method_handler(call, parse, serialize)
