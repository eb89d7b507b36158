"""How benchmarks measure and report. Each module in this folder has a `run()` that yields Results."""

import statistics
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """A figure, its target in words, and where there is one its baseline from the same run."""

    name: str
    value: float
    unit: str
    target: str = ""
    met: bool = True
    baseline_name: str = ""
    baseline: float = 0

    def __str__(self):
        line = f"{self.name:<58} {self.value:>10,.2f} {self.unit:<8}"
        if self.baseline:
            line += f" {self.value / self.baseline:.2f} × {self.baseline_name} ({self.baseline:,.2f} {self.unit})"
        return line + (f"  [{'met' if self.met else 'MISSED'}: {self.target}]" if self.target else "")


def median_ms(work, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000
