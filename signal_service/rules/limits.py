"""Limits that the trip must respect, and their lifting."""

from signal_service.message import Clause
from signal_service.reading import IMPLIED, Reading
from signal_service.text.phrases import Hit
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Concern, Constraint, ConstraintKind

_KINDS = values(ConstraintKind)
_CONCERNS = values(Concern)
# A limit named by its family alone, as in "no dietary needs", can only be denied.
_ANY = "any"
# In "a bad knee, so he can't walk far" the second limit only retells the first.
_CONSEQUENCES = frozenset({"walking", "exertion"})


def read_limits(reading: Reading) -> None:
    message = reading.message
    seen = set()
    for hit in message.of("limit"):
        clause = message.clause_at(hit.start)
        ours = clause.aside == "hearsay" and clause.subject != "outsider" and clause.has("stance", "reported", "lifted")
        ours &= any(each.end <= hit.end for each in clause.of("stance", "reported"))
        ours |= clause.aside == "hearsay" and clause.subject != "outsider" and _is_lifted(reading, clause, hit)
        if (clause.aside in ("hearsay", "hypothetical") and not ours) or clause.index in reading.expense_clauses:
            continue
        if clause.question and not clause.has("stance", "has"):
            continue
        kind, topic = hit.key.split(".")
        for each in _allergies(clause) if topic == "allergy" else [topic]:
            if (kind, each) in seen:
                continue
            seen.add((kind, each))
            if each in _CONSEQUENCES and any(other == kind and cause not in _CONSEQUENCES for other, cause in seen):
                continue
            if _is_lifted(reading, clause, hit):
                _lift(reading, clause, kind, each)
            elif each != _ANY and clause.aside != "past":
                _add(reading, clause, kind, each)
    if not reading.has_signal("constraint") and reading.state.constraints:
        for hit in message.of("lift_latest")[:1]:
            command = {"constraint": reading.state.constraints[-1], "remove": True}
            reading.emit("latest limit lifted", hit.start, hit.end, IMPLIED, constraint=command)


def _allergies(clause: Clause) -> list[str]:
    return [f"allergy_{key}" for key in sorted(clause.keys("allergen"))] or ["allergy"]


def _is_lifted(reading: Reading, clause: Clause, hit: Hit) -> bool:
    """Denied ("no allergies") or over ("my knee is fine now"), by words outside the limit's own ("can't walk far")."""
    message = reading.message
    limits = clause.of("limit")
    for denial in clause.of("negation"):
        inside = any(limit.start <= denial.start < limit.end for limit in limits)
        reach = message.weight(range(denial.end, hit.start))
        if not inside and denial.start < hit.start and reach <= 4 and not clause.has("stance", "because"):
            return True
    if any(over.end >= hit.end or over.end <= hit.start for over in clause.of("stance", "lifted")):
        return True
    after = message.beside(clause, 1)
    return bool(
        after and after.has("stance", "lifted") and not message.loose_words(after, "stance") and not after.has("limit")
    )


def _lift(reading: Reading, clause: Clause, kind: str, topic: str) -> None:
    standing = [limit.topic for limit in reading.state.constraints if limit.kind == _KINDS[kind]]
    named = [each for each in standing if topic == _ANY or each.startswith(topic) or topic.startswith(each)]
    if not named and len(standing) == 1 and clause.has("stance", "lifted") and kind != "health":
        named = standing
    for each in named:
        limit = Constraint(kind=ConstraintKind.ValueType(_KINDS[kind]), topic=each)
        reading.emit("limit lifted", clause.start, clause.end, constraint={"constraint": limit, "remove": True})


def _add(reading: Reading, clause: Clause, kind: str, topic: str) -> None:
    traits = reading.topics["limits"][kind]
    family = topic.partition("_")[0] if topic.startswith("allergy") else topic
    concerns = [concern for concern in _CONCERNS if {family, "*"} & set(traits.get(concern, ()))]
    firm = clause.has("stance", "firm") or bool({family, "*"} & set(traits.get("hard", ())))
    limit = Constraint(
        kind=ConstraintKind.ValueType(_KINDS[kind]),
        topic=topic,
        text=reading.message.gist(clause),
        hard=kind == "health" or (firm and not clause.has("stance", "soft")),
        concerns=[Concern.ValueType(_CONCERNS[concern]) for concern in concerns],
    )
    reading.emit(f"limit: {kind}", clause.start, clause.end, constraint={"constraint": limit})
