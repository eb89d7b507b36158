"""Picks a choice of the question that awaits an answer: "yes", "the second", "add it", "euros"."""

from collections.abc import Sequence

from signal_service.assent import Assent, agrees, assent_in
from signal_service.mentions.amounts import Amount, Currency
from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import IMPLIED, Reading
from signal_service.rules.money.figures import currency_code
from signal_service.text.tokens import Token
from tripgraph import keys
from tripgraph.atlas import fold
from tripgraph.v1.signal_pb2 import Answer
from tripgraph.v1.state_pb2 import QUESTION_KIND_PROPOSAL, Choice


def read_answer(reading: Reading) -> None:
    message, choices = reading.message, reading.state.asked.choices
    if not choices or not message.clauses or reading.has_signal("rewind"):
        return
    clause = message.clauses[0]
    if (
        len(message.clauses) > 1
        and len(choices) > 1
        and clause.has("answer", "ok", "yes", "no")
        and not message.loose_words(clause, "answer")
    ):
        following = message.clauses[1]
        clause = following if _picked(reading, following.index, choices) else clause
    picked = choices[0].id if _says_yes(reading, choices) else _picked(reading, clause.index, choices)
    if picked is not None:
        reading.claimed.update(range(clause.start, clause.end))
        answer = Answer(choice_id=picked, remember=bool(message.of("answer", "remember")))
        reading.emit("answer", clause.start, clause.end, IMPLIED, answer=answer)


def _says_yes(reading: Reading, choices: Sequence[Choice]) -> bool:
    """Any yes answers a question that the user is waiting on; a route that we offer takes more than an "ok,"."""
    message = reading.message
    first = message.clauses[0]
    if len(choices) > 1 or any(token.kinds for token in message.tokens[first.start : first.end]):
        return False
    if assent_in(message) != Assent.NONE:
        return True
    return reading.state.asked.kind != QUESTION_KIND_PROPOSAL and agrees(message, first)


def _picked(reading: Reading, index: int, choices: Sequence[Choice]) -> str | None:
    """The id of the choice that a clause picks, "" where it declines them all, or None where it is no answer."""
    message = reading.message
    clause = message.clauses[index]
    said = fold(message.said(clause.start, clause.end))
    if len(said) > 3 and len(quoted := [each.id for each in choices if said in fold(each.text)]) == 1:
        return quoted[0]
    if clause.question or message.loose_words(clause, "answer", "choice", "glue", "place") > 1:
        return None
    ids = [choice.id for choice in choices]
    is_denied = any(0 <= hit.start - denial.end <= 1 for hit in clause.of("choice") for denial in clause.of("negation"))
    if not is_denied and (named := _named(reading, index, choices)):
        return named
    if any(_is_value(token, len(ids)) for token in message.tokens[clause.start : clause.end]):
        return None
    wanted = [id for id in ids if _kind_of_choice(reading, id) in clause.keys("choice")]
    if not is_denied and (len(wanted) == 1 or "replace_all" in wanted):
        return wanted[-1]
    # "Great news", "no kids" and 第一次去 answer nothing.
    return (
        None if message.loose_words(clause, "answer", "choice", "assent_word", "glue") else _plain(message, clause, ids)
    )


def _kind_of_choice(reading: Reading, choice_id: str) -> str:
    """A conflict's only way out is offered as a yes."""
    state = reading.state
    ways = (each.ways_out for each in state.conflicts if keys.conflict(each.id) == state.asked.key)
    only = next((each[0].id for each in ways if len(each) == 1), choice_id)
    return only.partition(":")[0]


def _plain(message: Message, clause: Clause, ids: list[str]) -> str | None:
    """The choice of a position, a yes or a no."""
    for hit in clause.of("answer", "nth", "first", "last"):
        position = {"first": 1, "last": len(ids)}.get(hit.key) or message.number_in(hit) or 1
        return ids[position - 1] if position <= len(ids) else None
    if clause.has("answer", "no"):
        return ""
    return "yes" if clause.has("answer", "yes") and "yes" in ids else None


def _is_value(token: Token, choices: int) -> bool:
    """A mention, other than a figure that could number a choice."""
    return token.value is not None if token.number is None else token.number > choices


def _named(reading: Reading, index: int, choices: Sequence[Choice]) -> str | None:
    """The one choice that is about the currency, place or length that a clause names."""
    message = reading.message
    clause = message.clauses[index]
    marks = [currency_code(reading, each.key) for _, each in message.mentions(Currency, clause)]
    marks += [currency_code(reading, each.currency) for _, each in message.mentions(Amount, clause) if each.currency]
    signs = reading.topics["currency_signs"]
    marks += [code for mark in marks for code in signs.get(mark, ())]
    places = [reading.place(named).id for _, named in message.mentions(Named, clause)]
    gives_way = clause.has("choice", "replace") or not clause.has("place", "add", "remove", "keep_only")
    if len(places) == 1 and gives_way:
        marks += [places[0], f"replace:{places[0]}"]
    days = [length.days for _, length in message.mentions(Length, clause)]
    days += [
        token.count
        for token in message.tokens[clause.start : clause.end]
        if token.count > len(choices) and "bare" in token.kinds
    ]
    fitting = [
        choice.id
        for choice in choices
        if choice.id in marks or (len(choices) > 1 and any(each.duration.days in days for each in choice.signals))
    ]
    return fitting[0] if len(fitting) == 1 else None
