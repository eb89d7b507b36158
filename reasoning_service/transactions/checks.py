"""What can be said of a definition without reading any records."""

import re

from reasoning_service.records.values import parse_object, unknown
from reasoning_service.transactions.combining import MAX_COMBINATIONS
from reasoning_service.transactions.filters import Filter
from reasoning_service.transactions.limits import check_limits
from reasoning_service.transactions.money import price_from
from reasoning_service.transactions.outputs import OutputSchema
from reasoning_service.transactions.templates import Template
from tripgraph.errors import InvalidArgumentError
from tripgraph.sources import TRIP_PREFIX
from tripgraph.v1.definition_pb2 import Definition, Query, Strategy

MAX_DEFINITION_BYTES = 512 * 1024
MAX_VIEWS = 16
_NAME = re.compile(r"\w(?:[\w .-]*[\w.-])?")
_IN_SINGLE_BRACES = re.compile(r"(?<!\{)\{ ?(?P<view>\w{1,60})\.[\w.]{1,100} ?\}")
_RESERVED = {"params", "subject", "loop", "self", "true", "false", "none", "not", "in", "is", "and", "or", "if"}


def check_name(name: str, kind: str, longest: int) -> None:
    if len(name) > longest or not _NAME.fullmatch(name):
        allowed = f"1 to {longest} letters, digits, spaces, dots, hyphens and underscores"
        raise InvalidArgumentError(f"A {kind}'s name must be {allowed}, not {name[:60]!r}.")
    if name.startswith(TRIP_PREFIX):
        raise InvalidArgumentError(f"Names that start with {TRIP_PREFIX!r} are kept for trips.")


def check_definition(definition: Definition) -> None:
    if definition.ByteSize() > MAX_DEFINITION_BYTES:
        raise InvalidArgumentError("The definition is over the limit of 512 KB.")
    if not 1 <= len(definition.queries) <= MAX_VIEWS:
        raise InvalidArgumentError(f"A definition needs 1 to {MAX_VIEWS} queries.")
    if not definition.template.strip():
        raise InvalidArgumentError("A definition needs a template.")
    for query in definition.queries:
        _check_query(query)
    _check_combine(definition)
    check_limits(definition.limits)
    if not 0 <= definition.temperature <= 2:
        raise InvalidArgumentError("temperature must be from 0 to 2.")
    if len(definition.model) > 200 or not definition.model.isprintable():
        raise InvalidArgumentError("model must be a model's name.")
    if definition.HasField("price"):
        price_from(definition.price)
    if definition.output_schema_json:
        OutputSchema(definition.output_schema_json)
    names = [query.view for query in definition.queries] + ["subject"] * bool(definition.subject)
    parameters = parse_object(definition.parameters_json, "parameters")
    templates = templates_of(definition)
    for template in templates:
        template.check_fields(
            {name: {} for name in names} | ({"params": {key: {} for key in parameters}} if parameters else {})
        )
    # Single braces print as they stand, so every row of the view would pay for the same prompt.
    unread = set(names) - {path[0] for template in templates for path in template.paths}
    for found in _IN_SINGLE_BRACES.finditer(f"{definition.system} {definition.template}"):
        if found["view"] in unread:
            raise InvalidArgumentError(f"A field needs double braces: write {{{found[0]}}}, not {found[0]}.")


def templates_of(definition: Definition) -> tuple[Template, Template]:
    return Template(definition.system, "The system prompt"), Template(definition.template, "The template")


def _check_query(query: Query) -> None:
    if not query.view.isidentifier() or query.view in _RESERVED or len(query.view) > 60:
        raise InvalidArgumentError(f"{query.view[:60]!r} can't name a view. Use one word, such as npc or scene_2.")
    if not query.collection:
        raise InvalidArgumentError(f"The view {query.view!r} needs a collection.")
    if len(query.joins) > MAX_VIEWS or not all(join.collection and join.field for join in query.joins):
        raise InvalidArgumentError(
            f"The view {query.view!r} may have {MAX_VIEWS} joins, each with a collection and a field."
        )
    if query.filter.strip():
        Filter(query.filter, f"The filter of {query.view!r}")


def _check_combine(definition: Definition) -> None:
    views, rule = [query.view for query in definition.queries], definition.combine
    named = [*rule.cross, *rule.singletons]
    for names, where in ((views, "queries"), (named, "combine")):
        if len(set(names)) < len(names):
            raise InvalidArgumentError(f"The view {max(names, key=names.count)[:60]!r} appears twice under {where}.")
    for name in named:
        if name not in views:
            raise InvalidArgumentError(f"combine names the view {name[:60]!r}, {unknown(name, views)}")
    for query in definition.queries:
        if rule.cross and query.view not in named and not query.gather:
            raise InvalidArgumentError(
                f"The view {query.view!r} is under neither combine.cross nor combine.singletons."
            )
    if rule.HasField("max_combinations") and not 0 < rule.max_combinations <= MAX_COMBINATIONS:
        raise InvalidArgumentError(f"combine.max_combinations must be from 1 to {MAX_COMBINATIONS:,}.")
    if rule.strategy not in Strategy.values():
        raise InvalidArgumentError("combine.strategy is unknown.")
