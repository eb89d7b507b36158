"""The sources that a definition reads: collections, and the caller's trips under names that start with "trip."."""

from tripgraph.v1.definition_pb2 import Definition

TRIP_PREFIX = "trip."


def collections_of(definition: Definition) -> set[str]:
    joined = (join.collection for query in definition.queries for join in query.joins)
    return {definition.subject, *(query.collection for query in definition.queries), *joined} - {""}
