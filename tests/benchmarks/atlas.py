"""The atlas: what loading it costs a fresh process, and how fast names are found."""

import subprocess
import sys
from functools import partial

from tests.benchmarks.report import Result, median_ms
from tripgraph.atlas import load

LOAD = """
import resource, time
started = time.process_time()
from tripgraph.atlas import load
load().find("从上海去京都")
print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
MESSAGES = {
    "Chinese": "我们一家三口国庆从上海出发，先去成都玩三天再到九寨沟，预算一万五，晚上想吃火锅，老人不能爬山。",
    "English": "My wife and I fly from New York to Lisbon in May for ten days, then on to Porto with $4,000 left. ",
}
WORST_CASES = {"names end to end": "上海南京都江堰", "openings of long names": "san new st. la "}


def run():
    yield from loading()
    find = load().find
    for language, message in MESSAGES.items():
        microseconds = 1000 * median_ms(partial(find, (message * 3)[:100]), 500)
        yield Result(f"find, 100 characters of {language}", microseconds, "µs")
    for name, piece in WORST_CASES.items():
        short, long = (median_ms(partial(find, (piece * size)[:size]), 5) for size in (2_000, 20_000))
        yield Result(f"find, 20,000 characters of {name}", long, "ms", "linear", long < 20 * short, "2,000", short)


def loading():
    # A child inherits its parent's peak memory, so a shell forks the interpreter afresh.
    command = ["sh", "-c", '"$0" -c "$1"; :', sys.executable, LOAD]
    seconds, peak = map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    yield Result("import and load, CPU time", seconds, "s", "under 1 s", seconds < 1)
    yield Result("peak memory of a process with the atlas loaded", megabytes, "MB", "under 100 MB", megabytes < 100)
