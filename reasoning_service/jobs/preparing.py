"""Estimates a run, or makes it ready: takes the snapshot, fills every prompt, and finds outputs to reuse."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy.exc import IntegrityError, NoResultFound

from reasoning_service.records.values import Record, to_json
from reasoning_service.storage import accounts, collections, items, runs
from reasoning_service.storage.schema import now
from reasoning_service.transactions.checks import check_definition
from reasoning_service.transactions.estimates import Experience, Tally
from reasoning_service.transactions.money import dollars, nanos
from reasoning_service.transactions.plans import Plan, Prompt
from reasoning_service.transactions.views import Source
from tripgraph.database import Database
from tripgraph.errors import AbortedError, InvalidArgumentError
from tripgraph.v1 import run_pb2
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.run_pb2 import Estimate
from tripgraph.v1.run_service_pb2 import RunRequest

_SAMPLES = 3
_MOST_PROMPTS_FOR_ESTIMATE = 20_000
_MAX_PROMPT_CHARACTERS = 2 * 10**9
_Reused = dict[str, Any] | None


@dataclass(frozen=True)
class Order:
    """A run as it is asked for. The recipe is the definition with its model, price and limits settled."""

    owner: str
    recipe: Definition
    parameters: Record
    request: RunRequest


def estimate(database: Database, _owner: str, order: Order) -> Estimate:
    check_definition(order.recipe)
    plan, tally = _plan(database, order), _tally(database, order)
    samples: list[run_pb2.Item] = []
    for batch in _batches(database, order, plan, step=math.ceil(plan.count / _MOST_PROMPTS_FOR_ESTIMATE) or 1):
        for prompt, reused in batch:
            tally.add(prompt, reused=reused is not None)
            if len(samples) < _SAMPLES:
                inputs = items.inputs_json(plan.inputs(prompt))
                samples.append(
                    run_pb2.Item(number=prompt.number, inputs_json=inputs, prompt=prompt.text, system=prompt.system)
                )
    result = tally.estimate(plan.count)
    result.sampling = plan.sampling
    result.samples.extend(samples)
    for view in plan.views:
        result.views.add(name=view.name, row_count=len(view.rows), fields=view.shape)
    if not plan.count:
        result.warnings.append(plan.why_empty())
    if (cap := order.recipe.limits.total_cost_usd) and result.cost_usd:
        with database.reading() as connection:
            left = nanos(cap) - accounts.spent(connection, order.owner, order.recipe.name)
        if nanos(result.cost_usd) > left:
            result.warnings.append(f"It would pause: ${dollars(max(left, 0))} is left of total_cost_usd.")
    return result


def prepare(database: Database, _owner: str, order: Order, run_id: str) -> dict[str, Any]:
    """Stores the run's items, and returns the columns with which it can start."""

    def note(state: int, rows: Sequence[dict[str, Any]] = (), new_items: Sequence[dict[str, Any]] = ()) -> None:
        try:
            with database.writing() as connection:
                runs.update(connection, run_id, state=state, heartbeat=now())
                items.insert(connection, rows, new_items)
        except (NoResultFound, IntegrityError):
            raise AbortedError("The run was deleted while it was being prepared.") from None

    note(run_pb2.RUN_STATE_FETCHING_DATA)
    plan, tally = _plan(database, order), _tally(database, order)
    if not plan.count:
        raise InvalidArgumentError(plan.why_empty())
    snapshot = _Snapshot(plan, order, run_id)
    for batch in _batches(database, order, plan):
        for prompt, reused in batch:
            tally.add(prompt, reused=reused is not None)
        if tally.characters > _MAX_PROMPT_CHARACTERS:
            raise InvalidArgumentError(f"A run's prompts may come to {_MAX_PROMPT_CHARACTERS:,} characters in all.")
        note(run_pb2.RUN_STATE_COMBINING_DATA, *snapshot.rows_and_items(batch))
    result = tally.estimate(plan.count)
    counts = {"total": plan.count, "succeeded": result.reusable, "reused": result.reusable}
    return {**counts, "sampling": plan.sampling, "estimated": nanos(result.cost_usd)}


class _Snapshot:
    """Numbers the views' rows as items come to use them."""

    def __init__(self, plan: Plan, order: Order, run_id: str) -> None:
        self._plan, self._key = plan, {"run_id": run_id, "owner": order.owner}
        self._blank = {
            **self._key,
            **items.UNANSWERED,
            "cost": 0,
            "max_output_tokens": order.recipe.limits.max_output_tokens,
        }
        self._numbers: list[dict[int, int]] = [{} for _ in plan.views]
        self._count = 0

    def rows_and_items(self, batch: Sequence[tuple[Prompt, _Reused]]) -> tuple[list[Record], list[Record]]:
        rows, new_items = [], []
        for prompt, reused in batch:
            used = []
            for view, numbers, row in zip(self._plan.views, self._numbers, prompt.rows, strict=True):
                if row not in numbers:
                    self._count = numbers[row] = self._count + 1
                    rows.append({**self._key, "number": self._count, "view": view.name, "json": view.rows[row]})
                used.append(numbers[row])
            keys = {"number": prompt.number, "digest": prompt.digest, "identity": prompt.identity}
            item = {**self._blank, **keys, "row_numbers": str(used), "system": prompt.system, "prompt": prompt.text}
            new_items.append({**item, **reused, "reused": True} if reused else item)
        return rows, new_items


def _plan(database: Database, order: Order) -> Plan:
    handed_in, sources = order.request.trip_sources, {}

    def fetch(name: str) -> Source:
        if name in handed_in.records_json:
            records = map(to_json, json.loads(handed_in.records_json[name]))
            return Source(list(enumerate(records, 1)), handed_in.fields[name].replace(",", " ").split())
        if name not in sources:
            with database.reading() as connection:
                sources[name] = Source(collections.read(connection, order.owner, name))
        return sources[name]

    return Plan(order.recipe, fetch, order.parameters, order.request.subject, order.request.sample)


def _tally(database: Database, order: Order) -> Tally:
    with database.reading() as connection:
        earlier = runs.page(connection, order.owner, order.recipe.name, None, 10) if order.recipe.name else ()
    alike = (
        row for row in earlier if row.output_tokens and Definition.FromString(row.recipe).model == order.recipe.model
    )
    if (row := next(alike, None)) is None:
        return Tally(order.recipe, None)
    run = runs.as_message(row)
    made = max(run.metrics.processed - run.metrics.reused, 1)
    seconds = run.metrics.elapsed_seconds / math.ceil(made / run.limits.concurrency)
    return Tally(order.recipe, Experience(row.output_tokens / made, seconds))


def _batches(database: Database, order: Order, plan: Plan, step: int = 1) -> Iterator[list[tuple[Prompt, _Reused]]]:
    prompts = plan.prompts(order.recipe.model, step)
    while batch := list(islice(prompts, items.BATCH)):
        found: dict[bytes, dict[str, Any]] = {}
        if not order.request.fresh:
            with database.reading() as connection:
                digests = [prompt.digest for prompt in batch]
                found = items.reusable(connection, order.owner, digests, order.recipe.limits.max_output_tokens)
        yield [(prompt, found.get(prompt.digest)) for prompt in batch]
