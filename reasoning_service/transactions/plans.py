"""From a definition and its data to the prompts of a run."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reasoning_service.records.values import Record, parse_object, shape_of, to_json, unknown
from reasoning_service.transactions.checks import templates_of
from reasoning_service.transactions.combining import choose, rows_at
from reasoning_service.transactions.views import Fetch, View, find_subject, make_view
from tripgraph.errors import InvalidArgumentError
from tripgraph.sources import TRIP_PREFIX
from tripgraph.v1 import definition_pb2
from tripgraph.v1.definition_pb2 import Definition


@dataclass(frozen=True, slots=True)
class Prompt:
    """One item. `rows` has its row of each of the plan's views."""

    number: int
    rows: Sequence[int]
    system: str
    text: str
    digest: bytes
    identity: bytes


def parameters_for(definition: Definition, given_json: str) -> Record:
    defaults, given = (
        parse_object(definition.parameters_json, "parameters"),
        parse_object(given_json, "parameters_json"),
    )
    for name in given.keys() - defaults.keys():
        raise InvalidArgumentError(f"The run gives the parameter {name[:60]!r}, {unknown(name, defaults)}")
    parameters = defaults | given
    for name, value in parameters.items():
        if value is None:
            raise InvalidArgumentError(f"The parameter {name!r} has no default, so the run must give it.")
    return parameters


class Plan:
    """The views, read once, and the combinations that are taken from them."""

    def __init__(self, definition: Definition, fetch: Fetch, parameters: Record, subject: str, sample: int) -> None:
        self._definition, self._parameters = definition, to_json(parameters)
        constants = {"params": parameters} if parameters else {}
        if bool(subject) != bool(definition.subject):
            needed = (
                f"needs a subject: a record of {definition.subject!r}" if definition.subject else "takes no subject"
            )
            raise InvalidArgumentError(f"The definition {needed}.")
        if subject:
            constants["subject"] = find_subject(fetch(definition.subject), definition.subject, subject)
        self.views = _views(definition, fetch, constants)
        self._templates = templates_of(definition)
        for template in self._templates:
            template.check_fields(shape_of([constants]) | {view.name: view.shape for view in self.views})
        self._sizes = [len(view.rows) for view in self.views]
        self._places = choose(definition.combine, self._sizes, [view.priorities for view in self.views], sample)
        self.count, possible = len(self._places), math.prod(self._sizes)
        self.sampling = f"{self.count:,} of {possible:,}" if self.count < possible else ""

    def why_empty(self) -> str:
        empty = next(view.name for view in self.views if not view.rows)
        query = next(query for query in self._definition.queries if query.view == empty)
        if tests := ["filter"] * bool(query.filter.strip()) + ["joins"] * bool(query.joins):
            cause = f"No record of {query.collection!r} passes its {' and '.join(tests)}"
        elif query.collection.startswith(TRIP_PREFIX):
            cause = f"It reads {query.collection} from your trips, so tell of one in the chat first"
        else:
            cause = f"The collection {query.collection!r} is empty"
        return f"The view {empty!r} has no rows, so there is nothing to run. {cause}."

    def inputs(self, prompt: Prompt) -> list[tuple[str, str]]:
        return [(view.name, view.rows[row]) for view, row in zip(self.views, prompt.rows, strict=True)]

    def prompts(self, model: str, step: int = 1) -> Iterator[Prompt]:
        definition, (system_template, template) = self._definition, self._templates
        temperature = definition.temperature if definition.HasField("temperature") else None
        settings = to_json([model, temperature, definition.output_schema_json])
        digests, identities = _Digests(), _Digests()
        # By name, so that the order of the views is no part of an item's identity.
        named = sorted((view.name, index) for index, view in enumerate(self.views) if view.origins)
        crossed = [index for name, index in named if name not in definition.combine.singletons]
        for index in range(0, self.count, step):
            number, rows = index + 1, rows_at(self._places[index], self._sizes)
            context: dict[str, Any] = {
                view.name: json.loads(view.rows[row]) for view, row in zip(self.views, rows, strict=True)
            }
            context["params"] = json.loads(self._parameters)
            system, text = system_template.fill(context, number), template.fill(context, number)
            if not text:
                raise InvalidArgumentError(f"The template gives an empty prompt for item {number}.")
            identity = identities.of(*(self.views[view].origins[rows[view]] for view in crossed))
            yield Prompt(number, rows, system, text, digests.of(settings, system, text), identity)


class _Digests:
    """Tells repeats apart, so that the third of several equal prompts reuses the third's output."""

    def __init__(self) -> None:
        self._seen: dict[bytes, int] = {}

    def of(self, *texts: str) -> bytes:
        digest = hashlib.blake2b("\0".join(texts).encode(), digest_size=16).digest()
        repeat = self._seen[digest] = self._seen.get(digest, -1) + 1
        return digest + repeat.to_bytes(3) if repeat else digest


def _views(definition: Definition, fetch: Fetch, constants: dict[str, Any]) -> list[View]:
    """The crossed views in their order, then those of one row."""
    rule = definition.combine
    by_priority = rule.strategy == definition_pb2.STRATEGY_PRIORITY_SAMPLING
    priority_fields = [rule.priority_field] if rule.priority_field else ["priority", "Priority"]
    views = {}
    for query in definition.queries:
        single = query.view in rule.singletons
        view = views[query.view] = make_view(
            query, fetch, constants, priority_fields if by_priority and not single else ()
        )
        if single and len(view.rows) != 1:
            raise InvalidArgumentError(
                f"The singleton {view.name!r} must hold exactly one row, but has {len(view.rows):,}."
            )
    if by_priority and all(view.rows and not view.priorities for view in views.values()):
        raise InvalidArgumentError(f"Priority sampling needs the field {priority_fields[0]!r} in a crossed view.")
    ordered = [views[name] for name in dict.fromkeys([*rule.cross, *views])]
    if subject := constants.get("subject"):
        ordered.append(View("subject", shape_of([subject]), [to_json(subject)]))
    return ordered
