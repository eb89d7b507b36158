"""Works out a turn: signal.Extract, slot.Advance, graph.Rebuild. It stores nothing."""

from collections.abc import Sequence

from gateway.stages import Stages
from gateway.storage.history import HistoryStore
from gateway.storage.records import Cursor, Head, NewTurn
from gateway.storage.schema import now
from gateway.storage.turns import TurnStore
from gateway.trips.allowance import Allowance
from gateway.trips.rewinding import find_target
from tripgraph.serving.caller import Caller
from tripgraph.serving.peer import DEADLINE_SECONDS
from tripgraph.settings import Settings
from tripgraph.trip import pick
from tripgraph.v1 import conversation_service_pb2 as api
from tripgraph.v1 import ledger_pb2, signal_pb2
from tripgraph.v1.conversation_pb2 import Turn
from tripgraph.v1.graph_pb2 import Graph
from tripgraph.v1.graph_service_pb2 import RebuildRequest
from tripgraph.v1.planner_service_pb2 import AnswerInquiryRequest
from tripgraph.v1.signal_pb2 import Inquiry, Signal
from tripgraph.v1.signal_service_pb2 import ExtractRequest, ExtractResponse
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, AdvanceResponse
from tripgraph.v1.state_pb2 import TripState

_PLANNER_TOPICS = (signal_pb2.INQUIRY_TOPIC_SIGHTS, signal_pb2.INQUIRY_TOPIC_ITINERARY, signal_pb2.INQUIRY_TOPIC_OTHER)


class Pipeline:
    def __init__(
        self, settings: Settings, stages: Stages, turns: TurnStore, history: HistoryStore, allowance: Allowance
    ) -> None:
        self._settings, self._stages, self._allowance = settings, stages, allowance
        self._turns, self._history = turns, history

    async def opening(self, state: TripState, graph: Graph, version: int, today: str, caller: Caller) -> NewTurn:
        """The turn with which a history starts: the empty trip, or an imported one."""
        request = AdvanceRequest(state=state, turn=version, today=today, language_code=state.language_code)
        advanced = await self._stages.advance(request, caller)
        return await self._rebuilt(advanced, graph, version, Cursor(version, None, version), caller)

    async def read(self, request: api.CreateTurnRequest, head: Head, today: str, caller: Caller) -> NewTurn:
        """The turn for a message."""
        extracted = await self._extract(request, head, today, caller)
        signals, speaks = extracted.signals, request.reply_mode != api.REPLY_MODE_NONE
        inquiry = next((s.inquiry for s in signals if s.inquiry.topic in _PLANNER_TOPICS), None) if speaks else None
        language = head.language_code or extracted.language_code
        new = await self.apply(signals, head, today, caller, language=language, text=request.text, inquiry=inquiry)
        if extracted.model_use.model:
            new.turn.extraction_model_use.CopyFrom(extracted.model_use)
        if not speaks:
            new.turn.ClearField("reply")
        return new

    async def apply(
        self,
        signals: Sequence[Signal],
        head: Head,
        today: str,
        caller: Caller,
        *,
        language: str = "",
        text: str = "",
        inquiry: Inquiry | None = None,
    ) -> NewTurn:
        """The turn for some signals."""
        version, cursor, rewind = head.turn.version + 1, head.cursor, None
        if command := next((signal.rewind for signal in signals if signal.HasField("rewind")), None):
            rewind, cursor = await find_target(command, head, self._turns, self._history)
        request = AdvanceRequest(
            state=head.turn.state,
            signals=signals,
            turn=version,
            today=today,
            language_code=language or head.language_code,
            rewind=rewind,
            answered_elsewhere=inquiry is not None,
        )
        advanced = await self._advance(request, head, caller)
        if advanced.advanced:
            cursor = Cursor(version, cursor.position, version)
        new = await self._rebuilt(advanced, head.turn.graph, version, cursor, caller)
        turn, parts = new.turn, [advanced.statement, advanced.next_question.text]
        turn.text = text
        turn.signals.extend(signals)
        if inquiry is not None:
            asked = AnswerInquiryRequest(state=advanced.state, inquiry=inquiry, text=text)
            answer = await self._stages.answer_inquiry(asked, caller)
            turn.sources.extend(answer.sources)
            parts.insert(1, answer.text or ("" if advanced.statement else _no_answer(advanced.state.language_code)))
        gap = "\n\n" if any("\n" in part for part in parts) else pick(advanced.state.language_code, " ", "")
        turn.reply = turn.rules_reply = gap.join(filter(None, parts))
        return new

    async def _extract(self, request: api.CreateTurnRequest, head: Head, today: str, caller: Caller) -> ExtractResponse:
        last = head.turn
        asked = ExtractRequest(text=request.text, state=last.state, today=today, turn=last.version + 1)
        asked.previous_reply = request.previous_reply if request.HasField("previous_reply") else last.reply
        asked.foreign_reply = asked.previous_reply not in ("", last.rules_reply)
        if asked.previous_reply != last.reply and last.state.asked.text not in asked.previous_reply:
            asked.state.ClearField("asked")
        model = self._allowance.extraction_model()
        if not model:
            return await self._stages.extract(asked, caller)
        async with self._allowance.for_call(model, asked.ByteSize(), caller) as grant:
            asked.allow_model = not grant.refusal
            extracted = await self._stages.extract(
                asked, caller, DEADLINE_SECONDS + self._settings.model_timeout_seconds
            )
            grant.settle(extracted.model_use)
        return extracted

    async def _advance(self, request: AdvanceRequest, head: Head, caller: Caller) -> AdvanceResponse:
        advanced = await self._stages.advance(request, caller)
        if not advanced.wants_older_entries:
            return advanced
        ledger = await self._history.ledger(head)
        request.older_entries.extend(entry for entry in ledger if entry.standing == ledger_pb2.STANDING_CURRENT)
        request.has_older_entries = True
        return await self._stages.advance(request, caller)

    async def _rebuilt(
        self, advanced: AdvanceResponse, graph: Graph, version: int, cursor: Cursor, caller: Caller
    ) -> NewTurn:
        rebuilt = await self._stages.rebuild(RebuildRequest(graph=graph, slots=advanced.slots, turn=version), caller)
        turn = Turn(
            version=version,
            changes=advanced.changes,
            unclear=advanced.unclear,
            next_question=advanced.next_question if advanced.HasField("next_question") else None,
            state=advanced.state,
            summary=advanced.summary,
            entries=advanced.entries,
            graph=rebuilt.graph,
            graph_changes=rebuilt.changes,
            can_undo=cursor.can_undo,
            can_redo=cursor.can_redo,
        )
        turn.create_time.FromMicroseconds(now())
        return NewTurn(turn, cursor, rebuilt.revisions)


def _no_answer(language: str) -> str:
    return pick(
        language,
        "I have nothing on that in my guides, and the trip is unchanged.",
        "我的攻略里没有这方面的信息，行程保持不变。",
    )
