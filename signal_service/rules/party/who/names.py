"""People whom the vocabulary has no word for, known by their place in a list: "me, Priyanka and Gaz", 我和阿哲."""

from collections.abc import Iterator
from dataclasses import replace

from signal_service.message import Clause, Message
from signal_service.rules.party.who.members import NAME, Member
from signal_service.rules.party.who.unknown_words import (
    chinese_name_end,
    is_capitalised,
    is_unknown_word,
    looks_like_name,
)

_SMALL_WORDS = ("glue", "filler", "listing", "party_clause", "lead_in")


def with_names(message: Message, members: list[Member]) -> list[Member]:
    """The members, and the unknown words that stand where a person would."""
    members = [_with_own_name(message, member) for member in members]
    taken = {at: member for member in members for at in range(member.start, member.end)}
    waiting = [member for member in members if not member.is_whole]

    def take(start: int, end: int) -> None:
        if taken.keys().isdisjoint(range(start, end + 1)):
            waiting.append(Member(NAME, start, end, 1))
            taken.update(dict.fromkeys(range(start, end), waiting[-1]))

    for span in _standing_alone(message):
        take(*span)
    while waiting:
        for span in _beside(message, waiting.pop()):
            take(*span)
    return sorted(set(taken.values()), key=lambda member: member.start)


def _with_own_name(message: Message, member: Member) -> Member:
    """Takes in the name of "Uncle Ray", and the first of "our friends Bo and Li"."""
    has_capital = is_unknown_word(message, member.end) and is_capitalised(message, member.end)
    if not (has_capital or (member.generation == "elder" and looks_like_name(message, member.end))):
        return member
    if member.key == "several":
        return Member(NAME, member.start, member.end + 1, 1)
    return replace(member, end=member.end + 1) if member.key == "one" else member


def _standing_alone(message: Message) -> Iterator[tuple[int, int]]:
    """Names that need no known person beside them: "with Oisin", 和婷婷一起, and the subject of "tunde is in"."""
    for hit in message.of("listing", "with"):
        if looks_like_name(message, hit.end) and _ends_a_phrase(message, hit.end):
            yield hit.end, hit.end + 1
        elif (end := chinese_name_end(message, hit.end)) and "more_too" in message.roles("party_clause", end):
            yield from [(hit.end, end)] if _opens(message, hit.start) else []  # Not 蛋挞和猪扒包也要.
    for clause in message.clauses:
        cues = clause.of("party", "joins", "in", "leaves", "out")
        if cues or clause.has("listing", "bring"):
            yield from _subject(message, clause)


def _subject(message: Message, clause: Clause) -> Iterator[tuple[int, int]]:
    small = clause.covered_by("lead_in", "filler")
    at = next((at for at in range(clause.start, clause.end) if at not in small), clause.start)
    if looks_like_name(message, at) and _ends_a_phrase(message, at) and not _has_article(message, at):
        yield at, at + 1


def _has_article(message: Message, at: int) -> bool:
    return bool(message.roles("person", at - 1) & {"article", "some"})


def _ends_a_phrase(message: Message, at: int) -> bool:
    """Unlike the first word of "with Singapore Airlines" or "with ryokan stays"."""
    following = at + 1
    is_small = any(message.roles(table, following) for table in (*_SMALL_WORDS, "party", "negation"))
    return is_small or bool(message.tokens[following].kinds)


def _beside(message: Message, member: Member) -> Iterator[tuple[int, int]]:
    if message.tokens[member.start].is_chinese:
        yield from _chinese_name_after(message, member)
    for at in (*_name_after(message, member), *_name_before(message, member)):
        yield from [(at, at + 1)] if is_unknown_word(message, at) else []


def _chinese_name_after(message: Message, member: Member) -> Iterator[tuple[int, int]]:
    if member.is_speaker or member.key == NAME:
        joints = message.clause_at(member.start).of("listing", "with", "and")
        for start in (hit.end for hit in joints if hit.start == member.end):
            yield from [(start, end)] if (end := chinese_name_end(message, start)) else []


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
        is_alone = "only" in message.roles("party_clause", member.start - 1)
        is_owned = is_alone and "own" in message.roles("description", name - 1)
        is_thing = is_owned or tokens[name].word.endswith("s")  # Just me and my sketchbook.
        is_beside_a_person = (member.is_speaker and not is_thing) or member.key == NAME
        is_listed = is_beside_a_person and _opens(message, member.start, or_follows=True)
        yield from [name] if is_listed or is_capitalised(message, name) or looks_like_name(message, name) else []
    elif looks_like_name(message, at) or (has_comma and (member.is_speaker or member.key == NAME)):
        has_next_comma = tokens[at + 1].word == "," and at + 2 < len(tokens) and not tokens[at + 2].kinds
        goes_on = "and" in message.roles("listing", at + 1 + has_next_comma) or (has_next_comma and member.key != "one")
        yield from [at] if goes_on and (has_comma or (member.is_speaker and not has_next_comma)) else []


def _name_before(message: Message, member: Member) -> Iterator[int]:
    """As in "Margaret and I", or "Gaz, Tom and me"."""
    at = member.start - 1
    is_joined = at > 0 and not message.tokens[at].kinds and "and" in message.roles("listing", at)
    at -= is_joined
    has_comma = at > 0 and message.tokens[at].word == ","
    # A comma of no width was put in to part two clauses.
    is_typed = has_comma and message.tokens[at].end > message.tokens[at].start
    at -= has_comma
    if at <= 0 or message.tokens[at].kinds or not _opens(message, at):
        return
    is_a_name = member.key == NAME or (member.key == "one" and not member.generation)
    if is_joined and not is_typed:
        is_last = member.is_speaker and member.end == message.clause_at(member.start).end
        yield from [at] if is_a_name or is_last or is_capitalised(message, at) or looks_like_name(message, at) else []
    elif is_typed and not is_joined and is_a_name and "and" in message.roles("listing", member.end):
        yield from [at] if looks_like_name(message, at) else []


def _opens(message: Message, at: int, or_follows: bool = False) -> bool:
    """Whether only small words stand before a token in its clause, or with `or_follows` right before it."""
    clause = message.clause_at(at)
    idle = clause.covered_by(*_SMALL_WORDS)
    before = range(max(clause.start, at - 1) if or_follows else clause.start, at)
    return all(each in idle or message.tokens[each].value for each in before)
