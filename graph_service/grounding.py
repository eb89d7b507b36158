"""Motif grounding: gives a node its motif type, claim and priority. history.py adds its revisions."""

from graph_service.model import Patch
from tripgraph import keys
from tripgraph.trip import pick
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import NODE_TYPE_BELIEF, NODE_TYPE_CONSTRAINT, NODE_TYPE_PREFERENCE
from tripgraph.v1.graph_pb2 import MotifType, Node

_CLAIMS = {
    graph_pb2.MOTIF_TYPE_EXPECTATION: ("The trip is built around “{}”.", "行程围绕“{}”展开。"),
    graph_pb2.MOTIF_TYPE_HYPOTHESIS: ("A plan must allow for “{}”.", "方案必须考虑“{}”。"),
    graph_pb2.MOTIF_TYPE_BELIEF: ("A plan is better if it heeds “{}”.", "方案最好照顾到“{}”。"),
    graph_pb2.MOTIF_TYPE_COGNITIVE_STEP: ("Planning takes “{}” as given.", "规划以“{}”为前提。"),
}


def ground(patch: Patch, language: str) -> None:
    for node in (*patch.added, *patch.updated):
        node.motif_type = motif = motif_type(node)
        node.claim = pick(language, *_CLAIMS[motif]).format(node.label)
        node.priority = node.importance


def motif_type(node: Node) -> MotifType.ValueType:
    key, node_type = node.key, node.type
    if key == keys.GOAL or node.value.HasField("key_day"):
        return graph_pb2.MOTIF_TYPE_EXPECTATION
    if node_type == NODE_TYPE_CONSTRAINT and key not in (keys.DURATION, keys.DATES):
        return graph_pb2.MOTIF_TYPE_HYPOTHESIS
    if node_type in (NODE_TYPE_PREFERENCE, NODE_TYPE_BELIEF):
        return graph_pb2.MOTIF_TYPE_BELIEF
    return graph_pb2.MOTIF_TYPE_COGNITIVE_STEP
