"""The first and the last day, and moves of either or of the whole trip."""

from dataclasses import replace
from datetime import date, timedelta

from signal_service.mentions.dates import Dates, Day
from signal_service.mentions.lengths import Length
from signal_service.message import Clause
from signal_service.reading import CUED, IMPLIED, MONTH, Reading
from tripgraph.v1 import signal_pb2 as pb

_BOUNDARIES = {"inclusive": pb.BOUNDARY_INCLUSIVE, "exclusive": pb.BOUNDARY_EXCLUSIVE}
# How many words may stand between "leaving" and its date.
_CUE_REACH = 9


def read_dates(reading: Reading) -> None:
    message = reading.message
    if _read_shift(reading):
        return
    roles = _roles(reading)
    command = pb.DatesCommand()
    if "start" in roles:
        start, end = _start(reading, roles["start"][1])
        command.start_date, command.end_date = _text(start), _text(end)
        moved = message.roles("date", roles["start"][0]) == {"move"} and not message.of("when", "start", "leave")
        command.move_trip = not end and "end" not in roles and (moved or bool(message.of("trip", "same_length")))
    if "end" in roles and not command.end_date:
        first = _parsed(command.start_date or reading.state.start_date) or reading.today
        command.end_date = _text(roles["end"][1].resolve(reading.today, first)[0])
    first_day = _parsed(command.start_date or reading.state.start_date)
    for hit in message.of("trip", "next_day")[:1] if first_day and not command.end_date else ():
        command.end_date = _text(first_day and first_day + timedelta(1))
        roles["end"] = (hit.start, Dates(Day()))
    boundaries = message.of("boundary")
    if boundaries:
        command.boundary = _BOUNDARIES[boundaries[0].key]
    if command.start_date or command.end_date:
        positions = sorted(at for at, _ in roles.values())
        confidence = CUED if message.roles("date", positions[0]) or command.end_date else IMPLIED
        reading.emit("dates", positions[0], min(positions[-1], positions[0] + 40) + 1, confidence, dates=command)
    elif boundaries and reading.state.end_date:
        reading.emit("counting the last day", boundaries[0].start, boundaries[0].end, dates=command)
    elif reading.state.start_date:
        for hit in message.of("trip", "no_dates")[:1]:
            reading.emit("dates forgotten", hit.start, hit.end, dates=pb.DatesCommand(clear=True))


def _text(day: date | None) -> str:
    return day.isoformat() if day else ""


def _parsed(text: str) -> date | None:
    return date.fromisoformat(text) if text else None


def _start(reading: Reading, dates: Dates) -> tuple[date | None, date | None]:
    """A day without a month, for a trip that has its dates, is of the trip's month: "make it the 24th"."""
    earliest, standing = reading.today, _parsed(reading.state.start_date)
    if standing and dates.first.day and not dates.first.month and not (dates.last and dates.last.month):
        earliest = max(earliest, standing.replace(day=1))
    month = next((int(slot.removeprefix(MONTH)) for slot in reading.asked if slot.startswith(MONTH)), 0)
    if month and dates.first.day and not dates.first.month and dates.first.months_ahead is None:
        dates = replace(dates, first=replace(dates.first, month=month))
    return dates.resolve(reading.today, earliest)


def _roles(reading: Reading) -> dict[str, tuple[int, Dates]]:
    """The mention that gives the start, or a whole range, and the one that gives the end."""
    message = reading.message
    roles: dict[str, tuple[int, Dates]] = {}
    uncued = []
    for at, dates in message.mentions(Dates):
        clause = message.clause_at(at)
        cues = message.roles("date", at)
        if (
            at in reading.claimed
            or "unrelated" in cues
            or not reading.tells_of_trip(clause)
            or _is_refused(reading, at)
        ):
            continue
        if clause.has("date", "other_matter") and not cues & {"start", "end", "leave"}:
            continue
        role = _cued_role(reading, clause, at, cues, dates)
        if role == "leave":
            role = "end" if _follows_start(reading, roles, dates) else "start"
        if role and (role not in roles or clause.has("mood", "correction") or _is_vaguer(roles[role][1], dates)):
            roles[role] = (at, dates)
        elif not role and _could_be_travel_date(reading, clause, dates):
            uncued.append((at, dates))
    if len(uncued) == 1 and reading.state.end_date and reading.foreign:
        first = _parsed(reading.state.start_date) or reading.today
        if _text(uncued[0][1].resolve(reading.today, first)[0]) == reading.state.end_date:
            return roles
    open_roles = [role for role in ("start", "end") if role not in roles]
    if len(uncued) == 1 and "end" in reading.asked and "start" not in reading.asked and not uncued[0][1].last:
        open_roles = [role for role in open_roles if role == "end"]
    return roles | dict(zip(open_roles, sorted(uncued, key=lambda each: each[1].first.weak), strict=False))


def _follows_start(reading: Reading, roles: dict[str, tuple[int, Dates]], dates: Dates) -> bool:
    """Of "arriving on the 3rd and leaving on the 8th", the second is the end."""
    if "start" not in roles or "end" in roles or dates.last or roles["start"][1].last:
        return False
    correcting = any(hit.start > roles["start"][0] for hit in reading.message.of("mood", "correction"))
    start, _ = _start(reading, roles["start"][1])
    day = dates.first.resolve(reading.today, start) if start else None
    return bool(start and day and 0 < (day - start).days < 90) and not correcting


def _is_refused(reading: Reading, at: int) -> bool:
    return any(0 <= at - hit.end <= 2 for hit in reading.message.clause_at(at).of("negation"))


def _is_vaguer(first: Dates, second: Dates) -> bool:
    return (first.first.weak and not second.first.weak) or bool(second.last and not first.last)


def _cued_role(reading: Reading, clause: Clause, at: int, cues: set[str], dates: Dates) -> str:
    if dates.last:
        return "start" if not dates.first.weak or cues or _could_be_travel_date(reading, clause, dates) else ""
    cue = min(cues & {"start", "end", "leave"}, default="") or _cue_before(reading, clause, at)
    cue = cue or ("going" if "going" in cues else "")
    if cue in ("start", "end"):
        return cue
    if cue == "going" and "move" not in cues and _is_outing(reading, clause, dates):
        return ""
    if cue or "move" in cues:
        return "end" if _only_end_is_open(reading) and not reading.message.of("when", "end") else "leave"
    return ""


def _only_end_is_open(reading: Reading) -> bool:
    return "end" in reading.asked and "start" not in reading.asked and reading.state.HasField("start_date")


def _cue_before(reading: Reading, clause: Clause, at: int) -> str:
    """The nearest word for starting or ending since the last date, or failing that one for travelling."""
    message = reading.message
    earlier = max((other for other, _ in message.mentions(Dates, clause) if other < at), default=0)
    near = [
        hit for hit in clause.of("when") if earlier < hit.end <= at and message.weight(range(hit.end, at)) <= _CUE_REACH
    ]
    if clause.index in reading.expense_clauses or not near:
        return ""
    return next((hit.key for hit in reversed(near) if hit.key in ("start", "end", "leave")), "going")


def _is_outing(reading: Reading, clause: Clause, dates: Dates) -> bool:
    """Whether "going to the museum tomorrow" tells of one day of the trip rather than of its start."""
    if not reading.places or clause.sentence in reading.trip_sentences or clause.has("when", "booking"):
        return False
    plain = reading.message.loose_words(clause, "date", "when", "glue", "mood") <= 0.5
    sights = any(
        "venue" in token.kinds or "place" in token.kinds for token in reading.message.tokens[clause.start : clause.end]
    )
    return (dates.first.weak or reading.state.HasField("start_date")) and (sights or not plain) and not reading.foreign


def _could_be_travel_date(reading: Reading, clause: Clause, dates: Dates) -> bool:
    if clause.index in reading.expense_clauses:
        return False
    loose = reading.message.loose_words(clause, "date")
    if {"start", "end"} & set(reading.asked) and (reading.foreign or loose <= 3):
        return True
    if clause.sentence in reading.trip_sentences:
        opening = not reading.destinations and dates.first.days_ahead != 0
        planned = not reading.state.start_date and (clause.has("place") or clause.has("mood", "intent"))
        return not dates.first.weak or opening or planned or not loose
    if dates.first.weak and not dates.last:
        is_open = not reading.state.start_date or bool(reading.message.of("mood", "correction", "contrast"))
        return not loose and dates.first.days_ahead != 0 and (is_open or reading.foreign)
    return loose <= 1 or not (reading.state.start_date or clause.subject == "companion" or clause.has("event"))


def _read_shift(reading: Reading) -> bool:
    """ "Push it back a week", 提前两天出发."""
    message = reading.message
    for at, length in message.mentions(Length):
        clause = message.clause_at(at)
        roles = message.roles("length", at)
        leaving = clause.has("when", "start", "leave") or (
            "start" in reading.asked and not message.loose_words(clause, "length")
        )
        if "from_now" in roles and leaving and clause.is_statement and not any(message.mentions(Dates)):
            start = _text(reading.today + timedelta(length.count))
            reading.emit("start from today", at, at + 1, dates=pb.DatesCommand(start_date=start))
            return True
        if roles & {"later", "earlier"} and clause.is_statement and not clause.has("length", "other_matter"):
            if "unrelated" in roles or not (reading.state.start_date or reading.state.end_date):
                continue
            days = length.count if "later" in roles else -length.count
            if days > 0 and reading.state.start_date and "end" in reading.asked and not reading.state.end_date:
                command = pb.DatesCommand(
                    end_date=_text(date.fromisoformat(reading.state.start_date) + timedelta(days))
                )
            elif clause.has("when", "end"):
                command = pb.DatesCommand(shift_end_days=days)
            elif (
                clause.has("when", "start", "leave")
                and reading.state.memory.end_stated
                and not message.of("trip", "same_length")
            ):
                command = pb.DatesCommand(shift_start_days=days)
            else:
                command = pb.DatesCommand(shift_days=days)
            reading.emit("dates moved", clause.start, clause.end, dates=command)
            return True
    return False
