"""A small typed client for the gateway's gRPC API."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, Self, TypeVar

import grpc

from tripgraph.errors import TripgraphError
from tripgraph.v1 import conversation_service_pb2 as api
from tripgraph.v1.conversation_pb2 import Conversation, TripArchive, Turn
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub
from tripgraph.v1.graph_pb2 import GraphOperation
from tripgraph.v1.itinerary_pb2 import Itinerary
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.signal_pb2 import Signal

__all__ = ["Client", "TripgraphError"]

Stub = TypeVar("Stub")
Response = TypeVar("Response")


@contextmanager
def named_errors() -> Iterator[None]:
    """Turns gRPC's errors into TripgraphError."""
    try:
        yield
    except grpc.RpcError as failure:
        raise TripgraphError(failure.details() or "", failure.code()) from None


class _Bearer(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor):
    def __init__(self, api_key: str) -> None:
        self._metadata = [("authorization", f"Bearer {api_key}")]

    def intercept_unary_unary(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        metadata = [*(client_call_details.metadata or ()), *self._metadata]
        return continuation(client_call_details._replace(metadata=metadata), request)

    intercept_unary_stream = intercept_unary_unary


class Client:
    """Talks to `tripgraph serve`. A refused or failed call raises TripgraphError, whose `code` is the gRPC status.

    Methods that add a turn take a `request_id`. Give your own to make a retry safe.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        api_key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        timeout: float = 360,
    ) -> None:
        options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
        if credentials is None:
            self._channel = grpc.insecure_channel(address, options)
        else:
            self._channel = grpc.secure_channel(address, credentials, options)
        if api_key:
            self._channel = grpc.intercept_channel(self._channel, _Bearer(api_key))
        self._timeout = timeout
        self._trips = self.stub(ConversationServiceStub)

    def stub(self, generated: Callable[[grpc.Channel], Stub]) -> Stub:
        """A generated stub on this client's channel, for the rest of the API: `client.stub(RunServiceStub)`."""
        return generated(self._channel)

    def create(
        self, *, language_code: str = "", time_zone: str = "", user_id: str = "", title: str = ""
    ) -> Conversation:
        request = api.CreateConversationRequest(
            language_code=language_code, time_zone=time_zone, user_id=user_id, title=title
        )
        return self._call(self._trips.CreateConversation, request)

    def get(self, conversation_id: str, *, version: int | None = None) -> Conversation:
        return self._call(self._trips.GetConversation, api.GetConversationRequest(id=conversation_id, version=version))

    def conversations(self, *, user_id: str = "", query: str = "") -> Iterator[Conversation]:
        """All conversations, newest first."""
        for page in self.pages(
            self._trips.ListConversations, api.ListConversationsRequest(user_id=user_id, query=query)
        ):
            yield from page.conversations

    def delete(self, conversation_id: str) -> None:
        self._call(self._trips.DeleteConversation, api.DeleteConversationRequest(id=conversation_id))

    def say(
        self,
        conversation_id: str,
        text: str,
        *,
        request_id: str = "",
        previous_reply: str | None = None,
        today: date | None = None,
        reply_mode: "api.ReplyMode.ValueType" = api.REPLY_MODE_UNSPECIFIED,
    ) -> Turn:
        request = api.CreateTurnRequest(
            id=conversation_id,
            text=text,
            request_id=request_id or uuid.uuid4().hex,
            previous_reply=previous_reply,
            today=today.isoformat() if today else "",
            reply_mode=reply_mode,
        )
        return self._call(self._trips.CreateTurn, request)

    def stream(self, conversation_id: str, text: str, *, request_id: str = "") -> Iterator[Turn | str]:
        """The stored turn, then the pieces of any model's reply. The last item is always the whole turn."""
        request = api.CreateTurnRequest(id=conversation_id, text=text, request_id=request_id or uuid.uuid4().hex)
        with named_errors():
            for event in self._trips.StreamTurn(request, timeout=self._timeout):
                yield event.turn if event.HasField("turn") else event.delta.text

    def edit(self, conversation_id: str, *signals: Signal, version: int | None = None, request_id: str = "") -> Turn:
        request = api.EditTripRequest(id=conversation_id, signals=signals, version=version, request_id=request_id)
        return self._call(self._trips.EditTrip, request)

    def edit_graph(
        self,
        conversation_id: str,
        operations: Sequence[GraphOperation],
        *,
        version: int | None = None,
        request_id: str = "",
    ) -> Turn:
        request = api.EditGraphRequest(
            id=conversation_id, operations=operations, version=version, request_id=request_id
        )
        return self._call(self._trips.EditGraph, request)

    def undo(self, conversation_id: str, steps: int = 1, *, request_id: str = "") -> Turn:
        return self._call(self._trips.Undo, api.RewindRequest(id=conversation_id, steps=steps, request_id=request_id))

    def redo(self, conversation_id: str, steps: int = 1, *, request_id: str = "") -> Turn:
        return self._call(self._trips.Redo, api.RewindRequest(id=conversation_id, steps=steps, request_id=request_id))

    def history(self, conversation_id: str) -> Iterator[Turn]:
        """All turns, newest first."""
        for page in self.pages(self._trips.ListTurns, api.ListTurnsRequest(id=conversation_id)):
            yield from page.turns

    def ledger(self, conversation_id: str) -> Iterator[LedgerEntry]:
        """All ledger entries, newest first."""
        request = api.ListLedgerEntriesRequest(id=conversation_id, page_size=500)
        for page in self.pages(self._trips.ListLedgerEntries, request):
            yield from page.entries

    def itinerary(self, conversation_id: str) -> Itinerary:
        return self._call(self._trips.GetItinerary, api.GetItineraryRequest(id=conversation_id))

    def export(self, conversation_id: str, format: str = "pdf", *, brief: bool = False) -> bytes:
        request = api.ExportConversationRequest(id=conversation_id, format=format, brief=brief)
        with named_errors():
            return b"".join(piece.data for piece in self._trips.ExportConversation(request, timeout=self._timeout))

    def import_archive(self, archive: TripArchive) -> Conversation:
        return self._call(self._trips.ImportConversation, api.ImportConversationRequest(archive=archive))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, rpc: Callable[..., Response], request: object) -> Response:
        with named_errors():
            return rpc(request, timeout=self._timeout)

    def pages(self, rpc: Callable[..., Any], request: Any) -> Iterable[Any]:
        """Each page that a stub's list method gives."""
        while True:
            yield (page := self._call(rpc, request))
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token
