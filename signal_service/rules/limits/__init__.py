"""Limits that the trip must respect, and their lifting."""

from collections.abc import Iterator
from dataclasses import dataclass

from signal_service.reading import IMPLIED, Reading
from signal_service.rules.limits.stances import is_a_leavers, is_denied, is_ours, is_over
from signal_service.rules.limits.words import span_of, text_of
from signal_service.text.phrases import Hit
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Concern, Constraint, ConstraintKind

_KINDS = values(ConstraintKind)
_CONCERNS = values(Concern)
# Topics that stand for a whole kind: "no dietary needs" denies it, and "she eats everything now" lifts it.
_WHOLE_KIND = ("any", "all")
# Topics that take their name from the things of a table: "allergy_peanut", "no_pork".
_THINGS = {"allergy": "allergen", "no": "food"}
_UNNAMED = {"allergy": "allergy", "no": "no_spice"}
# A stent from last spring is still there.
_FOR_LIFE = frozenset({"heart"})
# In "a bad knee, so he can't walk far" the second limit only retells the first.
_CONSEQUENCES = frozenset({"walking", "exertion"})


@dataclass(frozen=True, slots=True)
class _Limit:
    kind: str
    topic: str
    phrase: Hit
    # The foods or allergens that its phrase lists, and those of them that this limit is about.
    things: tuple[Hit, ...] = ()
    own: tuple[Hit, ...] = ()

    def covers(self, kind: str, topic: str) -> bool:
        is_alike = topic.startswith(self.topic) or self.topic.startswith(topic)
        return kind == self.kind and (self.topic in _WHOLE_KIND or is_alike)


def read_limits(reading: Reading) -> None:
    message = reading.message
    stated: list[_Limit] = []
    ended: list[_Limit] = []
    is_smaller = any(each.party.joined < 0 or 0 < each.party.people < reading.state.people for each in reading.signals)
    for limit in _named(reading, "limit"):
        if not is_ours(reading, limit.phrase):
            continue
        has_left = is_smaller and is_a_leavers(message, limit.phrase)
        if has_left or is_denied(message, limit.phrase) or is_over(message, limit.phrase):
            ended.append(limit)
        elif limit.topic not in _WHOLE_KIND and (limit.topic in _FOR_LIFE or not _is_past(reading, limit)):
            stated.append(limit)
    if reading.state.constraints:
        ended += _ended_matters(reading, stated)
        _lift(reading, ended, stated)
    for limit in _distinct(stated):
        _add(reading, limit)


def _is_past(reading: Reading, limit: _Limit) -> bool:
    return reading.message.clause_at(limit.phrase.start).aside == "past"


def _named(reading: Reading, table: str) -> Iterator[_Limit]:
    message = reading.message
    for hit in message.of(table):
        kind, topic = hit.key.split(".")
        if topic not in _THINGS:
            yield _Limit(kind, topic, hit)
            continue
        clauses = message.clauses[message.clause_at(hit.start).index : message.clause_at(hit.end - 1).index + 1]
        nearby = [each for clause in clauses for each in clause.of(_THINGS[topic])]
        things = tuple(each for each in nearby if hit.start <= each.start < hit.end)
        if (
            not things
            and topic == "allergy"
            and not any(each.key == hit.key for each in clauses[0].of(table) if each != hit)
        ):
            things = tuple(nearby[:1])
        for key in dict.fromkeys(each.key for each in things):
            yield _Limit(kind, f"{topic}_{key}", hit, things, tuple(each for each in things if each.key == key))
        if not things:
            yield _Limit(kind, _UNNAMED[topic], hit)


def _ended_matters(reading: Reading, stated: list[_Limit]) -> Iterator[_Limit]:
    message = reading.message
    for matter in _named(reading, "matter"):
        is_restated = any(limit.phrase.start <= matter.phrase.start < limit.phrase.end for limit in stated)
        is_plain = not (_is_past(reading, matter) or is_restated)
        if is_plain and is_over(message, matter.phrase) and is_ours(reading, matter.phrase):
            yield matter


def _distinct(stated: list[_Limit]) -> list[_Limit]:
    """Leaves out what is said twice, or only follows from another limit, or is vaguer than one."""
    first = {(limit.kind, limit.topic): limit for limit in reversed(stated)}
    causes = {kind for kind, topic in first if topic not in _CONSEQUENCES}
    named_allergy = any(topic.startswith("allergy_") for _, topic in first)
    return [
        limit
        for limit in stated
        if first[limit.kind, limit.topic] is limit
        and not (limit.topic in _CONSEQUENCES and limit.kind in causes)
        and not (limit.topic == "allergy" and named_allergy)
    ]


def _lift(reading: Reading, ended: list[_Limit], stated: list[_Limit]) -> None:
    message, standing = reading.message, reading.state.constraints
    kinds = {number: kind for kind, number in _KINDS.items()}
    for held in standing:
        kind = kinds[held.kind]
        is_only = kind != "health" and sum(each.kind == held.kind for each in standing) == 1
        for limit in ended:
            is_meant = is_only and limit.kind == kind == "mobility" and is_over(message, limit.phrase)
            if limit.covers(kind, held.topic) or is_meant:
                clause = message.clause_at(limit.phrase.start)
                command = {"constraint": Constraint(kind=held.kind, topic=held.topic), "remove": True}
                reading.emit("limit lifted", clause.start, clause.end, constraint=command)
                break
    if not (ended or stated or reading.has_signal("constraint")):
        for hit in message.of("lift_latest")[:1]:
            for held in standing if hit.key == "all" else standing[-1:]:
                command = {"constraint": held, "remove": True}
                reading.emit("latest limit lifted", hit.start, hit.end, IMPLIED, constraint=command)


def _add(reading: Reading, limit: _Limit) -> None:
    message, traits = reading.message, reading.topics["limits"][limit.kind]
    start, end = span_of(message, limit.phrase)
    start, end = min([start, *(hit.start for hit in limit.things)]), max([end, *(hit.end for hit in limit.things)])
    names = {limit.topic, limit.topic.partition("_")[0], "*"}
    stances = {hit.key for hit in message.clause_at(start).of("stance") if start <= hit.start < end}
    after = message.beside(message.clause_at(start), 1)
    if after and not after.has("limit") and message.loose_words(after, "stance", "glue") <= 1:
        stances |= after.keys("stance")
    is_firm = "firm" in stances or not names.isdisjoint(traits.get("hard", ()))
    constraint = Constraint(
        kind=ConstraintKind.ValueType(_KINDS[limit.kind]),
        topic=limit.topic,
        text=text_of(message, (start, end), limit.things, limit.own),
        hard=limit.kind == "health" or (is_firm and "soft" not in stances),
        concerns=[Concern.ValueType(number) for name, number in _CONCERNS.items() if names & set(traits.get(name, ()))],
    )
    reading.emit(f"limit: {limit.kind}", start, end, constraint={"constraint": constraint})
