"""Takes in the words that describe a person: "my two football-mad nephews", 两个喜欢动漫的朋友."""

from dataclasses import replace

from signal_service.message import Message
from signal_service.rules.party.who.members import Member
from signal_service.rules.party.who.unknown_words import is_unknown_word

_LONGEST_ENGLISH, _LONGEST_CHINESE = 3, 10
_NOUNS = ("one", "two", "child", "friend", "several")


def with_descriptions(message: Message, members: list[Member]) -> list[Member]:
    """Each member from its figure or its "my" on. A figure that was read as people of its own is given up."""
    described: list[Member] = []
    for member in members:
        start = _description_start(message, member)
        earlier = [each for each in described[-2:] if start is not None and each.end > start]
        if start is None or any(each.key != "tally" and not each.is_speaker for each in earlier):
            described.append(member)
            continue
        described[len(described) - len(earlier) :] = [_from(message, start, member)]
    return _with_later_figures(message, _with_tails(message, described))


def _with_tails(message: Message, members: list[Member]) -> list[Member]:
    """Each member up to the end of words such as "of mine from work". Whoever those name is not counted."""
    tails = {hit.start: hit.end for hit in message.of("tail")}
    longer: list[Member] = []
    for member in members:
        if not longer or member.start >= longer[-1].end:
            is_tailed = member.end in tails and not (member.is_whole or member.is_speaker or member.is_pronoun)
            longer.append(replace(member, end=tails[member.end]) if is_tailed else member)
    return longer


def _with_later_figures(message: Message, members: list[Member]) -> list[Member]:
    """In "the kids are coming, all three of them", the figure is that of the kids."""
    sized: list[Member] = []
    for member in members:
        is_retold = member.key == "counted" and "retold" in message.roles("description", member.end - 1)
        if is_retold and sized and sized[-1].key == "several":
            sized[-1] = _numbered(sized[-1], member.size)
        else:
            sized.append(member)
    return sized


def _numbered(member: Member, size: int) -> Member:
    return replace(member, key="counted" if member.generation == "peer" else "dependants", size=size)


def _from(message: Message, start: int, member: Member) -> Member:
    figure = message.tokens[start].count if "figure" in message.roles("description", start) else 0
    if figure > 1:
        return replace(_numbered(member, figure), start=start)
    is_single = member.size == 1 and (figure == 1 or not message.tokens[start].is_chinese)
    return replace(member, key="one" if is_single else member.key, start=start)


def _description_start(message: Message, member: Member) -> int | None:
    if not message.tokens[member.end - 1].is_chinese:
        return _english_start(message, member.start) if member.key in _NOUNS else None
    if member.key not in (*_NOUNS, "counted", "dependants", "role"):
        return None
    is_described = any("closing" in message.roles("description", at) for at in range(member.start - 1, member.end))
    is_whole = message.roles("listing", member.start - 1) & {"with", "bring", "and"}
    return _chinese_start(message, member.start) if is_described and not is_whole else None


def _chinese_start(message: Message, end: int) -> int | None:
    """A description ends in 的, and runs back to a figure or to the word that brings the person in."""
    clause = message.clause_at(end)
    openings = {hit.end: hit.end for hit in clause.of("listing", "with", "bring", "and")}
    if message.tokens[end].number is None:
        openings |= {hit.end: hit.start for hit in clause.of("description", "figure")}
    for at in range(end - 1, max(end - _LONGEST_CHINESE, clause.start) - 1, -1):
        if "place" in message.tokens[at].kinds or "errand" in message.roles("description", at):
            return None
        if at in openings:
            return openings[at]
    return None


def _english_start(message: Message, noun: int) -> int | None:
    at = noun - 1
    while noun - at <= _LONGEST_ENGLISH and _may_describe(message, at):
        at -= 1
    opener = (hit.start for hit in message.clause_at(noun).of("description", "figure", "own") if hit.end == at + 1)
    return next(opener, None) if at < noun - 1 else None


def _may_describe(message: Message, at: int) -> bool:
    word = message.tokens[at].word
    return word == "-" or (is_unknown_word(message, at) and not word.endswith("s"))
