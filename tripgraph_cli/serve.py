"""`tripgraph serve`."""

from enum import StrEnum
from typing import Annotated

import typer


class Service(StrEnum):
    GATEWAY = "gateway"
    SIGNAL = "signal"
    SLOT = "slot"
    GRAPH = "graph"
    REASONING = "reasoning"


def serve(
    services: Annotated[list[Service] | None, typer.Argument(metavar="SERVICE", help=", ".join(Service))] = None,
    host: Annotated[str, typer.Option(help="The address to listen on. Off loopback, a key is needed.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The HTTP port: 8080 for the gateway; for others, of metrics.")
    ] = None,
    grpc_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The gRPC port: 50051, or 50052 to 50055 for inner services.")
    ] = None,
) -> None:
    """Serve all five services, or those named."""
    import uvloop

    from tripgraph.settings import load_settings
    from tripgraph_cli.server_process import ServerProcess

    names = [service.value for service in Service if service in (services or Service)]
    uvloop.run(ServerProcess(load_settings(), names, host, port, grpc_port).run())
