"""Gathers a whole trip, and turns it into the file that was asked for."""

import asyncio

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message

from gateway.exports.calendar import to_ics
from gateway.exports.ledger_csv import to_csv
from gateway.exports.markdown import to_markdown
from gateway.exports.pdf import PdfRenderer
from gateway.stages import Stages
from gateway.storage.conversations import ConversationStore
from gateway.storage.history import HistoryStore
from gateway.storage.records import Head
from gateway.trips.importing import FORMAT_VERSION
from gateway.trips.itineraries import Itineraries
from tripgraph.serving.caller import Caller
from tripgraph.v1.conversation_pb2 import TripArchive
from tripgraph.v1.graph_service_pb2 import DRAWING_FORMAT_MERMAID, DRAWING_FORMAT_SVG, DrawRequest

CONTENT_TYPES = {
    "pdf": "application/pdf",
    "md": "text/markdown; charset=utf-8",
    "ics": "text/calendar; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "mermaid": "text/vnd.mermaid; charset=utf-8",
    "graph-json": "application/json",
}
_DRAWINGS = {"svg": DRAWING_FORMAT_SVG, "mermaid": DRAWING_FORMAT_MERMAID}


def _to_json(message: Message) -> str:
    return MessageToJson(message, indent=1, ensure_ascii=False) + "\n"


class Exporter:
    def __init__(
        self, stages: Stages, trips: ConversationStore, history: HistoryStore, plans: Itineraries, pdf: PdfRenderer
    ) -> None:
        self._stages, self._trips, self._history, self._plans, self._pdf = stages, trips, history, plans, pdf

    async def file(self, head: Head, form: str, caller: Caller, *, brief: bool) -> bytes:
        if form in _DRAWINGS:
            return (await self._drawing(head, form, caller)).encode()
        if form == "graph-json":
            return _to_json(head.turn.graph).encode()
        archive = await self._archive(head, form, caller)
        if form == "pdf":
            return await self._pdf.render(archive, await self._drawing(head, "svg", caller), brief=brief)
        writers = {"md": lambda whole: to_markdown(whole, brief=brief), "ics": to_ics, "csv": to_csv, "json": _to_json}
        text: str = await asyncio.to_thread(writers[form], archive)
        return text.encode()

    async def _drawing(self, head: Head, form: str, caller: Caller) -> str:
        return (await self._stages.draw(DrawRequest(graph=head.turn.graph, format=_DRAWINGS[form]), caller)).text

    async def _archive(self, head: Head, form: str, caller: Caller) -> TripArchive:
        archive = TripArchive(
            format_version=FORMAT_VERSION,
            conversation=await self._trips.get(head.owner, head.id, head.turn.version),
            ledger=await self._history.ledger(head),
        )
        if form != "csv":
            archive.itinerary.CopyFrom(await self._plans.current(head, caller))
            archive.turns.extend(reversed(await self._history.turns(head)))
        if form == "json":
            archive.revisions.extend(await self._history.revisions(head))
        for turn in archive.turns:
            turn.ClearField("entries")
        return archive
