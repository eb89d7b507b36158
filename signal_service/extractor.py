"""Reads one message into signals."""

from datetime import date

from tripgraph.atlas import Atlas
from tripgraph.v1.facts_pb2 import SOURCE_RULE, Evidence, Place
from tripgraph.v1.signal_pb2 import DESTINATION_OPERATION_VISIT, DestinationCommand
from tripgraph.v1.signal_service_pb2 import ExtractRequest, ExtractResponse


class Extractor:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas

    def extract(self, request: ExtractRequest, today: date) -> ExtractResponse:
        text = request.text
        response = ExtractResponse(language_code="en" if text.isascii() else "zh")
        names = [name for name in self._atlas.find(text) if not name.needs_cue]
        if names:
            start, end = names[0].start, names[-1].end
            places = [Place(id=name.entries[0].id, said=text[name.start : name.end]) for name in names]
            response.signals.add(
                evidence=Evidence(turn=request.turn, start=start, end=end, words=text[start:end], source=SOURCE_RULE),
                destination=DestinationCommand(operation=DESTINATION_OPERATION_VISIT, places=places),
            )
        return response
