"""Opens the slot service."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cached_property

from slot_service.advance import advance
from slot_service.turn import Policy
from tripgraph import atlas
from tripgraph.serving.caller import Caller
from tripgraph.serving.methods import Binding
from tripgraph.settings import Settings
from tripgraph.v1 import slot_service_pb2
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, AdvanceResponse


class SlotServicer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _policy(self) -> Policy:
        """Made when first needed, for many commands need no atlas."""
        return Policy(atlas.load(), self._settings.date_range_boundary_mode, self._settings.fx_to_cny)

    async def advance(self, request: AdvanceRequest, caller: Caller) -> AdvanceResponse:
        return advance(request, self._policy)


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Sequence[Binding]]:
    yield [Binding(slot_service_pb2.DESCRIPTOR.services_by_name["SlotService"], SlotServicer(settings))]
