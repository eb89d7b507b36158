"""One turn."""

from slot_service.turn import Policy
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, AdvanceResponse


def advance(request: AdvanceRequest, policy: Policy) -> AdvanceResponse:
    response = AdvanceResponse(state=request.state)
    response.state.language_code = request.state.language_code or request.language_code
    return response
