"""Moves of the trip, or of one of its ends, by a length of time: "push it back a week", 晚两天回."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from signal_service.mentions.dates import Dates, Day, months_on
from signal_service.mentions.lengths import Length
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.date_candidates import Dated
from signal_service.rules.date_cues import leaves_destination
from signal_service.rules.date_roles import has_arrived
from signal_service.rules.lengths import adjustment
from signal_service.rules.surroundings import Surroundings, is_refused, other_words, surroundings
from signal_service.rules.time_links import is_for_way_home, is_let_go, is_taken_up
from tripgraph.v1 import signal_pb2 as pb

_STEPS = {"week_later": 7, "week_earlier": -7, "day_later": 1, "day_earlier": -1}


@dataclass(frozen=True, slots=True)
class _Move:
    """`end` is what moves: "start", "front" where days are added there, "end", or none for the whole trip."""

    clause: Clause
    days: int
    end: str


def read_move(reading: Reading, dated: Mapping[str, Dated]) -> bool:
    """Whether the message moves the dates. A date that it gives for the same end stands over the move."""
    if "start" in dated and (dated["start"].cue or dated["start"].dates.last):
        return False
    if not dated and (_read_start_from_today(reading) or _read_other_month(reading)):
        return True
    moves = list(_moves(reading))
    if not dated and _read_both_ends(reading, moves):
        return True
    return any(_apply(reading, move, dated.get("end")) for move in moves)


def _read_both_ends(reading: Reading, moves: list[_Move]) -> bool:
    """ "Leave a day earlier and come back a day later"."""
    first = next((move for move in moves if move.end in ("start", "front")), None)
    last = next((move for move in moves if move.end == "end"), None)
    if not (first and last and reading.state.start_date and reading.state.end_date):
        return False
    command = pb.DatesCommand(shift_start_days=first.days, shift_end_days=last.days)
    clauses = (first.clause, last.clause)
    start, end = min(each.start for each in clauses), max(each.end for each in clauses)
    reading.emit("both ends moved", start, end, dates=command)
    return True


def _apply(reading: Reading, move: _Move, last: Dated | None) -> bool:
    state, clause = reading.state, move.clause
    if last and (move.end == "end" or not state.start_date or reading.message.clause_at(last.at).has("upshot")):
        return False
    if command := _command(reading, move, keeps_end=bool(last or reading.message.of("redating", "keep_end"))):
        if last:
            first = date.fromisoformat(state.start_date)
            command.end_date = str(last.dates.first.resolve(reading.today, first) or "")
        reading.emit("dates moved", clause.start, clause.end, dates=command)
    elif move.end == "end" and state.days and not reading.has_signal("duration"):
        change = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=move.days)
        reading.emit("home sooner or later", clause.start, clause.end, duration=change)
    else:
        return False
    return True


def days_until_return(reading: Reading) -> int:
    """The days in "leave on the 9th and return a week later", or 0."""
    return next((move.days for move in _moves(reading) if move.days > 0 and move.end == "end"), 0)


def _moves(reading: Reading) -> Iterator[_Move]:
    """The moves of the trip itself, rather than of an exam or a flight's booking."""
    message = reading.message
    for at, length in message.mentions(Length):
        clause, roles = message.clause_at(at), message.roles("length", at)
        if "at_both_ends" in roles and clause.is_statement:
            yield from (_Move(clause, -length.count, "front"), _Move(clause, length.count, "end"))
            continue
        if "at_start" in roles:
            days = -adjustment(length, roles)
        elif roles & {"later", "earlier"} and "unrelated" not in roles:
            days = _days(reading, length, -1 if "earlier" in roles else 1)
        else:
            continue
        around = surroundings(reading, at, "date")
        if days and _is_ours(message, at, around) and at not in reading.claimed:
            yield _Move(clause, days, _end_moved(reading, clause, _share_of(message, at, around.stretch)))
    for hit in message.of("redating", *_STEPS):
        clause = message.clause_at(hit.start)
        if abs(_STEPS[hit.key]) == 1 and not _is_day_beside_start(reading, clause):
            continue
        if clause.is_statement and not other_words(message, clause, "date") and not message.is_denied(hit.start):
            yield _Move(clause, _STEPS[hit.key], _end_moved(reading, clause, range(clause.start, clause.end)))


def _is_day_beside_start(reading: Reading, clause: Clause) -> bool:
    """Whether "the day after" counts from the standing start, as it does of an offer, and not from another day."""
    message = reading.message
    awaits_end = not (reading.state.end_date or {"end", "days"}.isdisjoint(reading.asked))
    if awaits_end or clause.has("when", "end") or any(message.mentions(Dates)):
        return False
    return reading.foreign or (len(message.clauses) == 1 and clause.has("when", "start", "leave"))


def _is_ours(message: Message, at: int, around: Surroundings) -> bool:
    """What follows the verb in 提前一天回来开会 is only the reason."""
    clause = message.clause_at(at)
    if is_refused(message, at, around, "length") or is_let_go(message, clause):
        return False
    has_verb = any(hit.start == at + 1 for hit in clause.of("then", "start", "end"))
    if clause.is_statement and not around.before and (has_verb or not around.after):
        return True
    could_be_ours = clause.has("when") or clause.has("then") or bool(message.of("uptake", "following"))
    return could_be_ours and is_taken_up(message, clause)


def _share_of(message: Message, at: int, stretch: range) -> range:
    """The words that go with one of two lengths. Chinese has the verb after each, and English before."""
    others = [other for other, _ in message.mentions(Length, message.clause_at(at)) if other != at]
    earlier, later = [each for each in others if each < at], [each for each in others if each > at]
    if not message.tokens[at].word.isascii():
        return range(at if earlier else stretch.start, min([*later, stretch.stop]))
    return range(max([*earlier, stretch.start]), at if later else stretch.stop)


def _days(reading: Reading, length: Length, sign: int) -> int:
    if length.months and reading.state.start_date:
        start = date.fromisoformat(reading.state.start_date)
        return (months_on(start, sign * length.months) - start).days
    return sign * length.count


def _end_moved(reading: Reading, clause: Clause, stretch: range) -> str:
    if clause.has("length", "at_start"):
        return "front"
    # The "back" of "push it back" is no return.
    moving = {at for hit in clause.of("length", "later", "earlier") for at in range(hit.start, hit.end)}
    particles = {hit.start for hit in clause.of("particle")} & moving
    cues = (*(hit for hit in clause.of("when") if hit.end - 1 not in particles), *clause.of("then"))
    keys = {hit.key for hit in cues if hit.start in stretch}
    goes_home = any(leaves_destination(reading, hit, stretch.stop) for hit in clause.of("when", "leave"))
    if "end" in keys or goes_home or ("leave" in keys and (has_arrived(reading) or "arrive" in keys)):
        return "end"
    if keys & {"start", "leave"} or clause.has("then", "going"):
        return "start"
    return "end" if reading.message.of("redating", "keep_start") or is_for_way_home(reading.message, clause) else ""


def _command(reading: Reading, move: _Move, *, keeps_end: bool) -> pb.DatesCommand | None:
    state, days, end = reading.state, move.days, move.end
    if state.start_date and not state.end_date and (end == "end" or "end" in reading.asked) and days > 0:
        return pb.DatesCommand(end_date=str(date.fromisoformat(state.start_date) + timedelta(days)))
    if end == "end":
        return pb.DatesCommand(shift_end_days=days) if state.end_date else None
    if state.start_date and (keeps_end or end == "front"):
        return pb.DatesCommand(shift_start_days=days, end_date=state.end_date)
    end_stays = state.memory.end_stated and not reading.message.of("redating", "keep_length")
    if end == "start" and state.start_date and end_stays:
        return pb.DatesCommand(shift_start_days=days)
    return pb.DatesCommand(shift_days=days) if state.start_date or state.end_date else None


def _read_start_from_today(reading: Reading) -> bool:
    """ "We leave in two weeks". Once there is a start, such words only count down to it."""
    message = reading.message
    for at, length in message.mentions(Length):
        clause = message.clause_at(at)
        if "from_now" not in message.roles("length", at) or not clause.is_statement or length.months or length.fewest:
            continue
        leaving = (
            clause.has("when", "start", "leave", "going") or clause.has("then", "start") or "start" in reading.asked
        )
        if leaving and not reading.state.start_date and not surroundings(reading, at, "date").before:
            start = str(reading.today + timedelta(length.count))
            reading.emit("start from today", at, at + 1, dates=pb.DatesCommand(start_date=start))
            return True
    return False


def _read_other_month(reading: Reading) -> bool:
    """ "Same dates, but in June"."""
    message = reading.message
    for hit in message.of("redating", "other_month")[:1] if reading.state.start_date else ():
        clause, start = message.clause_at(hit.end - 1), date.fromisoformat(reading.state.start_date)
        first = Day(month=month_named(message, clause), day=1).resolve(reading.today, reading.today.replace(day=1))
        moved = first and months_on(start, 12 * (first.year - start.year) + first.month - start.month)
        if moved and moved != start and moved >= reading.today and clause.is_statement:
            command = pb.DatesCommand(start_date=str(moved), move_trip=True)
            reading.emit("same days of another month", hit.start, hit.end, dates=command)
            return True
    return False


def month_named(message: Message, clause: Clause) -> int:
    """The first month that a clause names without a day."""
    hit = clause.of("month_named")[0]
    return int(hit.key) if hit.key.isdigit() else min(message.tokens[hit.start].count, 12)
