"""The reasoning service's RPCs as one owner calls them, over real gRPC."""

import json
import time
import uuid
from pathlib import Path

import grpc
import yaml
from google.protobuf.message_factory import GetMessageClass

from reasoning_service.transactions.definition_files import read_definition
from tripgraph.client import named_errors
from tripgraph.serving.caller import Caller
from tripgraph.v1 import account_service_pb2, collection_service_pb2, definition_service_pb2, run_service_pb2

_RPCS = {
    rpc.name: rpc
    for contract in (account_service_pb2, collection_service_pb2, definition_service_pb2, run_service_pb2)
    for service in contract.DESCRIPTOR.services_by_name.values()
    for rpc in service.methods
}
PLAIN = {"name": "plain", "queries": [{"view": "thing", "collection": "things"}], "template": "Thing {{ thing.n }}"}


def definition(**fields):
    """A definition as a file with these keys gives it, over one that asks about each record of `things`."""
    return read_definition(yaml.safe_dump(PLAIN | fields).encode())[0]


def write_job(folder: Path, count, **fields):
    """A definition file, with `count` things in a file beside it."""
    (folder / "things.csv").write_text("\n".join(["n", *map(str, range(1, count + 1))]))
    queries = [{"view": "thing", "file": "things.csv"}]
    (folder / "job.yaml").write_text(yaml.safe_dump(PLAIN | {"queries": queries} | fields))
    return folder / "job.yaml"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
    return outcome


class Owner:
    """`owner.CreateRun(definition="x")` calls that RPC with a request of those fields."""

    def __init__(self, address, secret, name="", ceiling=None):
        self.name = name or uuid.uuid4().hex
        self._channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        self._options = {"metadata": Caller(self.name, ceiling).metadata(secret), "timeout": 600}

    def __getattr__(self, name):
        rpc = _RPCS[name]
        request, response = GetMessageClass(rpc.input_type), GetMessageClass(rpc.output_type)
        kind = self._channel.unary_stream if rpc.server_streaming else self._channel.unary_unary
        method = kind(f"/{rpc.containing_service.full_name}/{name}", request.SerializeToString, response.FromString)

        def call(**fields):
            with named_errors():
                answer = method(request(**fields), **self._options)
                return list(answer) if rpc.server_streaming else answer

        return call

    def load(self, name, records):
        return self.ImportCollection(name=name, file_name="data.json", content=json.dumps(records).encode())

    def load_things(self, count):
        return self.load("things", [{"n": n} for n in range(1, count + 1)])

    def start(self, request=None, **fields):
        made = definition(**fields)
        self.UpdateDefinition(name=made.name, definition=made, allow_missing=True)
        return self.CreateRun(definition=made.name, **request or {})

    def finish(self, run):
        return self.WatchRun(id=run.id)[-1]

    def run(self, request=None, **fields):
        return self.finish(self.start(request, **fields))

    def export(self, run, **fields):
        return b"".join(piece.data for piece in self.ExportRun(id=run.id, **fields)).decode()

    def lines(self, run, **fields):
        return [json.loads(line) for line in self.export(run, **fields).split("\n") if line]
