"""The first and the last day, and moves of either or of the whole trip."""

from datetime import date

from signal_service.mentions.dates import Dates
from signal_service.mentions.lengths import Length
from signal_service.message import Clause
from signal_service.reading import CUED, IMPLIED, Reading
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
        command.move_trip = not end and "end" not in roles and "move" in message.roles("date", roles["start"][0])
    if "end" in roles and not command.end_date:
        first = _parsed(command.start_date or reading.state.start_date) or reading.today
        command.end_date = _text(roles["end"][1].resolve(reading.today, first)[0])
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
        if clause.has("date", "other_matter") and not cues & {"start", "end"}:
            continue
        role = _cued_role(reading, clause, at, cues, dates)
        if role and (role not in roles or clause.has("mood", "correction") or _is_vaguer(roles[role][1], dates)):
            roles[role] = (at, dates)
        elif role == "start" and "start" not in cues and roles[role][1] != dates and not dates.first.weak:
            uncued.append((at, dates))
        elif not role and _could_be_travel_date(reading, clause, dates):
            uncued.append((at, dates))
    open_roles = [role for role in ("start", "end") if role not in roles]
    if len(uncued) == 1 and "end" in reading.asked and "start" not in reading.asked and not uncued[0][1].last:
        open_roles = [role for role in open_roles if role == "end"]
    return roles | dict(zip(open_roles, sorted(uncued, key=lambda each: each[1].first.weak), strict=False))


def _is_refused(reading: Reading, at: int) -> bool:
    return any(0 <= at - hit.end <= 2 for hit in reading.message.clause_at(at).of("negation"))


def _is_vaguer(first: Dates, second: Dates) -> bool:
    return (first.first.weak and not second.first.weak) or bool(second.last and not first.last)


def _cued_role(reading: Reading, clause: Clause, at: int, cues: set[str], dates: Dates) -> str:
    if dates.last:
        return "start" if not dates.first.weak or cues or _could_be_travel_date(reading, clause, dates) else ""
    if cued := cues & {"start", "end"}:
        return min(cued)
    if clause.index in reading.expense_clauses:
        return ""
    message = reading.message
    earlier = max((other for other, _ in message.mentions(Dates, clause) if other < at), default=0)
    before = [hit for hit in clause.of("when") if earlier < hit.end <= at]
    if before and message.weight(range(before[-1].end, at)) <= _CUE_REACH:
        if before[-1].key != "going":
            return before[-1].key
        if reading.asked[:1] != ["end"] and not (dates.first.weak and _is_under_way(reading, clause)):
            return "start"
    return "start" if "move" in cues and "end" not in reading.asked else ""


def _is_under_way(reading: Reading, clause: Clause) -> bool:
    """Whether "going to the museum tomorrow" tells of a day of the trip rather than of its start."""
    return bool(reading.places) and clause.sentence not in reading.trip_sentences and not clause.has("when", "booking")


def _could_be_travel_date(reading: Reading, clause: Clause, dates: Dates) -> bool:
    if clause.index in reading.expense_clauses:
        return False
    loose = reading.message.loose_words(clause, "date")
    if {"start", "end"} & set(reading.asked):
        return True
    if clause.sentence in reading.trip_sentences:
        return not dates.first.weak or loose <= 1 or clause.has("place", "visit", "origin")
    if dates.first.weak and not dates.last:
        return not loose and dates.first.days_ahead != 0 and not reading.state.start_date
    return loose <= 1 or not (reading.state.start_date or clause.subject == "companion" or clause.has("event"))


def _read_shift(reading: Reading) -> bool:
    """ "Push it back a week", 提前两天出发."""
    message = reading.message
    for at, length in message.mentions(Length):
        clause = message.clause_at(at)
        roles = message.roles("length", at)
        if roles & {"later", "earlier"} and clause.is_statement and not clause.has("length", "other_matter"):
            if "unrelated" in roles or not (reading.state.start_date or reading.state.end_date):
                continue
            days = length.count if "later" in roles else -length.count
            if clause.has("when", "end"):
                command = pb.DatesCommand(shift_end_days=days)
            elif (
                clause.has("when", "start")
                and reading.state.memory.end_stated
                and not message.of("trip", "same_length")
            ):
                command = pb.DatesCommand(shift_start_days=days)
            else:
                command = pb.DatesCommand(shift_days=days)
            reading.emit("dates moved", clause.start, clause.end, dates=command)
            return True
    return False
