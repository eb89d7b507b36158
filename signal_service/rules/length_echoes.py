"""A figure that takes its unit from a length said before it: "Five days is too long with my mother. Four." """

from signal_service.mentions.lengths import Length
from signal_service.reading import IMPLIED, Reading
from signal_service.rules.surroundings import surroundings
from tripgraph.v1 import signal_pb2 as pb

_MOST_CLAUSES_APART = 4


def read_length_echo(reading: Reading) -> None:
    """Runs before the party is read, which would take such a figure for a head count."""
    message = reading.message
    lengths = list(message.mentions(Length))
    if not lengths or not reading.state.days or lengths[-1][0] in reading.claimed:
        return
    said_at, length = lengths[-1]
    at = _next_figure(reading, said_at)
    if at is not None and _is_echo(reading, said_at, length, at):
        reading.claimed |= {said_at, at}
        days = message.tokens[at].count + length.nights
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_CORRECT, days=days)
        reading.emit("length: echo", at, at + 1, IMPLIED, duration=command)


def _next_figure(reading: Reading, after: int) -> int | None:
    """The next figure that a later clause states and nothing else, unless the talk turns to people first."""
    message = reading.message
    first = message.clause_at(after).index + 1
    for clause in message.clauses[first : first + _MOST_CLAUSES_APART]:
        if clause.has("coming_along"):
            return None
        for at in range(clause.start, clause.end):
            is_free = {"bare", "small"} <= set(message.tokens[at].kinds) and at not in reading.claimed
            is_stated = is_free and clause.is_statement and not message.is_denied(at)
            if is_stated and surroundings(reading, at, "length").is_plain:
                return at
    return None


def _is_echo(reading: Reading, said_at: int, length: Length, at: int) -> bool:
    """The length is the standing one, which the figure replaces; or the figure sums it up, or takes it up."""
    message, days = reading.message, reading.state.days
    figure = message.tokens[at].count
    if message.clause_at(at).has("settling", "choice"):
        return True
    if length.days == days:
        is_faulted = "former" in message.roles("length", said_at) or bool(message.of("mood", "contrast", "correction"))
        return figure != length.count and (is_faulted or message.clause_at(at).has("revising"))
    is_sum = figure == days + length.count and message.clause_at(at).has("revising")
    return is_sum or (figure == length.count > 1 and message.clause_at(at).has("upshot"))
