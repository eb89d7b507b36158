"""DefinitionService."""

import asyncio

from google.protobuf.empty_pb2 import Empty

from reasoning_service.engine import Engine
from reasoning_service.jobs import definitions as jobs
from reasoning_service.jobs.pages import first_page, page_asked
from reasoning_service.storage import definitions
from reasoning_service.transactions.checks import check_name
from tripgraph.serving.caller import Caller
from tripgraph.v1 import definition_service_pb2 as api
from tripgraph.v1.definition_pb2 import Definition

_LONGEST_NAME = 100


class DefinitionServicer:
    def __init__(self, engine: Engine) -> None:
        self._database, self._sandbox = engine.database, engine.sandbox

    async def create_definition(self, request: api.CreateDefinitionRequest, caller: Caller) -> Definition:
        await self._check(request.definition, caller)
        return await self._database.write(lambda c: definitions.create(c, caller.owner, request.definition))

    async def get_definition(self, request: api.GetDefinitionRequest, caller: Caller) -> Definition:
        return await self._database.look_up(lambda c: definitions.get(c, caller.owner, request.name, request.version))

    async def list_definitions(
        self, request: api.ListDefinitionsRequest, caller: Caller
    ) -> api.ListDefinitionsResponse:
        size, start = page_asked(request)
        found = await self._database.read(lambda c: definitions.latest_of_each(c, caller.owner, start, size + 1))
        page, more = first_page(found, size)
        return api.ListDefinitionsResponse(definitions=page, next_page_token=str(start + len(page)) if more else "")

    async def list_definition_versions(
        self, request: api.ListDefinitionVersionsRequest, caller: Caller
    ) -> api.ListDefinitionsResponse:
        await self.get_definition(api.GetDefinitionRequest(name=request.name), caller)
        size, up_to = page_asked(request)
        found = await self._database.read(
            lambda c: definitions.versions(c, caller.owner, request.name, size + 1, up_to)
        )
        page, more = first_page(found, size)
        return api.ListDefinitionsResponse(definitions=page, next_page_token=str(page[-1].version - 1) if more else "")

    async def update_definition(self, request: api.UpdateDefinitionRequest, caller: Caller) -> Definition:
        if not request.allow_missing:
            await self.get_definition(api.GetDefinitionRequest(name=request.name), caller)
        definition, seen = request.definition, request.version if request.HasField("version") else None
        definition.name = request.name
        await self._check(definition, caller)
        return await self._database.write(
            lambda c: definitions.update(c, caller.owner, definition, seen, allow_missing=request.allow_missing)
        )

    async def delete_definition(self, request: api.DeleteDefinitionRequest, caller: Caller) -> Empty:
        await self._database.write(lambda c: definitions.delete(c, caller.owner, request.name))
        await asyncio.to_thread(self._database.erase_traces)
        return Empty()

    async def list_examples(self, request: api.ListExamplesRequest, caller: Caller) -> api.ListDefinitionsResponse:
        return api.ListDefinitionsResponse(definitions=(await asyncio.to_thread(jobs.examples)).values())

    async def install_example(self, request: api.InstallExampleRequest, caller: Caller) -> Definition:
        return await asyncio.to_thread(jobs.install_example, self._database, caller.owner, request.name)

    async def _check(self, definition: Definition, caller: Caller) -> None:
        check_name(definition.name, "definition", _LONGEST_NAME)
        await self._sandbox.run(jobs.check, caller.owner, definition)
