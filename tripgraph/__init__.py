"""Tripgraph's client, and what its services share."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tripgraph.client import Client
    from tripgraph.errors import TripgraphError

__all__ = ["Client", "TripgraphError"]


def __getattr__(name: str) -> Any:
    # Imported late, so that `tripgraph --help` does not load gRPC.
    if name in __all__:
        from tripgraph import client

        return getattr(client, name)
    raise AttributeError(f"module 'tripgraph' has no attribute {name!r}")
