"""A model's reply to a turn that is already stored. Whatever goes wrong here, the rules' reply stands."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from gateway.stages import Stages
from gateway.storage.history import HistoryStore
from gateway.storage.records import Head
from gateway.storage.turns import TurnStore
from gateway.trips.allowance import Allowance
from tripgraph.errors import TripgraphError
from tripgraph.serving.caller import Caller
from tripgraph.serving.peer import DEADLINE_SECONDS
from tripgraph.settings import Settings
from tripgraph.v1.conversation_pb2 import Turn
from tripgraph.v1.planner_service_pb2 import Exchange, ReplyOutcome, ReplyRequest

HISTORY_TURNS = 10


class ModelReplies:
    def __init__(
        self, settings: Settings, stages: Stages, turns: TurnStore, history: HistoryStore, allowance: Allowance
    ) -> None:
        self._stages, self._turns, self._history, self._allowance = stages, turns, history, allowance
        self._seconds = DEADLINE_SECONDS + 4 * settings.model_timeout_seconds

    @property
    def model(self) -> str:
        return self._allowance.main_model()

    async def write(self, before: Head, turn: Turn, caller: Caller) -> AsyncGenerator[str, None]:
        """Yields the reply as it is written, then puts the outcome into `turn` and stores it."""
        pieces, outcome = [], ReplyOutcome()
        try:
            request = await self._request(before, turn)
            async with self._allowance.for_call(self.model, request.ByteSize(), caller) as grant:
                if not grant.refusal:
                    async with aclosing(self._stages.reply(request, caller, self._seconds)) as responses:
                        async for response in responses:
                            outcome.MergeFrom(response.outcome)
                            if response.delta:
                                pieces.append(response.delta)
                                yield response.delta
                grant.settle(outcome.model_use)
        except TripgraphError as failure:
            use = outcome.model_use
            use.used, use.model, use.reason = False, self.model, failure.message
        turn.reply_model_use.CopyFrom(outcome.model_use)
        if outcome.model_use.used:
            turn.reply = "".join(pieces).strip()
            del turn.sources[:]
            turn.sources.extend(outcome.sources)
        with suppress(TripgraphError):
            await self._turns.save_reply(before, turn)

    async def _request(self, before: Head, turn: Turn) -> ReplyRequest:
        earlier = reversed(await self._history.turns(before, limit=HISTORY_TURNS))
        history = [Exchange(text=past.text, reply=past.reply) for past in earlier]
        return ReplyRequest(
            text=turn.text, state=turn.state, summary=turn.summary, rules_reply=turn.rules_reply, history=history
        )
