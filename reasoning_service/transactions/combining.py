"""Which combinations of rows are taken. A combination is its place in the cross product, which is never built."""

import heapq
import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from tripgraph.v1 import definition_pb2
from tripgraph.v1.definition_pb2 import Combine

DEFAULT_COMBINATIONS = 1000
MAX_COMBINATIONS = 1_000_000


def choose(rule: Combine, sizes: Sequence[int], priorities: Sequence[Sequence[float]], sample: int) -> Sequence[int]:
    """The places that a run takes, in its order. A sample is part of the full run, and of any larger sample."""
    total = math.prod(sizes)
    count = min(total, rule.max_combinations or DEFAULT_COMBINATIONS)
    places: Sequence[int]
    if rule.strategy == definition_pb2.STRATEGY_PRIORITY_SAMPLING:
        places = list(islice(_by_priority(sizes, priorities, rule.prefer_lower), count))
        return places[: sample or count]
    if rule.strategy == definition_pb2.STRATEGY_RANDOM_SAMPLING:
        places = _drawn(total, count, rule.seed)
    else:
        places = sorted(_drawn(total, count, rule.seed)) if count < total else range(total)
    if 0 < sample < count:
        return [places[index] for index in sorted(_drawn(count, sample, rule.seed))]
    return places


def rows_at(place: int, sizes: Sequence[int]) -> list[int]:
    """The row of each view. The last view changes fastest."""
    rows = []
    for size in reversed(sizes):
        place, row = divmod(place, size)
        rows.append(row)
    return rows[::-1]


def _drawn(total: int, count: int, seed: int) -> list[int]:
    """The start of a shuffle of range(total), of which only the swapped places are kept."""
    draw = random.Random(seed).randrange
    swapped: dict[int, int] = {}
    drawn = []
    for index in range(count):
        other = draw(index, total)
        drawn.append(swapped.get(other, other))
        swapped[other] = swapped.pop(index, index)
    return drawn


def _by_priority(sizes: Sequence[int], priorities: Sequence[Sequence[float]], prefer_lower: bool) -> Iterator[int]:
    """Best sum first. Each view's rows are ranked, and a combination is reached from the one a rank above it."""
    if 0 in sizes:
        return
    sign = 1 if prefer_lower else -1
    strides = [math.prod(sizes[index + 1 :]) for index in range(len(sizes))]
    ranked = [
        sorted((sign * values[row] if values else 0, row * stride) for row in range(size))
        for size, values, stride in zip(sizes, priorities, strides, strict=True)
    ]

    def entry(ranks: tuple[int, ...], first_movable: int) -> tuple[float, int, tuple[int, ...], int]:
        picked = [rows[rank] for rows, rank in zip(ranked, ranks, strict=True)]
        return sum(cost for cost, _ in picked), sum(offset for _, offset in picked), ranks, first_movable

    frontier = [entry((0,) * len(sizes), 0)]
    while frontier:
        _, place, ranks, first_movable = heapq.heappop(frontier)
        yield place
        for view in range(first_movable, len(sizes)):
            if ranks[view] + 1 < sizes[view]:
                heapq.heappush(frontier, entry((*ranks[:view], ranks[view] + 1, *ranks[view + 1 :]), view))
