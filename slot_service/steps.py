"""Turns a turn's signals into the steps to apply: answers become what they stand for, and all are put in order."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from slot_service import conflicts, limits, sanitiser
from slot_service.lists import first
from slot_service.reply import questions
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys
from tripgraph.errors import InvalidArgumentError, NotFoundError, TripgraphError
from tripgraph.money import CURRENCIES
from tripgraph.v1 import signal_pb2, state_pb2
from tripgraph.v1.facts_pb2 import SOURCE_EDIT, Evidence
from tripgraph.v1.signal_pb2 import Answer, ConflictCommand, Signal
from tripgraph.v1.state_pb2 import Choice


class Phase(IntEnum):
    """Money may hang on the party, the length or a rate that the same message gives later, so it waits for them."""

    UNLOCK = 0
    PLACES = 1
    TRIP = 2
    RATES = 3
    MONEY = 4
    REST = 5
    ANNOTATIONS = 6


_PHASES = {
    **dict.fromkeys(("origin", "destination", "duration", "dates", "party", "venue", "key_day"), Phase.TRIP),
    **dict.fromkeys(("budget", "expense", "rate"), Phase.MONEY),
    **dict.fromkeys(("mark", "note", "link"), Phase.ANNOTATIONS),
    "default_currency": Phase.RATES,
}


class Step(NamedTuple):
    """`position` is the signal's place in the request. A `strict` step that is refused fails the whole turn."""

    phase: Phase
    kind: str
    signal: Signal
    position: int
    strict: bool = False
    retried: bool = False


def failure(index: int, refusal: RefusedError) -> TripgraphError:
    error = NotFoundError if isinstance(refusal, UnknownError) else InvalidArgumentError
    return error(f"signals[{index}]: {refusal.english}")


def plan(turn: Turn, signals: Sequence[Signal]) -> list[Step]:
    steps: list[Step] = []
    room = _room(signals)
    for index, given in enumerate(signals[: room + 1]):
        signal = _stamped(given, _evidence(turn, given.evidence))
        turn.signal, strict = signal, signal.evidence.source == SOURCE_EDIT
        try:
            if index == room:
                english = f"One turn can change at most {room:,} things; send the rest separately."
                raise RefusedError(keys.GOAL, english, f"一次最多处理{room}项，其余的请分开发。")
            steps += [_step(each, index, strict=strict and each is signal) for each in _meant(turn, signal)]
        except RefusedError as refusal:
            if strict:
                raise failure(index, refusal) from None
            turn.leave_unclear(refusal, signal.evidence)
    if steps and turn.before.HasField("asked"):
        steps += _waiting(turn, steps)
    return sorted(_first_rates_ahead(steps), key=lambda step: step.phase)


def _room(signals: Sequence[Signal]) -> int:
    """How many signals a turn may hold: many more where they only mark up the graph."""
    costly = sum(_PHASES.get(signal.WhichOneof("command") or "") != Phase.ANNOTATIONS for signal in signals)
    return limits.SIGNALS_A_TURN if costly > limits.SIGNALS_A_TURN else limits.ANNOTATIONS_A_TURN


def _step(signal: Signal, index: int, *, strict: bool = False, retried: bool = False) -> Step:
    kind = signal.WhichOneof("command") or ""
    phase = _PHASES.get(kind, Phase.REST)
    if kind in ("origin", "destination") and not strict:
        phase = Phase.PLACES
    elif kind == "mark" and signal.mark.HasField("locked") and not (signal.mark.locked or strict):
        phase = Phase.UNLOCK
    return Step(phase, kind, signal, index, strict, retried)


def _evidence(turn: Turn, given: Evidence) -> Evidence:
    evidence = Evidence()
    evidence.CopyFrom(given)
    evidence.turn = turn.number
    if len(given.words) > limits.WORDS_LENGTH:
        evidence.words, evidence.end = given.words[: limits.WORDS_LENGTH], given.start + limits.WORDS_LENGTH
    return evidence


def _stamped(given: Signal, evidence: Evidence) -> Signal:
    signal = Signal()
    signal.CopyFrom(given)
    signal.evidence.CopyFrom(evidence)
    return signal


def _meant(turn: Turn, signal: Signal) -> list[Signal]:
    match signal.WhichOneof("command"):
        case "answer":
            return _answered(turn, signal.answer)
        case "conflict":
            return _decided(turn, signal.conflict)
        case "rewind" if signal.rewind.steps < 0:
            raise RefusedError(keys.GOAL, "The number of steps can't be negative.", "步数不能是负数。")
        case "rewind":
            return []
        case None:
            raise sanitiser.no_operation(keys.GOAL)
    return [signal]


def _answered(turn: Turn, answer: Answer) -> list[Signal]:
    asked = turn.before.asked
    if not asked.text:
        raise UnknownError(keys.GOAL, "No question is waiting for an answer.", "现在没有等你回答的问题。")
    turn.note(questions.ANSWERED)
    if asked.kind == state_pb2.QUESTION_KIND_CONFLICT:
        conflict = first(turn.before.conflicts, lambda each: keys.conflict(each.id) == asked.key)
        turn.note(conflicts.decided(conflict.id if conflict else ""))
    if not answer.choice_id:
        questions.decline(turn, asked)
        return []
    choice = _choice(asked.choices, answer.choice_id, asked.key)
    if asked.kind == state_pb2.QUESTION_KIND_PROPOSAL:
        turn.evidence.proposal = asked.text[: limits.WORDS_LENGTH]
    remembered = [Signal(default_currency=choice.id)] if answer.remember and choice.id in CURRENCIES else []
    return _adopted(turn, [*choice.signals, *remembered])


def _decided(turn: Turn, command: ConflictCommand) -> list[Signal]:
    key = keys.conflict(command.conflict_id)
    conflict = first(turn.before.conflicts, lambda each: each.id == command.conflict_id)
    if conflict is None:
        raise UnknownError(key, f"No conflict {sanitiser.shown(command.conflict_id)} is open.", "现在没有这个冲突。")
    signals = _choice(conflict.ways_out, command.choice_id, key).signals if command.choice_id else []
    turn.note(conflicts.decided(conflict.id))
    return _adopted(turn, signals)


def _choice(choices: Iterable[Choice], choice_id: str, key: str) -> Choice:
    if choice := first(choices, lambda each: each.id == choice_id):
        return choice
    raise UnknownError(key, f"{sanitiser.shown(choice_id)} is not one of the choices.", "没有这个选项。")


def _adopted(turn: Turn, signals: Iterable[Signal]) -> list[Signal]:
    """A choice's signals cite the answer, but for those that were the traveller's own words to begin with."""
    return [each if each.evidence.words else _stamped(each, turn.evidence) for each in signals]


def _waiting(turn: Turn, steps: list[Step]) -> list[Step]:
    """What the last question held back, unless the traveller has now said it again or answered otherwise."""
    asked, kinds = turn.before.asked, {step.kind for step in steps}
    if questions.ANSWERED in turn.said:
        return []
    defaults = {step.signal.default_currency for step in steps if step.kind == "default_currency"}
    if "expense" not in kinds and (currency := first(asked.choices, lambda choice: choice.id in defaults)):
        return [_step(signal, 0) for signal in currency.signals]
    for held in asked.waiting:
        if held.HasField("expense") and not held.expense.amount.amount:
            _complete(steps, held)
    return [_step(held, 0, retried=True) for held in asked.waiting if held.WhichOneof("command") not in kinds]


def _complete(steps: list[Step], held: Signal) -> None:
    """A bare amount answers "how much was that?", and so is for the same thing."""
    answer = first((step.signal.expense for step in steps if step.kind == "expense"), lambda expense: not expense.label)
    if answer and answer.operation == signal_pb2.EXPENSE_OPERATION_SPEND:
        answer.MergeFrom(held.expense)


def _first_rates_ahead(steps: list[Step]) -> Iterable[Step]:
    """A message often gives a rate after its amount. A second rate for one currency keeps its place."""
    seen = set()
    for step in steps:
        if step.kind == "rate" and step.signal.rate.from_currency not in seen:
            seen.add(step.signal.rate.from_currency)
            yield step._replace(phase=Phase.RATES)
        else:
            yield step
