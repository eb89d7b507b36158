"""Definition files: YAML with the fields of a Definition."""

import re
from collections.abc import Callable
from typing import Any

import yaml
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from reasoning_service.records.files import decoded
from reasoning_service.records.values import parse_object, record_json, unknown
from reasoning_service.transactions.checks import MAX_DEFINITION_BYTES
from tripgraph.enums import values
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.definition_pb2 import Definition, Strategy

_OUTPUT_ONLY = ("version", "create_time")
_MAX_NODES = 100_000
_NULL = "tag:yaml.org,2002:null"
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SCALARS: dict[int, tuple[str, Callable[[str], Any]]] = {
    FieldDescriptor.TYPE_STRING: ("text", str),
    FieldDescriptor.TYPE_INT32: ("a whole number", int),
    FieldDescriptor.TYPE_DOUBLE: ("a number", float),
    FieldDescriptor.TYPE_BOOL: ("true or false", lambda text: _TRUTHS[text.lower()]),
    FieldDescriptor.TYPE_ENUM: (f"one of {', '.join(values(Strategy))}", lambda text: _strategy(text)),
}


def read_definition(content: bytes, encoding: str = "") -> tuple[Definition, dict[str, str]]:
    """The definition, and the files that it names in place of collections, by the collection that each is to become."""
    if len(content) > MAX_DEFINITION_BYTES:
        raise InvalidArgumentError("The definition is over the limit of 512 KB.")
    reader, definition = _Reader(), Definition()
    try:
        root = yaml.compose(decoded(content, encoding), yaml.SafeLoader)
        if root is None:
            raise InvalidArgumentError("The definition file is empty.")
        reader.fill(definition, root, "the definition")
    except yaml.MarkedYAMLError as error:
        line = (error.problem_mark.line if error.problem_mark else 0) + 1
        advice = " Indent with spaces." if "'\\t'" in str(error.problem) else ""
        if "mapping values" in str(error.problem):
            advice = " Each key needs a colon and a plain space, and text that holds a colon needs quotes."
        raise InvalidArgumentError(f"Line {line} is not YAML: {error.problem}.{advice}") from None
    except (yaml.YAMLError, RecursionError):
        raise InvalidArgumentError("The definition holds control characters, or is nested too deeply.") from None
    if not definition.name:
        raise InvalidArgumentError("The definition needs a name.")
    files: dict[str, str] = {}
    for part, path in reader.files:
        stem = re.sub(r"[^\w.-]+", "-", path).strip(".-")[-90:]
        part.collection = f"{definition.name}-{stem}"
        if files.setdefault(part.collection, path) != path:
            raise InvalidArgumentError(f"The files {path!r} and {files[part.collection]!r} need more different names.")
    return definition, files


class _Reader:
    """Reads nodes by the type that the contract expects, so that `name: no` and `2.50` stay as they were typed."""

    def __init__(self) -> None:
        self.files: list[tuple[Any, str]] = []
        self._nodes = 0

    def fill(self, message: Message, node: yaml.Node, what: str) -> None:
        fields = {f.name.removesuffix("_json"): f for f in message.DESCRIPTOR.fields if f.name not in _OUTPUT_ONLY}
        entries = self._entries(node, what)
        if "collection" in fields and (file := entries.pop("file", None)):
            if "collection" in entries:
                raise _fault(file, "give a file or a collection, not both")
            self.files.append((message, _scalar(file, FieldDescriptor.TYPE_STRING, "file")))
        for name, value in entries.items():
            if name not in fields:
                raise _fault(value, f"{what} has the key {name[:60]!r}, {unknown(name, fields)}")
            if value.tag != _NULL:
                self._set(message, fields[name], value, name)

    def _set(self, message: Message, field: Any, node: yaml.Node, name: str) -> None:
        if field.name.endswith("_json"):
            value = parse_object(node.value, name) if isinstance(node, yaml.ScalarNode) else self._plain(node)
            setattr(message, field.name, record_json(value, name))
        elif field.is_repeated:
            for each in node.value if isinstance(node, yaml.SequenceNode) else [node]:
                if field.message_type:
                    self.fill(getattr(message, name).add(), each, f"an entry of {name}")
                else:
                    getattr(message, name).append(_scalar(each, field.type, name))
        elif field.message_type:
            self.fill(getattr(message, name), node, name)
        else:
            try:
                setattr(message, name, _scalar(node, field.type, name))
            except ValueError:
                raise _fault(node, f"{name} is out of range") from None

    def _entries(self, node: yaml.Node, what: str) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise _fault(node, f"{what} must be keys and values, with a space after each colon")
        self._count(node)
        merged: dict[str, yaml.Node] = {}
        entries: dict[str, yaml.Node] = {}
        for key, value in node.value:
            name = _scalar(key, FieldDescriptor.TYPE_STRING, "a key")
            if name in entries:
                raise _fault(key, f"{what} has the key {name[:60]!r} twice")
            if name == "<<":
                merged |= self._entries(value, what)
            else:
                entries[name] = value
        return merged | entries

    def _plain(self, node: yaml.Node) -> Any:
        """As JSON would read it: 007, `no` and dates stay text."""
        if isinstance(node, yaml.MappingNode):
            return {name: self._plain(value) for name, value in self._entries(node, "an object").items()}
        if isinstance(node, yaml.SequenceNode):
            self._count(node)
            return [self._plain(each) for each in node.value]
        if node.tag == _NULL:
            return None
        return node.value if getattr(node, "style", None) else typed(node.value)

    def _count(self, node: yaml.Node) -> None:
        self._nodes += len(node.value) + 1
        if self._nodes > _MAX_NODES:
            raise _fault(node, "its aliases make the definition too large")


def typed(text: str) -> Any:
    """A number or a truth value, if the text is plainly one, and else the text."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if len(text) < 100 and (number := _NUMBER.fullmatch(text)):
        return float(text) if number[2] or number[3] else int(text)
    return text


def _strategy(text: str) -> int:
    known = values(Strategy)
    return known.get(f"{text}_sampling") or known[text]


def _scalar(node: yaml.Node, kind: int, name: str) -> Any:
    expected, convert = _SCALARS[kind]
    if not isinstance(node, yaml.ScalarNode):
        raise _fault(node, f"{name} must be {expected}. Put quotes around text that starts with {{ or [")
    try:
        return convert(node.value)
    except (ValueError, KeyError):
        raise _fault(node, f"{name} must be {expected}, not {node.value[:40]!r}") from None


def _fault(node: yaml.Node, text: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"Line {node.start_mark.line + 1}: {text}{'' if text[-1] in '.?' else '.'}")
