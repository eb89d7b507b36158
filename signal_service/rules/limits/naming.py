"""The limits that a message names: by a phrase of their own, or as a matter that somebody has trouble with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from signal_service.message import Clause, Message
from signal_service.text.phrases import Hit
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import ConstraintKind

KINDS = values(ConstraintKind)
# Topics that stand for a whole kind: "no dietary needs" denies it, and "she eats everything now" lifts it.
WHOLE_KIND = ("any", "all")
# Topics that take their name from the things of a table: "allergy_peanut", "no_pork".
_THINGS = {"allergy": "allergen", "no": "food"}
_UNNAMED = {"allergy": "allergy", "no": "no_spice"}
# What trouble with a kind's matters at large is a limit of.
_AT_LARGE = {"health": "chronic", "mobility": "walking", "diet": "special", "language": "language", "safety": "general"}
_WORDS_TO_A_TROUBLE = 5
_TOKENS_TO_A_MATTER = 4


@dataclass(frozen=True, slots=True)
class Limit:
    kind: str
    topic: str
    phrase: Hit
    # The foods or allergens that its phrase lists, and those of them that this limit is about.
    things: tuple[Hit, ...] = ()
    own: tuple[Hit, ...] = ()

    def covers(self, kind: str, topic: str) -> bool:
        is_alike = topic.startswith(self.topic) or self.topic.startswith(topic)
        return kind == self.kind and (self.topic in WHOLE_KIND or is_alike)


def named(message: Message, table: str) -> Iterator[Limit]:
    """The limits in the phrases of a table, one for each food or allergen that a phrase lists."""
    for hit in message.of(table):
        kind, topic = hit.key.split(".")
        things = _things(message, hit, topic) if topic in _THINGS else ()
        for key in dict.fromkeys(each.key for each in things):
            yield Limit(kind, f"{topic}_{key}", hit, things, tuple(each for each in things if each.key == key))
        if not things:
            yield Limit(kind, _UNNAMED.get(topic, topic), hit)


def _things(message: Message, phrase: Hit, topic: str) -> tuple[Hit, ...]:
    """Those in a phrase, or else the allergen that its clause names: "an EpiPen for nuts"."""
    first, last = message.clause_at(phrase.start), message.clause_at(phrase.end - 1)
    nearby = [hit for clause in message.clauses[first.index : last.index + 1] for hit in clause.of(_THINGS[topic])]
    inside = tuple(hit for hit in nearby if phrase.start <= hit.start < phrase.end)
    is_only_allergy = topic == "allergy" and len(first.of("limit", phrase.key)) == 1
    return inside or tuple(nearby[:1] if is_only_allergy else ())


def troubled(message: Message) -> Iterator[Limit]:
    """Limits in wordings that no phrase has: "stairs are a nightmare for me", 走多了腿就疼."""
    yield from (limit for limit in named(message, "vague_limit") if not _is_worded(message, limit))
    for matter in named(message, "matter"):
        clause = message.clause_at(matter.phrase.start)
        if _is_worded(message, matter) or message.roles("limit", matter.phrase.start) or not _has_bearer(clause):
            continue
        if trouble := _trouble_with(message, clause, matter):
            start, end = min(trouble.start, matter.phrase.start), max(trouble.end, matter.phrase.end)
            topic = _AT_LARGE[matter.kind] if matter.topic in WHOLE_KIND else matter.topic
            yield replace(matter, topic=topic, phrase=replace(matter.phrase, start=start, end=end))


def _is_worded(message: Message, limit: Limit) -> bool:
    keys = message.clause_at(limit.phrase.start).keys("limit")
    return any(key.startswith(limit.kind) and not key.endswith(WHOLE_KIND) for key in keys)


def _has_bearer(clause: Clause) -> bool:
    """Chinese leaves its subject out, and then the matter opens the clause or nearly."""
    is_personal = clause.has("member") or clause.has("plural") or clause.subject in ("speaker", "companion")
    is_implied = clause.of("matter")[0].start <= clause.start + _TOKENS_TO_A_MATTER and not _opens_with_a_thing(clause)
    return clause.is_statement and (is_personal or is_implied)


def _opens_with_a_thing(clause: Clause) -> bool:
    """酒店走路到天安门不方便 is about the hotel."""
    return any(hit.end <= clause.of("matter")[0].start for hit in clause.of("item"))


def _trouble_with(message: Message, clause: Clause, matter: Limit) -> Hit | None:
    for hit in clause.of("trouble", matter.kind):
        between = range(min(hit.end, matter.phrase.end), max(hit.start, matter.phrase.start))
        is_denied = any(each.end <= hit.start for each in clause.of("negation"))
        if not is_denied and message.weight(between) <= _WORDS_TO_A_TROUBLE and not message.roles("matter", hit.start):
            return hit
    return None
