"""From the arguments of `tripgraph run` to an estimate or a run."""

import json
from pathlib import Path

import grpc

from reasoning_service.transactions.definition_files import read_definition, typed
from tripgraph.client import Client
from tripgraph.errors import InvalidArgumentError, NotFoundError
from tripgraph.v1 import definition_service_pb2 as definitions
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.definition_service_pb2_grpc import DefinitionServiceStub
from tripgraph.v1.run_pb2 import Estimate, Run
from tripgraph.v1.run_service_pb2 import RunRequest
from tripgraph.v1.run_service_pb2_grpc import RunServiceStub
from tripgraph_cli.data import upload


class Start:
    def __init__(self, named: str, request: RunRequest, assignments: list[str], encoding: str) -> None:
        """A definition file is read at once, so that a fault in it shows before any service starts."""
        self._named, self._request, self._assignments, self._encoding = named, request, assignments, encoding
        self._path = Path(named)
        self._written: Definition | None = None
        self._files: dict[str, str] = {}
        if self._path.is_file() or self._path.suffix.lower() in (".yaml", ".yml", ".json") or "/" in named:
            self._written, self._files = self._read()

    def estimate(self, client: Client) -> Estimate:
        self._request.draft.CopyFrom(self._definition(client))
        return client.stub(RunServiceStub).EstimateRun(self._request)

    def run(self, client: Client) -> Run:
        definition = self._definition(client)
        if self._written:
            update = definitions.UpdateDefinitionRequest(
                name=definition.name, definition=definition, allow_missing=True
            )
            definition = client.stub(DefinitionServiceStub).UpdateDefinition(update)
        self._request.definition, self._request.version = definition.name, definition.version
        return client.stub(RunServiceStub).CreateRun(self._request)

    def _read(self) -> tuple[Definition, dict[str, str]]:
        content = self._path.read_bytes()
        try:
            # --encoding is mostly meant for the data files, beside a definition in UTF-8.
            return read_definition(
                content, "" if content == content.decode(errors="ignore").encode() else self._encoding
            )
        except InvalidArgumentError as fault:
            raise InvalidArgumentError(f"{self._path}: {fault.message}") from None

    def _definition(self, client: Client) -> Definition:
        definition = self._written or self._stored(client)
        self._request.parameters_json = _parameters(definition, self._assignments)
        for collection, file in self._files.items():
            upload(client, collection, self._path.parent / Path(file).expanduser(), self._encoding)
        return definition

    def _stored(self, client: Client) -> Definition:
        stub = client.stub(DefinitionServiceStub)
        try:
            return stub.GetDefinition(definitions.GetDefinitionRequest(name=self._named))
        except grpc.RpcError as failure:
            if failure.code() != grpc.StatusCode.NOT_FOUND:
                raise
        ready_made = [each.name for each in stub.ListExamples(definitions.ListExamplesRequest()).definitions]
        if self._named not in ready_made:
            raise NotFoundError(
                f"{self._named!r} is no file or stored definition. Ready-made: {', '.join(ready_made)}."
            )
        return stub.InstallExample(definitions.InstallExampleRequest(name=self._named))


def _parameters(definition: Definition, assignments: list[str]) -> str:
    """A value is text where its default is, JSON where that is a list or object, and else whatever it looks like."""
    defaults, given = json.loads(definition.parameters_json or "{}"), {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise InvalidArgumentError(f"--param takes NAME=VALUE, not {assignment!r}.")
        default = defaults.get(name)
        try:
            given[name] = text if isinstance(default, str) else typed(text) if default is None else json.loads(text)
        except ValueError:
            raise InvalidArgumentError(
                f"--param {name} takes a value like {json.dumps(default)}, not {text!r}."
            ) from None
    return json.dumps(given)
