"""Gives each node a column, and a band of rows that it shares only with what hangs on it.

Nodes keep their reading order, so a turn pushes them apart and doesn't shuffle them.
"""

from collections import defaultdict
from typing import NamedTuple

from graph_service.model import Tie
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH

WIDTH, COLUMN_GAP, ROW_GAP, MARGIN = 158, 44, 16, 16


class Spot(NamedTuple):
    column: int
    left: int
    top: int
    middle: int
    bottom: int


def left_of(column: int) -> int:
    return MARGIN + column * (WIDTH + COLUMN_GAP)


def place(heights: dict[str, int], ties: list[Tie], columns: dict[str, int]) -> dict[str, Spot]:
    """`ties` are in the reading order of their sources, and `columns` runs from the goal outward."""
    children = _children(ties, columns)
    bands = {node: height + ROW_GAP for node, height in heights.items()}
    filled: dict[str, int] = {}
    for node in reversed(columns):
        if node in children:
            filled[node] = sum([bands[child] for child in children[node]])
            bands[node] = max(bands[node], filled[node])
    spots, band_tops = {}, {next(iter(columns)): MARGIN - ROW_GAP // 2}
    for node, column in columns.items():
        middle, half = band_tops[node] + bands[node] // 2, heights[node] // 2
        spots[node] = Spot(column, left_of(column), middle - half, middle, middle + half)
        if node in children:
            row = middle - filled[node] // 2
            for child in children[node]:
                band_tops[child], row = row, row + bands[child]
    return spots


def _children(ties: list[Tie], columns: dict[str, int]) -> defaultdict[str, list[str]]:
    """Each node hangs on the first that it leads to in the column before.

    To save crossings, a branch that a long edge leaves comes last, and a conflict follows what it is about.
    """
    parents: dict[str, str] = {}
    about: dict[str, str] = {}
    reaching_far: list[str] = []
    for tie in ties:
        if tie.type == EDGE_TYPE_CONFLICTS_WITH:
            about[tie.source] = tie.target
        elif columns[tie.source] == columns[tie.target] + 1:
            parents.setdefault(tie.source, tie.target)
        else:
            reaching_far.append(tie.source)
    last = {parents[node] for node in reaching_far if columns[node] > 2}
    children = defaultdict(list)
    for node in sorted(parents, key=last.__contains__):
        children[parents[node]].append(node)
    for node, other in about.items():
        while columns[other] > columns[node]:
            other = parents[other]
        if other != node and parents[other] == parents[node]:
            siblings = children[parents[node]]
            siblings.remove(node)
            siblings.insert(siblings.index(other) + 1, node)
    return children
