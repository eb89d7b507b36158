"""Runs beside a bare AsyncOpenAI loop and bespokelabs-curator, their memory, and sampling from a huge product.

Each runner is warmed up with a small job first, so that none is timed while it imports. The best of three counts.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.benchmarks.report import Result
from tests.reasoning_service.harness import Owner, definition, write_job
from tests.support.deployment import TRIPGRAPH, Server, environment
from tests.support.mock_model import PRICES

PROMPTS, CONCURRENCY, ROUNDS = 2000, 64, 3
CURATOR = "bespokelabs-curator==0.1.31"
CURATOR_VENV = Path(os.environ.get("CURATOR_VENV") or Path(tempfile.gettempdir()) / "tripgraph-curator-venv")
TEMPLATE = "How does villager {{ thing.n }} act at the night market?"
LIMITS = {"concurrency": CONCURRENCY, "max_cost_usd": 1000}


@contextmanager
def talking_to(*command, **options):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options) as process:
        yield process


@contextmanager
def mock_url(latency):
    with talking_to(sys.executable, "-m", "tests.support.mock_model", str(latency)) as process:
        yield process.stdout.readline().strip()


@contextmanager
def baseline(python, runner, url, folder):
    """Yields what times the runner on a number of prompts."""
    script = Path(__file__).with_name("reasoning_baselines.py")
    with (
        (folder / f"{runner}.log").open("w") as log,
        talking_to(python, "-P", script, runner, url, str(CONCURRENCY), folder, stderr=log) as process,
    ):

        def seconds(count):
            print(count, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, (folder / f"{runner}.log").read_text()[-2000:]
            return float(answer)

        yield seconds


@contextmanager
def tripgraph(url, folder):
    """Timed from CreateRun until the last item is committed."""
    with Server(
        folder / "home", "reasoning", secret="s", model="mock", openai_base_url=url, model_prices=PRICES
    ) as server:
        owner = Owner(server.address, "s")
        rule = {"max_combinations": PROMPTS}
        owner.CreateDefinition(definition=definition(template=TEMPLATE, limits=LIMITS, combine=rule))

        def seconds(count):
            owner.load_things(count)
            started = time.perf_counter()
            finished = owner.finish(owner.CreateRun(definition="plain", fresh=True))
            assert finished.metrics.succeeded == finished.metrics.calls == count
            return time.perf_counter() - started

        yield seconds


def curator_python():
    """Curator pins other versions than Tripgraph does, so it gets an environment of its own, on first use."""
    python, stamp = CURATOR_VENV / "bin" / "python", CURATOR_VENV / CURATOR
    if not stamp.exists():
        subprocess.run([sys.executable, "-m", "venv", CURATOR_VENV], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", CURATOR], check=True)
        stamp.touch()
    return python


def best_seconds(latency, *baselines):
    """Tripgraph's time, then each baseline's. They take turns, so that a noisy moment hits all alike."""
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(tempfile.TemporaryDirectory())), stack.enter_context(mock_url(latency))
        runners = [stack.enter_context(tripgraph(url, folder))]
        runners += [stack.enter_context(baseline(python, name, url, folder)) for python, name in baselines]
        for runner in reversed(runners):
            runner(CONCURRENCY)
        rounds = [[runner(PROMPTS) for runner in runners] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def peak_megabytes(count):
    """The resident memory of `tripgraph run` and its children together, from its start to its written file."""
    with tempfile.TemporaryDirectory() as name, mock_url(0) as url:
        folder, peak = Path(name), 0
        job = write_job(folder, count, template=TEMPLATE, limits=LIMITS, combine={"max_combinations": count})
        settings = environment(folder / "home", model="mock", openai_base_url=url, model_prices=PRICES)
        command = psutil.Popen(
            [*TRIPGRAPH, "run", job, "-o", folder / "out.jsonl"], env=settings, stderr=subprocess.DEVNULL
        )
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children()]))
            time.sleep(0.05)
        assert sum(json.loads(line)["ok"] for line in (folder / "out.jsonl").open()) == count
    return peak / 1e6


def sampling_seconds():
    with tempfile.TemporaryDirectory() as name, Server(Path(name) / "home", "reasoning", secret="s") as server:
        owner = Owner(server.address, "s")
        owner.load_things(1000)
        views = [{"view": view, "collection": "things"} for view in ("thing", "b", "c", "d")]
        started = time.perf_counter()
        assert owner.EstimateRun(draft=definition(queries=views)).sampling == "1,000 of 1,000,000,000,000"
        return time.perf_counter() - started


def run():
    ours, bare = best_seconds(0.1, (sys.executable, "bare"))
    yield Result("2,000 prompts at 100 ms latency", ours, "s", "at most 1.10 ×", ours <= 1.1 * bare, "bare loop", bare)
    times = best_seconds(0, (sys.executable, "bare"), (curator_python(), "curator"))
    ours, bare, curator = (PROMPTS / seconds for seconds in times)
    yield Result(
        "2,000 prompts at no latency", ours, "items/s", "at least 1.5 ×", ours >= 1.5 * curator, "curator", curator
    )
    yield Result("2,000 prompts at no latency", ours, "items/s", baseline_name="bare loop", baseline=bare)
    seconds = sampling_seconds()
    yield Result("Sampling and filling 1,000 of 10^12 combinations", seconds, "s", "under 1 s", seconds < 1)
    peak = peak_megabytes(100_000)
    yield Result("Peak memory of a run of 100,000 items, all processes", peak, "MB", "under 300 MB", peak < 300)
