"""Views: a collection's records, joined, filtered and cut down to the selected fields."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reasoning_service.records.values import Record, Shape, check_path, path_of, shape_of, to_json, value_at
from reasoning_service.transactions.filters import Filter
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.definition_pb2 import Join, Query


@dataclass(frozen=True)
class Source:
    """Records as JSON by their numbers, and fields that they have even if there are none."""

    records: Sequence[tuple[int, str]]
    fields: Sequence[str] = ()

    def shape(self) -> Shape:
        return {field: {} for field in self.fields} | shape_of(json.loads(text) for _, text in self.records)


@dataclass(frozen=True)
class View:
    """Rows as JSON. For each, `origins` has the record that it came from, and `priorities` any priority."""

    name: str
    shape: Shape
    rows: Sequence[str]
    origins: Sequence[str] = ()
    priorities: Sequence[float] = ()


Fetch = Callable[[str], Source]


def make_view(query: Query, fetch: Fetch, constants: Mapping[str, Any], priority_fields: Sequence[str] = ()) -> View:
    source, where = fetch(query.collection), f"The view {query.view!r}"
    shape = source.shape()
    joins = [_Joiner(join, fetch(join.collection), shape, where) for join in query.joins]
    test = Filter(query.filter, f"The filter of {query.view!r}", constants) if query.filter.strip() else None
    if test:
        test.check_fields(shape)
    selected = [_checked(field, shape, f"{where} selects a field: it") for field in query.select]
    priority = next((path for field in priority_fields if _has(shape, path := path_of(field, shape))), None)
    rows, origins, priorities = [], [], []
    for number, text in source.records:
        row = json.loads(text)
        if not all(join.attach(row, number) for join in joins) or (test and not test.holds(row, number)):
            continue
        if priority:
            priorities.append(_priority(value_at(row, priority), where, number))
        if selected or joins or len(row) < len(shape):
            rows.append(to_json(_cut(row, selected) if selected else dict.fromkeys(shape) | row))
        else:
            rows.append(text)
        origins.append(text)
    if query.gather:
        return View(query.view, {}, [f"[{', '.join(rows)}]"])
    return View(query.view, _cut(shape, selected) if selected and shape else shape, rows, origins, priorities)


def find_subject(source: Source, collection: str, key: str) -> Record:
    """The record whose `id` or else whose `name` is the key, or whose number follows "#"."""
    records = [(number, json.loads(text)) for number, text in source.records]
    for field in ("id", "name", "#"):
        found = [row for number, row in records if key == (f"#{number}" if field == "#" else _key(row.get(field)))]
        if len(found) > 1:
            raise InvalidArgumentError(f"{len(found)} records of {collection!r} have the {field} {key[:80]!r}.")
        if found:
            return {**dict.fromkeys(source.shape()), **found[0]}
    raise InvalidArgumentError(f"The subject {key[:80]!r} is no id, name or #number of a record in {collection!r}.")


class _Joiner:
    def __init__(self, join: Join, other: Source, shape: Shape, where: str) -> None:
        """Adds the attached field to `shape`."""
        self._name, self._many, self._keep_unmatched = join.name or join.collection, join.many, join.keep_unmatched
        self._where = f"{where} joins {join.collection!r}"
        other_shape = other.shape()
        self._path = _checked(join.field, shape, f"{self._where}, and its `field`")
        other_path = _checked(join.equals or join.field, other_shape, f"{self._where}, and its `equals`")
        self._matches: defaultdict[str | None, list[Record]] = defaultdict(list)
        for _, text in other.records:
            record = dict.fromkeys(other_shape) | json.loads(text)
            self._matches[_key(value_at(record, other_path))].append(record)
        self._matches.pop(None, None)
        if shape:
            shape[self._name] = {} if join.many else other_shape

    def attach(self, row: Record, number: int) -> bool:
        """Whether the row stays."""
        matches = self._matches.get(_key(value_at(row, self._path)), [])
        if len(matches) > 1 and not self._many:
            raise InvalidArgumentError(
                f"{self._where}, where row {number} has {len(matches)} matches. Set `many: true`."
            )
        row[self._name] = matches if self._many else next(iter(matches), None)
        return bool(matches) or self._keep_unmatched


def _key(value: Any) -> str | None:
    """As text, since one file's column of ids may have been read as numbers and another's not."""
    return value if isinstance(value, str | None) else to_json(value)


def _checked(field: str, shape: Shape, where: str) -> list[str]:
    path = path_of(field, shape)
    if shape and not _has(shape, path):
        check_path(path, shape, where)
        raise InvalidArgumentError(f"{where} names {field!r}, but {path[0]!r} holds no such field.")
    return path


def _has(shape: Shape, path: Sequence[str]) -> bool:
    return value_at(shape, path) is not None


def _cut(whole: Record, paths: Sequence[Sequence[str]]) -> Record:
    kept: Record = {}
    for path in paths:
        level = kept
        for step in path[:-1]:
            if not isinstance(level.get(step), dict):
                level[step] = {}
            level = level[step]
        level[path[-1]] = value_at(whole, path)
    return kept


def _priority(value: Any, where: str, number: int) -> float:
    if not isinstance(value, int | float):
        raise InvalidArgumentError(
            f"{where} has the priority {to_json(value)[:40]} in row {number}: it must be a number."
        )
    return value
