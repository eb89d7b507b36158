"""Runs services in this process. They talk gRPC to each other here too."""

import secrets
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from tripgraph.errors import UnauthenticatedError
from tripgraph.model import close_clients
from tripgraph.serving.caller import REQUEST_ID, Caller
from tripgraph.serving.methods import Binding, Metadata
from tripgraph.serving.server import holding_secret, serving
from tripgraph.settings import Settings
from tripgraph_cli.folder_lock import FolderLock

if TYPE_CHECKING:
    from gateway.app import Gateway

INNER_SERVICES = ("signal", "slot", "graph", "reasoning")
LOOPBACK = "127.0.0.1"


def configured_addresses(settings: Settings) -> dict[str, str]:
    return {name: getattr(settings, f"{name}_address") for name in INNER_SERVICES}


@asynccontextmanager
async def inner_services(
    settings: Settings, names: Iterable[str], host: str = LOOPBACK, port: int = 0
) -> AsyncIterator[int]:
    """Serves the named inner services on one port, which it yields."""
    async with AsyncExitStack() as stack:
        stack.push_async_callback(close_clients)
        bindings: list[Binding] = []
        for name in names:
            bindings += await stack.enter_async_context(import_module(f"{name}_service.app").open_service(settings))
        yield await stack.enter_async_context(serving(bindings, holding_secret(settings.shared_secret()), host, port))


@asynccontextmanager
async def services_beside_gateway(
    settings: Settings, names: list[str], elsewhere: Mapping[str, str], reasoning_lock: FolderLock
) -> AsyncIterator[dict[str, str]]:
    """Serves the named inner services on a private port, and yields the addresses of all four."""
    async with inner_services(settings, names) as port:
        reasoning_lock.publish(f"{LOOPBACK}:{port}")
        yield {**elsewhere, **dict.fromkeys(names, f"{LOOPBACK}:{port}")}


@asynccontextmanager
async def door_for_commands(gateway: "Gateway", lock: FolderLock) -> AsyncIterator[tuple[str, str]]:
    """A private port for commands on this data folder, with a key that only the folder holds. Yields both."""
    key = secrets.token_urlsafe(32)

    async def authenticate(metadata: Metadata) -> Caller:
        if not secrets.compare_digest(metadata.get("authorization", "").encode(), f"Bearer {key}".encode()):
            return await with_api_key(metadata)
        return Caller(request_id=metadata[REQUEST_ID])

    async def with_api_key(metadata: Metadata) -> Caller:
        caller = await gateway.access.authenticate(metadata)
        if caller.is_local:
            raise UnauthenticatedError("The API key is unknown: this data folder has no keys.")
        return caller

    async with serving(gateway.bindings, authenticate) as port:
        lock.publish(f"{LOOPBACK}:{port}", key)
        yield f"{LOOPBACK}:{port}", key
        lock.withdraw()
