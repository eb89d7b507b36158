"""Serves each RPC over HTTP: as JSON, as server-sent events, or as a file."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from gateway.http.requests import read_request
from gateway.http.responses import error_content, error_response, event, json_response
from gateway.http.routes import HttpRule
from tripgraph.errors import TripgraphError
from tripgraph.serving.caller import REQUEST_ID
from tripgraph.serving.methods import Method, with_request_id

_SUFFIXES = {
    "application/pdf": "pdf",
    "application/json": "json",
    "image/svg+xml": "svg",
    "text/calendar": "ics",
    "text/csv": "csv",
    "text/markdown": "md",
    "text/vnd.mermaid": "mmd",
}


def bridged_routes(methods: list[Method]) -> list[Route]:
    rules = [(HttpRule.of(method.rpc), method) for method in methods]
    # "/runs/{id}" would also match "/runs/7:watch", so routes with a custom verb go first.
    rules.sort(key=lambda pair: ":" not in pair[0].template)
    return [Route(rule.starlette_path, partial(_serve, rule, method), methods=[rule.verb]) for rule, method in rules]


async def _serve(rule: HttpRule, method: Method, request: Request) -> Response:
    metadata = with_request_id(dict(request.headers))
    read = partial(read_request, rule, request)
    try:
        if rule.rpc.server_streaming:
            response = await _streamed(rule, method.stream(read, metadata))
        else:
            response = json_response(await method.call(read, metadata))
    except TripgraphError as refusal:
        response = error_response(refusal)
    response.headers[REQUEST_ID] = metadata[REQUEST_ID]
    response.headers["cache-control"] = "no-store"
    return response


async def _streamed(rule: HttpRule, messages: AsyncGenerator[Any, None]) -> Response:
    # The first message is awaited before any header is sent, so that a refusal gets its own status.
    first = await anext(messages, None)
    if first is None:
        return Response(status_code=204)
    if not rule.gives_file:
        headers = {"x-accel-buffering": "no"}
        return StreamingResponse(_events(rule, first, messages), media_type="text/event-stream", headers=headers)
    suffix = _SUFFIXES.get(first.content_type.partition(";")[0], "jsonl")
    headers = {"content-disposition": f'attachment; filename="tripgraph.{suffix}"'}
    return StreamingResponse(_file(first, messages), media_type=first.content_type, headers=headers)


async def _file(first: Any, rest: AsyncGenerator[Any, None]) -> AsyncIterator[bytes]:
    async with aclosing(rest):
        yield first.data
        async for piece in rest:
            yield piece.data


async def _events(rule: HttpRule, first: Any, rest: AsyncGenerator[Any, None]) -> AsyncIterator[bytes]:
    def encode(message: Any) -> bytes:
        if not rule.names_events:
            return event("message", message)
        ((field, value),) = message.ListFields()
        return event(field.json_name, value)

    async with aclosing(rest):
        yield encode(first)
        try:
            async for message in rest:
                yield encode(message)
        except TripgraphError as failure:
            yield event("error", error_content(failure))
