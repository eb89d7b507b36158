"""How a command reaches a gateway: a named one, the data folder's holder, or one in its own process."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager
from typing import TypeVar

import grpc
import uvloop

from tripgraph.client import Client, named_errors
from tripgraph.errors import UnavailableError
from tripgraph.serving.logs import configure_logs
from tripgraph.settings import Settings, load_settings
from tripgraph.v1.setup_service_pb2 import GetModelSetupRequest
from tripgraph.v1.setup_service_pb2_grpc import SetupServiceStub
from tripgraph_cli.folder_lock import FolderLock

T = TypeVar("T")

_CONNECT_SECONDS = 5


@contextmanager
def connected(server: str = "", settings: Settings | None = None) -> Iterator[Client]:
    settings = settings or load_settings()
    api_key = settings.api_key.get_secret_value() if settings.api_key else ""
    if server:
        with _remote(server, api_key, settings) as client:
            yield client
        return
    with ExitStack() as stack:
        lock = stack.enter_context(FolderLock(settings, "gateway"))
        if holder := lock.take_or_find_holder():
            address, folder_key = holder.address, holder.key
        else:
            configure_logs(settings.log_level)
            address, folder_key = stack.enter_context(_in_thread(_own_gateway(settings, lock)))
        client = stack.enter_context(Client(address, api_key=api_key or folder_key))
        if holder and settings.model:
            _warn_of_another_model(client, settings.model, holder.pid)
        yield client


def _warn_of_another_model(client: Client, wanted: str, holder_pid: int) -> None:
    """The holder does the work, under the settings that it started with."""
    with named_errors():
        in_use = client.stub(SetupServiceStub).GetModelSetup(GetModelSetupRequest()).model
    if in_use != wanted:
        print(
            f"tripgraph: TRIPGRAPH_MODEL={wanted} has no effect here: process {holder_pid} serves this data folder, "
            f"with {in_use or 'no model'}. Start that again with the setting.",
            file=sys.stderr,
        )


@asynccontextmanager
async def inner_addresses(settings: Settings) -> AsyncIterator[dict[str, str]]:
    """Where a command finds the inner services: as the settings say, at the folder's holder, or in this process."""
    from tripgraph_cli import hosting

    named = settings.model_fields_set
    elsewhere = {name: at for name, at in hosting.configured_addresses(settings).items() if f"{name}_address" in named}
    with FolderLock(settings, "reasoning") as lock:
        if "reasoning" not in elsewhere and (holder := lock.take_or_find_holder()):
            elsewhere["reasoning"] = holder.address
        own = [name for name in hosting.INNER_SERVICES if name not in elsewhere]
        async with hosting.services_beside_gateway(settings, own, elsewhere, lock) as addresses:
            yield addresses


@asynccontextmanager
async def _own_gateway(settings: Settings, lock: FolderLock) -> AsyncIterator[tuple[str, str]]:
    from gateway.app import open_gateway
    from tripgraph_cli.hosting import door_for_commands

    async with (
        inner_addresses(settings) as addresses,
        open_gateway(settings, addresses, loopback=True) as gateway,
        door_for_commands(gateway, lock) as door,
    ):
        yield door


@contextmanager
def _in_thread(services: AbstractAsyncContextManager[T]) -> Iterator[T]:
    """Keeps an async context open on an event loop of its own."""
    opened: Future[T] = Future()
    finished: Future[None] = Future()

    async def hold() -> None:
        try:
            async with services as value:
                opened.set_result(value)
                await asyncio.wrap_future(finished)
        except Exception as failure:
            if opened.done():
                raise
            opened.set_exception(failure)

    thread = threading.Thread(target=lambda: uvloop.run(hold()), name="services")
    thread.start()
    try:
        yield opened.result()
    finally:
        finished.set_result(None)
        thread.join()


def _remote(server: str, api_key: str, settings: Settings) -> Client:
    address, credentials = server.removeprefix("tls://"), None
    if address != server:
        credentials = grpc.ssl_channel_credentials(settings.tls_ca_path.read_bytes() if settings.tls_ca_path else None)
    client = Client(address, api_key=api_key, credentials=credentials)
    try:
        client.stub(grpc.channel_ready_future).result(_CONNECT_SECONDS)
    except grpc.FutureTimeoutError:
        client.close()
        raise UnavailableError(f"No gateway answers at {server}. Give its gRPC address, as host:port.") from None
    return client
