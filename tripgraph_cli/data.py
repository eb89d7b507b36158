"""`tripgraph data`: collections."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tripgraph_cli.chat import printable
from tripgraph_cli.options import Server

if TYPE_CHECKING:
    from tripgraph.client import Client
    from tripgraph.v1.collection_service_pb2 import Collection

app = typer.Typer(help="Import, read and edit collections of records.", no_args_is_help=True, rich_markup_mode=None)

Encoding = Annotated[str, typer.Option(show_default=False, help="The encoding of text files, such as gbk.")]
_RecordNumber = Annotated[int | None, typer.Option("--record", metavar="NUMBER", min=1, max=2**31 - 1)]


def upload(client: "Client", name: str, file: Path, encoding: str, sheet: str = "") -> "Collection":
    """Imports a file, and tells what was left out of it."""
    from reasoning_service.records.files import check_size
    from tripgraph.client import named_errors
    from tripgraph.errors import TripgraphError
    from tripgraph.v1.collection_service_pb2 import ImportCollectionRequest
    from tripgraph.v1.collection_service_pb2_grpc import CollectionServiceStub

    try:
        check_size(file.stat().st_size)
        request = ImportCollectionRequest(
            name=name, file_name=file.name, content=file.read_bytes(), encoding=encoding, sheet=sheet
        )
        with named_errors():
            collection = client.stub(CollectionServiceStub).ImportCollection(request)
    except TripgraphError as refusal:
        raise TripgraphError(f"{file}: {refusal.message}", refusal.code) from None
    for note in collection.notes:
        print(printable(f"{file}: {note}"), file=sys.stderr)
    return collection


@app.command("import")
def import_file(
    name: str,
    file: Annotated[Path, typer.Argument(help="A csv, tsv, json, jsonl, xlsx or md file.")],
    encoding: Encoding = "",
    sheet: Annotated[str, typer.Option(show_default=False, help="The sheet of a workbook that has several.")] = "",
    server: Server = "",
) -> None:
    """Load a file as a collection. One of the same name is replaced whole, or not at all."""
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        print(_described(upload(client, name, file, encoding, sheet)))


@app.command("list")
def list_collections(server: Server = "") -> None:
    """List the collections."""
    from tripgraph.v1.collection_service_pb2 import ListCollectionsRequest
    from tripgraph.v1.collection_service_pb2_grpc import CollectionServiceStub
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        for page in client.pages(client.stub(CollectionServiceStub).ListCollections, ListCollectionsRequest()):
            for collection in page.collections:
                print(_described(collection))


@app.command()
def show(
    name: str,
    where: Annotated[str, typer.Option("--filter", show_default=False, help="Such as 'level >= 3'.")] = "",
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many records.")] = None,
    numbers: Annotated[bool, typer.Option("--numbers", help="Put each record's number before it.")] = False,
    server: Server = "",
) -> None:
    """Print a collection's records as JSON Lines."""
    from tripgraph.v1.collection_service_pb2 import ListRecordsRequest
    from tripgraph.v1.collection_service_pb2_grpc import CollectionServiceStub
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        request = ListRecordsRequest(name=name, filter=where, page_size=500)
        pages = client.pages(client.stub(CollectionServiceStub).ListRecords, request)
        for record in islice((record for page in pages for record in page.records), limit):
            print(f"{record.number}\t{record.json}" if numbers else record.json)


@app.command()
def put(
    name: str,
    record: Annotated[str, typer.Argument(metavar="JSON")],
    number: _RecordNumber = None,
    server: Server = "",
) -> None:
    """Add a record, or replace the one that --record names, and print its number."""
    from tripgraph.v1.collection_service_pb2 import CreateRecordRequest, UpdateRecordRequest
    from tripgraph.v1.collection_service_pb2_grpc import CollectionServiceStub
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        stub = client.stub(CollectionServiceStub)
        if number is None:
            print(stub.CreateRecord(CreateRecordRequest(name=name, json=record)).number)
        else:
            print(stub.UpdateRecord(UpdateRecordRequest(name=name, number=number, json=record)).number)


@app.command()
def delete(name: str, number: _RecordNumber = None, server: Server = "") -> None:
    """Delete a collection, or only the record that --record names."""
    from tripgraph.v1.collection_service_pb2 import DeleteCollectionRequest, DeleteRecordRequest
    from tripgraph.v1.collection_service_pb2_grpc import CollectionServiceStub
    from tripgraph_cli.connection import connected

    with connected(server) as client:
        stub = client.stub(CollectionServiceStub)
        if number is None:
            stub.DeleteCollection(DeleteCollectionRequest(name=name))
        else:
            stub.DeleteRecord(DeleteRecordRequest(name=name, number=number))


def _described(collection: "Collection") -> str:
    count = f"{collection.record_count:,} record{'s' * (collection.record_count != 1)}"
    return printable(f"{collection.name}: {count} ({', '.join(collection.fields)})")
