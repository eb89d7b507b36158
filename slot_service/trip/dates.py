"""The first and last day, and how they and the length follow each other."""

from datetime import date, timedelta

from slot_service import limits, sanitiser
from slot_service.trip import stays
from slot_service.turn import RefusedError, Turn
from tripgraph import keys, wording
from tripgraph.v1 import signal_pb2, state_pb2
from tripgraph.v1.signal_pb2 import DatesCommand, DurationCommand, Signal
from tripgraph.v1.state_pb2 import Choice

_START = "start_date"
_END = "end_date"
_RANGE = "range"
_LONGEST_LIKELY = 300
_WORDING = {signal_pb2.BOUNDARY_INCLUSIVE: "inclusive", signal_pb2.BOUNDARY_EXCLUSIVE: "exclusive"}


def change(turn: Turn, command: DatesCommand) -> None:
    if not command.ListFields() or command == DatesCommand(move_trip=True):
        raise sanitiser.no_operation(keys.DATES)
    state = turn.state
    if command == DatesCommand(month=command.month):
        _remember_month(turn, command.month)
        return
    turn.note(keys.DATES)
    if command.clear:
        _clear(turn, _START, _END)
        state.memory.ClearField("month")
    if command.shift_days:
        _shift_trip(turn, command.shift_days)
    start = _given(turn, command.start_date, state.start_date, command.shift_start_days)
    end = _given(turn, command.end_date, state.end_date, command.shift_end_days)
    if start and not end:
        _move_start(turn, start, whole_trip=command.move_trip)
    elif end and not start and command.move_trip and state.end_date:
        _shift_trip(turn, (end - date.fromisoformat(state.end_date)).days)
    elif end:
        _set_end(turn, start, end)
    if command.boundary in _WORDING:
        turn.note(_WORDING[command.boundary], _RANGE)


def _remember_month(turn: Turn, month: int) -> None:
    if not 1 <= month <= 12:
        raise RefusedError(keys.DATES, f"There is no month {month}.", f"没有{month}月。")
    turn.state.memory.month = month


def forget_length(turn: Turn) -> None:
    """With no length, only one date can stand."""
    _clear(turn, _END if turn.state.memory.start_stated else _START)


def measure(turn: Turn) -> None:
    """Takes the length from a range of dates that this turn gave or changed."""
    state, memory = turn.state, turn.state.memory
    count_said = keys.DURATION in turn.said
    if _RANGE not in turn.said or not (memory.start_stated and memory.end_stated):
        return
    if count_said and _END not in turn.said:
        return
    span = (date.fromisoformat(state.end_date) - date.fromisoformat(state.start_date)).days
    memory.end_excluded = span > 0 and _excludes_end(turn, span)
    days = span if memory.end_excluded else span + 1
    if count_said and state.days and state.days != days:
        _ask_dates_or_count(turn, days)
    elif not count_said:
        state.days = days
        memory.length_basis = state_pb2.LENGTH_BASIS_DATES
        state.evidence["days"].CopyFrom(state.evidence[_END if _END in turn.said else _START])
        turn.note(keys.DURATION)


def derive(turn: Turn) -> None:
    """Works out the other date from a stated one and the length: start plus N days ends on day N."""
    state, memory = turn.state, turn.state.memory
    if not state.days or not (memory.start_stated or memory.end_stated):
        return
    span = timedelta(state.days if memory.end_excluded else state.days - 1)
    if memory.start_stated:
        end = (date.fromisoformat(state.start_date) + span).isoformat()
        if end != state.end_date:
            state.end_date, memory.end_stated = end, False
            state.evidence[_END].CopyFrom(state.evidence[_START if _START in turn.said else "days"])
    elif (start := (date.fromisoformat(state.end_date) - span).isoformat()) != state.start_date:
        state.start_date = start
        state.evidence[_START].CopyFrom(state.evidence[_END if _END in turn.said else "days"])


def _given(turn: Turn, text: str, current: str, shift: int) -> date | None:
    if text:
        return sanitiser.calendar_day(text, keys.DATES)
    return _shifted(turn, current, shift) if shift else None


def _shifted(turn: Turn, current: str, days: int) -> date:
    if not current:
        question = turn.ask(keys.DATES, "What are the dates of the trip?", "具体是哪天出发、哪天回？")
        raise RefusedError(keys.DATES, "There is no date to move yet.", "还没有定日期，没法挪动。", question)
    moved = date.fromisoformat(current).toordinal() + days
    if not date(limits.YEARS.start, 1, 1).toordinal() <= moved < date(limits.YEARS.stop, 1, 1).toordinal():
        raise RefusedError(keys.DATES, f"A move by {days} days is too far.", f"挪动{days}天太远了。")
    return date.fromordinal(moved)


def _shift_trip(turn: Turn, days: int) -> None:
    state = turn.state
    for name in [name for name in (_START, _END) if getattr(state, name)] or [_START]:
        setattr(state, name, _shifted(turn, getattr(state, name), days).isoformat())
        turn.cite(name)


def _move_start(turn: Turn, start: date, *, whole_trip: bool) -> None:
    state, memory = turn.state, turn.state.memory
    if memory.end_stated:
        end = date.fromisoformat(state.end_date)
        if whole_trip and state.start_date:
            _shift_trip(turn, (start - date.fromisoformat(state.start_date)).days)
        elif not 0 <= (end - start).days < limits.DAYS:
            _clear(turn, _END)
        else:
            turn.note(_RANGE)
    _state_date(turn, _START, start)


def _set_end(turn: Turn, start: date | None, end: date) -> None:
    state = turn.state
    first_day = start or (date.fromisoformat(state.start_date) if state.memory.start_stated else None)
    if first_day:
        if end < first_day:
            shown = [wording.calendar_date(day.isoformat(), turn.language) for day in (end, first_day)]
            english = f"The trip can't end on {shown[0]}, before it starts on {shown[1]}."
            raise RefusedError(keys.DATES, english, f"返程（{shown[0]}）不能早于出发（{shown[1]}）。")
        length = sanitiser.day_count((end - first_day).days + 1, keys.DATES)
        if length > _LONGEST_LIKELY and not (start or turn.is_edit):
            raise _ends_a_year_on(turn, first_day, end)
    if start:
        _state_date(turn, _START, start)
    _state_date(turn, _END, end)
    turn.note(_RANGE)


def _ends_a_year_on(turn: Turn, start: date, end: date) -> RefusedError:
    """A last day that falls just before the start is read as next year's, which is seldom meant."""
    span = wording.date_range(start.isoformat(), end.isoformat(), turn.language)
    both = Signal(dates=DatesCommand(start_date=start.isoformat(), end_date=end.isoformat()))
    english, chinese = f"That would make the trip {span}.", f"这样行程就成了{span}。"
    question = turn.confirm(keys.DATES, f"{english} Is that right?", f"{chinese}是这样吗？", [both])
    return RefusedError(keys.DATES, english, chinese, question)


def _state_date(turn: Turn, name: str, day: date) -> None:
    setattr(turn.state, name, day.isoformat())
    setattr(turn.state.memory, _stated(name), True)
    turn.cite(name)
    turn.note(name)


def _stated(name: str) -> str:
    return "start_stated" if name == _START else "end_stated"


def _clear(turn: Turn, *names: str) -> None:
    for name in names:
        turn.state.ClearField(name)  # type: ignore[arg-type]
        setattr(turn.state.memory, _stated(name), False)
    turn.state.memory.end_excluded = False


def _excludes_end(turn: Turn, span: int) -> bool:
    """The setting decides; in `auto` the user's wording, then a stated day count, else both ends count."""
    if turn.policy.boundary_mode != "auto":
        return turn.policy.boundary_mode == "exclusive"
    if worded := turn.said.intersection(_WORDING.values()):
        return "exclusive" in worded
    state, before = turn.state, turn.before
    count = stays.current_total(state)
    is_fresh = keys.DURATION in turn.said or count != before.days
    if (is_fresh or not (before.start_date and before.end_date)) and count in (span, span + 1):
        return count == span
    return state.memory.end_excluded and not {_START, _END} <= turn.said


def _ask_dates_or_count(turn: Turn, days: int) -> None:
    """Dates and a day count that disagree: the count stands, and the dates wait for an answer."""
    state, before, language = turn.state, turn.before, turn.language
    start, end = state.start_date, state.end_date
    dated, counted = wording.date_range(start, end, language), wording.days(state.days, language)
    spanned, opening = wording.days(days, language), wording.date_range(start, "", language)
    length = Signal(duration=DurationCommand(operation=signal_pb2.DURATION_OPERATION_TOTAL, days=days))
    choices = [
        Choice(id="dates", text=dated, signals=[Signal(dates=DatesCommand(start_date=start, end_date=end)), length]),
        Choice(
            id="count",
            text=turn.say(f"{counted} {opening}", f"{opening}，玩{counted}"),
            signals=[Signal(dates=DatesCommand(start_date=start, move_trip=True))],
        ),
    ]
    english, chinese = f"{dated} is {spanned}, not {counted}.", f"{dated}是{spanned}，不是{counted}。"
    question = turn.choose(keys.DATES, f"{english} Which is right?", f"{chinese}以哪个为准？", choices)
    evidence = state.evidence[_END]
    turn.leave_unclear(RefusedError(keys.DATES, english, chinese, question), evidence)
    _clear(turn, _START, _END)
    for name in (_START, _END):
        if getattr(before, name):
            setattr(state, name, getattr(before, name))
            setattr(state.memory, _stated(name), getattr(before.memory, _stated(name)))
            state.evidence[name].CopyFrom(before.evidence.get(name) or evidence)
