"""The command's entry point. Command modules import what is heavy inside their functions, so that --help is quick."""

import io
import os
import signal
import sys
from typing import Annotated

import typer

from tripgraph_cli import backup, chat, data, doctor, keys, replay, run, runs, serve, trips

app = typer.Typer(
    help="Turns a travel chat into a state that can be trusted, and makes plans from it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(serve.serve)
app.command()(chat.chat)
app.command("list")(trips.list_trips)
app.command()(trips.export)
app.command("import")(trips.import_trip)
app.command()(replay.replay)
app.add_typer(data.app, name="data")
app.command()(run.run)
app.add_typer(runs.app, name="runs")
app.add_typer(keys.app, name="keys")
app.command()(backup.backup)
app.command()(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("tripgraph"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """The options that stand before a command."""


def main() -> None:
    # gRPC's own logs repeat, less clearly, what the commands report.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal's encoding may lack Chinese.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="tripgraph")
    except Exception as failure:
        sys.exit(f"tripgraph: {_cause(failure)}")


def _cause(failure: Exception) -> str:
    """The message for a failure that the user can mend. Any other is a fault, and keeps its traceback."""
    import grpc

    from tripgraph.errors import TripgraphError

    if isinstance(failure, TripgraphError):
        return failure.message
    if isinstance(failure, grpc.RpcError):
        return str(failure.details())
    if isinstance(failure, OSError) and failure.strerror:
        return f"{failure.filename}: {failure.strerror}." if failure.filename else f"{failure.strerror}."
    if isinstance(failure, UnicodeEncodeError) and any(failure.object in argument for argument in sys.argv):
        return f"{failure.object[:80]!r} is not UTF-8 text."
    raise failure
