"""The length of the whole trip."""

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import CUED, IMPLIED, LIKELY, Reading
from tripgraph import keys
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_LONGEST_BARE_ANSWER = 120
# Longer spans are mostly ages, pregnancies and waits.
_LONGEST_UNCUED = 45
_SURENESS = {"total": 5, "correct": 4, "stay": 3, "answer": 3, "in a trip's sentence": 2, "alone": 1, "time off": 0}
_OPERATIONS = {"total": pb.DURATION_OPERATION_TOTAL, "correct": pb.DURATION_OPERATION_CORRECT}


def adjustment(length: Length, roles: set[str]) -> int:
    """The days that a length adds or takes away, or 0 where it states how many there are."""
    if roles & {"correct", "total"}:
        return 0
    if "fewer" in roles:
        return -length.count
    return length.count * (length.change or "more" in roles)


def read_length(reading: Reading) -> None:
    message = reading.message
    stated: list[tuple[int, str, Length]] = []
    for at, length in message.mentions(Length):
        clause = message.clause_at(at)
        roles = message.roles("length", at)
        if at in reading.claimed or roles & {"unrelated", "later", "earlier"} or not reading.tells_of_trip(clause):
            continue
        if (message.is_denied(at) and "at_most" not in roles) or clause.index in reading.expense_clauses:
            continue
        if "from_now" in roles and (clause.has("when", "start", "leave") or not any(message.mentions(Named, clause))):
            continue
        if "at_venue" in roles and (reading.destinations or clause.sentence not in reading.trip_sentences):
            continue
        if clause.has("length", "other_matter") and not roles & {"total", "trip"}:
            continue
        if change := adjustment(length, roles):
            if (
                length.fewest
                or not (reading.state.HasField("days") or reading.state.end_date)
                or reading.has_signal("duration")
            ):
                continue
            command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=change)
            reading.emit("days more or fewer", at, at + 1, duration=command)
            return
        if cue := _cue(reading, clause, roles, length):
            stated.append((at, cue, length))
    if stated:
        at, cue, length = max(
            stated, key=lambda each: (_SURENESS[each[1]], each[0] if each[1] == "correct" else -each[0])
        )
        _emit(reading, at, cue, length)
    elif not reading.has_signal("duration", "answer"):
        _read_bare_figure(reading)


def _cue(reading: Reading, clause: Clause, roles: set[str], length: Length) -> str:
    if "total" in roles:
        return "total"
    loose = reading.message.loose_words(clause, "length")
    correcting = any(each and each.has("mood", "correction") for each in (clause, reading.message.beside(clause, -1)))
    if "correct" in roles or (correcting and (roles or loose <= 2)):
        return "correct"
    if "time_off" in roles:
        return "time off" if not reading.destinations and reading.places and length.count <= 14 else ""
    if reading.has_signal("duration") and "trip" not in roles:
        return ""
    opening = (
        not reading.destinations and clause.sentence in reading.trip_sentences and (clause.has("place") or loose <= 2)
    )
    # "One day" is mostly a figure of speech, or one day among the trip's.
    if (
        length.count == 1
        and not (length.nights or opening)
        and loose > 1
        and not roles & {"trip", "at_venue"}
        and "days" not in reading.asked
    ):
        return "stay" if clause.has("when", "booking") or clause.has("when", "start") else ""
    if roles & {"trip", "at_venue"} or (
        roles & {"stay", "at_most"} and (loose <= 4 or not reading.state.HasField("days"))
    ):
        return "stay"
    if length.count > _LONGEST_UNCUED and loose:
        return ""
    if "days" in reading.asked and (reading.foreign or loose <= 2):
        return "answer"
    if clause.sentence in reading.trip_sentences:
        return "in a trip's sentence"
    return "alone" if loose <= (0.5 if reading.state.HasField("days") else 2) else ""


def _emit(reading: Reading, at: int, cue: str, length: Length) -> None:
    operation = _OPERATIONS.get(cue, pb.DURATION_OPERATION_SET)
    if cue == "alone" and len(reading.destinations) > 1:
        operation = pb.DURATION_OPERATION_UNCUED
    command = pb.DurationCommand(operation=operation, days=length.days)
    if place := _place_asked_about(reading) if cue in ("answer", "stay") else None:
        command = pb.DurationCommand(operation=operation, days=length.count, place=place)
    if length.fewest:
        both = (length.fewest + length.nights, length.days)
        readings = [pb.Signal(duration={"operation": pb.DURATION_OPERATION_TOTAL, "days": days}) for days in both]
        reading.emit("rough length", at, at + 1, LIKELY, doubt=pb.Doubt(key=keys.DURATION, readings=readings))
    else:
        reading.emit(f"length: {cue}", at, at + 1, CUED if _SURENESS[cue] > 2 else IMPLIED, duration=command)


def _place_asked_about(reading: Reading) -> Place | None:
    key = reading.state.asked.key
    return next((Place(id=id) for id in reading.destinations if key == keys.stay(id)), None)


def _read_bare_figure(reading: Reading) -> None:
    """A figure without "days": the answer to "how many days?", or "not 4 days, 5"."""
    message = reading.message
    for hit in message.of("length", "figure")[:1]:
        days = message.number_in(hit) or 0
        if 0 < days <= _LONGEST_BARE_ANSWER and reading.tells_of_trip(message.clause_at(hit.start)):
            _emit(reading, hit.end - 1, "total", Length(days))
            return
    refused = any(message.is_denied(at) for at, _ in message.mentions(Length))
    if refused or "days" in reading.asked:
        for at in reading.bare_figures(_LONGEST_BARE_ANSWER):
            reading.claimed.add(at)
            _emit(
                reading,
                at,
                "correct" if refused else "answer",
                Length(message.tokens[at].count, "nights" in reading.asked),
            )
            return
