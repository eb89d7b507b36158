"""A Mermaid flowchart."""

from graph_service.drawing.style import PAINTS, PENS, paint_of
from graph_service.layout.text import one_line
from graph_service.model import is_live
from tripgraph.trip import pick
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH, EDGE_TYPE_CONSTRAINT
from tripgraph.v1.graph_pb2 import Graph

_ARROWS = {EDGE_TYPE_CONSTRAINT: "==>", EDGE_TYPE_CONFLICTS_WITH: "-.-"}
_PLAIN = frozenset(" ,.()'/?!")


def draw_mermaid(graph: Graph) -> str:
    nodes, language = [node for node in graph.nodes if is_live(node)], graph.language_code
    names = {node.id: f"n{index}" for index, node in enumerate(nodes)}
    lines = []
    for node in nodes:
        mark = pick(language, " (locked)", "（已锁定）") if node.locked else ""
        lines.append(f'{names[node.id]}("{_text(node.label)}{mark}"):::{paint_of(node)}')
    for edge in graph.edges:
        if edge.type in PENS and edge.source in names and edge.target in names:
            arrow, verb = _ARROWS.get(edge.type, "-->"), pick(language, *PENS[edge.type].name)
            lines.append(f"{names[edge.source]} {arrow}|{verb}| {names[edge.target]}")
    lines += [f"classDef {name} fill:{p.fill},stroke:{p.stroke},color:{p.text}" for name, p in PAINTS.items()]
    return "\n  ".join(["flowchart RL", *lines]) + "\n"


def _text(label: str) -> str:
    """Writes as an entity code each character that Mermaid could take for syntax, Markdown, HTML or an icon."""
    text = one_line(label)
    return "".join(
        character
        if character.isalnum() or character in _PLAIN or not character.isascii() or text[index : index + 2] == ": "
        else f"#{ord(character)};"
        for index, character in enumerate(text)
    )
