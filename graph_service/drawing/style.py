"""The colours and names that both kinds of drawing use."""

from typing import NamedTuple

from tripgraph.v1 import annotations_pb2, graph_pb2
from tripgraph.v1.graph_pb2 import Node


class Paint(NamedTuple):
    fill: str
    stroke: str
    text: str
    name: tuple[str, str]


class Pen(NamedTuple):
    colour: str
    width: float
    dashes: str
    name: tuple[str, str]


PAINTS = {
    "intent": Paint("#1f3a5f", "#1f3a5f", "#ffffff", ("goal", "目标")),
    "requirement": Paint("#eaf1fb", "#8fadd6", "#1c2b40", ("requirement", "需求")),
    "preference": Paint("#eaf6ee", "#86bf9a", "#1b3a27", ("preference", "偏好")),
    "risk": Paint("#fdf3e1", "#dfae58", "#4a3208", ("risk", "风险")),
    "conflict": Paint("#fdeceb", "#c8372d", "#7c1d16", ("conflict", "冲突")),
    "paused": Paint("#f4f5f7", "#c3c8d0", "#69717d", ("paused", "已暂停")),
}
PENS = {
    annotations_pb2.EDGE_TYPE_DETERMINE: Pen("#8b97a8", 1.2, "", ("determines", "决定")),
    annotations_pb2.EDGE_TYPE_ENABLE: Pen("#4f9d6b", 1.2, "", ("enables", "支持")),
    annotations_pb2.EDGE_TYPE_CONSTRAINT: Pen("#b9801f", 1.7, "", ("constrains", "限制")),
    annotations_pb2.EDGE_TYPE_CONFLICTS_WITH: Pen("#c8372d", 1.3, "4 3", ("conflicts with", "相冲突")),
}
_LAYERS = {graph_pb2.LAYER_INTENT: "intent", graph_pb2.LAYER_PREFERENCE: "preference", graph_pb2.LAYER_RISK: "risk"}


def paint_of(node: Node) -> str:
    if node.paused:
        return "paused"
    return "conflict" if node.value.HasField("conflict_id") else _LAYERS.get(node.layer, "requirement")
