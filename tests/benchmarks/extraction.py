"""Reading a message into signals: the median for 100 characters, and linearity up to the size limit."""

import gc
from datetime import date
from functools import partial
from statistics import median

from signal_service.extractor import Extractor, respond
from tests.benchmarks.report import Result, median_ms
from tests.dialogues.script import read_scripts
from tests.dialogues.test_scripts import FOLDER
from tripgraph import atlas
from tripgraph.v1.signal_service_pb2 import ExtractRequest

REPETITIVE = {
    "digits": "1234567890",
    "figures and commas": "1,2,3,",
    "Chinese numerals": "一二三十百千万",
    "letters and digits": "a1b2",
    "one long word": "a",
    "typos": "leavng budgte nigths ",
    "dates": "May 3 to May 9, ",
    "lengths without a pause": "玩三天再多两天",
    "places without a pause": "去上海南京",
    "expenses": "spent $20 on lunch and ",
    "denials": "not no never ",
    "emoji": "😀",
}


def run():
    extractor = Extractor(atlas.load())
    gc.freeze()  # As `serve` does

    def milliseconds(text, repeats):
        request = ExtractRequest(text=text, turn=1)
        return median_ms(lambda: respond(extractor.read(request, date(2026, 3, 2))), repeats)

    chats = {"Chinese": chat_text("zh"), "English": chat_text("en")}
    for language, text in chats.items():
        turn = median(map(partial(milliseconds, repeats=9), text.split("\n")))
        yield Result(f"one turn of {language}, median", turn, "ms")
        messages = (text[at : at + 100] for at in range(0, len(text) - 100, 100))
        typical = median(map(partial(milliseconds, repeats=9), messages))
        yield Result(f"100 characters of {language}, median", typical, "ms", "at most 1 ms", typical <= 1)
    for name, piece in (chats | REPETITIVE).items():
        short, long = (milliseconds((piece * size)[:size], 3) for size in (2_000, 20_000))
        yield Result(f"20,000 characters of {name}", long, "ms", "linear", long < 20 * short, "2,000", short)


def chat_text(language):
    """The labelled journeys' turns end to end, which packs more facts into 100 characters than most messages have."""
    scripts = read_scripts(FOLDER / "cases" / "journeys.jsonl")
    return "\n".join(line.user for script in scripts if script.language == language for line in script.lines)
