"""Limits that the trip must respect, and their lifting."""

from collections.abc import Iterator

from signal_service.reading import IMPLIED, Reading
from signal_service.rules.limits.naming import WHOLE_KIND, Limit, named, troubled
from signal_service.rules.limits.stances import is_a_leavers, is_denied, is_ours, is_over
from signal_service.rules.limits.words import span_of, text_of
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Concern, Constraint, ConstraintKind

_KINDS = values(ConstraintKind)
_CONCERNS = values(Concern)
# A stent from last spring is still there.
_FOR_LIFE = frozenset({"heart"})
# In "a bad knee, so he can't walk far" the second limit only retells the first.
_CONSEQUENCES = frozenset({"walking", "exertion"})


def read_limits(reading: Reading) -> None:
    message = reading.message
    stated: list[Limit] = []
    ended: list[Limit] = []
    is_smaller = any(each.party.joined < 0 or 0 < each.party.people < reading.state.people for each in reading.signals)
    for limit in sorted([*named(message, "limit"), *troubled(message)], key=lambda limit: limit.phrase.start):
        if not is_ours(reading, limit.phrase):
            continue
        if is_a_leavers(message, limit.phrase) and (is_smaller or message.clause_at(limit.phrase.start).has("member")):
            ended += [limit] if is_smaller else []
        elif is_denied(message, limit.phrase) or is_over(message, limit.phrase):
            ended.append(limit)
        elif limit.topic not in WHOLE_KIND and (limit.topic in _FOR_LIFE or not _is_past(reading, limit)):
            stated.append(limit)
    if reading.state.constraints:
        ended += _ended_matters(reading, stated)
        _lift(reading, ended, stated)
    for limit in _distinct(stated):
        _add(reading, limit)


def _is_past(reading: Reading, limit: Limit) -> bool:
    return reading.message.clause_at(limit.phrase.start).aside == "past"


def _ended_matters(reading: Reading, stated: list[Limit]) -> Iterator[Limit]:
    message = reading.message
    restated = {at for limit in stated for at in range(limit.phrase.start, limit.phrase.end)}
    for matter in named(message, "matter"):
        is_plain = not (_is_past(reading, matter) or matter.phrase.start in restated)
        if is_plain and is_over(message, matter.phrase) and is_ours(reading, matter.phrase):
            yield matter


def _distinct(stated: list[Limit]) -> list[Limit]:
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


def _lift(reading: Reading, ended: list[Limit], stated: list[Limit]) -> None:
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


def _add(reading: Reading, limit: Limit) -> None:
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
