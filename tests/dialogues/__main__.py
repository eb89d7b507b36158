"""Scores scripts in this process: `python -m tests.dialogues FILE... [--misses [KEY...]]`."""

import argparse
from pathlib import Path

from tests.dialogues.playing import play
from tests.dialogues.script import read_scripts
from tripgraph_cli.scoring import Score

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", type=Path)
parser.add_argument("--misses", nargs="*", metavar="KEY", help="show the turns that go wrong, or those for some keys")
parser.add_argument("--context", type=int, default=0, metavar="N", help="show the N lines before each")
parser.add_argument("--signals", action="store_true", help="show each one's rules and reply")
options = parser.parse_args()

for path in options.files:
    score = Score()
    for outcome in (outcome for script in read_scripts(path) for outcome in play(script) if outcome.line.expect):
        score.add(outcome.misses)
        keys = {miss.key for miss in outcome.new_misses}
        if options.misses is not None and keys & set(options.misses or keys):
            print(outcome)
            for earlier in outcome.history[-options.context :] if options.context else ():
                print(f"    after: {earlier}")
            if options.signals:
                rules = [f"{signal.evidence.rule}({signal.evidence.words})" for signal in outcome.chat.signals]
                print(f"    rules: {' '.join(rules)}\n    reply: {outcome.chat.reply}")
    print(f"{path}: {score}")
