"""The adaptive parameters: the denser and more cyclic a graph is, the harder it is thinned."""

import math
from typing import NamedTuple


class Tuning(NamedTuple):
    sparsity: float
    max_root_incoming: int
    max_a_star_steps: int
    transitive_cutoff: float


def tune(nodes: int, edges: int, nodes_in_cycles: int) -> Tuning:
    density = edges / (nodes * math.log2(nodes + 1))
    cycle_rate = nodes_in_cycles / nodes
    sparsity = _clip(0.38 + 0.24 * math.tanh(density - 1) + 0.36 * cycle_rate, 0, 1)
    return Tuning(
        sparsity=sparsity,
        max_root_incoming=round(_clip(9 - 4 * sparsity, 4, 10)),
        max_a_star_steps=round(_clip(30 + nodes * (0.28 + (1 - sparsity) * 0.35), 20, 96)),
        transitive_cutoff=_clip(0.72 - 0.18 * sparsity, 0.48, 0.9),
    )


def _clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
