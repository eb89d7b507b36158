"""Projection and Rebuild, on a typical trip and on graphs grown with notes and the user's own edges."""

import random

from graph_service.draft import DeletePolicy
from graph_service.rebuild import rebuild
from slot_service.slots import project
from tests.benchmarks.report import Result, median_ms
from tests.graph_service.trips import graph_of, italy
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONSTRAINT, EDGE_TYPE_DETERMINE, EDGE_TYPE_ENABLE

_OPENINGS = ("we need", "I would like", "remember", "maybe", "ask about")
_SUBJECTS = (
    "a quiet room", "the night train", "a late breakfast", "museum tickets", "cash for tips", "a pharmacy nearby",
    "step-free streets", "gifts for the office", "the visa papers", "a day in Rome", "batteries", "a free morning",
)  # fmt: skip


def grown(size):
    """The typical trip with notes up to `size` nodes, and one edge of the user's for every three, some in cycles."""
    state, rng = italy(), random.Random(size)
    keys = [f"note:2-{number}" for number in range(size - len(project(state).nodes))]
    for key in keys:
        state.annotations.notes.add(key=key, text=f"{rng.choice(_OPENINGS)} {rng.choice(_SUBJECTS)}")
    for number in range(len(keys) // 3):
        source, target = rng.sample(keys, 2)
        kind = rng.choice((EDGE_TYPE_ENABLE, EDGE_TYPE_CONSTRAINT, EDGE_TYPE_DETERMINE))
        state.annotations.links.add(source_key=source, target_key=target, type=kind, turn=number)
        if number % 5 == 0:
            state.annotations.links.add(source_key=target, target_key=source, type=kind, turn=number + 1)
    return state


def rebuild_ms(before, after, repeats):
    graph, slots = graph_of(before), project(after)
    response = rebuild(graph, slots, 2, DeletePolicy())
    assert response.revisions, "the rebuild must change something"
    return median_ms(lambda: rebuild(graph, slots, 2, DeletePolicy()), repeats)


def adding_a_note_ms(size, repeats):
    """A new node runs every pass: compile, guard, apply, rebalance, layout and concepts."""
    after = grown(size - 1)
    after.annotations.notes.add(key="note:3-1", text="the hostel must have lockers")
    assert len(project(after).nodes) == size
    return rebuild_ms(grown(size - 1), after, repeats)


def run():
    trip = italy()
    nodes = len(project(trip).nodes)
    yield Result(f"project {nodes} slots", median_ms(lambda: project(trip), 500), "ms")
    yield Result(f"rebuild {nodes} nodes after spending", rebuild_ms(trip, italy(spent=1900), 500), "ms")
    small, large = adding_a_note_ms(40, 300), adding_a_note_ms(400, 40)
    yield Result("rebuild 40 nodes after a new note", small, "ms", "at most 2 ms", small <= 2)
    yield Result(
        "rebuild 400 nodes after a new note",
        large,
        "ms",
        "at most 15 × 40 nodes",
        large <= 15 * small,
        "40 nodes",
        small,
    )
