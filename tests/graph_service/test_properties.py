"""The graph's invariants, over seeded random graphs and seeded random runs of turns and edits."""

import random
from collections import Counter

import pytest

from graph_service.compiler import compile_patch
from graph_service.draft import Draft
from graph_service.editing import translate
from graph_service.model import Tie
from graph_service.topology import rebalance
from graph_service.topology.network import Vertex
from slot_service.advance import advance as fold
from slot_service.slots import project
from slot_service.turn import Policy
from tests.graph_service import invariants
from tests.graph_service.randomness import random_operation, random_signal, random_state, varied
from tests.graph_service.trips import advance, edges_of, graph_of, live
from tripgraph import atlas
from tripgraph.errors import TripgraphError
from tripgraph.v1 import graph_pb2
from tripgraph.v1.graph_pb2 import Graph
from tripgraph.v1.slot_service_pb2 import AdvanceRequest
from tripgraph.v1.state_pb2 import TripState


def take_turn(graph, state, turn, allow_delete):
    """Rebuilds, and checks all that must hold of the result."""
    response = advance(graph, state, turn, allow_delete)
    after, slots = response.graph, project(state)
    invariants.check(after, slots)
    invariants.check_step(graph, response)

    assert advance(graph, state, turn, allow_delete) == response, "the same input gives the same graph"
    unsealed = Graph()
    unsealed.CopyFrom(graph)
    unsealed.seal = 0
    assert advance(unsealed, state, turn, allow_delete) == response, "skipping passes changes nothing"
    assert not compile_patch(Draft(after), slots), "a turn that changes nothing gives an empty patch"
    again = advance(after, state, turn + 1, allow_delete)
    assert again.graph == after and not again.revisions and not again.changes.ByteSize()
    assert list(after.edges) == list(graph_of(state).edges), "the edges don't depend on the way there"
    if not allow_delete:
        assert {node.id for node in graph.nodes} <= {node.id for node in after.nodes}
    return after


@pytest.mark.parametrize("seed", range(40))
def test_invariants_hold_as_a_random_graph_changes(seed):
    rng, graph = random.Random(seed), Graph()
    state = random_state(rng, notes=rng.choice((0, 4, 12, 30)))
    for turn in range(1, 6):
        graph = take_turn(graph, state, turn, allow_delete=seed % 3 > 0)
        state = varied(rng, state)


def test_invariants_hold_on_a_graph_too_large_for_one_search():
    take_turn(Graph(), random_state(random.Random(1), notes=250), 1, allow_delete=True)


@pytest.mark.parametrize("seed", range(40))
def test_rebalancing_twice_changes_nothing(seed):
    graph = graph_of(random_state(random.Random(seed), notes=15))
    vertices = [Vertex.of(node) for node in live(graph).values()]
    again = rebalance(vertices, Draft(graph).stated.values())
    assert again.edges == [Tie.of(edge) for edge in graph.edges]
    assert again.dropped == [Tie.of(edge) for edge in graph.dropped_edges]


def test_the_random_graphs_give_every_pass_work():
    graphs = [graph_of(random_state(random.Random(seed), notes=12)) for seed in range(40)]
    origins = {edge.origin for graph in graphs for edge in edges_of(graph).values()}
    reasons = {edge.dropped for graph in graphs for edge in graph.dropped_edges}
    assert origins == set(graph_pb2.EdgeOrigin.values()) - {0}
    assert reasons == set(graph_pb2.DropReason.values()) - {0, graph_pb2.DROP_REASON_STALE}


@pytest.mark.parametrize("seed", range(12))
def test_invariants_hold_over_a_random_run_of_turns_and_edits(seed):
    rng, policy, taken = random.Random(seed), Policy(atlas.load(), "auto", {}), Counter()
    state = TripState(language_code=rng.choice(("en", "zh")))
    graph = graph_of(state)
    for turn in range(2, 42):
        kind = rng.choice(("chat", "edit"))
        try:
            if kind == "chat":
                signals = [random_signal(rng, turn) for _ in range(rng.randint(1, 3))]
            else:
                signals = translate(graph, state, [random_operation(rng, graph)], turn).signals
            state = fold(AdvanceRequest(state=state, signals=signals, turn=turn, today="2027-01-05"), policy).state
        except TripgraphError:
            continue
        before, graph = graph, take_turn(graph, state, turn, allow_delete=seed % 3 > 0)
        taken[kind] += graph != before
    assert taken["chat"] >= 5 and taken["edit"] >= 5
