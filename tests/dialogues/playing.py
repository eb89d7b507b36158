"""Plays a script, and finds where the state leaves its labels."""

from dataclasses import dataclass

from tests.dialogues.chat import Chat
from tests.dialogues.script import Line
from tripgraph_cli.dialogues import flat_state
from tripgraph_cli.scoring import misses


@dataclass
class Outcome:
    line: Line
    chat: Chat
    misses: list
    # Those of the misses that this turn caused, rather than inherited.
    new_misses: list
    history: list[str]

    def __str__(self):
        return f"{self.line.where}: {self.line.user}\n    " + "; ".join(map(str, self.new_misses))


def play(script):
    chat, said, missed, history = Chat.start(script.today, script.language), None, set(), []
    for line in script.lines:
        after = chat.say(line.user, said)
        found = misses(line.expect, flat_state(after.state))
        yield Outcome(line, after, found, [miss for miss in found if miss.key not in missed], history)
        if not line.is_alternative:
            chat, said, missed = after, line.assistant, {miss.key for miss in found}
            history = [*history, line.user, *([f"> {said}"] if said else [])]
