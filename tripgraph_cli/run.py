"""`tripgraph run`."""

from pathlib import Path
from typing import Annotated

import typer

from tripgraph_cli.data import Encoding
from tripgraph_cli.options import Server

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write the items here: as CSV for a .csv file, else as JSON Lines."),
]


def run(
    definition: Annotated[str, typer.Argument(help="A YAML file, or the name of a stored or ready-made definition.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the estimate and sample prompts, and call nothing.")
    ] = False,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**6, help="Try only N items, the same each time.")
    ] = None,
    output: Output = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Reuse no earlier output.")] = False,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a parameter.")] = None,
    subject: Annotated[str, typer.Option(show_default=False, help="The subject record's id or name.")] = "",
    trip: Annotated[str, typer.Option(metavar="ID", show_default=False, help="Read this trip, not all.")] = "",
    encoding: Encoding = "",
    server: Server = "",
) -> None:
    """Run a reasoning transaction to its end. Run again after a crash or a pause, it goes on where it was."""
    import uuid

    from tripgraph.v1.run_service_pb2 import RunRequest
    from tripgraph_cli.run_start import Start

    request = RunRequest(
        sample=sample or 0,
        fresh=fresh,
        subject=subject,
        trip_id=trip,
        continue_unfinished=True,
        request_id=uuid.uuid4().hex,
    )
    start = Start(definition, request, param or [], encoding)
    if dry_run:
        from tripgraph_cli.connection import connected
        from tripgraph_cli.run_report import estimate_text

        with connected(server) as client:
            print(estimate_text(start.estimate(client)))
    else:
        from tripgraph_cli.run_follow import follow

        follow(server, start.run, output, print_items=True)
