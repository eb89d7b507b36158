"""The reasoning service's public RPCs, passed through, with the caller's trips added where a definition reads them."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from gateway.storage.conversations import ConversationStore
from gateway.trip_sources import trip_sources
from tripgraph.serving.caller import Caller
from tripgraph.serving.methods import Binding, method_name
from tripgraph.serving.peer import Peer
from tripgraph.sources import collections_of
from tripgraph.v1 import collection_service_pb2, definition_service_pb2, run_service_pb2
from tripgraph.v1.definition_service_pb2 import GetDefinitionRequest
from tripgraph.v1.definition_service_pb2_grpc import DefinitionServiceStub
from tripgraph.v1.run_service_pb2 import RunRequest

# Longer than the reasoning service allows any one job.
_DEADLINE_SECONDS = 660
_Handler = Callable[[Any, Caller], Any]


def reasoning_bindings(peer: Peer, trips: ConversationStore) -> list[Binding]:
    get_definition = peer.unary(DefinitionServiceStub(peer.channel).GetDefinition)

    async def with_trips(forward: _Handler, request: RunRequest, caller: Caller) -> Any:
        definition = request.draft
        if not request.HasField("draft"):
            definition = await get_definition(
                GetDefinitionRequest(name=request.definition, version=request.version), caller
            )
            # The run must be of the version whose sources are handed in.
            request.version = definition.version
        request.trip_sources.CopyFrom(
            await trip_sources(trips, caller.owner, request.trip_id, collections_of(definition))
        )
        return await forward(request, caller)

    def handler(rpc: MethodDescriptor) -> _Handler:
        forward = _forwarder(peer, rpc)
        return partial(with_trips, forward) if rpc.input_type == RunRequest.DESCRIPTOR else forward

    return [
        Binding(service, SimpleNamespace(**{method_name(rpc): handler(rpc) for rpc in service.methods}))
        for contract in (collection_service_pb2, definition_service_pb2, run_service_pb2)
        for service in contract.DESCRIPTOR.services_by_name.values()
    ]


def _forwarder(peer: Peer, rpc: MethodDescriptor) -> _Handler:
    path = f"/{rpc.containing_service.full_name}/{rpc.name}"
    write, read = GetMessageClass(rpc.input_type).SerializeToString, GetMessageClass(rpc.output_type).FromString
    if rpc.server_streaming:
        return peer.streaming(peer.channel.unary_stream(path, write, read))
    return partial(peer.call, peer.channel.unary_unary(path, write, read), seconds=_DEADLINE_SECONDS)
