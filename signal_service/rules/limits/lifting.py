"""Which of the limits that stand a message lifts."""

from collections.abc import Sequence

from signal_service.reading import IMPLIED, Reading
from signal_service.rules.limits.naming import KINDS, Limit
from signal_service.rules.limits.stances import is_over
from signal_service.rules.party.standing import keys_in
from tripgraph.v1.facts_pb2 import Constraint

_KIND_NAMES = {number: kind for kind, number in KINDS.items()}


def lift(reading: Reading, ended: Sequence[Limit]) -> None:
    distinct = {(limit.kind, limit.topic): limit for limit in ended}.values()
    for held in reading.state.constraints:
        if limit := next((each for each in distinct if _ends(reading, each, held)), None):
            clause = reading.message.clause_at(limit.phrase.start)
            command = {"constraint": Constraint(kind=held.kind, topic=held.topic), "remove": True}
            reading.emit("limit lifted", clause.start, clause.end, constraint=command)


def lift_unnamed(reading: Reading) -> None:
    """ "Drop that restriction" lifts the latest."""
    standing = reading.state.constraints
    for hit in reading.message.of("lift_latest")[:1]:
        for held in standing if hit.key == "all" else standing[-1:]:
            command = {"constraint": held, "remove": True}
            reading.emit("latest limit lifted", hit.start, hit.end, IMPLIED, constraint=command)


def _ends(reading: Reading, limit: Limit, held: Constraint) -> bool:
    """A leg that has healed ends the only limit on walking, however that was worded."""
    kind = _KIND_NAMES[held.kind]
    is_only = sum(each.kind == held.kind for each in reading.state.constraints) == 1
    has_healed = is_only and limit.kind == kind == "mobility" and is_over(reading.message, limit.phrase)
    return (limit.covers(kind, held.topic) or has_healed) and not _is_of_another(reading, limit, held)


def _is_of_another(reading: Reading, limit: Limit, held: Constraint) -> bool:
    """ "My husband isn't vegetarian" and "no other allergies" leave the speaker's own as it is."""
    message = reading.message
    clause = message.clause_at(limit.phrase.start)
    if clause.has("stance", "besides"):
        return True
    named, bearers = clause.keys("generation"), keys_in("generation", held.text)
    if named:
        return named.isdisjoint(bearers) and bool(bearers or "speaker" in keys_in("member", held.text))
    is_of_speaker = any(hit.start <= clause.start + 1 for hit in clause.of("member", "speaker"))
    return bool(bearers) and is_of_speaker and not is_over(message, limit.phrase)
