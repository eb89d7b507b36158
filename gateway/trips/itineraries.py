"""Itineraries, made on demand and stored under a hash of their inputs, so that a stale one is never served."""

import asyncio
import hashlib
from contextlib import suppress
from importlib.metadata import version
from weakref import WeakValueDictionary

from google.protobuf.message import Message

from gateway.stages import Stages
from gateway.storage.history import HistoryStore
from gateway.storage.records import Head
from gateway.trips.allowance import Allowance
from tripgraph.errors import TripgraphError
from tripgraph.serving.caller import Caller
from tripgraph.v1.itinerary_pb2 import Itinerary
from tripgraph.v1.planner_service_pb2 import PlanItineraryRequest
from tripgraph.v1.state_pb2 import TripState

_PLAN_SECONDS = 300
_NO_BEARING = {
    *("evidence", "days_evidence", "asked", "memory", "focus", "resolved_conflicts", "ways_out"),
    *("pending_entries", "latest_entries", "locked_keys", "links"),
}


def plan_inputs(state: TripState) -> TripState:
    """The state without what cannot bear on a plan, so that small talk doesn't make one stale."""
    inputs = TripState()
    inputs.CopyFrom(state)
    _strip(inputs)
    return inputs


def _strip(message: Message) -> None:
    for field, value in message.ListFields():
        if field.name in _NO_BEARING:
            message.ClearField(field.name)
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for inner in value if field.is_repeated else [value]:
                _strip(inner)


class Itineraries:
    def __init__(self, stages: Stages, history: HistoryStore, allowance: Allowance) -> None:
        self._stages, self._history, self._allowance = stages, history, allowance
        self._release = version("tripgraph")
        self._planning: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def current(self, head: Head, caller: Caller) -> Itinerary:
        model, inputs = self._allowance.main_model(), plan_inputs(head.turn.state)
        planner = f"{self._release} {model} ".encode()
        digest = hashlib.sha256(planner + inputs.SerializeToString(deterministic=True)).digest()
        # Two requests for one plan must not pay a model twice.
        async with self._planning.setdefault(head.id, asyncio.Lock()):
            stored = await self._history.itinerary(head, digest)
            if stored is not None:
                return stored
            request = PlanItineraryRequest(state=inputs, conversation_id=head.id, allow_model=bool(model))
            itinerary = await self._stages.plan_itinerary(request, caller, _PLAN_SECONDS)
            # A model that failed gets another chance next time. A full disk is no reason to withhold the plan.
            if itinerary.model_use.used or not itinerary.model_use.reason:
                with suppress(TripgraphError):
                    await self._history.save_itinerary(head, digest, itinerary)
            return itinerary
