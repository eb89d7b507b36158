"""The course of each edge: curves between columns, and straight through the gaps between a column's boxes."""

from bisect import bisect
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from graph_service.layout.columns import COLUMN_GAP, ROW_GAP, WIDTH, Spot, left_of
from graph_service.model import Tie
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH

# How far an edge within one column swings out to the right.
BULGE = 30
# Conflicts meet a box below its middle and pass through a gap below its middle, to keep clear of other edges.
_CONFLICT_OFFSET, _CONFLICT_SHIFT = 9, 4
# An edge over more columns than this is one curve, which bounds the size of a path.
_MOST_COLUMNS = 8
_LEVEL = 7

_Point = tuple[int, int]


class Router:
    def __init__(self, spots: dict[str, Spot]) -> None:
        self._spots = spots
        self._columns: defaultdict[int, list[Spot]] = defaultdict(list)
        for spot in sorted(spots.values()):
            self._columns[spot.column].append(spot)

    def path(self, tie: Tie) -> str:
        source, target = self._spots[tie.source], self._spots[tie.target]
        offset, shift = (_CONFLICT_OFFSET, _CONFLICT_SHIFT) if tie.type == EDGE_TYPE_CONFLICTS_WITH else (0, 0)
        start, end = source.middle + offset, target.middle + offset
        if source.column == target.column:
            return f"M{source.left + WIDTH} {start}c{BULGE} 0 {BULGE} {end - start} 0 {end - start}"
        if source.column == target.column + 1:
            return f"M{source.left} {start}{_stretch(-COLUMN_GAP, end - start)}"
        if source.column > target.column:
            return _drawn(self._leftward(source.column, start, target.column, end, shift))
        return _drawn(self._leftward(target.column, end, source.column, start, shift)[::-1])

    def _leftward(self, from_column: int, y: int, to_column: int, to_y: int, shift: int) -> list[_Point]:
        points = [(left_of(from_column), y)]
        if from_column - to_column <= _MOST_COLUMNS:
            for column in range(from_column - 1, to_column, -1):
                y = self._lane(column, y)
                points += [(left_of(column) + WIDTH, y + shift), (left_of(column), y + shift)]
        return [*points, (left_of(to_column) + WIDTH, to_y)]

    def _lane(self, column: int, y: int) -> int:
        """The nearest height at which a line passes the column's boxes."""
        spots, clearance = self._columns[column], ROW_GAP // 2
        index = bisect(spots, y + clearance, key=lambda spot: spot.top) - 1
        if index < 0 or y >= spots[index].bottom + clearance:
            return y
        spot = spots[index]
        return spot.top - clearance if y < spot.middle else spot.bottom + clearance


def _drawn(points: list[_Point]) -> str:
    stretches = [_stretch(x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in pairwise(points)]
    return f"M{points[0][0]} {points[0][1]}{''.join(stretches)}"


@lru_cache(maxsize=1024)
def _stretch(across: int, down: int) -> str:
    """A level line, or a curve whose end is level for an arrowhead to sit on."""
    if not down:
        return f"h{across}"
    bend, level = (COLUMN_GAP // 2, _LEVEL) if across > 0 else (-COLUMN_GAP // 2, -_LEVEL)
    return f"c{bend} 0 {bend} {down} {across - level} {down}h{level}"
