"""Which of the limits that stand a message lifts."""

from collections.abc import Iterator, Sequence

from signal_service.message import Clause, Message
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.limits.naming import KINDS, Limit
from signal_service.rules.limits.stances import is_over
from signal_service.rules.party.standing import keys_in, relatives_in
from tripgraph.v1.facts_pb2 import Constraint

_KIND_NAMES = {number: kind for kind, number in KINDS.items()}
_CURABLE = frozenset({"surgery", "exertion", "stomach", "lungs", "chronic"})
_EFFECTS = frozenset({"stairs", "walking", "lift"})


def lift(reading: Reading, ended: Sequence[Limit]) -> None:
    distinct = {(limit.kind, limit.topic): limit for limit in ended}.values()
    standing = reading.state.constraints
    for held in standing:
        causes = [held, *(each for each in standing if _follows_from(held, each))]
        if limit := next((each for each in distinct for cause in causes if _ends(reading, each, cause)), None):
            _remove(reading, "limit lifted", reading.message.clause_at(limit.phrase.start), held, CUED)


def _follows_from(held: Constraint, cause: Constraint) -> bool:
    """The stairs of "I have a bad knee, so no stairs" are no trouble once the knee has healed."""
    is_told_with = held.kind == cause.kind and held.evidence.turn == cause.evidence.turn
    if not is_told_with or held.topic not in _EFFECTS or cause.topic in _EFFECTS:
        return False
    return keys_in("generation", held.text) <= keys_in("generation", cause.text)


def lift_unnamed(reading: Reading) -> None:
    """Lifts a limit that the message does not name."""
    for rule, find in _UNNAMED.items():
        if found := list(find(reading)):
            for clause, held in found:
                _remove(reading, rule, clause, held, IMPLIED)
            return


def is_relieved(message: Message, matter: Limit) -> bool:
    """Whether good news of a matter's own kind stands beside it: "the visa came", 现在能吃辣."""
    clause = message.clause_at(matter.phrase.start)
    is_told = clause.is_statement or clause.aside == "hearsay"
    is_spoilt = clause.has("negation") or clause.has("stance", "lasting") or clause.has("trouble", matter.kind)
    return is_told and clause.has("relief", matter.kind) and not is_spoilt


def _remove(reading: Reading, rule: str, clause: Clause, held: Constraint, confidence: float) -> None:
    command = {"constraint": Constraint(kind=held.kind, topic=held.topic), "remove": True}
    reading.emit(rule, clause.start, clause.end, confidence, constraint=command)


def _latest(reading: Reading) -> Iterator[tuple[Clause, Constraint]]:
    """ "Drop that restriction"."""
    standing = reading.state.constraints
    for hit in reading.message.of("lift_latest")[:1]:
        clause = reading.message.clause_at(hit.start)
        yield from ((clause, held) for held in (standing if hit.key == "all" else standing[-1:]))


def _cleared(reading: Reading) -> Iterator[tuple[Clause, Constraint]]:
    """ "He has fully recovered" ends the only limit that one can recover from."""
    message = reading.message
    for hit in message.of("all_clear")[:1]:
        clause = message.clause_at(hit.start)
        kinds = ("health", "mobility") if hit.key == "body" else (hit.key,)
        held = [each for each in reading.state.constraints if _KIND_NAMES[each.kind] in kinds]
        held = [each for each in held if _KIND_NAMES[each.kind] != "health" or each.topic in _CURABLE]
        causes = [each for each in held if not any(_follows_from(each, other) for other in held)]
        is_told = not (clause.question or clause.aside == "hypothetical" or clause.has("stance", "lasting"))
        is_of_a_thing = clause.has("item") or clause.has("matter")
        if len(causes) == 1 and is_told and not (message.is_denied(hit.start) or is_of_a_thing):
            yield from [] if _has_other_bearer(clause, causes[0]) else [(clause, each) for each in held]


def _left_with_bearer(reading: Reading) -> Iterator[tuple[Clause, Constraint]]:
    """Once dad has dropped out, his knee limits nobody."""
    leaving = " ".join(signal.evidence.words for signal in reading.signals if signal.party.joined < 0)
    for hit in reading.message.of("party", "leaves", "out")[:1] if leaving else ():
        leavers = relatives_in(leaving)
        for held in reading.state.constraints:
            bearers = relatives_in(held.text)
            yield from [(reading.message.clause_at(hit.start), held)] if bearers and bearers <= leavers else []


_UNNAMED = {"latest limit lifted": _latest, "limit outgrown": _cleared, "limit left with its bearer": _left_with_bearer}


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
    if clause.has("generation"):
        return _has_other_bearer(clause, held)
    is_of_speaker = any(hit.start <= clause.start + 1 for hit in clause.of("member", "speaker"))
    is_anothers = bool(keys_in("generation", held.text)) or "pronoun" in keys_in("member", held.text)
    return is_of_speaker and is_anothers and not is_over(message, limit.phrase)


def _has_other_bearer(clause: Clause, held: Constraint) -> bool:
    named, bearers = clause.keys("generation"), keys_in("generation", held.text)
    return bool(named) and named.isdisjoint(bearers) and bool(bearers or "speaker" in keys_in("member", held.text))
