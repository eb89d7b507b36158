"""OpenAI clients. The package is imported on first use, since it takes most of a second."""

import asyncio
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from tripgraph.model.connection import ModelConnection

if TYPE_CHECKING:
    from openai import AsyncOpenAI

# The package insists on a key, and would take the environment's for an empty one.
_NO_KEY = "none"
_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[tuple[str, str], "AsyncOpenAI"]] = WeakKeyDictionary()


def new_client(connection: ModelConnection) -> "AsyncOpenAI":
    """A client that never retries or follows a redirect. Close it after use, and bound calls with `asyncio.timeout`."""
    from openai import AsyncOpenAI, DefaultAioHttpClient

    return AsyncOpenAI(
        base_url=connection.base_url,
        api_key=connection.api_key or _NO_KEY,
        max_retries=0,
        http_client=DefaultAioHttpClient(follow_redirects=False),
    )


async def shared_client(connection: ModelConnection) -> "AsyncOpenAI":
    """This event loop's client for a server and key. It is made in a thread, so the import holds up no other call."""
    clients = _clients.setdefault(asyncio.get_running_loop(), {})
    key = (connection.base_url, connection.api_key)
    if key not in clients:
        clients.setdefault(key, await asyncio.to_thread(_loaded_client, connection))
    return clients[key]


async def close_clients() -> None:
    """Closes this event loop's shared clients."""
    for client in _clients.pop(asyncio.get_running_loop(), {}).values():
        await client.close()


def _loaded_client(connection: ModelConnection) -> "AsyncOpenAI":
    client = new_client(connection)
    _ = client.chat.completions  # Imported on first access.
    return client
