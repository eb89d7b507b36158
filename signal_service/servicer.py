"""The signal service's one call."""

import asyncio
from datetime import date
from functools import cached_property

from signal_service.extractor import Extractor, respond
from signal_service.model.reader import ModelReader
from tripgraph import atlas
from tripgraph.errors import InvalidArgumentError
from tripgraph.serving.caller import Caller
from tripgraph.v1.signal_service_pb2 import ExtractRequest, ExtractResponse

# A longer message is read in a thread, so that other turns go on meanwhile.
_LONG_MESSAGE = 1000


class SignalServicer:
    def __init__(self, model: ModelReader) -> None:
        self._model = model

    @cached_property
    def _extractor(self) -> Extractor:
        """Made when first needed, for many commands read no message."""
        return Extractor(atlas.load())

    async def extract(self, request: ExtractRequest, caller: Caller) -> ExtractResponse:
        try:
            today = date.fromisoformat(request.today)
        except ValueError:
            raise InvalidArgumentError("today must be a date written as YYYY-MM-DD.") from None
        if len(request.text) > _LONG_MESSAGE:
            reading = await asyncio.to_thread(self._extractor.read, request, today)
        else:
            reading = self._extractor.read(request, today)
        model_use = await self._model.fill(reading, request)
        response = respond(reading)
        if model_use is not None:
            response.model_use.CopyFrom(model_use)
        return response
