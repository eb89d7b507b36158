"""The OpenAPI document, from the contracts' descriptors and comments."""

import json
from importlib import metadata, resources
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from gateway.http.routes import HttpRule

Schema = dict[str, Any]

_SCALARS: dict[int, Schema] = {
    FieldDescriptor.CPPTYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.CPPTYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.CPPTYPE_UINT32: {"type": "integer", "minimum": 0},
    FieldDescriptor.CPPTYPE_INT64: {"type": "string", "format": "int64"},
    FieldDescriptor.CPPTYPE_UINT64: {"type": "string", "format": "uint64"},
    FieldDescriptor.CPPTYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.CPPTYPE_FLOAT: {"type": "number"},
    FieldDescriptor.CPPTYPE_STRING: {"type": "string"},
}
_WELL_KNOWN: dict[str, Schema] = {
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {"type": "string"},
    "google.protobuf.FieldMask": {"type": "string"},
    "google.protobuf.Empty": {"type": "object"},
}
_ERROR: Schema = {
    "type": "object",
    "description": "A refused or failed call.",
    "properties": {
        "error": {
            "type": "object",
            "properties": {
                "code": {"type": "integer", "description": "The HTTP status."},
                "status": {"type": "string", "description": "The gRPC status, such as NOT_FOUND."},
                "message": {"type": "string", "description": "The cause."},
            },
        }
    },
}


def openapi_document(rules: list[HttpRule]) -> Schema:
    writer = _Writer()
    paths: dict[str, Schema] = {}
    for rule in rules:
        paths.setdefault(rule.path, {})[rule.verb.lower()] = writer.operation(rule)
    services = dict.fromkeys(rule.rpc.containing_service for rule in rules)
    about = metadata.metadata("tripgraph")
    return {
        "openapi": "3.1.0",
        "info": {"title": "Tripgraph", "version": about["Version"], "description": about["Summary"]},
        "tags": [{"name": service.name, "description": writer.comments[service.full_name]} for service in services],
        "security": [{}, {"apiKey": []}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(writer.schemas.items())),
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
        },
    }


def _reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _content(media_type: str, schema: Schema) -> Schema:
    return {"content": {media_type: {"schema": schema}}}


class _Writer:
    def __init__(self) -> None:
        self.comments: dict[str, str] = json.loads((resources.files("tripgraph.v1") / "comments.json").read_bytes())
        self.schemas: dict[str, Schema] = {"Error": _ERROR}

    def operation(self, rule: HttpRule) -> Schema:
        rpc, fields = rule.rpc, rule.rpc.input_type.fields_by_name
        parameters = [self._parameter(name, "path", fields[name]) for name in rule.path_fields]
        parameters += [self._parameter(field.json_name, "query", field) for field in rule.query_fields]
        operation = {
            "operationId": rpc.name,
            "tags": [rpc.containing_service.name],
            "summary": self.comments[rpc.full_name],
            "parameters": parameters,
            "responses": {
                "200": self._success(rule),
                "default": {"description": _ERROR["description"], **_content("application/json", _reference("Error"))},
            },
        }
        if rule.body_type:
            operation["requestBody"] = _content("application/json", self._message(rule.body_type))
        return operation

    def _success(self, rule: HttpRule) -> Schema:
        if rule.gives_file:
            return {"description": "The file.", **_content("*/*", {"type": "string", "format": "binary"})}
        media_type = "text/event-stream" if rule.rpc.server_streaming else "application/json"
        output = rule.rpc.output_type
        return {
            "description": self.comments.get(output.full_name, "Done."),
            **_content(media_type, self._message(output)),
        }

    def _parameter(self, name: str, place: str, field: FieldDescriptor) -> Schema:
        described = {"description": self.comments[field.full_name], "schema": self._field(field)}
        return {"name": name, "in": place, "required": place == "path", **described}

    def _field(self, field: FieldDescriptor) -> Schema:
        inner = field.message_type
        if inner and inner.GetOptions().map_entry:
            return {"type": "object", "additionalProperties": self._field(inner.fields_by_name["value"])}
        if inner:
            schema = self._message(inner)
        elif field.enum_type:
            schema = self._enum(field.enum_type)
        elif field.type == FieldDescriptor.TYPE_BYTES:
            schema = {"type": "string", "contentEncoding": "base64"}
        else:
            schema = _SCALARS[field.cpp_type]
        return {"type": "array", "items": schema} if field.is_repeated else schema

    def _enum(self, enum: EnumDescriptor) -> Schema:
        values = [value.name for value in enum.values]
        notes = [f"{v}: {note}" for v in values if (note := self.comments.get(f"{enum.full_name}.{v}"))]
        description = "\n".join([self.comments[enum.full_name], *notes])
        self.schemas[enum.name] = {"type": "string", "description": description, "enum": values}
        return _reference(enum.name)

    def _message(self, message: Descriptor) -> Schema:
        if message.full_name in _WELL_KNOWN:
            return _WELL_KNOWN[message.full_name]
        if message.name not in self.schemas:
            # Entered before its fields are, since a message may hold itself.
            schema = self.schemas[message.name] = {"type": "object", "description": self.comments[message.full_name]}
            schema["properties"] = {
                field.json_name: {**self._field(field), "description": self.comments[field.full_name]}
                for field in message.fields
            }
        return _reference(message.name)
