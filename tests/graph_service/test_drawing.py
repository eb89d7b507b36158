"""Layout, SVG and Mermaid."""

import re
from xml.etree import ElementTree

import pytest

from graph_service.drawing.mermaid import draw_mermaid
from graph_service.drawing.svg import draw_svg
from graph_service.layout.text import width, wrap
from tests.graph_service.trips import advance, graph_of, italy, live, notes, place, state_of

AWKWARD = '<b>"A" & B</b> `x` #1; ]) --> %% fa:fa-car\x00'


def corners(graph):
    return {key: (node.box.x, node.box.y) for key, node in live(graph).items()}


def svg_lines(graph):
    return [text.text for text in ElementTree.fromstring(draw_svg(graph)).iterfind(".//{*}text")]


def test_spending_moves_nothing():
    before = graph_of(italy())
    assert corners(advance(before, italy(spent=2500), 2).graph) == corners(before)


def test_a_new_node_keeps_the_others_in_their_columns_and_order():
    state = italy()
    before = corners(graph_of(state))
    state.annotations.notes.add(key="note:2-1", text="dinner in Florence")
    after = corners(graph_of(state))
    assert all(after[key][0] == x and 0 <= after[key][1] - y <= 66 for key, (x, y) in before.items())
    assert sorted(before, key=before.get) == sorted(before, key=after.get)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_full_trip_is_neither_a_strip_nor_too_wide_for_a_page(language):
    graph = graph_of(italy(language))
    assert graph.width <= 1050 and 0.5 < graph.height / graph.width < 1.5


def test_a_long_edge_passes_between_the_boxes():
    graph = graph_of(italy())
    boxes, passes = [node.box for node in graph.nodes], 0
    for edge in graph.edges:
        x, y = map(int, re.match(r"M(\d+) (\d+)", edge.path).groups())
        for command, figures in re.findall(r"([ch])([-\d ]+)", edge.path):
            *_, across, down = map(int, [*figures.split(), *["0"] * (command == "h")])
            if abs(across) == boxes[0].width:
                passes += 1
                assert not any(box.x == min(x, x + across) and box.y <= y <= box.y + box.height for box in boxes)
            x, y = x + across, y + down
    assert passes >= 3


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("the hotel must have a lift", ["the hotel must", "have a lift"]),
        ("日期：2027年4月10日至4月16日", ["日期：2027年4月", "10日至4月16日"]),
        ("一二三四五六七八九，十", ["一二三四五六七八", "九，十"]),
        ("一" * 40, ["一" * 9, "一" * 9, "一" * 8 + "…"]),
        ("x" * 20, ["x" * 15, "x" * 5]),
        ("two\nlines", ["two lines"]),
    ],
)
def test_text_is_broken_to_fit(text, lines):
    assert wrap(text, 9, 3) == lines
    assert all(width(line) <= 9 for line in lines)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_svg_shows_every_label(language):
    graph = graph_of(italy(language))
    shown = "".join(svg_lines(graph)).replace(" ", "")
    assert all(node.label.replace(" ", "") in shown for node in graph.nodes)


def test_a_rejected_node_is_not_drawn():
    before = graph_of(state_of(destinations=[place("Kyoto")]))
    graph = advance(before, state_of(destinations=[place("Osaka")]), 2, allow_delete=False).graph
    assert all("Osaka" in drawing and "Kyoto" not in drawing for drawing in (draw_svg(graph), draw_mermaid(graph)))


def test_a_users_text_stays_text_in_svg():
    graph = graph_of(state_of(annotations={"notes": notes(AWKWARD)}))
    graph.edges[0].path = '"/><script/>'
    tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(draw_svg(graph)).iter()}
    assert tags <= {"svg", "title", "rect", "path", "g", "text"}
    assert '<b>"A" & B</b>' in " ".join(svg_lines(graph))


def test_a_users_text_stays_text_in_mermaid():
    lines = draw_mermaid(graph_of(state_of(annotations={"notes": notes(AWKWARD)}))).splitlines()
    assert lines[:2] == ["flowchart RL", '  n0("Plan a trip"):::intent']
    label = re.fullmatch(r'  n1\("((?:[\w /)]|#\d+;)*)"\):::requirement', lines[2])[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == AWKWARD[:-1]
    assert lines[3] == "  n1 -->|determines| n0"
