"""Standalone SVG of plain shapes and text, which a browser and a PDF renderer draw alike."""

import re
from collections.abc import Iterator
from html import escape

from graph_service.drawing.style import PAINTS, PENS, paint_of
from graph_service.layout import FONT_SIZE, LINE_HEIGHT, PADDING_X, PADDING_Y
from graph_service.layout.columns import MARGIN
from graph_service.layout.text import one_line, width
from graph_service.model import is_live
from tripgraph.trip import pick
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH, EdgeType
from tripgraph.v1.graph_pb2 import Box, Edge, Graph, Node

_FONTS = "Helvetica, Arial, 'Liberation Sans', 'Noto Sans CJK SC', 'Noto Sans SC', 'PingFang SC', sans-serif"
_PATH = re.compile(r"[Mch\d -]*")
_BASELINE = 13
_LEGEND_FONT, _LEGEND_ROW, _SWATCH = 11, 20, 24
_INK = "#3b4656"


def draw_svg(graph: Graph) -> str:
    nodes = {node.id: node for node in graph.nodes if is_live(node)}
    edges = [e for e in graph.edges if e.type in PENS and e.target in nodes and _PATH.fullmatch(e.path)]
    legend, legend_height = _legend(graph, list(nodes.values()), edges)
    across, down = graph.width, graph.height + legend_height
    title = next(iter(nodes.values()), Node()).label
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {across} {down}"'
        f' font-family="{_FONTS}" font-size="{FONT_SIZE}" role="img">',
        f"<title>{_text(title)}</title>",
        f'<rect width="{across}" height="{down}" fill="#ffffff"/>',
        *(_line(edge.path, edge.type) for edge in edges),
        *_arrowheads(edges, nodes),
        *map(_node, nodes.values()),
        *legend,
        "</svg>\n",
    ]
    return "\n".join(parts)


def _text(words: str) -> str:
    return escape(one_line(words))


def _line(path: str, edge_type: EdgeType.ValueType) -> str:
    pen = PENS[edge_type]
    dashes = f' stroke-dasharray="{pen.dashes}"' if pen.dashes else ""
    return f'<path d="{path}" fill="none" stroke="{pen.colour}" stroke-width="{pen.width}"{dashes}/>'


def _arrowheads(edges: list[Edge], nodes: dict[str, Node]) -> Iterator[str]:
    """One for each node that edges enter, since they all meet at the middle of its right side."""
    colours: dict[str, str] = {}
    for edge in edges:
        if edge.type != EDGE_TYPE_CONFLICTS_WITH:
            colour = PENS[edge.type].colour
            colours[edge.target] = colour if colours.get(edge.target, colour) == colour else _INK
    for node_id, colour in colours.items():
        box = nodes[node_id].box
        yield f'<path d="M{box.x + box.width} {box.y + box.height // 2}l8 -4v8z" fill="{colour}"/>'


def _node(node: Node) -> str:
    box, paint = node.box, PAINTS[paint_of(node)]
    stroke = PAINTS["conflict"].stroke if node.status == graph_pb2.NODE_STATUS_DISPUTED else paint.stroke
    parts = [_card(box, paint.fill, stroke, dashed=node.status == graph_pb2.NODE_STATUS_PROPOSED)]
    for index, line in enumerate(box.lines):
        y = box.y + PADDING_Y + _BASELINE + index * LINE_HEIGHT
        parts.append(f'<text x="{box.x + PADDING_X}" y="{y}" fill="{paint.text}">{_text(line)}</text>')
    if node.locked:
        parts.append(_padlock(box.x + box.width - 12, box.y - 1))
    return f"<g><title>{_text(node.label)}</title>{''.join(parts)}</g>"


def _card(box: Box, fill: str, stroke: str, *, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="4 3"' if dashed else ""
    return (
        f'<rect x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}" rx="{min(7, box.height // 4)}"'
        f' fill="{fill}" stroke="{stroke}"{dashes}/>'
    )


def _padlock(x: int, y: int) -> str:
    return (
        f'<path d="M{x + 2} {y}v-2a2.5 2.5 0 0 1 5 0v2" fill="none" stroke="{_INK}" stroke-width="1.4"/>'
        f'<rect x="{x}" y="{y}" width="9" height="7" rx="1.5" fill="{_INK}"/>'
    )


def _legend(graph: Graph, nodes: list[Node], edges: list[Edge]) -> tuple[list[str], int]:
    """A key to what this drawing uses, in rows under it, and its height."""
    parts, x, y = [], MARGIN, graph.height + 4
    for swatch, names in _legend_entries(nodes, edges):
        name = pick(graph.language_code, *names)
        needed = _SWATCH + round(width(name) * _LEGEND_FONT)
        if x > MARGIN and x + needed > graph.width - MARGIN:
            x, y = MARGIN, y + _LEGEND_ROW
        label = f'<text x="{_SWATCH}" y="10" font-size="{_LEGEND_FONT}" fill="#566070">{name}</text>'
        parts.append(f'<g transform="translate({x} {y})">{swatch}{label}</g>')
        x += needed + 12
    return parts, y + _LEGEND_ROW + 6 - graph.height if parts else 0


def _legend_entries(nodes: list[Node], edges: list[Edge]) -> Iterator[tuple[str, tuple[str, str]]]:
    swatch = Box(width=18, height=12)
    paints, types = {paint_of(node) for node in nodes} - {"intent"}, {edge.type for edge in edges}
    yield from ((_card(swatch, p.fill, p.stroke), p.name) for name, p in PAINTS.items() if name in paints)
    if any(node.status == graph_pb2.NODE_STATUS_PROPOSED for node in nodes):
        yield _card(swatch, "#ffffff", _INK, dashed=True), ("unconfirmed", "待确认")
    if any(node.locked for node in nodes):
        yield _padlock(9, 4), ("locked", "已锁定")
    yield from ((_line("M0 6h18", edge_type), pen.name) for edge_type, pen in PENS.items() if edge_type in types)
