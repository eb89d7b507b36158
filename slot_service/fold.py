"""Applies a turn's steps to the state. Each step is applied whole or not at all."""

from collections.abc import Callable, Sequence
from typing import Any

from slot_service import conflicts, facts, limits, sanitiser, steps
from slot_service.lists import take
from slot_service.money import amounts, budget, corrections, expenses, rates
from slot_service.reply import changes, questions, statement
from slot_service.steps import Phase, Step
from slot_service.trip import annotations, areas, dates, destinations, duration, party, pins, stays, wishes
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.v1 import state_pb2
from tripgraph.v1.signal_pb2 import Doubt, Inquiry, MarkCommand, Signal
from tripgraph.v1.state_pb2 import Choice

_READINGS_TO_OFFER = 4
_REBOOK = "rebook"
_RESUMED_BY = {
    "origin": keys.ORIGIN,
    "dates": keys.DATES,
    "party": keys.PEOPLE,
    "budget": keys.BUDGET,
    "duration": keys.DURATION,
}
_CITED = ("days", "people", "start_date", "end_date")


def fold(turn: Turn, signals: Sequence[Signal]) -> Turn:
    planned = steps.plan(turn, signals)
    result = _run(turn.fork(), planned, guarded=False)
    from_chat = any(not step.strict for step in planned)
    if from_chat and turn.state.annotations.locked_keys and _broken_lock(turn, result):
        # Only now is it worth finding out which steps are to blame.
        result = _run(turn.fork(), planned, guarded=True)
    if any(question and question.kind == state_pb2.QUESTION_KIND_LOCKED for _, question in result.unclear):
        # A way out that a lock blocks leaves its conflict open.
        result.said = frozenset(said for said in result.said if not said.startswith(conflicts.decided("")))
    conflicts.review(result)
    if planned or result.said:
        annotations.prune(result)
    return result


def _run(turn: Turn, planned: Sequence[Step], *, guarded: bool) -> Turn:
    def within(first: Phase, last: Phase) -> list[Step]:
        return [step for step in planned if first <= step.phase <= last]

    _annotate(turn, within(Phase.UNLOCK, Phase.UNLOCK))
    early, late = within(Phase.PLACES, Phase.TRIP), within(Phase.RATES, Phase.REST)
    for step in early:
        turn = _attempt(turn, step, guarded=guarded)
    if early:
        _settle_trip(turn)
    amounts.adopt_currency(turn, [step.signal for step in late])
    for step in late:
        turn = _attempt(turn, step, guarded=guarded)
    if rates.KEY in turn.said and not turn.is_edit and all(step.kind != "expense" for step in late):
        turn = _attempt(turn, Step(Phase.MONEY, _REBOOK, turn.signal, 0), guarded=guarded)
    _annotate(turn, within(Phase.ANNOTATIONS, Phase.ANNOTATIONS))
    amounts.adopt_currency(turn, [])
    areas.settle_focus(turn)
    _drop_stale_evidence(turn)
    return turn


def _attempt(turn: Turn, step: Step, *, guarded: bool) -> Turn:
    # A strict step that is refused fails the whole turn, so there is nothing to go back to.
    trial = turn if step.strict else turn.fork()
    trial.signal = step.signal
    try:
        _apply(trial, step)
        if guarded and not trial.is_edit:
            _guard_locks(turn, trial, step)
    except RefusedError as refusal:
        _refuse(turn, step, refusal)
        return turn
    return trial


def _refuse(turn: Turn, step: Step, refusal: RefusedError) -> None:
    if step.strict:
        raise steps.failure(step.position, refusal) from None
    if not (step.retried and refusal.key == turn.before.asked.key):
        turn.leave_unclear(refusal, step.signal.evidence)


def _annotate(turn: Turn, planned: Sequence[Step]) -> None:
    if not planned:
        return
    sheet = annotations.Sheet(turn)
    for step in planned:
        turn.signal = step.signal
        try:
            getattr(sheet, step.kind)(getattr(step.signal, step.kind))
        except RefusedError as refusal:
            _refuse(turn, step, refusal)
    sheet.save()
    _follow_budget(turn)  # It may just have been unlocked.


def _apply(turn: Turn, step: Step) -> None:
    if step.kind == _REBOOK:
        corrections.rebook_at_new_rate(turn)
        return
    _HANDLERS[step.kind](turn, getattr(step.signal, step.kind))
    if step.kind in ("destination", "duration"):
        sanitiser.day_count(max(stays.own_days(turn.state), stays.current_total(turn.state), 1))
    if not turn.is_edit and step.kind in _RESUMED_BY and not step.signal.duration.HasField("place"):
        take(turn.state.annotations.paused_keys, _RESUMED_BY[step.kind].__eq__)


def _settle_trip(turn: Turn) -> None:
    """Brings into line all that follows from the places, days, dates and party that the turn gave."""
    areas.settle(turn)
    stays.inherit(turn)
    dates.measure(turn)
    stays.reconcile(turn)
    dates.derive(turn)
    _follow_budget(turn)


def _follow_budget(turn: Turn) -> None:
    state = turn.state
    if state.budget.each:
        cause = state.evidence.get("people" if state.people != turn.before.people else "days")
        turn.signal = Signal(evidence=cause) if cause and cause.turn == turn.number else turn.signal
        try:
            budget.follow(turn)
        except RefusedError as refusal:
            turn.leave_unclear(refusal, turn.evidence)


def _drop_stale_evidence(turn: Turn) -> None:
    state = turn.state
    for name in list(state.evidence):
        if not (getattr(state, name) if name in _CITED else state.budget.total or state.budget.each):
            del state.evidence[name]


def _broken_lock(old: Turn, new: Turn) -> tuple[str, facts.Fact] | None:
    """The first value that is locked both before and after, and yet differs."""
    atlas, still_locked = old.policy.atlas, set(new.state.annotations.locked_keys)
    earlier, later = facts.of_trip(old.state, atlas), facts.of_trip(new.state, atlas)
    for key in old.state.annotations.locked_keys:
        if key in still_locked and key in earlier and facts.differ(earlier[key], later.get(key)):
            return key, earlier[key]
    return None


def _guard_locks(turn: Turn, trial: Turn, step: Step) -> None:
    old, new = turn.fork(), trial.fork()
    if step.phase <= Phase.TRIP:
        _settle_trip(old)
        _settle_trip(new)
    if broken := _broken_lock(old, new):
        key, fact = broken
        name = facts.called(key, fact, turn.language)
        english, chinese = f"You locked {name}, so I left that unchanged.", f"{name}已锁定，没有改动。"
        signals = [Signal(mark=MarkCommand(key=key, locked=False)), step.signal]
        question = turn.confirm(key, f"{english} Unlock it and make the change?", f"{chinese}要解锁并修改吗？", signals)
        question.kind = state_pb2.QUESTION_KIND_LOCKED
        raise RefusedError(key, english, chinese, question)


def _inquire(turn: Turn, inquiry: Inquiry) -> None:
    turn.inquiries += (inquiry,)
    if areas.listed(turn.state, inquiry.place.id):
        turn.last_named = inquiry.place.id


def _doubt(turn: Turn, doubt: Doubt) -> None:
    choices: list[Choice] = []
    for reading in doubt.readings[:_READINGS_TO_OFFER]:
        if reading.WhichOneof("command") in _HANDLERS.keys() - {"doubt"} and (outcome := _outcome(turn, reading)):
            choices.append(Choice(id=str(len(choices) + 1), text=outcome, signals=[reading]))
    raise questions.doubt(turn, doubt.key[: limits.NAME_LENGTH], choices)


def _outcome(turn: Turn, reading: Signal) -> str:
    """What a reading would change, in words."""
    trial = Turn(turn.policy, turn.number, turn.today, turn.language, turn.state, turn.state, turn.older_entries).fork()
    trial.entries = turn.entries
    signal = Signal()
    signal.CopyFrom(reading)
    signal.ClearField("evidence")
    trial = _run(trial, steps.plan(trial, [signal]), guarded=False)
    return statement.outcome(trial, changes.between(turn.state, trial.state, turn.policy.atlas))


_HANDLERS: dict[str, Callable[[Turn, Any], None]] = {
    "origin": destinations.set_origin,
    "destination": destinations.change,
    "duration": duration.change,
    "dates": dates.change,
    "party": party.change,
    "budget": budget.change,
    "expense": expenses.change,
    "rate": rates.set_rate,
    "default_currency": budget.set_default_currency,
    "constraint": wishes.change_constraint,
    "preference": wishes.change_preference,
    "venue": wishes.change_venue,
    "key_day": wishes.change_key_day,
    "pin": pins.change,
    "inquiry": _inquire,
    "doubt": _doubt,
}
