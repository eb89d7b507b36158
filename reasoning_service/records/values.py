"""JSON records: their limits, their text, and their nested fields."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tripgraph.errors import InvalidArgumentError

Record = dict[str, Any]
# The fields that any record of a set has, and for each of them those of the objects under it.
Shape = dict[str, "Shape"]

MAX_RECORDS = 200_000
MAX_RECORD_BYTES = 1024 * 1024
MAX_FIELDS = 500
MAX_DEPTH = 32
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def storable(text: str) -> str:
    """Without NUL and halves of surrogate pairs, which databases refuse."""
    return _UNSTORABLE.sub("\ufffd", text)


def parse_json(text: str, what: str) -> Any:
    try:
        return _STRICT.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        near = text[max(error.pos - 10, 0) : error.pos + 15]
        raise InvalidArgumentError(
            f"{what} is not JSON: {error.msg.removesuffix(' at')} at {place}, near {near!r}."
        ) from None
    except RecursionError:
        raise _too_deep(what) from None
    except ValueError as error:
        raise InvalidArgumentError(f"{what} is not JSON: {error}.") from None


def parse_object(text: str, what: str) -> Record:
    """A JSON object that is within a record's limits. No text means no fields."""
    record: Record = parse_json(text, what) if text else {}
    record_json(record, what)
    return record


def record_json(record: object, what: str) -> str:
    """The text that is stored for a record."""
    if not isinstance(record, dict):
        raise InvalidArgumentError(f'{what} is not a JSON object, such as {{"name": "Ada"}}.')
    if _is_deeper(record, MAX_DEPTH):
        raise _too_deep(what)
    try:
        text = to_json(record)
        size = len(text.encode())
    except ValueError:
        raise InvalidArgumentError(f"{what} holds a number that is not finite, or half of a character.") from None
    if size > MAX_RECORD_BYTES:
        raise InvalidArgumentError(f"{what} is over the limit of 1 MB.")
    return text


def check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        raise InvalidArgumentError(f"A collection has at most {MAX_FIELDS} fields, and this one would have {count:,}.")


def shape_of(records: Iterable[Mapping[str, Any]]) -> Shape:
    shape: Shape = {}
    for record in records:
        _widen(shape, record)
    return shape


def path_of(field: str, shape: Shape) -> list[str]:
    """The steps to a field. A column may have a dot in its own name."""
    return [field] if field in shape else field.split(".")


def value_at(value: Any, path: Sequence[str]) -> Any:
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value


def check_path(path: Sequence[str], shape: Shape, where: str, *, root: str | None = None) -> None:
    """Refuses a field that no record has. Where nothing is known of the records, any field may be there.

    `root` is given for a path in an expression, which cuts a name such as launch-date short. It names the whole record.
    """
    for depth, step in enumerate(path):
        if not shape:
            return
        if step not in shape:
            whole = next((field for field in shape if re.match(rf"{re.escape(step)}\W", field)), None)
            if whole and root is not None:
                written = f"{'.'.join(path[:depth]) or root}[{to_json(whole)}]"
                raise InvalidArgumentError(f"{where} must write the field {whole!r} as {written}.")
            raise InvalidArgumentError(f"{where} names {'.'.join(path[: depth + 1])!r}, {unknown(step, shape)}")
        shape = shape[step]


def unknown(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about a name that is not among the known ones."""
    by_folded = {each.casefold(): each for each in known}
    if close := difflib.get_close_matches(name[:100].casefold(), by_folded, 1):
        return f"which is unknown. Did you mean {by_folded[close[0]]!r}?"
    return f"which is unknown. Known: {', '.join(list(by_folded.values())[:20]) or 'none'}."


def _widen(shape: Shape, record: Mapping[str, Any]) -> None:
    for field, value in record.items():
        if field not in shape:
            shape[field] = {}
        if isinstance(value, dict):
            _widen(shape[field], value)


def _is_deeper(value: dict[str, Any] | list[Any], levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(each, levels - 1) for each in inner if isinstance(each, dict | list))


def _too_deep(what: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"{what} is nested more than {MAX_DEPTH} levels deep.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = next(name for name, _ in pairs if record.pop(name, record) is record)
        raise ValueError(f"an object has the field {repeated[:80]!r} twice")
    return record


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is no JSON value; write null")


_STRICT = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_no_constant)
