"""Each formula against values worked out on paper."""

from pytest import approx

from graph_service.model import Tie
from graph_service.topology.anchoring import Anchors, travel_cost
from graph_service.topology.cycles import keep_score
from graph_service.topology.meaning import Sense, lexical_penalty, sense_penalty, slot_distance, terms
from graph_service.topology.network import Network, Vertex
from graph_service.topology.reduction import is_spared
from graph_service.topology.tuning import tune
from tripgraph.v1 import graph_pb2 as pb
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONSTRAINT as CONSTRAINS
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_DETERMINE as DETERMINES
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_ENABLE as ENABLES
from tripgraph.v1.annotations_pb2 import NODE_TYPE_BELIEF, NODE_TYPE_CONSTRAINT, NODE_TYPE_FACT


def tie(kind, confidence, source="a", target="b"):
    return Tie(source, target, kind, confidence, pb.EDGE_ORIGIN_USER)


def limit_of(*families):
    return Sense(NODE_TYPE_CONSTRAINT, families)


def vertex(name, *families, label="", kind=NODE_TYPE_CONSTRAINT, **fields):
    return Vertex.of(pb.Node(id=name, key=f"note:{name}", type=kind, families=families, label=label, **fields))


GOAL = Vertex.of(
    pb.Node(id="goal", key="slot:goal", type=NODE_TYPE_BELIEF, importance=1, families=[pb.FAMILY_GOAL], computed=True)
)


def test_travel_cost():
    assert travel_cost(tie(DETERMINES, 0.8)) == approx(1.15)  # 1.08 + 0.35 × 0.2
    assert travel_cost(tie(ENABLES, 0.6)) == approx(1.09)  # 0.95 + 0.35 × 0.4
    assert travel_cost(tie(CONSTRAINS, 1)) == approx(0.88)


def test_tuning_at_a_density_of_one():
    # 60 edges on 15 nodes, over 15 × log2(16), leave the sparsity at 0.38.
    # The steps are 30 + 15 × (0.28 + 0.62 × 0.35), which is 37.455.
    assert tune(15, 60, 0) == approx((0.38, 7, 37, 0.6516))


def test_tuning_of_a_sparse_graph():
    # The density is 31 / 155, and tanh(-0.8) is -0.66404. The steps are 47.14, and the root's edges 8.12.
    assert tune(31, 31, 0) == approx((0.22063, 8, 47, 0.68029), abs=1e-5)


def test_tuning_of_a_dense_tangle():
    # The density is 2, and tanh(1) is 0.76159. Every node is on a cycle, which adds 0.36.
    assert tune(15, 120, 15) == approx((0.92278, 5, 35, 0.55390), abs=1e-5)


def test_the_steps_of_a_search_are_capped():
    assert tune(400, 400, 0).max_a_star_steps == 96


def test_keep_score():
    plain, risky = vertex("a", importance=0.4), vertex("r", importance=0.8, layer=pb.LAYER_RISK)
    network = Network([GOAL, plain, vertex("b", importance=0.6), risky], [])
    assert keep_score(network, tie(DETERMINES, 0.5)) == approx(0.895)  # 0.12 + 0.45 + 0.65 × 0.5
    assert keep_score(network, tie(ENABLES, 0.5), touched=True) == approx(1.535)  # 0.44 + 0.45 + 0.325 + 0.32
    # 0.92 + 0.9 + 0.65 × 0.9, with 0.26 for the root and 0.32 for the risk.
    assert keep_score(network, tie(CONSTRAINS, 1, "r", "goal")) == approx(2.985)


def test_lexical_penalty_is_one_less_jaccard():
    assert terms("The hotels must have 2 lifts") == {"hotel", "lift"}
    assert terms("酒店電梯") == {"酒店", "店电", "电梯"}
    assert lexical_penalty(terms("hotel lift"), terms("a central hotel")) == approx(2 / 3)
    assert lexical_penalty(terms("hotel"), terms("hotels")) == 0
    assert lexical_penalty(terms("42"), terms("")) == 1


def test_slot_distance():
    lodging = limit_of(pb.FAMILY_LODGING)
    assert slot_distance(lodging, lodging) == 0
    assert slot_distance(limit_of(pb.FAMILY_SIGHTS), limit_of(pb.FAMILY_ACTIVITY)) == 0.04
    assert slot_distance(lodging, limit_of(pb.FAMILY_MONEY)) == 0.18
    assert slot_distance(lodging, limit_of()) == 0.22
    assert slot_distance(lodging, limit_of(pb.FAMILY_LANGUAGE)) == 0.32
    assert slot_distance(limit_of(pb.FAMILY_LANGUAGE, pb.FAMILY_LODGING), lodging) == 0


def test_type_and_risk_penalties():
    lodging, health = limit_of(pb.FAMILY_LODGING), limit_of(pb.FAMILY_HEALTH)
    assert sense_penalty(lodging, lodging) == approx(-0.06)
    assert sense_penalty(lodging, lodging._replace(type=NODE_TYPE_FACT)) == approx(0.06)
    assert sense_penalty(health, health) == approx(-0.06)
    assert sense_penalty(health, lodging) == approx(0.46)  # 0.32 - 0.06 + 0.20


def test_the_anchor_with_the_lowest_score_wins():
    note = vertex("note", pb.FAMILY_LODGING, label="hotel lift")

    def best(label):
        near = vertex("near", pb.FAMILY_LODGING, label="ryokan")
        far = vertex("far", pb.FAMILY_LODGING, label=label, kind=NODE_TYPE_FACT)
        ties = [tie(CONSTRAINS, 1, "near", "goal"), tie(CONSTRAINS, 1, "far", "near")]
        return Anchors(Network([GOAL, near, far, note], ties), tune(4, 2, 0)).best(note, may_use_root=True)

    # The root scores 1.38, `near` 0.0352 + 1 - 0.06, and `far` 0.0704 + 0.06 and its lexical penalty.
    # So `far` wins from a Jaccard of 0.1552, which lies between a seventh and a sixth.
    assert best("hotel one two six ten") == "far"
    assert best("hotel one two six ten nine") == "near"


def test_reduction_spares_enabling_and_constraining_edges_from_the_cutoff_up():
    tuning = tune(15, 60, 0)._replace(transitive_cutoff=0.65)
    assert is_spared(tie(ENABLES, 0.65), tuning) and is_spared(tie(CONSTRAINS, 0.65), tuning)
    assert not is_spared(tie(CONSTRAINS, 0.64), tuning) and not is_spared(tie(DETERMINES, 1), tuning)
