"""Picks the one question of a turn: something unclear, then a conflict, then a missing slot, then a route."""

from collections.abc import Sequence

from slot_service.lists import first
from slot_service.money import receipts
from slot_service.trip import areas, destinations
from slot_service.turn import YES, RefusedError, Turn
from tripgraph import keys, wording
from tripgraph.routes import propose_route
from tripgraph.v1 import facts_pb2, signal_pb2, state_pb2
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.signal_pb2 import EntryReference, ExpenseCommand, Signal
from tripgraph.v1.state_pb2 import Choice, Question

ANSWERED = "answered"

_MOST_TIMES = 2
_ROUTE = "route"
_PRIMARY = {
    keys.DESTINATIONS: ("Where would you like to go?", "想去哪里？"),
    keys.DURATION: ("How many days will the trip be?", "打算玩几天？"),
    keys.PEOPLE: ("How many people are going?", "一共几个人去？"),
    keys.BUDGET: ("What is your budget?", "预算大概多少？"),
}
_OPEN = {
    **_PRIMARY,
    keys.ORIGIN: ("Where do you leave from?", "从哪里出发？"),
    keys.DATES: ("What are the dates of the trip?", "具体是哪天出发、哪天回？"),
    keys.SPENT: ("If that was an expense, how much did you pay?", "如果是一笔支出，付了多少钱？"),
}


def next_question(turn: Turn, *, advanced: bool) -> Question | None:
    _forget_closed_matters(turn)
    wants_route = any(inquiry.topic == signal_pb2.INQUIRY_TOPIC_ROUTE for inquiry in turn.inquiries)
    return (
        first((question for _, question in turn.unclear), bool)
        or (_proposal(turn) if wants_route else None)
        or _money_left_behind(turn)
        or _conflict(turn)
        or _venue_elsewhere(turn)
        or _missing(turn, advanced=advanced)
        or (_unasked_proposal(turn) if advanced and not turn.bookings else None)
    )


def decline(turn: Turn, asked: Question) -> None:
    if asked.key in _PRIMARY and asked.kind == state_pb2.QUESTION_KIND_MISSING:
        turn.state.memory.times_asked[asked.key] = _MOST_TIMES


def doubt(turn: Turn, key: str, readings: Sequence[Choice]) -> RefusedError:
    """Words that could mean several things, with the question that settles which."""
    words = turn.evidence.words[:60]
    english = f'I wasn\'t sure what you meant by "{words}".' if words else "I wasn't sure what you meant."
    chinese = f"我不确定“{words}”是什么意思。" if words else "我不太确定你的意思。"
    question = None
    if len(readings) > 1:
        question = turn.choose(key, f"{english} Which is it?", f"{chinese}是哪一种？", readings)
    elif readings:
        meant = readings[0].text
        question = turn.confirm(
            key, f"{english} Is it this: {meant}?", f"{chinese}是指{meant}吗？", readings[0].signals
        )
    elif key in _OPEN:
        question = turn.ask(key, f"{english} {_OPEN[key][0]}", chinese + _OPEN[key][1])
    return RefusedError(key, english, chinese, question)


def _forget_closed_matters(turn: Turn) -> None:
    """A conflict that ends and comes back is a new matter."""
    times, still_open = turn.state.memory.times_asked, {keys.conflict(each.id) for each in turn.state.conflicts}
    for key in [key for key in times if key not in _PRIMARY and key != _ROUTE and key not in still_open]:
        del times[key]


def _money_left_behind(turn: Turn) -> Question | None:
    state, atlas = turn.state, turn.policy.atlas
    if keys.DESTINATIONS not in turn.said:
        return None
    gone = {place.id: place.name for place in turn.before.destinations if not areas.reaches(atlas, state, place.id)}
    entries = [entry for entry in state.budget.pending_entries if entry.place_id in gone]
    if not entries:
        return None
    places = wording.listed(list(dict.fromkeys(gone[entry.place_id] for entry in entries)), turn.language)
    held = wording.listed([receipts.name(turn, entry) for entry in entries], turn.language)
    cancel = signal_pb2.EXPENSE_OPERATION_CANCEL
    return turn.confirm(
        keys.PENDING,
        f"Still pending for {places}: {held}. Shall I release that?",
        f"{places}还有待付的{held}，要取消吗？",
        [Signal(expense=ExpenseCommand(operation=cancel, entry=EntryReference(id=entry.id))) for entry in entries],
    )


def _conflict(turn: Turn) -> Question | None:
    times = turn.state.memory.times_asked
    conflict = first(turn.state.conflicts, lambda each: keys.conflict(each.id) not in times)
    if conflict is None:
        return None
    key, text, ways = keys.conflict(conflict.id), conflict.text, conflict.ways_out
    times[key] = 1
    if len(ways) == 1:
        question = turn.confirm(key, f"{text} Shall I {ways[0].text}?", f"{text}要{ways[0].text}吗？", ways[0].signals)
    else:
        question = turn.choose(key, f"{text} What shall I do?", f"{text}怎么调整？", ways)
    question.kind = state_pb2.QUESTION_KIND_CONFLICT
    return question


def _venue_elsewhere(turn: Turn) -> Question | None:
    state, atlas = turn.state, turn.policy.atlas
    for venue in state.venues:
        city = atlas.get(venue.place_id) if venue.evidence.turn == turn.number and not venue.refused else None
        if city and not areas.reaches(atlas, state, city.id):
            name = city.name(turn.language)
            return turn.confirm(
                keys.DESTINATIONS,
                f"{venue.name} is in {name}. Shall I add {name} to the trip?",
                f"{venue.name}在{name}，要把{name}加进行程吗？",
                [destinations.signal(signal_pb2.DESTINATION_OPERATION_ADD, [Place(id=city.id)])],
            )
    return None


def _missing_keys(turn: Turn) -> list[str]:
    state = turn.state
    known = (state.destinations, state.days, state.people, state.budget.total or state.budget.each)
    return [key for key, value in zip(_PRIMARY, known, strict=True) if not value]


def _missing(turn: Turn, *, advanced: bool) -> Question | None:
    """Each slot is asked for once, and once more on a later turn in which the traveller is still planning."""
    times, missing, last = turn.state.memory.times_asked, _missing_keys(turn), turn.before.asked
    planning = advanced and not turn.bookings
    due = [key for key in missing if key not in times and (advanced or not last.text or ANSWERED in turn.said)]
    due += [key for key in missing if planning and times.get(key, 0) < _MOST_TIMES and key != last.key]
    if advanced and turn.state.budget.each != turn.before.budget.each and not turn.state.budget.total:
        # A budget that was just given per person or per day has no total without these.
        needed = (keys.PEOPLE if per == facts_pb2.PER_PERSON else keys.DURATION for per in turn.state.budget.per)
        due = [key for key in needed if key in missing] or due
    if len(missing) == len(_PRIMARY) and not (advanced or ANSWERED in turn.said):
        due = [keys.DESTINATIONS]  # With nothing known, there is nothing else to say.
    if not due:
        return None
    key = due[0]
    times[key] = min(times[key] + 1, _MOST_TIMES)
    return Question(kind=state_pb2.QUESTION_KIND_MISSING, key=key, text=turn.say(*_PRIMARY[key]))


def _unasked_proposal(turn: Turn) -> Question | None:
    return None if _ROUTE in turn.state.memory.times_asked or _missing_keys(turn) else _proposal(turn)


def _proposal(turn: Turn) -> Question | None:
    route = propose_route(turn.state)
    if route is None:
        return None
    turn.state.memory.times_asked[_ROUTE] = 1
    text = turn.say(f"How about this route: {route.text}?", f"路线这样安排好吗：{route.text}？")
    choice = Choice(id=YES, text=route.text, signals=route.signals)
    return Question(kind=state_pb2.QUESTION_KIND_PROPOSAL, key=keys.DESTINATIONS, text=text, choices=[choice])
