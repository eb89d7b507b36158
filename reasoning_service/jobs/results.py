"""Filters, groups and compares a run's items."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from reasoning_service.jobs.pages import first_page, page_asked
from reasoning_service.records.values import Record, Shape, check_path, shape_of, to_json, value_at
from reasoning_service.storage import items, runs
from reasoning_service.storage.schema import Row
from reasoning_service.transactions.filters import Filter
from tripgraph.database import Database
from tripgraph.errors import InvalidArgumentError
from tripgraph.paging import MAX_PAGE_SIZE
from tripgraph.v1 import run_service_pb2 as api
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.run_pb2 import ITEM_STATE_SUCCEEDED, Item


def as_record(item: Item) -> Record:
    """An item as filters see it, and as a line of an export."""
    return {
        "number": item.number,
        "inputs": json.loads(item.inputs_json),
        "prompt": item.prompt,
        "text": item.text,
        "output": json.loads(item.output_json or "null"),
        "ok": item.state == ITEM_STATE_SUCCEEDED,
        "error": item.error or (None if item.HasField("end_time") else "Not run yet."),
        "reused": item.reused,
        "cost_usd": item.cost_usd,
    }


def matching(connection: sa.Connection, run: Row, filter_text: str, after: int = 0, state: int = 0) -> Iterator[Item]:
    found = items.read(connection, run.id, after, state)
    if not filter_text.strip():
        return found
    test = Filter(filter_text, "The filter")
    test.check_fields(_shape(connection, run))
    return (item for item in found if test.holds(as_record(item), item.number))


def list_items(database: Database, owner: str, request: api.ListItemsRequest) -> api.ListItemsResponse:
    size, after = page_asked(request)
    with database.reading() as connection:
        run = runs.get(connection, owner, request.id)
        page, more = first_page(matching(connection, run, request.filter, after, request.state), size)
    return api.ListItemsResponse(items=page, next_page_token=str(page[-1].number) if more else "")


def group_items(database: Database, owner: str, request: api.GroupItemsRequest) -> api.GroupItemsResponse:
    with database.reading() as connection:
        run = runs.get(connection, owner, request.id)
        path = _group_path(request.field, _shape(connection, run))
        answered = matching(connection, run, request.filter, state=ITEM_STATE_SUCCEEDED)
        counts = Counter(to_json(value_at(as_record(item), path)) for item in answered)
    field = path[0] + "".join(f"[{to_json(step)}]" for step in path[1:])
    also = f" && ({request.filter})" if request.filter.strip() else ""
    groups = (
        api.ItemGroup(value_json=value, count=count, filter=f"ok && {field} == {value}{also}")
        for value, count in counts.most_common()
    )
    return api.GroupItemsResponse(groups=first_page(groups, MAX_PAGE_SIZE)[0])


def compare_runs(database: Database, owner: str, request: api.CompareRunsRequest) -> api.CompareRunsResponse:
    size, start = page_asked(request)
    with database.reading() as connection:
        first, second = (runs.get(connection, owner, run_id).id for run_id in (request.id, request.other_id))
        ours, theirs = _outcomes(connection, first), _outcomes(connection, second)
        absent = (0, None)
        both = [(ours.get(identity, absent), theirs.get(identity, absent)) for identity in {**ours, **theirs}]
        pairs = [(one[0], other[0], one[1] == other[1]) for one, other in both]
        shown = [pair for pair in pairs if not (request.differences_only and pair[2])][start : start + size + 1]
        page, more = first_page(_item_pairs(connection, first, second, shown), size)
    same, paired = sum(equal for *_, equal in pairs), sum(bool(one and other) for one, other, _ in pairs)
    return api.CompareRunsResponse(
        pairs=page,
        next_page_token=str(start + len(page)) if more else "",
        same=same,
        different=paired - same,
        unpaired=len(pairs) - paired,
    )


def _outcomes(connection: sa.Connection, run_id: str) -> dict[bytes, tuple[int, int | None]]:
    """By identity: each item's number, and a hash of its output."""

    def hashed(row: Row) -> int:
        return hash((row.state, json.dumps(json.loads(row.output), sort_keys=True) if row.output else row.text))

    return {row.identity: (row.number, hashed(row)) for row in items.outcomes(connection, run_id)}


def _item_pairs(
    connection: sa.Connection, first: str, second: str, pairs: Sequence[tuple[int, int, bool]]
) -> Iterator[api.ItemPair]:
    ours = items.numbered(connection, first, [one for one, _, _ in pairs])
    theirs = items.numbered(connection, second, [other for _, other, _ in pairs])
    return (api.ItemPair(item=ours.get(one), other=theirs.get(other), same=same) for one, other, same in pairs)


def _shape(connection: sa.Connection, run: Row) -> Shape:
    """What items are known to hold: the views' top-level fields, and the properties that the schema names."""
    first = as_record(next(items.read(connection, run.id, batch=1), Item(inputs_json="{}")))
    schema = json.loads(Definition.FromString(run.recipe).output_schema_json or "{}")
    inputs: Shape = {view: {field: {} for field in row} for view, row in shape_of([first["inputs"]]).items()}
    output: Shape = {name: {} for name in schema.get("properties", ())}
    return {**{name: {} for name in first}, "inputs": inputs, "output": output}


def _group_path(field: str, shape: Shape) -> list[str]:
    path = field.split(".")
    if path[0] in shape["output"] or path[0] not in shape:
        if not shape["output"]:
            raise InvalidArgumentError("The run's outputs have no fields. Group by `text`, or by `inputs.VIEW.FIELD`.")
        path.insert(0, "output")
    check_path(path, shape, "The grouping")
    return path
