"""`tripgraph list`, `export` and `import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tripgraph_cli.chat import printable
from tripgraph_cli.options import Server

_FORMAT_OF_SUFFIX = {
    "pdf": "pdf",
    "md": "md",
    "ics": "ics",
    "csv": "csv",
    "json": "json",
    "svg": "svg",
    "mmd": "mermaid",
}


def list_trips(
    query: Annotated[str, typer.Argument(help="Words of a title or place.")] = "", server: Server = ""
) -> None:
    """List the trips, newest first."""
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        for trip in client.conversations(query=query):
            print(
                trip.id,
                trip.update_time.ToDatetime().date(),
                f"{trip.version:>4} turns",
                printable(trip.title),
                sep="  ",
            )


def export(
    conversation_id: Annotated[str, typer.Argument(metavar="ID")],
    form: Annotated[
        str, typer.Option("--format", help="pdf, md, ics, csv or json; for the graph, svg, mermaid or graph-json.")
    ] = "",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The file to write, or - for stdout.")] = None,
    brief: Annotated[bool, typer.Option("--brief", help="The short form of a PDF or Markdown file.")] = False,
    server: Server = "",
) -> None:
    """Write a trip to a file."""
    from tripgraph_cli.connection import connected

    form = form or _FORMAT_OF_SUFFIX.get(output.suffix[1:].lower() if output else "", "pdf")
    with connected(server) as client:
        data = client.export(conversation_id, form, brief=brief)
    if str(output) == "-":
        sys.stdout.buffer.write(data)
        return
    suffix = {"mermaid": "mmd", "graph-json": "graph.json"}.get(form, form)
    output = output or Path(f"trip-{conversation_id}.{suffix}")
    output.write_bytes(data)
    print(f"Wrote {output}")


def import_trip(file: Annotated[Path, typer.Argument(help="A trip's JSON export.")], server: Server = "") -> None:
    """Make a new trip from a JSON export, and print its id."""
    import json

    from google.protobuf.json_format import ParseDict, ParseError

    from tripgraph.errors import InvalidArgumentError
    from tripgraph.v1.conversation_pb2 import TripArchive
    from tripgraph_cli.connection import connected

    try:
        archive = ParseDict(json.loads(file.read_bytes()), TripArchive())
    except (ValueError, TypeError, RecursionError, ParseError) as unfit:
        raise InvalidArgumentError(f"{file} is not a trip's JSON export: {str(unfit).splitlines()[0]}") from None
    with connected(server) as client:
        print(client.import_archive(archive).id)
