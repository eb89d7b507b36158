"""The signal service's one call."""

from datetime import date

from signal_service.extractor import Extractor, respond
from tripgraph.errors import InvalidArgumentError
from tripgraph.serving.caller import Caller
from tripgraph.v1.signal_service_pb2 import ExtractRequest, ExtractResponse


class SignalServicer:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor

    async def extract(self, request: ExtractRequest, caller: Caller) -> ExtractResponse:
        try:
            today = date.fromisoformat(request.today)
        except ValueError:
            raise InvalidArgumentError("today must be a date written as YYYY-MM-DD.") from None
        return respond(self._extractor.read(request, today))
