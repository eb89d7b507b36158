"""Prompt templates in Jinja syntax."""

import re
from typing import Any

from minijinja import Environment, TemplateError

from reasoning_service.records.values import Shape, check_path, storable, to_json, value_at
from reasoning_service.transactions.watchdog import watched
from tripgraph.errors import InvalidArgumentError

MAX_TEMPLATE_LENGTH = 100_000
MAX_PROMPT_LENGTH = 400_000
_FUEL = 1_000_000
_BUILT_IN = {"range", "dict", "namespace", "debug", "loop"}
_METHODS = {"items", "keys", "values", "get"}


class Template:
    def __init__(self, source: str, where: str) -> None:
        if len(source) > MAX_TEMPLATE_LENGTH:
            raise InvalidArgumentError(f"{where} is over the limit of {MAX_TEMPLATE_LENGTH:,} characters.")
        self._source, self._where = source, where
        self._environment = Environment(
            fuel=_FUEL,
            debug=False,
            undefined_behavior="strict",
            finalizer=_as_text,
            filters={"tojson": _json, "default": _default, "d": _default},
            auto_escape_callback=lambda _: False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        try:
            self._environment.add_template("prompt", source)
            names = watched(lambda: self._environment.undeclared_variables_in_template("prompt", nested=True))
        except TemplateError as error:
            raise InvalidArgumentError(f"{where} can't be read at line {error.line}: {error.detail}.") from None
        self.paths = sorted(name.split(".") for name in names)

    def check_fields(self, shape: Shape) -> None:
        for path in self.paths:
            if path[0] in shape or path[0] not in _BUILT_IN:
                check_path(path[:-1] if path[1:] and path[-1] in _METHODS else path, shape, self._where, root="")

    def fill(self, context: dict[str, Any], number: int) -> str:
        """The template may change the context's values, so they must be copies."""
        if not self._source:
            return ""
        try:
            text = watched(lambda: self._environment.render_template("prompt", **context))
        except Exception as error:
            raise InvalidArgumentError(f"{self._where} fails on item {number}{self._cause(error, context)}") from None
        if len(text) > MAX_PROMPT_LENGTH:
            raise InvalidArgumentError(f"{self._where} gives over {MAX_PROMPT_LENGTH:,} characters for item {number}.")
        return storable(text.strip())

    def _cause(self, error: Exception, context: dict[str, Any]) -> str:
        if not isinstance(error, TemplateError):
            return f": {str(error)[:200]}."
        if error.kind == "OutOfFuel":
            return f": it ran for over {_FUEL:,} steps, and was stopped."
        line = "".join(self._source.split("\n")[(error.line or 1) - 1 :][:1]).strip()
        if error.kind == "UndefinedError" and (field := self._lacking(context, line)):
            return f': it has no {field}. Where a field may be missing, write {field} | default("").'
        cause = "a field is unknown or missing" if error.kind == "UndefinedError" else error.detail or error.kind
        return f": {cause[:200]}, in line {error.line}: {line[:120]}"

    def _lacking(self, context: dict[str, Any], line: str) -> str | None:
        """A field that the line uses with no default, and that this item lacks."""
        for path in self.paths:
            field, holder = ".".join(path), value_at(context, path[:-1])
            lacking = holder is None or (isinstance(holder, dict) and path[-1] not in {*holder, *_METHODS})
            if path[0] in context and lacking and re.search(rf"{re.escape(field)}\b(?!\s*\|\s*d(efault)?\b)", line):
                return field
        return None


def _as_text(value: Any) -> Any:
    """An empty field prints as nothing, and lists, objects and truth values as JSON."""
    if value is None:
        return ""
    if callable(value):
        raise ValueError("it prints a method, where a field was meant")
    return _json(value) if isinstance(value, dict | list | bool) else NotImplemented


def _default(value: Any, fallback: Any = "", if_false: bool = False) -> Any:
    """The built-in filter passes null through, and an empty cell is null."""
    return fallback if value is None or (if_false and not value) else value


def _json(value: Any) -> str:
    """The built-in filter escapes for HTML, which would only confuse a model."""
    return to_json(value)
