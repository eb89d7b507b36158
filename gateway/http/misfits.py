"""Says where a request's JSON departs from its message, in the caller's own names."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

_LONGEST_QUOTE = 60


def misfits(content: dict[str, Any], message: Descriptor, depth: int, path: str = "") -> Iterator[str]:
    """The common mistakes, down to `depth` levels. Protobuf's parser remains the judge of what fits."""
    fields = {name: field for field in message.fields for name in (field.name, field.json_name)}
    for name, value in content.items():
        field = fields.get(name)
        if field is None:
            known = ", ".join(field.json_name for field in message.fields) or "none"
            yield f"Unknown field {path + name[:_LONGEST_QUOTE]!r}. The fields there are: {known}."
        elif value is None or (field.message_type and field.message_type.GetOptions().map_entry):
            continue
        elif not field.is_repeated:
            yield from _of_a_value(value, field, depth, path + name)
        elif isinstance(value, list):
            for index, each in enumerate(value):
                yield from _of_a_value(each, field, depth, f"{path}{name}[{index}]")
        else:
            yield f"{path}{name} must be a list."


def _of_a_value(value: Any, field: FieldDescriptor, depth: int, path: str) -> Iterator[str]:
    if field.enum_type and isinstance(value, str) and value not in field.enum_type.values_by_name:
        known = ", ".join(each.name for each in field.enum_type.values if each.number)
        yield f"{path} can't be {value[:_LONGEST_QUOTE]!r}. Use one of: {known}."
    elif field.type == FieldDescriptor.TYPE_STRING and not isinstance(value, str):
        yield f"{path} must be text, in quotes."
    elif field.message_type and field.message_type.file.package != "google.protobuf":
        if not isinstance(value, dict):
            yield f"{path} must be an object."
        elif depth:
            yield from misfits(value, field.message_type, depth - 1, f"{path}.")
