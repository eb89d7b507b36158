"""What the clauses around its own make of a length or a date: they take it up, let it go, or tell what it is for."""

from collections.abc import Iterator

from signal_service.message import Clause, Message

_FIGURES = frozenset({"date", "length", "money", "place"})
_REACH = 2


def is_taken_up(message: Message, clause: Clause) -> bool:
    """Whether the speaker goes on to adopt what a clause only weighs or reports: "…, so let's do that"."""
    if clause.aside == "past":
        return False
    for later in _comments_on(message, clause):
        if later.has("uptake") or later.has("verdict", "consent"):
            return not (later.question or later.has("negation") or later.has("mood", "hypothetical"))
    return False


def is_let_go(message: Message, clause: Clause) -> bool:
    """Whether the speaker goes on to give up what a clause wishes for: "…, but we can't afford it"."""
    return bool(message.of("letting_go")) and any(later.has("letting_go") for later in _comments_on(message, clause))


def _comments_on(message: Message, clause: Clause) -> Iterator[Clause]:
    """The next clauses, as long as they have no figure or place of their own to be about."""
    for later in message.clauses[clause.index + 1 : clause.index + 1 + _REACH]:
        if any(not _FIGURES.isdisjoint(token.kinds) for token in message.tokens[later.start : later.end]):
            return
        yield later


def is_for_way_home(message: Message, clause: Clause) -> bool:
    """Whether a change that names no part of the trip is the return's: "the flight home is full, so move it"."""
    for each in reversed(message.clauses[max(clause.index - _REACH, 0) : clause.index + 1]):
        if legs := each.keys("leg"):
            return legs == {"home"}
    return False
