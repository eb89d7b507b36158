"""Holds the model calls of a chat to the caller's spending ceiling."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal

from grpc import StatusCode

from gateway.stages import Stages
from tripgraph.errors import TripgraphError
from tripgraph.model import current_model, price_of
from tripgraph.serving.caller import Caller
from tripgraph.settings import Settings
from tripgraph.v1.account_service_pb2 import ChargeRequest
from tripgraph.v1.state_pb2 import ModelUse

# The most that a service adds to a request (instructions, guides) and gets back, in tokens, over at most two calls.
_ADDED_INPUT, _OUTPUT, _CALLS = 12_000, 2_000, 2


@dataclass
class Grant:
    """Leave to call a model, unless `refusal` says why not."""

    model: str
    refusal: str = ""
    cost_usd: Decimal | None = None

    def settle(self, use: ModelUse) -> None:
        """Notes what the call cost, or writes into `use` why there was none."""
        if self.refusal:
            use.model, use.reason = self.model, self.refusal
        self.cost_usd = Decimal(use.cost_usd or 0)


class Allowance:
    def __init__(self, settings: Settings, stages: Stages) -> None:
        self._settings, self._stages = settings, stages

    def main_model(self) -> str:
        connection = current_model(self._settings)
        return connection.name if connection else ""

    def extraction_model(self) -> str:
        model = self.main_model() if self._settings.graph_use_function_slots else ""
        return model and (self._settings.graph_model or model)

    @asynccontextmanager
    async def for_call(self, model: str, request_bytes: int, caller: Caller) -> AsyncIterator[Grant]:
        """Reserves the worst case first, and gives back what is left once the grant is settled."""
        grant, reserved = Grant(model), Decimal(0)
        if caller.ceiling_usd is not None:
            reserved = await self._reserve(grant, request_bytes, caller)
        yield grant
        if reserved and grant.cost_usd is not None:
            # If this is lost, the owner is charged the worst case, which errs on the ceiling's side.
            with suppress(TripgraphError):
                await self._stages.charge(ChargeRequest(amount_usd=f"{grant.cost_usd - reserved:f}"), caller)

    async def _reserve(self, grant: Grant, request_bytes: int, caller: Caller) -> Decimal:
        price = await asyncio.to_thread(price_of, self._settings, grant.model)
        if price is None:
            grant.refusal = "Its price is unknown, so the key's ceiling can't be kept. Set TRIPGRAPH_MODEL_PRICES."
            return Decimal(0)
        per_call = (request_bytes + _ADDED_INPUT) * price.input_per_million + _OUTPUT * price.output_per_million
        worst = _CALLS * per_call / 1_000_000
        try:
            await self._stages.charge(ChargeRequest(amount_usd=f"{worst:f}"), caller)
        except TripgraphError as refused:
            exhausted = refused.code == StatusCode.RESOURCE_EXHAUSTED
            grant.refusal = "The key has reached its ceiling on model spending." if exhausted else refused.message
            return Decimal(0)
        return worst
