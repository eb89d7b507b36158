"""Labelled dialogues: their file, and the flat state that labels are written against."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from tripgraph.enums import word
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.facts_pb2 import ConstraintKind
from tripgraph.v1.state_pb2 import TripState


class Labels(BaseModel):
    """The state after a turn. A key that is absent is not checked, and null means unset."""

    model_config = ConfigDict(extra="forbid")

    origin: str | None = None
    destinations: list[str] | None = None
    focus: str | None = None
    days: int | None = None
    people: int | None = None
    start_date: str | None = None
    end_date: str | None = None
    constraints: list[str] | None = None
    conflicts: list[str] | None = None
    currency: str | None = None
    budget_total: float | None = None
    spent: float | None = None
    pending: float | None = None
    remaining: float | None = None
    overspent: float | None = None


class DialogueTurn(BaseModel):
    user: str
    assistant: str | None = None
    expect: dict[str, Any] | None = None


class Dialogue(BaseModel):
    id: str | int = ""
    lang: str = ""
    today: date | None = None
    turns: list[DialogueTurn]


def read_dialogues(path: Path) -> list[Dialogue]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InvalidArgumentError(f"{path} is not UTF-8 text.") from None
    dialogues = []
    for number, line in enumerate(lines, 1):
        try:
            dialogues += [Dialogue.model_validate_json(line)] if line.strip() else []
        except ValidationError as invalid:
            raise InvalidArgumentError(
                f"{path}, line {number}, is not one whole dialogue: {first_error(invalid)}"
            ) from None
    if not dialogues:
        raise InvalidArgumentError(f"{path} holds no dialogues.")
    return dialogues


def first_error(invalid: ValidationError) -> str:
    error = invalid.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, error["loc"])), error["msg"]]))


def flat_state(state: TripState) -> dict[str, Any]:
    """Places as the user last spelled them, and money as numbers."""
    budget = state.budget
    amounts = {name: _number(getattr(budget, name)) for name in ("total", "spent", "pending", "remaining", "overspent")}
    return {
        "origin": state.origin.said or state.origin.name or None,
        "destinations": [place.said or place.name for place in state.destinations],
        "focus": state.focus.said or state.focus.name or None,
        "days": state.days or None,
        "people": state.people or None,
        "start_date": state.start_date or None,
        "end_date": state.end_date or None,
        "constraints": list(dict.fromkeys(word(ConstraintKind, limit.kind) for limit in state.constraints)),
        "conflicts": [conflict.id for conflict in state.conflicts],
        "budget": {"currency": budget.currency or None, **amounts},
    }


def _number(text: str) -> int | float | None:
    if not text:
        return None
    amount = Decimal(text)
    return int(amount) if amount == int(amount) else float(amount)
