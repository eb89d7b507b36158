"""The four inner services, as the gateway calls them."""

import asyncio
from collections.abc import Mapping

from tripgraph.serving.peer import Peer
from tripgraph.v1.account_service_pb2_grpc import AccountServiceStub
from tripgraph.v1.graph_service_pb2_grpc import GraphServiceStub
from tripgraph.v1.planner_service_pb2_grpc import PlannerServiceStub
from tripgraph.v1.signal_service_pb2_grpc import SignalServiceStub
from tripgraph.v1.slot_service_pb2_grpc import SlotServiceStub


class Stages:
    def __init__(self, addresses: Mapping[str, str], secret: str) -> None:
        # These three store nothing, so a call that met a dying replica may go to another.
        self.signal = Peer("signal", addresses["signal"], secret, repeatable=True)
        self.slot = Peer("slot", addresses["slot"], secret, repeatable=True)
        self.graph = Peer("graph", addresses["graph"], secret, repeatable=True)
        self.reasoning = Peer("reasoning", addresses["reasoning"], secret)
        self._peers = (self.signal, self.slot, self.graph, self.reasoning)

        graphs, planner = GraphServiceStub(self.graph.channel), PlannerServiceStub(self.reasoning.channel)
        accounts = AccountServiceStub(self.reasoning.channel)
        self.extract = self.signal.unary(SignalServiceStub(self.signal.channel).Extract)
        self.advance = self.slot.unary(SlotServiceStub(self.slot.channel).Advance)
        self.rebuild = self.graph.unary(graphs.Rebuild)
        self.translate_edit = self.graph.unary(graphs.TranslateEdit)
        self.draw = self.graph.unary(graphs.Draw)
        self.plan_itinerary = self.reasoning.unary(planner.PlanItinerary)
        self.answer_inquiry = self.reasoning.unary(planner.AnswerInquiry)
        self.reply = self.reasoning.streaming(planner.Reply)
        self.charge = self.reasoning.unary(accounts.Charge)
        self.purge_trips = self.reasoning.unary(accounts.PurgeTrips)
        self.claim = self.reasoning.unary(accounts.Claim)

    async def down(self) -> list[str]:
        """The names of the services that don't answer."""
        serving = await asyncio.gather(*(peer.is_serving() for peer in self._peers))
        return [peer.name for peer, up in zip(self._peers, serving, strict=True) if not up]

    async def close(self) -> None:
        await asyncio.gather(*(peer.channel.close(None) for peer in self._peers))
