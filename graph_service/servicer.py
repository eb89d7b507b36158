"""The graph service's calls."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from graph_service.draft import DeletePolicy
from graph_service.drawing.mermaid import draw_mermaid
from graph_service.drawing.svg import draw_svg
from graph_service.editing import translate
from graph_service.guard import check_graph_size
from graph_service.rebuild import rebuild
from tripgraph.errors import InvalidArgumentError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import graph_service_pb2 as api

_DRAWERS = {api.DRAWING_FORMAT_SVG: draw_svg, api.DRAWING_FORMAT_MERMAID: draw_mermaid}
# Work on more items than this takes long enough to hold up other calls, and so gets a thread.
_LARGE = 300

_Result = TypeVar("_Result")


class GraphServicer:
    def __init__(self, policy: DeletePolicy) -> None:
        self._policy = policy

    async def rebuild(self, request: api.RebuildRequest, caller: Caller) -> api.RebuildResponse:
        graph, slots = request.graph, request.slots
        size = max(len(graph.nodes), len(slots.nodes)) + len(slots.edges)
        return await _run(size, lambda: rebuild(graph, slots, request.turn, self._policy))

    async def translate_edit(self, request: api.TranslateEditRequest, caller: Caller) -> api.TranslateEditResponse:
        graph, operations = request.graph, request.operations
        size = len(graph.nodes) + len(operations)
        return await _run(size, lambda: translate(graph, request.state, operations, request.turn))

    async def draw(self, request: api.DrawRequest, caller: Caller) -> api.DrawResponse:
        if request.format not in _DRAWERS:
            raise InvalidArgumentError("format must be DRAWING_FORMAT_SVG or DRAWING_FORMAT_MERMAID.")
        graph = request.graph
        check_graph_size(graph)
        return api.DrawResponse(text=await _run(len(graph.nodes), lambda: _DRAWERS[request.format](graph)))


async def _run(size: int, work: Callable[[], _Result]) -> _Result:
    return await asyncio.to_thread(work) if size > _LARGE else work()
