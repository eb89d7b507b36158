"""Protobuf messages and errors as HTTP responses."""

import json
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from grpc import StatusCode
from starlette.responses import Response

from gateway.http.requests import BodyTooLargeError
from tripgraph.errors import DiskFullError, TripgraphError

_BY_TYPE: dict[type[TripgraphError], int] = {BodyTooLargeError: 413, DiskFullError: 507}
_BY_CODE = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.OUT_OF_RANGE: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.ABORTED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}
_HEADERS = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "1"}}


def to_json(content: Any) -> bytes:
    if isinstance(content, Message):
        content = MessageToDict(content, always_print_fields_with_no_presence=True)
    # A refusal may quote half of a surrogate pair from the request.
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def json_response(content: Any, status: int = 200) -> Response:
    return Response(to_json(content), status, _HEADERS.get(status), "application/json")


def error_content(error: TripgraphError, status: int | None = None) -> dict[str, Any]:
    status = status or _BY_TYPE.get(type(error)) or _BY_CODE.get(error.code, 500)
    return {"error": {"code": status, "status": error.code.name, "message": error.message}}


def error_response(error: TripgraphError, status: int | None = None) -> Response:
    content = error_content(error, status)
    return json_response(content, content["error"]["code"])


def event(name: str, content: Any) -> bytes:
    """One server-sent event."""
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(content))
