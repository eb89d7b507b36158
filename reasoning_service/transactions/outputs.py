"""Answers that must meet a JSON Schema."""

import re
from typing import Any

from reasoning_service.records.values import parse_json, parse_object, record_json, storable, to_json
from reasoning_service.transactions.watchdog import watched
from tripgraph.errors import InvalidArgumentError

# Models that are not held to a schema like to think aloud first, and to fence their JSON.
_WRAPPED = re.compile(r"\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?(.*)```\s*|(.*))", re.DOTALL | re.IGNORECASE)


def instruction(schema_json: str) -> str:
    """What the model is told, since not every server shows it the schema."""
    return f"Answer with JSON alone, which must meet this JSON Schema: {schema_json}" if schema_json else ""


class OutputSchema:
    def __init__(self, schema_json: str) -> None:
        from jsonschema import Draft202012Validator, SchemaError
        from jsonschema.validators import validator_for
        from referencing import Registry

        self.schema = parse_object(schema_json, "output_schema")
        kind = validator_for(self.schema if isinstance(self.schema.get("$schema"), str) else {}, Draft202012Validator)
        try:
            kind.check_schema(self.schema)
        except SchemaError as error:
            raise InvalidArgumentError(f"output_schema is wrong at {error.json_path}: {error.message[:200]}.") from None
        _check_references(self.schema, self.schema)
        # An empty registry fetches nothing.
        self._validator = kind(self.schema, registry=Registry())

    def read(self, answer: str) -> str:
        """The answer as plain JSON. InvalidArgumentError says how it falls short."""
        wrapped = _WRAPPED.fullmatch(answer)
        value = parse_json((wrapped[1] or wrapped[2] or "").strip() if wrapped else answer, "The answer")
        record_json({"output": value}, "The answer")
        try:
            fault = watched(lambda: next(self._validator.iter_errors(value), None))
        except (TimeoutError, RecursionError):
            raise InvalidArgumentError("The schema's check of the answer ran without end, and was stopped.") from None
        if fault:
            raise InvalidArgumentError(
                storable(f"The answer breaks the schema at {fault.json_path}: {fault.message[:200]}.")
            )
        return to_json(value)


def _check_references(part: Any, schema: dict[str, Any]) -> None:
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    if isinstance(part, dict) and isinstance(target := part.get("$ref"), str):
        try:
            Registry().resolver_with_root(DRAFT202012.create_resource(schema)).lookup(target)
        except Unresolvable:
            raise InvalidArgumentError(f"output_schema refers to {target[:80]!r}, which is not part of it.") from None
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _check_references(inner, schema)
