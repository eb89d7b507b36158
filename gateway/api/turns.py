"""The methods of ConversationService that add a turn: a message, an edit, an undo or a redo."""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from google.protobuf.message import Message

from gateway import checks
from gateway.access import RateLimit
from gateway.stages import Stages
from gateway.storage.records import Head, NewTurn
from gateway.trips.commits import Committed, Committer, Submission
from gateway.trips.pipeline import Pipeline
from gateway.trips.replies import ModelReplies
from tripgraph.errors import FailedPreconditionError, InvalidArgumentError, TripgraphError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import conversation_service_pb2 as api
from tripgraph.v1.conversation_pb2 import Turn
from tripgraph.v1.facts_pb2 import SOURCE_EDIT, Evidence
from tripgraph.v1.graph_service_pb2 import TranslateEditRequest
from tripgraph.v1.signal_pb2 import RewindCommand, Signal

_TurnRequest = api.CreateTurnRequest | api.EditTripRequest | api.EditGraphRequest | api.RewindRequest
_SIGNAL_POSITION = re.compile(r"^signals\[(\d+)\]")


def _content(parts: Sequence[Message]) -> bytes:
    return b"\0".join(part.SerializeToString(deterministic=True) for part in parts)


@dataclass(frozen=True)
class TurnMethods:
    committer: Committer
    pipeline: Pipeline
    replies: ModelReplies
    stages: Stages
    user_rate: RateLimit

    async def create_turn(self, request: api.CreateTurnRequest, caller: Caller) -> Turn:
        committed = await self._take_message(request, caller)
        if self._model_replies(request, committed):
            async for _ in self.replies.write(committed.before, committed.turn, caller):
                pass
        return committed.turn

    async def stream_turn(
        self, request: api.CreateTurnRequest, caller: Caller
    ) -> AsyncGenerator[api.StreamTurnResponse, None]:
        committed = await self._take_message(request, caller)
        if self._model_replies(request, committed):
            first = api.StreamTurnResponse(turn=committed.turn)
            first.turn.reply_pending = True
            yield first
            async with aclosing(self.replies.write(committed.before, committed.turn, caller)) as pieces:
                async for piece in pieces:
                    yield api.StreamTurnResponse(delta=api.ReplyDelta(text=piece))
        yield api.StreamTurnResponse(turn=committed.turn)

    async def edit_trip(self, request: api.EditTripRequest, caller: Caller) -> Turn:
        if not 1 <= len(request.signals) <= checks.MAX_SIGNALS:
            raise InvalidArgumentError(f"signals must hold 1 to {checks.MAX_SIGNALS} commands.")

        async def work_out(head: Head) -> NewTurn:
            return await self._edited(request.signals, head, caller)

        return (await self._submit(request, _content(request.signals), work_out, caller)).turn

    async def edit_graph(self, request: api.EditGraphRequest, caller: Caller) -> Turn:
        if not request.operations:
            raise InvalidArgumentError("operations is empty.")

        async def work_out(head: Head) -> NewTurn:
            last = head.turn
            edit = TranslateEditRequest(
                graph=last.graph, state=last.state, operations=request.operations, turn=last.version + 1
            )
            translated = await self.stages.translate_edit(edit, caller)
            try:
                return await self._edited(translated.signals, head, caller)
            except TripgraphError as refusal:
                # The caller wrote operations, and knows nothing of the signals that they became.
                message = _SIGNAL_POSITION.sub(lambda found: translated.origins[int(found[1])], refusal.message)
                raise TripgraphError(message, refusal.code) from None

        return (await self._submit(request, _content(request.operations), work_out, caller)).turn

    async def undo(self, request: api.RewindRequest, caller: Caller) -> Turn:
        return await self._rewind(request, caller, redo=False)

    async def redo(self, request: api.RewindRequest, caller: Caller) -> Turn:
        return await self._rewind(request, caller, redo=True)

    async def _rewind(self, request: api.RewindRequest, caller: Caller, *, redo: bool) -> Turn:
        if request.steps < 0:
            raise InvalidArgumentError("steps must not be negative.")
        signals = [Signal(rewind=RewindCommand(steps=request.steps, redo=redo))]

        async def work_out(head: Head) -> NewTurn:
            if not (head.cursor.can_redo if redo else head.cursor.can_undo):
                raise FailedPreconditionError(f"There is nothing to {'redo' if redo else 'undo'}.")
            return await self._edited(signals, head, caller)

        return (await self._submit(request, _content(signals), work_out, caller)).turn

    async def _take_message(self, request: api.CreateTurnRequest, caller: Caller) -> Committed:
        text = checks.message_text(request.text)
        checks.bounded("previous_reply", request.previous_reply)

        async def work_out(head: Head) -> NewTurn:
            return await self.pipeline.read(request, head, checks.today(request.today, head.time_zone), caller)

        return await self._submit(request, text.encode(), work_out, caller)

    def _model_replies(self, request: api.CreateTurnRequest, committed: Committed) -> bool:
        return request.reply_mode == api.REPLY_MODE_UNSPECIFIED and not committed.repeated and bool(self.replies.model)

    async def _edited(self, signals: Sequence[Signal], head: Head, caller: Caller) -> NewTurn:
        for signal in signals:
            signal.evidence.CopyFrom(
                Evidence(turn=head.turn.version + 1, rule="edit", confidence=1, source=SOURCE_EDIT)
            )
        return await self.pipeline.apply(signals, head, checks.today("", head.time_zone), caller)

    async def _submit(
        self, request: _TurnRequest, content: bytes, work_out: Callable[[Head], Awaitable[NewTurn]], caller: Caller
    ) -> Committed:
        async def within_rate(head: Head) -> NewTurn:
            if head.user_id:
                self.user_rate.count(head.owner, head.user_id)
            return await work_out(head)

        if len(content) > checks.MAX_EDIT_BYTES:
            raise InvalidArgumentError(
                f"The edit has {len(content):,} bytes, and the limit is {checks.MAX_EDIT_BYTES:,}."
            )
        version = request.version if request.HasField("version") else None
        validate_only = getattr(request, "validate_only", False)
        submission = Submission(caller.owner, request.id, request.request_id, content, version, validate_only)
        return await self.committer.submit(submission, within_rate)
