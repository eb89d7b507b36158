"""The words of one limit, cut from a clause that may hold other limits and other facts."""

from signal_service.message import Clause, Message
from signal_service.rules.limits.naming import Limit
from signal_service.text.phrases import Hit

# How many words before and after its phrase a limit may keep.
_REACH = 7
_TRIP_FACTS = frozenset({"place", "venue", "date", "length", "money"})


def span_of(message: Message, limit: Limit) -> tuple[int, int]:
    """As much of its clause as is about a limit: "my dad has a bad knee", but not "and I'm vegan" after it."""
    phrase = limit.phrase
    start = _start(message, message.clause_at(phrase.start), phrase)
    end = _end(message, message.clause_at(phrase.end - 1), phrase)
    return min([start, *(hit.start for hit in limit.things)]), max([end, *(hit.end for hit in limit.things)])


def text_of(message: Message, start: int, end: int, limit: Limit) -> str:
    """A span's words with only its own of the listed things: "allergic to eggs" of "allergic to nuts and eggs"."""
    things, own = limit.things, limit.own
    if len(own) == len(things):
        return message.said(start, end)
    text, tokens = message.text, message.tokens
    before = text[tokens[start].start : tokens[things[0].start].start]
    after = text[tokens[things[-1].end - 1].end : tokens[end - 1].end]
    comma = "、" if tokens[own[0].start].is_chinese else ", "
    return before + comma.join(message.said(hit.start, hit.end) for hit in own) + after


def _start(message: Message, clause: Clause, limit: Hit) -> int:
    others = [hit.end for hit in clause.of("limit") if hit.end <= limit.start]
    facts = [at + 1 for at in range(clause.start, limit.start) if _is_other_fact(message, at)]
    start = max([clause.start, *others, *facts])
    joints = [hit.end for hit in clause.of("link", "and") if start <= hit.start and hit.end <= limit.start]
    if start > clause.start and joints:
        start = joints[0] if others and not facts else joints[-1]
    elif start > clause.start or message.weight(range(start, limit.start)) > _REACH:
        bearers = [
            hit.start for table in ("member", "plural") for hit in clause.of(table) if start <= hit.start <= limit.start
        ]
        start = max(bearers, default=limit.start)
    for hit in sorted([*clause.of("lead_in"), *clause.of("link", "and")], key=lambda hit: hit.start):
        start = hit.end if hit.start <= start < hit.end <= limit.start else start
    return start


def _end(message: Message, clause: Clause, limit: Hit) -> int:
    rest = range(limit.end, clause.end)
    others = [hit.start for hit in clause.of("limit") if hit.start >= limit.end]
    stop = min([clause.end, *others, *(at for at in rest if _is_other_fact(message, at))])
    if stop == clause.end and message.weight(rest) <= _REACH:
        return stop
    joints = [hit.start for hit in clause.of("link", "and") if limit.end <= hit.start < stop]
    if joints and message.weight(range(limit.end, joints[0])) <= _REACH:
        return joints[0]
    return limit.end


def _is_other_fact(message: Message, at: int) -> bool:
    kinds = message.tokens[at].kinds
    return not _TRIP_FACTS.isdisjoint(kinds) and "small" not in kinds
