"""A layered layout: the goal on the left, and each node one column beyond the furthest that it leads to."""

from graph_service.layout.columns import MARGIN, WIDTH, place
from graph_service.layout.routes import BULGE, Router
from graph_service.layout.text import wrap
from graph_service.model import Tie
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH
from tripgraph.v1.graph_pb2 import Graph, Node

FONT_SIZE, LINE_HEIGHT, PADDING_X, PADDING_Y = 13, 17, 12, 8
_MOST_LINES = 3


def fit_label(node: Node, before: Node | None) -> None:
    """Sizes a node's box for its label. It stays where it was until the graph is laid out again."""
    box, lines = node.box, wrap(node.label, (WIDTH - 2 * PADDING_X) / FONT_SIZE, _MOST_LINES)
    box.lines[:] = lines
    height = len(lines) * LINE_HEIGHT + 2 * PADDING_Y
    # An even height puts the middle on a whole pixel, so level edges are straight.
    box.width, box.height = WIDTH, height + height % 2
    if before is not None:
        box.x, box.y = before.box.x, before.box.y


def lay_out(graph: Graph, nodes: dict[str, Node], ties: list[Tie], depths: dict[str, int]) -> list[str]:
    """Places each box in the column of its depth, sizes the drawing, and gives each edge's path."""
    boxes = {node_id: node.box for node_id, node in nodes.items()}
    spots = place({node_id: box.height for node_id, box in boxes.items()}, ties, depths)
    for node_id, spot in spots.items():
        box = boxes[node_id]
        box.x, box.y = spot.left, spot.top
    router = Router(spots)
    has_arcs = EDGE_TYPE_CONFLICTS_WITH in [tie.type for tie in ties]
    graph.width = max(spots.values()).left + WIDTH + MARGIN + BULGE * has_arcs
    graph.height = max([spot.bottom for spot in spots.values()]) + MARGIN
    return [router.path(tie) for tie in ties]
