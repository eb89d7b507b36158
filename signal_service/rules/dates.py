"""The first and the last day of the trip."""

from dataclasses import replace
from datetime import date, timedelta

from signal_service.mentions.dates import Dates, Day
from signal_service.mentions.day_forms import dotted_day
from signal_service.reading import CUED, IMPLIED, MONTH, Reading
from signal_service.rules.date_candidates import Dated
from signal_service.rules.date_roles import ARRIVAL, trip_dates
from signal_service.rules.moves import days_until_return, month_named, read_move
from signal_service.rules.surroundings import other_words
from signal_service.text.phrases import Hit
from tripgraph.v1 import signal_pb2 as pb

_BOUNDARIES = {"inclusive": pb.BOUNDARY_INCLUSIVE, "exclusive": pb.BOUNDARY_EXCLUSIVE}
# Words for the day home, with its days after the start.
_RETURNS = {"same_day": 0, "next_day": 1}
# A day of the month that is this close to the standing start is the one meant, though in another month.
_NEARBY = timedelta(6)
_HALF_A_WEEK = timedelta(3)
_NEARLY_A_YEAR = timedelta(300)
_LONGEST_EVIDENCE = 40


def read_dates(reading: Reading) -> None:
    message = reading.message
    roles = trip_dates(reading) or _bare_days(reading) or _bare_answer(reading)
    if read_move(reading, roles):
        return
    command = _command(reading, roles)
    boundaries = message.of("boundary")
    if boundaries:
        command.boundary = _BOUNDARIES[boundaries[0].key]
    if command.start_date or command.end_date:
        positions = sorted(each.at for each in roles.values()) or [message.of("redating", *_RETURNS)[0].start]
        rule = ARRIVAL if "start" in roles and roles["start"].cue == "arrive" else "dates"
        confidence = CUED if command.end_date or any(each.cue for each in roles.values()) else IMPLIED
        last = min(positions[-1], positions[0] + _LONGEST_EVIDENCE)
        reading.emit(rule, positions[0], last + 1, confidence, dates=command)
    elif boundaries and reading.state.end_date:
        reading.emit("counting the last day", boundaries[0].start, boundaries[0].end, dates=command)
    elif reading.state.start_date or reading.state.end_date:
        _read_forgetting(reading)
    else:
        _read_month(reading)


def _read_forgetting(reading: Reading) -> None:
    message = reading.message
    keys = ("forget", "forget_them") if message.of("slot", "dates") else ("forget",)
    for hit in message.of("redating", *keys)[:1]:
        if message.clause_at(hit.start).is_statement and not message.is_denied(hit.start):
            reading.emit("dates forgotten", hit.start, hit.end, dates=pb.DatesCommand(clear=True))


def _read_month(reading: Reading) -> None:
    """ "Sometime in June" gives no date, but tells where a later "the 12th" falls."""
    message = reading.message
    hits = message.of("month_named")
    if len(hits) != 1 or message.is_denied(hits[0].start):
        return
    hit, clause = hits[0], message.clause_at(hits[0].start)
    is_ours = clause.sentence in reading.trip_sentences or not other_words(message, clause, "date")
    if is_ours and reading.tells_of_trip(clause):
        month = month_named(message, clause)
        reading.emit("month of the trip", hit.start, hit.end, IMPLIED, dates=pb.DatesCommand(month=month))


def _bare_days(reading: Reading) -> dict[str, Dated]:
    """Mere figures as days of the month: "20-23" when asked for the dates, or 回来改24 once there are some."""
    message = reading.message
    for hit in message.of("bare_date")[:1] if reading.state.start_date or "start" in reading.asked else ():
        figures = [at for at in range(hit.start, hit.end) if "small" in message.tokens[at].kinds]
        clause = message.clause_at(hit.start)
        if reading.claimed.isdisjoint(figures) and clause.is_statement and not other_words(message, clause, "date"):
            first, *last = (Day(day=message.tokens[at].count) for at in figures)
            return {hit.key: Dated(figures[0], Dates(first, *last), hit.key)}
    return {}


def _bare_answer(reading: Reading) -> dict[str, Dated]:
    """7.24 is a date when one was asked for, and so is 27 once its month is known."""
    message = reading.message
    role = next((role for role in reading.asked if role in ("start", "end")), "")
    knows_month = reading.state.start_date if role == "end" else _month_in_mind(reading)
    for clause in message.clauses[:2] if role else ():
        for at in range(clause.start, clause.end):
            token = message.tokens[at]
            is_day = "small" in token.kinds and "bare" in token.kinds and knows_month and "days" not in reading.asked
            if (is_day or "dotted" in token.kinds) and at not in reading.claimed and reading.is_short_answer(clause):
                return {role: Dated(at, Dates(Day(day=token.count) if is_day else dotted_day(token.word)), role)}
    return {}


def _command(reading: Reading, roles: dict[str, Dated]) -> pb.DatesCommand:
    message, state = reading.message, reading.state
    start = end = None
    if "start" in roles:
        dates = roles["start"].dates
        start, end = _start(reading, dates)
        if "end" in roles and not dates.last and _lends_month(roles["end"].dates.first, dates.first):
            lent = _start(reading, replace(dates, last=roles["end"].dates.first))
            start, end = lent if lent[0] and lent[0] >= reading.today else (start, end)
    first = start or _parsed(state.start_date)
    # A last day that is named after a range stays on beyond it.
    if "end" in roles and (not end or roles["end"].at > roles["start"].at):
        end = _end(reading, roles["end"].dates.first, first, is_new_start=start is not None)
        if start and end and end - start > _NEARLY_A_YEAR:
            # The last day falls just before the first, so the vaguer of the two was misread.
            start, end = (None, None) if roles["start"].dates.first.weak else (start, None)
    elif first and not end and (returns := message.of("redating", *_RETURNS)):
        end = first + timedelta(_RETURNS[returns[0].key]) if _tells_return(reading, returns[0]) else None
    elif start and not end and (days := days_until_return(reading)):
        end = start + timedelta(days)
    elif start and not end and message.of("redating", "keep_end"):
        end = _parsed(state.end_date)
    is_moved = "start" in roles and roles["start"].cue == "move" and "move" in message.roles("date", roles["start"].at)
    moves = start and not end and (is_moved or message.of("redating", "keep_length"))
    return pb.DatesCommand(start_date=str(start or ""), end_date=str(end or ""), move_trip=bool(moves))


def _tells_return(reading: Reading, hit: Hit) -> bool:
    """ "The same day" may be any day, unless a booking assistant has asked for the last."""
    return hit.key == "next_day" or (reading.foreign and "end" in reading.asked and not reading.state.end_date)


def _lends_month(last: Day, first: Day) -> bool:
    """In "out on the 12th, back on the 16th of May" the month is said once."""
    return first.lacks_month and bool(last.day) and not last.lacks_month


def _parsed(text: str) -> date | None:
    return date.fromisoformat(text) if text else None


def _start(reading: Reading, dates: Dates) -> tuple[date | None, date | None]:
    """A day that lacks its month or week takes the one that was asked about, else that of the trip's standing start."""
    today, day, standing = reading.today, dates.first, _parsed(reading.state.start_date)
    month = _month_in_mind(reading)
    earliest = today
    if month and day.lacks_month and not (dates.last and dates.last.month):
        dates = replace(dates, first=replace(day, month=month))
    elif standing and day.lacks_month and not (dates.last and dates.last.month):
        nearby = day.resolve(today, standing - _NEARBY)
        earliest = nearby if nearby and nearby <= standing + _NEARBY else standing.replace(day=1)
    elif standing and day.lacks_week:
        earliest = standing - _HALF_A_WEEK
    return dates.resolve(today, max(today, earliest))


def _month_in_mind(reading: Reading) -> int:
    asked = (int(slot.removeprefix(MONTH)) for slot in reading.asked if slot.startswith(MONTH))
    return next(asked, 0 if reading.state.start_date else reading.state.memory.month)


def _end(reading: Reading, day: Day, first: date | None, *, is_new_start: bool) -> date | None:
    """A weekday is the first such after the start, or the nearest to the standing end."""
    earliest, standing = max(first or reading.today, reading.today), _parsed(reading.state.end_date)
    if day.lacks_month and not first:
        day = replace(day, month=_month_in_mind(reading))
    if day.lacks_week and standing and not is_new_start:
        earliest = max(earliest, standing - _HALF_A_WEEK)
    elif day.weekday is not None and first and (day.weeks_ahead or not is_new_start):
        earliest += timedelta(1)
    return day.resolve(reading.today, earliest)
