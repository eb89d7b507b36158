"""`tripgraph list`, `export` and `import`."""

import sys
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from tripgraph_cli.chat import printable
from tripgraph_cli.options import Server

_FORMAT_OF_SUFFIX = {"": "pdf", "mmd": "mermaid", "markdown": "md"}


def list_trips(
    words: Annotated[list[str] | None, typer.Argument(help="Words of a title or place.")] = None, server: Server = ""
) -> None:
    """List the trips, newest first."""
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        for trip in client.conversations(query=" ".join(words or ())):
            turns = f"{trip.version:>4} {'turn ' if trip.version == 1 else 'turns'}"
            print(trip.id, date.fromtimestamp(trip.update_time.seconds), turns, printable(trip.title), sep="  ")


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

    form = form or _format_of(output)
    with connected(server) as client:
        data = client.export(conversation_id, form, brief=brief)
    if str(output) == "-":
        sys.stdout.buffer.write(data)
        return
    suffix = {"mermaid": "mmd", "graph-json": "graph.json"}.get(form, form)
    output = output or Path(f"trip-{conversation_id}.{suffix}")
    output.write_bytes(data)
    print(f"Wrote {output}")


def _format_of(file: Path | None) -> str:
    """A suffix that names no format is passed on, to be refused: trip.docx must not get a PDF."""
    suffix = file.suffix[1:].lower() if file else ""
    return _FORMAT_OF_SUFFIX.get(suffix, suffix)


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
