"""Every labelled wording, model-written and model-labelled, gives its state."""

from pathlib import Path

import pytest

from tests.dialogues.playing import play
from tests.dialogues.script import read_scripts

FOLDER = Path(__file__).parent
FILES = sorted([*FOLDER.glob("scripts/**/*.txt"), *FOLDER.glob("cases/*.jsonl")])


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FOLDER)))
def test_every_turn_gives_its_labels(path):
    outcomes = [outcome for script in read_scripts(path) for outcome in play(script)]
    assert outcomes
    assert not "\n".join(str(outcome) for outcome in outcomes if outcome.new_misses)
