"""`tripgraph runs`: reads and steers runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tripgraph_cli.chat import printable
from tripgraph_cli.options import Server
from tripgraph_cli.run import Output

if TYPE_CHECKING:
    from tripgraph.client import Client
    from tripgraph.v1.run_service_pb2_grpc import RunServiceStub

app = typer.Typer(help="Read, steer and compare runs.", no_args_is_help=True, rich_markup_mode=None)

_Id = Annotated[str, typer.Argument(metavar="ID")]
_Filter = Annotated[str, typer.Option("--filter", show_default=False, help="""Such as 'output.mood == "calm"'.""")]
_MaxCost = Annotated[str, typer.Option(metavar="USD", show_default=False, help="A new cap on the run's cost.")]
_TotalCost = Annotated[
    str, typer.Option(metavar="USD", show_default=False, help="A new cap on all the definition's runs.")
]
_MaxMinutes = Annotated[float | None, typer.Option(help="A new time limit.")]
_MaxTokens = Annotated[int | None, typer.Option(min=1, max=10**9, help="A new longest answer.")]


@contextmanager
def _service(server: str) -> Iterator[tuple["Client", "RunServiceStub"]]:
    from tripgraph.v1.run_service_pb2_grpc import RunServiceStub
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        yield client, client.stub(RunServiceStub)


def _request(rpc: str, **fields: Any) -> Any:
    """The request of a RunService method."""
    from google.protobuf.message_factory import GetMessageClass

    from tripgraph.v1.run_service_pb2 import DESCRIPTOR

    return GetMessageClass(DESCRIPTOR.services_by_name["RunService"].methods_by_name[rpc].input_type)(**fields)


def _call(server: str, rpc: str, **fields: Any) -> Any:
    with _service(server) as (_, stub):
        return getattr(stub, rpc)(_request(rpc, **fields))


def _call_and_follow(server: str, rpc: str, output: Output, *, steers: bool = True, **fields: Any) -> None:
    from tripgraph.v1.run_service_pb2_grpc import RunServiceStub
    from tripgraph_cli.run_follow import follow

    request = _request(rpc, **fields)
    follow(server, lambda client: getattr(client.stub(RunServiceStub), rpc)(request), output, steers=steers)


@app.command("list")
def list_runs(
    definition: Annotated[str, typer.Argument(help="Only this definition's.")] = "", server: Server = ""
) -> None:
    """List the runs, newest first."""
    from tripgraph_cli.run_report import run_line

    with _service(server) as (client, stub):
        for page in client.pages(stub.ListRuns, _request("ListRuns", definition=definition)):
            for run in page.runs:
                print(run_line(run))


@app.command()
def show(run_id: _Id, server: Server = "") -> None:
    """Print a run's state, tokens and latest errors."""
    from tripgraph_cli.run_report import run_text

    run = _call(server, "GetRun", id=run_id)
    metrics = run.metrics
    print(run_text(run))
    print(f"{metrics.calls:,} calls to {run.model}: {metrics.input_tokens:,} tokens in, {metrics.output_tokens:,} out")
    for error in run.errors:
        print(printable(f"{error.time.ToDatetime():%F %T}Z  item {error.item}  {error.type}: {error.message}"))


@app.command()
def watch(run_id: _Id, output: Output = None, server: Server = "") -> None:
    """Follow a run to its end. Ctrl-C leaves it going."""
    _call_and_follow(server, "GetRun", output, steers=False, id=run_id)


@app.command()
def pause(run_id: _Id, server: Server = "") -> None:
    """Start no more calls."""
    from tripgraph_cli.run_report import run_text

    print(run_text(_call(server, "PauseRun", id=run_id)))


@app.command()
def resume(
    run_id: _Id,
    max_cost: _MaxCost = "",
    total_cost: _TotalCost = "",
    max_minutes: _MaxMinutes = None,
    output: Output = None,
    server: Server = "",
) -> None:
    """Go on with a paused or failed run, to its end."""
    limits = {"max_cost_usd": max_cost, "total_cost_usd": total_cost, "max_minutes": max_minutes}
    _call_and_follow(server, "ResumeRun", output, id=run_id, limits=limits)


@app.command()
def retry(
    run_id: _Id,
    max_cost: _MaxCost = "",
    max_output_tokens: _MaxTokens = None,
    output: Output = None,
    server: Server = "",
) -> None:
    """Try a run's failed items again."""
    limits = {"max_cost_usd": max_cost, "max_output_tokens": max_output_tokens}
    _call_and_follow(server, "RetryRun", output, id=run_id, limits=limits)


@app.command()
def regenerate(
    run_id: _Id, item: Annotated[int, typer.Argument(min=1, max=10**9)], output: Output = None, server: Server = ""
) -> None:
    """Ask the model again for the item of this number."""
    _call_and_follow(server, "RegenerateItem", output, id=run_id, number=item)


@app.command()
def cancel(run_id: _Id, server: Server = "") -> None:
    """End a run for good. Its outputs stay."""
    from tripgraph_cli.run_report import run_text

    print(run_text(_call(server, "CancelRun", id=run_id)))


@app.command()
def delete(run_id: _Id, server: Server = "") -> None:
    """Delete a run and its outputs."""
    _call(server, "DeleteRun", id=run_id)


@app.command()
def export(
    run_id: _Id,
    output: Output = None,
    form: Annotated[str, typer.Option("--format", show_default=False, help="jsonl or csv.")] = "",
    where: _Filter = "",
    server: Server = "",
) -> None:
    """Write a run's items to a file, or to stdout."""
    from tripgraph_cli.run_follow import write_items

    with _service(server) as (client, _):
        write_items(client, _request("ExportRun", id=run_id, format=form, filter=where), output)


@app.command()
def group(
    run_id: _Id,
    field: Annotated[str, typer.Argument(help="Such as mood, or inputs.npc.name.")],
    where: _Filter = "",
    server: Server = "",
) -> None:
    """Count a run's outputs by the values of a field."""
    for each in _call(server, "GroupItems", id=run_id, field=field, filter=where).groups:
        print(printable(f"{each.count:>7,}  {each.value_json}"))


@app.command()
def compare(run_id: _Id, other_id: Annotated[str, typer.Argument(metavar="OTHER_ID")], server: Server = "") -> None:
    """Show where two runs' outputs differ, item by item."""
    from tripgraph_cli.run_report import pair_text

    with _service(server) as (client, stub):
        request = _request("CompareRuns", id=run_id, other_id=other_id, differences_only=True, page_size=500)
        for page in client.pages(stub.CompareRuns, request):
            for pair in page.pairs:
                print(pair_text(pair), end="\n\n")
    print(f"{page.same:,} same, {page.different:,} different, {page.unpaired:,} in one run only")


@app.command()
def definitions(
    delete: Annotated[
        str, typer.Option(metavar="NAME", show_default=False, help="Delete this one, and its runs.")
    ] = "",
    server: Server = "",
) -> None:
    """List the stored and the ready-made definitions."""
    from tripgraph.v1 import definition_service_pb2 as api
    from tripgraph.v1.definition_service_pb2_grpc import DefinitionServiceStub

    with _service(server) as (client, _):
        stub = client.stub(DefinitionServiceStub)
        if delete:
            stub.DeleteDefinition(api.DeleteDefinitionRequest(name=delete))
        pages = [
            stub.ListExamples(api.ListExamplesRequest()),
            *client.pages(stub.ListDefinitions, api.ListDefinitionsRequest()),
        ]
    for name, each in sorted({each.name: each for page in pages for each in page.definitions}.items()):
        print(printable(f"{name}  {f'v{each.version}' if each.version else 'ready-made'}  {each.description}".strip()))
