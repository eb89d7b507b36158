"""An HTTP request as a protobuf message."""

import asyncio
import json
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.requests import ClientDisconnect, Request

from gateway.http.misfits import misfits
from gateway.http.routes import HttpRule
from tripgraph.errors import InvalidArgumentError, ResourceExhaustedError

MEGABYTE = 1024 * 1024
MAX_BODY_BYTES = MEGABYTE
MAX_FILE_BODY_BYTES = 48 * MEGABYTE
MAX_NESTING = 32
_PARSED_INLINE_BYTES = 128 * 1024


class BodyTooLargeError(ResourceExhaustedError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The request's body is over the limit of {limit // MEGABYTE} MB.")


async def read_request(rule: HttpRule, request: Request) -> Message:
    limit = MAX_FILE_BODY_BYTES if rule.takes_file else MAX_BODY_BYTES
    body = await _body(request, limit) if rule.body else b""
    fields = _query_fields(rule, request) | request.path_params
    if len(body) > _PARSED_INLINE_BYTES:
        return await asyncio.to_thread(_parse, rule, body, fields)
    return _parse(rule, body, fields)


async def _body(request: Request, limit: int) -> bytes:
    if int(request.headers.get("content-length", 0)) > limit:
        raise BodyTooLargeError(limit)
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > limit:
                raise BodyTooLargeError(limit)
    except ClientDisconnect:
        raise InvalidArgumentError("The request's body was cut off.") from None
    return bytes(body)


def _query_fields(rule: HttpRule, request: Request) -> dict[str, Any]:
    if not request.query_params:
        return {}
    known = {name: field for field in rule.query_fields for name in (field.name, field.json_name)}
    fields: dict[str, Any] = {}
    for name in request.query_params:
        if name not in known:
            names = ", ".join(field.json_name for field in rule.query_fields) or "none"
            raise InvalidArgumentError(f"Unknown query parameter {name[:60]!r}. This method takes: {names}.")
        field, values = known[name], list[Any](request.query_params.getlist(name))
        if field.type == FieldDescriptor.TYPE_BOOL:
            values = [{"true": True, "1": True, "false": False, "0": False}.get(value, value) for value in values]
        fields[field.name] = values if field.is_repeated else values[-1]
    return fields


def _parse(rule: HttpRule, body: bytes, fields: dict[str, Any]) -> Message:
    message = GetMessageClass(rule.rpc.input_type)()
    try:
        content = json.loads(body) if body.strip() else {}
    except RecursionError:
        raise InvalidArgumentError(f"The body is nested deeper than the limit of {MAX_NESTING} levels.") from None
    except ValueError as malformed:
        raise InvalidArgumentError(f"The body is not valid JSON: {malformed}.") from None
    if not isinstance(content, dict):
        raise InvalidArgumentError("The body must be a JSON object.")
    _fill(rule, message, content if rule.body in ("", "*") else {rule.body: content})
    _fill(rule, message, fields)
    return message


def _fill(rule: HttpRule, message: Message, content: dict[str, Any]) -> None:
    try:
        ParseDict(content, message, max_recursion_depth=MAX_NESTING)
    except (ParseError, ValueError, TypeError, OverflowError, SystemError) as unfit:
        as_parsed = f"The request doesn't fit the API: {' '.join(str(unfit).split())[:600]}"
        raise InvalidArgumentError(next(misfits(content, rule.rpc.input_type, MAX_NESTING), as_parsed)) from None
