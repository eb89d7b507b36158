"""Filters in the Common Expression Language."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from reasoning_service.records.values import Record, Shape, check_path, shape_of, to_json, value_at
from reasoning_service.transactions.watchdog import watched
from tripgraph.errors import InvalidArgumentError

MAX_FILTER_LENGTH = 4000
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*\'"""
_WIDE_NAME = re.compile(rf"{_STRING}|(\.?)(\w*[^\W\0-\x7f]\w*)")
_STEP = re.compile(rf"\.(\w+)\b(?!\s*\()|\[({_STRING})\]")
_PATH = re.compile(rf"{_STRING}|(?<![\w.])([A-Za-z_]\w*)((?:{_STEP.pattern})*)")
_EQUALS = re.compile(rf"\s*[=!]=\s*(?:({_STRING})|(true|false)\b|-?\d)")
_KINDS = {str: "text", bool: "true or false", int: "a number", float: "a number"}
_MACRO = re.compile(rf"{_STRING}|\.\s*(?:all|exists|exists_one|existsOne|map|filter)\s*\(\s*(\w+)|[()]")
_TYPE_NAMES = {"int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"}


class Filter:
    """A test of a row. It sees the row's fields, the whole `row`, and `constants`."""

    def __init__(self, source: str, where: str, constants: Mapping[str, Any] | None = None) -> None:
        import cel

        if len(source) > MAX_FILTER_LENGTH:
            raise InvalidArgumentError(f"{where} is over the limit of {MAX_FILTER_LENGTH:,} characters.")
        self._where, self._constants = where, constants or {}
        source = _WIDE_NAME.sub(_as_index, source)
        try:
            self._program = watched(lambda: cel.compile(source))
        except ValueError as error:
            cause = re.search(r"Syntax error: (.{1,80}?)(?: expecting|$)", str(error), re.MULTILINE)
            example = 'Write it like: status == "active" && row["unit price"] >= 3'
            raise InvalidArgumentError(
                f"{where} can't be read: {cause[1] if cause else 'bad syntax'}. {example}"
            ) from None
        self._names = set(self._program.variables()) - _loop_names(source, where)
        self._paths = [_steps(found) for found in _PATH.finditer(source) if found[1] in self._names]
        self._compared = _compared(source, self._names)
        # A field that a row lacks is null, unless the filter asks whether it is there.
        self._nested = [] if re.search(r"\bhas\s*\(", source) else [path for path in self._paths if path[1:]]

    def check_fields(self, shape: Shape) -> None:
        self._names -= _TYPE_NAMES - shape.keys()
        if shape:
            known = {"row": shape, **shape, **shape_of([self._constants])}
            for path in self._paths:
                if path[0] in self._names:
                    check_path(path, known, self._where, root="row")

    def holds(self, row: Record, number: int) -> bool:
        """A test that an empty field makes meaningless, such as `level > 3`, does not hold."""
        seen = {name: self._value(name, row) for name in self._names}
        for nested in self._nested:
            seen = _with_field(seen, nested)
        for path, kinds in self._compared.items():
            value = value_at(seen, path)
            if (kind := _KINDS.get(type(value))) and kind not in kinds:
                mismatch = f"compares {'.'.join(path)} with {min(kinds)}, but in row {number} it is {kind}"
                raise InvalidArgumentError(f"{self._where} {mismatch}: {to_json(value)[:40]}.")
        try:
            verdict = watched(lambda: self._program.execute(seen))
        except Exception as error:
            if any(value_at(seen, path) is None for path in self._paths if path[0] in seen):
                return False
            values = ", ".join(f"{'.'.join(path)} is {to_json(value_at(seen, path))[:40]}" for path in self._paths[:3])
            cause = re.split(r"\. ", str(error))[0].replace("No such overload: the", "the")[:200]
            raise InvalidArgumentError(f"{self._where} fails on row {number} ({values}): {cause}.") from None
        if not isinstance(verdict, bool | None):
            raise InvalidArgumentError(f"{self._where} must give true or false, as `level >= 3` does.")
        return bool(verdict)

    def _value(self, name: str, row: Record) -> Any:
        if name in self._constants:
            return self._constants[name]
        return row.get(name, row if name == "row" else None)


def _compared(source: str, names: set[str]) -> dict[tuple[str, ...], set[str]]:
    """The kinds of constant that each field is compared with. In CEL, 3 == "3" is quietly false."""
    kinds: dict[tuple[str, ...], set[str]] = {}
    for found in _PATH.finditer(source):
        if found[1] in names and (constant := _EQUALS.match(source, found.end())):
            kinds.setdefault(tuple(_steps(found)), set()).add(
                _KINDS[str if constant[1] else bool if constant[2] else int]
            )
    return kinds


def _with_field(value: Any, path: Sequence[str]) -> Any:
    if not path or not isinstance(value, dict):
        return value
    return {**value, path[0]: _with_field(value.get(path[0]), path[1:])}


def _as_index(found: re.Match[str]) -> str:
    """CEL's names are ASCII, so 名称 is read as row["名称"]."""
    return found[0] if found[2] is None else f'{"" if found[1] else "row"}["{found[2]}"]'


def _steps(found: re.Match[str]) -> list[str]:
    return [found[1], *(name or quoted[1:-1] for name, quoted in _STEP.findall(found[2]))]


def _loop_names(source: str, where: str) -> set[str]:
    """The names that macros bind. One macro inside another could run for ever, and is refused."""
    names: set[str] = set()
    open_calls: list[str | None] = []
    for found in _MACRO.finditer(source):
        if found[1] and any(open_calls):
            raise InvalidArgumentError(f"{where} nests all, exists, map or filter, which could run without end.")
        if found[1] or found[0] == "(":
            open_calls.append(found[1])
            names.add(found[1])
        elif found[0] == ")" and open_calls:
            open_calls.pop()
    return names
