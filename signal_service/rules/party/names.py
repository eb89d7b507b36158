"""People whom the vocabulary has no word for, known by their place in a list: "me, Priyanka and Gaz"."""

from collections.abc import Iterator
from dataclasses import replace

from signal_service.message import Message
from signal_service.rules.party.members import NAME, Member

# A word of these tables is no name.
_KNOWN = (
    "glue",
    "filler",
    "negation",
    "member",
    "listing",
    "party_clause",
    "person",
    "item",
    "wish",
    "matter",
    "limit",
)


def is_unknown_word(message: Message, at: int) -> bool:
    """Whether a token is an English word that the vocabulary lacks, as it does a name."""
    token = message.tokens[at]
    if token.kinds or not (token.word.isascii() and token.word.isalpha()):
        return False
    return not any(message.roles(table, at) for table in _KNOWN)


def is_capitalised(message: Message, at: int) -> bool:
    return message.said(at, at + 1).istitle()


def with_names(message: Message, members: list[Member]) -> list[Member]:
    """The members, and the unknown words that are listed beside them."""
    members = [_with_own_name(message, member) for member in members]
    taken = {at: member for member in members for at in range(member.start, member.end)}
    waiting = [member for member in members if not member.is_whole]
    while waiting:
        member = waiting.pop()
        for at in (*_name_after(message, member), *_name_before(message, member)):
            if at not in taken and at + 1 not in taken and is_unknown_word(message, at):
                taken[at] = Member(NAME, at, at + 1, 1)
                waiting.append(taken[at])
    return sorted(set(taken.values()), key=lambda member: member.start)


def _with_own_name(message: Message, member: Member) -> Member:
    """Takes in the name of "Uncle Ray", and the first of "our friends Bo and Li"."""
    if not (is_unknown_word(message, member.end) and is_capitalised(message, member.end)):
        return member
    if member.key == "several":
        return Member(NAME, member.start, member.end + 1, 1)
    return replace(member, end=member.end + 1) if member.key == "one" else member


def _name_after(message: Message, member: Member) -> Iterator[int]:
    """After a comma, a name must be followed by more of the list. After "me and", any single thing is somebody."""
    tokens = message.tokens
    has_comma = tokens[member.end].word == "," and member.end + 2 < len(tokens) and not tokens[member.end + 1].kinds
    at = member.end + has_comma
    if at + 1 >= len(tokens) or tokens[at].kinds:
        return
    joints = [hit for hit in message.clause_at(at).of("listing", "and") if hit.start == at]
    if joints and not tokens[joints[0].end].kinds:
        name = joints[0].end
        is_beside_a_person = (member.is_speaker and not tokens[name].word.endswith("s")) or member.key == NAME
        if is_capitalised(message, name) or (is_beside_a_person and _opens(message, member.start, or_follows=True)):
            yield name
    elif has_comma and (member.is_speaker or member.key == NAME or is_capitalised(message, at)):
        has_next_comma = tokens[at + 1].word == "," and at + 2 < len(tokens) and not tokens[at + 2].kinds
        goes_on = "and" in message.roles("listing", at + 1 + has_next_comma) or (has_next_comma and member.key != "one")
        yield from [at] if goes_on else []


def _name_before(message: Message, member: Member) -> Iterator[int]:
    """As in "Margaret and I", or "Gaz, Tom and me"."""
    at = member.start - 1
    is_joined = at > 0 and not message.tokens[at].kinds and "and" in message.roles("listing", at)
    at -= is_joined
    has_comma = at > 0 and message.tokens[at].word == ","
    # A comma of no width was put in to part two clauses.
    is_typed = has_comma and message.tokens[at].end > message.tokens[at].start
    at -= has_comma
    if at > 0 and is_joined and not is_typed and not message.tokens[at].kinds and _opens(message, at):
        ends_there = member.end == message.clause_at(member.start).end
        is_a_name = member.key == NAME or (member.key == "one" and not member.generation)
        if is_capitalised(message, at) or is_a_name or (member.is_speaker and ends_there):
            yield at


def _opens(message: Message, at: int, or_follows: bool = False) -> bool:
    """Whether only small words stand before a token in its clause, or with `or_follows` right before it."""
    clause = message.clause_at(at)
    idle = clause.covered_by("glue", "filler", "listing", "party_clause", "lead_in")
    before = range(max(clause.start, at - 1) if or_follows else clause.start, at)
    return all(each in idle or message.tokens[each].value for each in before)
