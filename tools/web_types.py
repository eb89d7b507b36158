"""Writes the public API as TypeScript declarations, against which `make check-web` checks the page's calls."""

import sys
from importlib import import_module
from pathlib import Path

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from gateway.http.routes import HttpRule

_PUBLIC = ("conversation", "collection", "definition", "run", "setup")
_NUMBERS = (
    FieldDescriptor.CPPTYPE_INT32,
    FieldDescriptor.CPPTYPE_UINT32,
    FieldDescriptor.CPPTYPE_DOUBLE,
    FieldDescriptor.CPPTYPE_FLOAT,
)
_WELL_KNOWN = {"google.protobuf.Timestamp": "string", "google.protobuf.Empty": "{}", "google.api.HttpBody": "Blob"}
# In a request every field is optional.
_INPUT = "type Input<T> = T extends (infer I)[] ? Input<I>[] : T extends object ? { [F in keyof T]?: Input<T[F]> } : T;"


class _Declarations:
    def __init__(self) -> None:
        self.types: dict[str, str] = {}

    def route(self, rule: HttpRule) -> str:
        request = self.message(rule.body_type or rule.rpc.input_type)
        return f'"{rule.verb} {rule.path}": {{ request: {request}; response: {self.message(rule.rpc.output_type)} }};'

    def message(self, message: Descriptor) -> str:
        if message.full_name in _WELL_KNOWN:
            return _WELL_KNOWN[message.full_name]
        if message.name not in self.types:
            # Entered before its fields are, since a message may hold itself.
            self.types[message.name] = ""
            fields = (f"{f.json_name}{'?' if f.has_presence else ''}: {self._field(f)};" for f in message.fields)
            self.types[message.name] = f"{{ {' '.join(fields)} }}"
        return message.name

    def _field(self, field: FieldDescriptor) -> str:
        inner, enum = field.message_type, field.enum_type
        if inner and inner.GetOptions().map_entry:
            return f"{{ [key: string]: {self._field(inner.fields_by_name['value'])} }}"
        if inner:
            name = self.message(inner)
        elif enum:
            name = enum.name
            self.types[name] = " | ".join(f'"{value.name}"' for value in enum.values)
        elif field.cpp_type == FieldDescriptor.CPPTYPE_BOOL:
            name = "boolean"
        else:
            name = "number" if field.cpp_type in _NUMBERS else "string"
        return f"{name}[]" if field.is_repeated else name


def declarations() -> str:
    files = (import_module(f"tripgraph.v1.{name}_service_pb2").DESCRIPTOR for name in _PUBLIC)
    rpcs = (rpc for file in files for service in file.services_by_name.values() for rpc in service.methods)
    found = _Declarations()
    routes = [found.route(HttpRule.of(rpc)) for rpc in rpcs]
    types = [f"type {name} = {body};" for name, body in found.types.items()]
    return "\n".join(["declare namespace Api {", _INPUT, *types, "interface Routes {", *routes, "}", "}", ""])


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(declarations(), "utf-8")
