import grpc
import pytest

from tripgraph.serving.caller import Caller
from tripgraph.serving.peer import Peer
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, AdvanceResponse
from tripgraph.v1.slot_service_pb2_grpc import SlotServiceServicer, SlotServiceStub, add_SlotServiceServicer_to_server


@pytest.mark.parametrize("code", [grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED])
async def test_a_call_that_a_stopping_replica_turns_away_is_sent_again(code):
    refusals = [code]

    class Stopping(SlotServiceServicer):
        async def Advance(self, request, context):  # noqa: N802
            if refusals:
                await context.abort(refusals.pop())
            return AdvanceResponse(summary="served")

    server = grpc.aio.server()
    add_SlotServiceServicer_to_server(Stopping(), server)
    peer = Peer("slot", f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", "secret", repeatable=True)
    await server.start()
    try:
        answer = await peer.call(SlotServiceStub(peer.channel).Advance, AdvanceRequest(), Caller())
    finally:
        await peer.channel.close()
        await server.stop(None)
    assert (answer.summary, refusals) == ("served", [])
