"""The HTTP routes that the contracts' `google.api.http` rules declare."""

import re
from dataclasses import dataclass
from typing import Self

from google.api import annotations_pb2
from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor

_VARIABLE = re.compile(r"\{(\w+)(=\*\*)?\}")


@dataclass(frozen=True)
class HttpRule:
    rpc: MethodDescriptor
    verb: str
    template: str
    body: str
    """The request's field that the body fills: "*" for all, or empty for none."""

    @classmethod
    def of(cls, rpc: MethodDescriptor) -> Self:
        rule = rpc.GetOptions().Extensions[annotations_pb2.http]
        verb = rule.WhichOneof("pattern")
        return cls(rpc, verb.upper(), getattr(rule, verb), rule.body)

    @property
    def path(self) -> str:
        """The template as OpenAPI writes it."""
        return _VARIABLE.sub(r"{\1}", self.template)

    @property
    def starlette_path(self) -> str:
        return self.template.replace("=**}", ":path}")

    @property
    def path_fields(self) -> list[str]:
        return [name for name, _ in _VARIABLE.findall(self.template)]

    @property
    def query_fields(self) -> list[FieldDescriptor]:
        taken = {*self.path_fields, self.body}
        fields = [] if self.body == "*" else self.rpc.input_type.fields
        return [field for field in fields if field.name not in taken and field.message_type is None]

    @property
    def body_type(self) -> Descriptor | None:
        if self.body in ("", "*"):
            return self.rpc.input_type if self.body else None
        return self.rpc.input_type.fields_by_name[self.body].message_type

    @property
    def takes_file(self) -> bool:
        """Whether the body is a whole file, and so may be large."""
        fields = self.rpc.input_type.fields
        return self.body == "archive" or any(field.type == FieldDescriptor.TYPE_BYTES for field in fields)

    @property
    def gives_file(self) -> bool:
        return self.rpc.output_type.full_name == "google.api.HttpBody"

    @property
    def names_events(self) -> bool:
        """Whether the response is just one oneof, whose fields then name the events of its stream."""
        output = self.rpc.output_type
        return len(output.oneofs) == 1 and len(output.oneofs[0].fields) == len(output.fields) > 1
