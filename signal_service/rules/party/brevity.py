"""How much a clause says besides its people. The more it does, the less likely it is to count the party."""

from signal_service.message import Clause, Message
from signal_service.rules.party.who.members import NAME
from signal_service.rules.party.who.rolls import Roll

_ABOUT_PEOPLE = ("member", "unlisted", "listing", "party", "party_clause", "no_count", "plural")


def says_little_else(message: Message, clause: Clause, words: float = 1) -> bool:
    return message.loose_words(clause, *_ABOUT_PEOPLE) <= words


def other_words(message: Message, roll: Roll) -> float:
    """How much a list's clause says besides it. Its names are in no phrase, and so would count as other words."""
    clauses = {roll.clause, message.clause_at(roll.end - 1)}
    names = [member for member in roll.members if member.key == NAME and message.clause_at(member.start) in clauses]
    words = sum(message.loose_words(clause, *_ABOUT_PEOPLE) for clause in clauses)
    return words - sum(message.weight(range(name.start, name.end)) for name in names)
