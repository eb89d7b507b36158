"""The methods of ConversationService that make, find and delete conversations."""

from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty

from gateway import checks
from gateway.stages import Stages
from gateway.storage.conversations import ConversationStore
from gateway.trips.importing import history_of
from gateway.trips.pipeline import Pipeline
from tripgraph import paging
from tripgraph.errors import InvalidArgumentError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import conversation_service_pb2 as api
from tripgraph.v1 import facts_pb2
from tripgraph.v1.account_service_pb2 import PurgeTripsRequest
from tripgraph.v1.conversation_pb2 import Conversation
from tripgraph.v1.graph_pb2 import Graph
from tripgraph.v1.state_pb2 import TripState

_LASTING = (
    facts_pb2.CONSTRAINT_KIND_HEALTH,
    facts_pb2.CONSTRAINT_KIND_MOBILITY,
    facts_pb2.CONSTRAINT_KIND_DIET,
    facts_pb2.CONSTRAINT_KIND_RELIGION,
    facts_pb2.CONSTRAINT_KIND_LANGUAGE,
)
_CARRY_OVER_TRIPS = 20
_PURGE_SECONDS = 120


def _named(given: api.CreateConversationRequest | Conversation) -> Conversation:
    return Conversation(
        language_code=checks.language(given.language_code),
        time_zone=checks.time_zone(given.time_zone),
        user_id=checks.name("user_id", given.user_id),
        title=checks.name("title", given.title.strip()),
    )


@dataclass(frozen=True)
class ConversationMethods:
    store: ConversationStore
    pipeline: Pipeline
    stages: Stages

    async def create_conversation(self, request: api.CreateConversationRequest, caller: Caller) -> Conversation:
        named, request_id = _named(request), checks.name("request_id", request.request_id)
        empty, today = TripState(language_code=named.language_code), checks.today("", named.time_zone)
        opening = await self.pipeline.opening(empty, Graph(), 0, today, caller)
        return await self.store.create(caller.owner, named, [opening], request_id=request_id)

    async def import_conversation(self, request: api.ImportConversationRequest, caller: Caller) -> Conversation:
        archive = request.archive
        named = _named(archive.conversation)
        history = await history_of(archive, self.pipeline, checks.today("", named.time_zone), caller)
        return await self.store.create(caller.owner, named, history, ledger=archive.ledger)

    async def get_conversation(self, request: api.GetConversationRequest, caller: Caller) -> Conversation:
        version = request.version if request.HasField("version") else None
        return await self.store.get(caller.owner, checks.name("id", request.id), version)

    async def list_conversations(
        self, request: api.ListConversationsRequest, caller: Caller
    ) -> api.ListConversationsResponse:
        size, before = paging.page_size(request.page_size), paging.page_position(request.page_token)
        user_id, text = checks.name("user_id", request.user_id), checks.name("query", request.query.strip())
        found = await self.store.page(caller.owner, user_id, text, before, size + 1)
        token = str(found[size - 1].create_time.ToMicroseconds()) if len(found) > size else ""
        return api.ListConversationsResponse(conversations=found[:size], next_page_token=token)

    async def update_conversation(self, request: api.UpdateConversationRequest, caller: Caller) -> Conversation:
        conversation_id, columns = checks.name("id", request.id), {}
        if request.HasField("title"):
            columns["title"] = checks.name("title", request.title.strip())
        if request.HasField("time_zone"):
            columns["time_zone"] = checks.time_zone(request.time_zone)
        if columns:
            await self.store.update(caller.owner, conversation_id, columns)
        return await self.store.get(caller.owner, conversation_id)

    async def delete_conversation(self, request: api.DeleteConversationRequest, caller: Caller) -> Empty:
        found = await self.store.get(caller.owner, checks.name("id", request.id))
        await self._delete([found.id], caller)
        return Empty()

    async def delete_user(self, request: api.DeleteUserRequest, caller: Caller) -> api.DeleteUserResponse:
        if not request.user_id:
            raise InvalidArgumentError("user_id is empty.")
        ids = await self.store.ids_of_user(caller.owner, checks.name("user_id", request.user_id))
        if ids:
            await self._delete(ids, caller)
        return api.DeleteUserResponse(deleted_conversations=len(ids))

    async def list_carry_over(self, request: api.ListCarryOverRequest, caller: Caller) -> api.ListCarryOverResponse:
        trip = await self.store.get(caller.owner, checks.name("id", request.id))
        offer = api.ListCarryOverResponse()
        # A key's trips with no user id may be anybody's, so their health limits are not offered around.
        if not trip.user_id and not caller.is_local:
            return offer
        seen = {(limit.kind, limit.topic) for limit in trip.state.constraints}
        for other in await self.store.latest(caller.owner, _CARRY_OVER_TRIPS, trip.user_id):
            for limit in other.state.constraints:
                if limit.kind in _LASTING and (limit.kind, limit.topic) not in seen:
                    seen.add((limit.kind, limit.topic))
                    limit.ClearField("evidence")
                    offer.constraints.append(limit)
        return offer

    async def _delete(self, conversation_ids: list[str], caller: Caller) -> None:
        # The purge goes first: if it fails, the trips are still there to be deleted again.
        await self.stages.purge_trips(PurgeTripsRequest(conversation_ids=conversation_ids), caller, _PURGE_SECONDS)
        await self.store.delete(caller.owner, conversation_ids)
