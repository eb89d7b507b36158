"""Dialogues written a turn a line, with only what each turn changes.

    # a correction replaces the amount | today=2026-03-02
    Rome for 3 days, budget $900 => to=Rome days=3 budget=900 currency=USD
    > What did the hotel cost?
    300 => spent=300
    | sorry, it was 350 => spent=350
    | not 300, 350

`#` starts a dialogue, and `>` is what another assistant said after a turn. A line that starts with `|` is one more
wording, tried from the state before it and then forgotten; with no labels it has those of the `|` line above, and with
an empty `=>` it must change nothing. Labels hold until changed. `-` is unset, `*` is unchecked, and a list has commas.
Everything is unset at first, unless the header says `| loose`, where only what is labelled is checked.
"""

import re
from dataclasses import dataclass, field
from datetime import date

from tripgraph_cli.dialogues import Labels

_SHORT = {"from": "origin", "to": "destinations", "start": "start_date", "end": "end_date", "budget": "budget_total"}
_SHORT["limits"] = "constraints"
_LISTS = ("destinations", "constraints", "conflicts")
_UNSET = {"origin": None, "destinations": [], "days": None, "people": None, "start_date": None, "end_date": None}
_UNSET |= {"budget_total": None, "spent": 0, "pending": 0, "constraints": []}


@dataclass
class Line:
    where: str
    user: str
    expect: dict
    assistant: str | None = None
    is_alternative: bool = False


@dataclass
class Script:
    name: str
    today: date
    language: str = ""
    lines: list[Line] = field(default_factory=list)


def read_scripts(path):
    """The dialogues of a script, or of a JSON Lines file as `tripgraph replay` takes it."""
    return list(_from_json(path) if path.suffix == ".jsonl" else _from_text(path))


def _from_json(path):
    from tripgraph_cli.dialogues import read_dialogues

    for dialogue in read_dialogues(path):
        turns = enumerate(dialogue.turns, 1)
        lines = [Line(f"{dialogue.id}:{at}", turn.user, turn.expect or {}, turn.assistant) for at, turn in turns]
        yield Script(str(dialogue.id), dialogue.today, dialogue.lang, lines)


def _from_text(path):
    scripts, held, last_labels = [], {}, ""
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        where = f"{path}:{number}"
        if line.startswith("#"):
            name, *options = (part.strip() for part in line[1:].split("|"))
            today = next((option[6:] for option in options if option.startswith("today=")), "2026-03-02")
            scripts.append(Script(name, date.fromisoformat(today)))
            held = {} if "loose" in options else _UNSET
        elif line.startswith(">"):
            scripts[-1].lines[-1].assistant = line[1:].strip()
        elif line.strip():
            is_alternative = line.startswith("|")
            text, arrow, labels = line.removeprefix("|").partition("=>")
            labels = last_labels if is_alternative and not arrow else labels
            expect = _changed(held, labels, where)
            held, last_labels = (held, labels) if is_alternative else (expect, "")
            scripts[-1].lines.append(Line(where, text.strip().replace("\\n", "\n"), expect, None, is_alternative))
    return scripts


def _changed(held, labels, where):
    expect = dict(held)
    stray, *pairs = re.split(r"(?:^|\s)([a-z_]+)=", labels.strip())
    for short, value in zip(pairs[::2], map(str.strip, pairs[1::2]), strict=True):
        key = _SHORT.get(short, short)
        if value == "*":
            expect.pop(key, None)
        elif value == "-":
            expect[key] = [] if key in _LISTS else _UNSET.get(key)
        else:
            expect[key] = [item.strip() for item in value.split(",")] if key in _LISTS else value
    try:
        return Labels.model_validate(expect | ({stray: None} if stray else {})).model_dump(exclude_unset=True)
    except ValueError as invalid:
        raise ValueError(f"{where} has a bad label: {invalid}") from None
