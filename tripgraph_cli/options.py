"""Options that several commands take."""

from typing import Annotated

import typer

Server = Annotated[
    str,
    typer.Option(
        metavar="ADDRESS",
        show_default=False,
        help="A gateway's gRPC address, as host:port or tls://host:port. Its key goes in TRIPGRAPH_API_KEY.",
    ),
]
