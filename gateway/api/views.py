"""The methods of ConversationService that read a trip: its history, ledger, nodes, plan and files."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass

from google.api.httpbody_pb2 import HttpBody

from gateway import checks
from gateway.storage.history import HistoryStore
from gateway.storage.records import Head
from gateway.storage.turns import TurnStore
from gateway.trips.exporting import CONTENT_TYPES, Exporter
from gateway.trips.itineraries import Itineraries
from tripgraph import paging
from tripgraph.errors import InvalidArgumentError, NotFoundError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import conversation_service_pb2 as api
from tripgraph.v1.itinerary_pb2 import Itinerary

_PIECE_BYTES = 512 * 1024


@dataclass(frozen=True)
class ViewMethods:
    turns: TurnStore
    history: HistoryStore
    itineraries: Itineraries
    exporter: Exporter

    async def list_turns(self, request: api.ListTurnsRequest, caller: Caller) -> api.ListTurnsResponse:
        size, before = paging.page_size(request.page_size), paging.page_position(request.page_token)
        turns = await self.history.turns(await self._head(request.id, caller), before=before, limit=size)
        oldest = turns[-1].version if turns else 0
        return api.ListTurnsResponse(turns=turns, next_page_token=str(oldest) if oldest > 1 else "")

    async def list_ledger_entries(
        self, request: api.ListLedgerEntriesRequest, caller: Caller
    ) -> api.ListLedgerEntriesResponse:
        size, before = paging.page_size(request.page_size), paging.page_position(request.page_token)
        entries = (await self.history.ledger(await self._head(request.id, caller)))[:before]
        start = max(len(entries) - size, 0)
        return api.ListLedgerEntriesResponse(entries=entries[start:][::-1], next_page_token=str(start or ""))

    async def explain_node(self, request: api.ExplainNodeRequest, caller: Caller) -> api.NodeExplanation:
        head = await self._head(request.id, caller)
        named = checks.name("node_id", request.node_id)
        node = next((node for node in head.turn.graph.nodes if named in (node.id, node.key)), None)
        revisions = await self.history.revisions(head, node.id if node else named)
        if node is None and not revisions:
            raise NotFoundError(f"The graph has no node {named!r}.")
        explanation = api.NodeExplanation(node=node, revisions=revisions)
        if source := explanation.node.evidence.turn:
            explanation.message = "".join(t.text for t in await self.history.turns(head, before=source + 1, limit=1))
        return explanation

    async def get_itinerary(self, request: api.GetItineraryRequest, caller: Caller) -> Itinerary:
        return await self.itineraries.current(await self._head(request.id, caller), caller)

    async def export_conversation(
        self, request: api.ExportConversationRequest, caller: Caller
    ) -> AsyncGenerator[HttpBody, None]:
        form = request.format.lower() or "pdf"
        if form not in CONTENT_TYPES:
            raise InvalidArgumentError(f"format {form[:20]!r} is unknown. Use one of: {', '.join(CONTENT_TYPES)}.")
        data = await self.exporter.file(await self._head(request.id, caller), form, caller, brief=request.brief)
        for start in range(0, len(data), _PIECE_BYTES):
            yield HttpBody(content_type=CONTENT_TYPES[form], data=data[start : start + _PIECE_BYTES])

    async def _head(self, conversation_id: str, caller: Caller) -> Head:
        head, _ = await self.turns.head(caller.owner, checks.name("id", conversation_id))
        return head
