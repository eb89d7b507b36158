"""Follows a run to its end, across the loss of the gateway that serves it, and writes its items."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path

import grpc
import typer

from tripgraph.client import Client, named_errors
from tripgraph.errors import InvalidArgumentError, TripgraphError
from tripgraph.v1 import run_pb2
from tripgraph.v1 import run_service_pb2 as api
from tripgraph.v1.run_pb2 import Run
from tripgraph.v1.run_service_pb2_grpc import RunServiceStub
from tripgraph_cli.connection import connected
from tripgraph_cli.run_report import item_text, progress_bar, run_text, usd

_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
_PATIENCE_SECONDS = 60
_ITEMS_SHOWN = 5


def follow(
    server: str, begin: Callable[[Client], Run], output: Path | None, *, print_items: bool = False, steers: bool = True
) -> None:
    """Exits with 1 unless the run completes. `begin` is called again if it may not have got through.

    A command that only looks on, and does not steer, leaves the run going when it is interrupted.
    """
    _check_suffix(output)
    if output and (output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK)):
        raise InvalidArgumentError(f"{output} can't be written.")
    run, give_up_at = None, 0.0
    while True:
        try:
            with named_errors(), connected(server) as client:
                give_up_at = give_up_at or time.monotonic() + _PATIENCE_SECONDS
                run = run or _announced(begin(client), steers)
                with _paused_on_interrupt(client, run) if steers else nullcontext(), progress_bar() as show:
                    for latest in client.stub(RunServiceStub).WatchRun(api.GetRunRequest(id=run.id)):
                        run, give_up_at = latest, time.monotonic() + _PATIENCE_SECONDS
                        show(run)
                _deliver(client, run, output, print_items)
                break
        except TripgraphError as failure:
            if failure.code not in _OUTAGES or time.monotonic() > give_up_at:
                raise
            time.sleep(0.5)
    print(run_text(run), file=sys.stderr)
    raise typer.Exit(run.state != run_pb2.RUN_STATE_COMPLETED)


def write_items(client: Client, request: api.ExportRunRequest, output: Path | None) -> None:
    _check_suffix(output)
    request.format = request.format or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
    pieces = client.stub(RunServiceStub).ExportRun(request)
    # A refusal comes with the first piece, and must leave an earlier file as it is.
    first = next(pieces)
    with output.open("wb") if output and str(output) != "-" else nullcontext(sys.stdout.buffer) as file:
        file.writelines(piece.data for piece in chain([first], pieces))
        file.flush()


def _check_suffix(output: Path | None) -> None:
    if output and output.suffix.lower() in (".xlsx", ".xls", ".tsv"):
        raise InvalidArgumentError(f"{output}: items are written as .jsonl, or as .csv, which a spreadsheet opens.")


def _announced(run: Run, steers: bool) -> Run:
    metrics = run.metrics
    size = f"a sample of {run.sampling} combinations" if run.sampling else f"{metrics.total:,} items"
    if not steers:
        print(f"Watching run {run.id}: {size}.", file=sys.stderr)
    elif metrics.calls or metrics.elapsed_seconds:
        print(f"Going on with run {run.id}, on the data that it began with: {size}.", file=sys.stderr)
    else:
        print(
            f"Run {run.id}: {size}, {metrics.reused:,} reused, about {usd(metrics.estimated_cost_usd)}.",
            file=sys.stderr,
        )
    return run


@contextmanager
def _paused_on_interrupt(client: Client, run: Run) -> Iterator[None]:
    """Left going, the run would spend on under whichever command next holds the data folder."""
    try:
        yield
    except KeyboardInterrupt:
        with suppress(grpc.RpcError):
            paused = client.stub(RunServiceStub).PauseRun(api.SteerRunRequest(id=run.id), timeout=10)
            print(run_text(paused), file=sys.stderr)
        raise


def _deliver(client: Client, run: Run, output: Path | None, print_items: bool) -> None:
    if output or (print_items and not sys.stdout.isatty()):
        write_items(client, api.ExportRunRequest(id=run.id), output)
    elif print_items:
        page = client.stub(RunServiceStub).ListItems(api.ListItemsRequest(id=run.id, page_size=_ITEMS_SHOWN))
        for item in page.items:
            print(item_text(item), end="\n\n")
        if page.next_page_token:
            print(f"For all of them: tripgraph runs export {run.id} -o FILE\n")
