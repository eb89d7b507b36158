"""How clearly a message says yes to what was proposed."""

from enum import IntEnum

from signal_service.message import Clause, Message

_MOST_CLAUSES = 12


class Assent(IntEnum):
    NONE = 0
    # A yes that goes on to other matters, and so holds only for an outright proposal.
    IN_PASSING = 1
    CLEAR = 2


def agrees(message: Message, clause: Clause) -> bool:
    """Whether a clause says yes and nothing else."""
    answers = clause.of("answer")
    denies = any(not any(answer.start <= hit.start < answer.end for answer in answers) for hit in clause.of("negation"))
    approves = clause.has("answer", "ok", "yes", "accept") and not clause.has("answer", "no", "but")
    is_idiom = clause.has("answer", "accept") and clause.closer != "?"
    return (
        approves
        and (clause.is_statement or is_idiom)
        and not denies
        and not message.loose_words(clause, "answer", "assent_word")
    )


def assent_in(message: Message) -> Assent:
    """A mere "ok," before other content is none: it only takes the floor."""
    clauses = message.clauses[:_MOST_CLAUSES]
    agreeing = [clause for clause in clauses[:4] if agrees(message, clause)]
    if not agreeing or agreeing[0].index > 1 or message.of("answer", "but", "no"):
        return Assent.NONE
    rest = [clause for clause in clauses if clause not in agreeing and _says_anything(message, clause)]
    names_value = any(_has_value(message, clause) for clause in agreeing)
    if any(clause.has("answer", "accept") for clause in agreeing) or not (rest or names_value):
        return Assent.CLEAR
    goes_on_plainly = not any(clause.aside or clause.has("negation") for clause in rest)
    is_yes = any(clause.has("answer", "yes") for clause in agreeing)
    return Assent.IN_PASSING if is_yes and goes_on_plainly else Assent.NONE


def _says_anything(message: Message, clause: Clause) -> bool:
    return bool(message.loose_words(clause, "answer", "assent_word")) or _has_value(message, clause)


def _has_value(message: Message, clause: Clause) -> bool:
    return any(token.kinds for token in message.tokens[clause.start : clause.end])
