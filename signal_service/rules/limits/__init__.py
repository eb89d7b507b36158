"""Limits that the trip must respect, and their lifting."""

from collections.abc import Iterator

from signal_service.reading import Reading
from signal_service.rules.limits.lifting import is_relieved, lift, lift_unnamed
from signal_service.rules.limits.naming import KINDS, WHOLE_KIND, Limit, named, troubled
from signal_service.rules.limits.stances import is_a_leavers, is_denied, is_ours, is_over, stances_to
from signal_service.rules.limits.words import span_of, text_of
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Concern, Constraint, ConstraintKind

_CONCERNS = values(Concern)
# A stent from last spring is still there.
_FOR_LIFE = frozenset({"heart", "stroke"})
# In "a bad knee, so he can't walk far" the second limit only retells the first.
_CONSEQUENCES = frozenset({"walking", "exertion"})


def read_limits(reading: Reading) -> None:
    stated, ended = _stated_and_ended(reading)
    if reading.state.constraints:
        ended += _ended_matters(reading, stated)
        lift(reading, ended)
        if not (stated or reading.has_signal("constraint")):
            lift_unnamed(reading)
    ends = {(limit.kind, limit.topic): limit.phrase.start for limit in ended if is_over(reading.message, limit.phrase)}
    for limit in _distinct(stated):
        if ends.get((limit.kind, limit.topic), 0) <= limit.phrase.start:
            _add(reading, limit)


def _stated_and_ended(reading: Reading) -> tuple[list[Limit], list[Limit]]:
    message = reading.message
    stated: list[Limit] = []
    ended: list[Limit] = []
    is_smaller = any(each.party.joined < 0 or 0 < each.party.people < reading.state.people for each in reading.signals)
    limits = sorted([*named(message, "limit"), *troubled(message)], key=lambda limit: limit.phrase.start)
    for limit in (limit for limit in limits if is_ours(reading, limit.phrase)):
        if is_a_leavers(message, limit.phrase, is_smaller):
            ended += [limit] if is_smaller else []
        elif is_denied(message, limit.phrase) or is_over(message, limit.phrase) or _is_eased(reading, limit):
            ended.append(limit)
        elif limit.topic not in WHOLE_KIND and (limit.topic in _FOR_LIFE or not _is_past(reading, limit)):
            stated.append(limit)
    return stated, ended


def _is_eased(reading: Reading, limit: Limit) -> bool:
    """Words too weak to deny a new limit still end one that stands: "her knee is pain-free"."""
    stands = any(held.kind == KINDS[limit.kind] for held in reading.state.constraints)
    return stands and limit.phrase.table == "vague_limit" and is_relieved(reading.message, limit)


def _is_past(reading: Reading, limit: Limit) -> bool:
    clause = reading.message.clause_at(limit.phrase.start)
    return clause.aside == "past" and not clause.has("stance", "ongoing")


def _ended_matters(reading: Reading, stated: list[Limit]) -> Iterator[Limit]:
    message = reading.message
    restated = {at for limit in stated for at in range(limit.phrase.start, limit.phrase.end)}
    for matter in named(message, "matter"):
        is_plain = not (_is_past(reading, matter) or matter.phrase.start in restated)
        is_ended = is_plain and (is_over(message, matter.phrase) or is_relieved(message, matter))
        if is_ended and (is_ours(reading, matter.phrase) or _is_a_companions_word(reading, matter)):
            yield matter


def _is_a_companions_word(reading: Reading, limit: Limit) -> bool:
    clause = reading.message.clause_at(limit.phrase.start)
    return clause.aside == "hearsay" and clause.subject == "companion" and not clause.question


def _distinct(stated: list[Limit]) -> list[Limit]:
    """Leaves out what is said twice, or only follows from another limit, or is vaguer than one."""
    stated = [limit for limit, last in zip(stated, [None, *stated], strict=False) if not _overlaps(limit, last)]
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


def _overlaps(limit: Limit, last: Limit | None) -> bool:
    return last is not None and limit.kind == last.kind and last.phrase.start < limit.phrase.start < last.phrase.end


def _add(reading: Reading, limit: Limit) -> None:
    message, traits = reading.message, reading.topics["limits"][limit.kind]
    start, end = span_of(message, limit)
    names = {limit.topic, limit.topic.partition("_")[0], "*"}
    stances = stances_to(message, start, end)
    is_firm = "firm" in stances or not names.isdisjoint(traits.get("hard", ()))
    constraint = Constraint(
        kind=ConstraintKind.ValueType(KINDS[limit.kind]),
        topic=limit.topic,
        text=text_of(message, start, end, limit),
        hard=limit.kind == "health" or (is_firm and "soft" not in stances),
        concerns=[Concern.ValueType(number) for name, number in _CONCERNS.items() if names & set(traits.get(name, ()))],
    )
    reading.emit(f"limit: {limit.kind}", start, end, constraint={"constraint": constraint})
