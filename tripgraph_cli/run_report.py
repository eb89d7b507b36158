"""Runs, items and estimates as text for a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal

from tripgraph.enums import word
from tripgraph.v1 import run_pb2
from tripgraph.v1.run_pb2 import Estimate, Item, Run
from tripgraph.v1.run_service_pb2 import ItemPair
from tripgraph_cli.chat import printable

# By the limit that a run's reason names.
_WAYS_PAST = {
    "(max_cost_usd)": " --max-cost USD",
    "(total_cost_usd)": " --total-cost USD",
    "(max_minutes)": " --max-minutes N",
    "key's ceiling": ", after tripgraph keys ceiling NAME USD",
}


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def usd(amount: str) -> str:
    """In cents, or to two digits where it is less than ten of them."""
    value = Decimal(amount)
    return f"${value:,.{max(2, 1 - value.adjusted())}f}" if value else "$0"


def run_line(run: Run) -> str:
    metrics, state = run.metrics, word(run_pb2.RunState, run.state).replace("_", " ")
    done = f"{metrics.succeeded:,} of {metrics.total:,} done"
    counts = [f"{count:,} {name}" for name in ("reused", "failed") if (count := getattr(metrics, name))]
    sampled = [f"sampled {run.sampling}"] * bool(run.sampling)
    figures = ", ".join([done, *counts, *sampled, usd(metrics.cost_usd), duration(metrics.elapsed_seconds)])
    return f"{run.id}  {run.definition} v{run.version}  {state}: {figures}"


def run_text(run: Run) -> str:
    lines = [run_line(run), run.reason]
    if Decimal(run.metrics.unconfirmed_cost_usd):
        lines.append(f"Calls whose cost went unreported may add up to {usd(run.metrics.unconfirmed_cost_usd)}.")
    if run.state in (run_pb2.RUN_STATE_PAUSED, run_pb2.RUN_STATE_FAILED):
        way = next((way for limit, way in _WAYS_PAST.items() if limit in run.reason), "")
        lines.append(f"To go on: tripgraph runs resume {run.id}{way}")
    elif run.state == run_pb2.RUN_STATE_COMPLETED and run.metrics.failed:
        lines += [f"Latest error: {error.message}" for error in run.errors[:1]]
        lines.append(f"To try the failed again: tripgraph runs retry {run.id}")
    return printable("\n".join(filter(None, lines)))


def item_text(item: Item) -> str:
    return printable(f"--- Item {item.number} ---\n{item.prompt}\n→ {_outcome(item)}")


def pair_text(pair: ItemPair) -> str:
    inputs = pair.item.inputs_json or pair.other.inputs_json
    return printable(f"{inputs}\n- {_outcome(pair.item)}\n+ {_outcome(pair.other)}")


def _outcome(item: Item) -> str:
    return item.error or item.output_json or item.text or ("(not run yet)" if item.number else "(not in this run)")


def estimate_text(estimate: Estimate) -> str:
    priced = estimate.cost_usd and f"about {usd(estimate.cost_usd)}, at worst {usd(estimate.worst_cost_usd)}"
    figures = {
        "Views": ", ".join(f"{view.name} ({view.row_count:,})" for view in estimate.views),
        "Combinations": f"{estimate.sampling}, sampled" if estimate.sampling else f"{estimate.combinations:,}",
        "Reusable": f"{estimate.reusable:,}",
        "Model": estimate.model or "none is set",
        "Tokens": f"about {estimate.input_tokens:,} in, {estimate.output_tokens:,} out",
        "Cost": priced or "unknown",
        "Time": f"about {duration(estimate.seconds)}",
    }
    lines = [f"{name:<14}{value}" for name, value in figures.items()]
    lines += [f"{'Note':<14}{warning}" for warning in estimate.warnings]
    for item in estimate.samples:
        lines += [f"\n--- Prompt {item.number} ---", *([f"[system] {item.system}"] * bool(item.system)), item.prompt]
    return printable("\n".join(lines))


@contextmanager
def progress_bar() -> Iterator[Callable[[Run], None]]:
    """Yields what draws a run's progress on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    with Progress(BarColumn(), TextColumn("{task.description}"), console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")

        def show(run: Run) -> None:
            metrics = run.metrics
            parts = [
                f"{metrics.processed:,}/{metrics.total:,}",
                f"{usd(metrics.cost_usd)} of {usd(run.limits.max_cost_usd)}",
            ]
            parts += [f"{metrics.failed:,} failed"] * bool(metrics.failed)
            parts += [f"{duration(metrics.remaining_seconds)} left"] * metrics.HasField("remaining_seconds")
            bar.update(task, total=metrics.total, completed=metrics.processed, description="  ".join(parts))

        yield show
