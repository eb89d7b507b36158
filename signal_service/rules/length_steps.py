"""Changes of the length that give no figure: "cut the trip in half", "drop the last day"."""

from signal_service.mentions.lengths import Length, TripDay
from signal_service.reading import Reading
from signal_service.text.phrases import Hit
from tripgraph.v1 import signal_pb2 as pb


def read_length_step(reading: Reading) -> bool:
    message, days = reading.message, reading.state.days
    for hit in message.of("length_step")[:1] if days and not reading.has_signal("duration") else ():
        is_stated = message.clause_at(hit.start).is_statement and not message.is_denied(hit.start)
        # Half of an odd number of days is for the user to round.
        change = {"half": 0 if days % 2 else -days // 2, "double": days, "last_day": -1}[hit.key]
        if is_stated and change and days + change and _is_of_length(reading, hit):
            command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=change)
            reading.emit("length scaled or cut", hit.start, hit.end, duration=command)
            return True
    return False


def _is_of_length(reading: Reading, hit: Hit) -> bool:
    """In "double it", the message must speak of the length, or the last turn must have set nothing else."""
    message = reading.message
    if hit.key == "last_day":
        return all(day.number == -1 for _, day in message.mentions(TripDay))
    if {"it", "that", "this"}.isdisjoint(token.word for token in message.tokens[hit.start : hit.end]):
        return True
    if reading.signals or message.of("money", "budget"):
        return False
    if any(length.days == reading.state.days for _, length in message.mentions(Length)):
        return True
    return len(message.clauses) == 1 and last_set(reading) <= {"days", "start_date", "end_date"}


def last_set(reading: Reading) -> set[str]:
    """The fields of the state that the latest change set."""
    turns = {name: evidence.turn for name, evidence in reading.state.evidence.items()}
    return {name for name, turn in turns.items() if turn == max(turns.values())}
