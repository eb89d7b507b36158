"""Who it is that joins or drops out."""

from collections.abc import Mapping

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.rules.party.who.rolls import Roll
from signal_service.text.phrases import Hit

# Tables whose words name nobody.
IDLE = ("glue", "filler", "party_clause", "mood", "listing", "negation")
ALSO_OF_THINGS = ("in", "out")
_CLAUSES_BACK = 2


def subject_of(message: Message, cue: Hit, rolls: Mapping[int, list[Roll]]) -> Roll | None:
    """The list inside a cue or nearest before it, or in a clause with no subject, that of a clause before."""
    clause = message.clause_at(cue.start)
    before = [roll for roll in rolls.get(clause.index, ()) if roll.start < cue.end]
    if any(hit.start == clause.start for hit in clause.of("person", "thing", "half")):
        return None
    if own := [roll for roll in before if _may_change(roll) and _may_act(roll, cue)]:
        subject = own[0] if "and" in message.roles("link", cue.start - 1) else own[-1]
        return None if _is_interrupted(message, subject, cue) else subject
    if parted := _parted_by_a_reason(message, clause, rolls):
        return parted
    idle = clause.covered_by(*IDLE) - clause.covered_by("plural")
    if any(roll.start < cue.start for roll in before) or not idle.issuperset(range(clause.start, cue.start)):
        return None
    for index in range(clause.index - 1, clause.index - 1 - _CLAUSES_BACK, -1):
        if earlier := rolls.get(index):
            is_subject = _may_change(earlier[0]) and not earlier[0].is_escorted
            return earlier[0] if is_subject and not any(message.mentions(Named, message.clauses[index])) else None
    return None


def _parted_by_a_reason(message: Message, clause: Clause, rolls: Mapping[int, list[Roll]]) -> Roll | None:
    """Chinese puts the reason between subject and verb: 有两位因为要带孙子退出了."""
    before = message.beside(clause, -1)
    if not (before and clause.has("party_clause", "reason") and message.tokens[clause.start].is_chinese):
        return None
    return next((roll for roll in rolls.get(before.index, ()) if roll.end == before.end and _may_change(roll)), None)


def _may_act(roll: Roll, cue: Hit) -> bool:
    """Those after a "with" are no subject, other than in "with Dad coming along"."""
    is_absolute = roll.is_english and roll.start == roll.clause.start + 1 and roll.end == cue.start
    return not roll.is_escorted or roll.end > cue.start or is_absolute


def _may_change(roll: Roll) -> bool:
    return roll.lead != "hosts" and (bool(roll.others) or roll.has("people", "adults", "ours", "total"))


def _is_interrupted(message: Message, roll: Roll, cue: Hit) -> bool:
    """In "my wife says the museum is out", it is not she who is."""
    between = range(roll.end, cue.start)
    is_thing = any(message.tokens[at].value or message.roles("wish", at) or message.roles("item", at) for at in between)
    has_joined = cue.key == "out" and any("joins" in message.roles("party", at) for at in between)
    return has_joined or (cue.key in ALSO_OF_THINGS and is_thing and not roll.clause.has("person", "excuse"))
