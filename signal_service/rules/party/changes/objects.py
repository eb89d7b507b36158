"""Whether what somebody joins or leaves is this trip."""

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.changes.change import LEAVING
from signal_service.rules.party.changes.subjects import IDLE
from signal_service.text.phrases import Hit


def is_of_trip(reading: Reading, cue: Hit) -> bool:
    clause = reading.message.clause_at(cue.start)
    if cue.key not in LEAVING and clause.has("party_clause", "errand"):
        return False
    return not (_goes_elsewhere(reading, clause, cue) or _has_other_object(reading.message, clause, cue))


def _goes_elsewhere(reading: Reading, clause: Clause, cue: Hit) -> bool:
    """同事也要去日本 is another trip, and 我妈长城不去了 one outing of this."""
    message = reading.message
    if any("venue" in token.kinds for token in message.tokens[clause.start : clause.end]):
        return True
    places = [reading.place(named).id for at, named in message.mentions(Named, clause) if at >= cue.start]
    is_topic = message.tokens[cue.start].is_chinese and not places and any(message.mentions(Named, clause))
    if is_topic and len(reading.destinations) > 1 and cue.key in LEAVING:
        return True
    with_us = any(hit.start > clause.start for hit in _ourselves(clause))
    return not with_us and not set(places) <= set(reading.destinations or reading.places)


def _has_other_object(message: Message, clause: Clause, cue: Hit) -> bool:
    """As in "joined a tour", "pulled out a map" and 也想去看樱花."""
    if _is_complete(message, clause, cue):
        return False
    idle = clause.covered_by(*IDLE, "member", "plural", "party")
    rest = (at for at in range(cue.end, clause.end) if at not in idle and "place" not in message.tokens[at].kinds)
    openers = clause.of("person", "some", "of") if cue.key == "leaves" else clause.of("person", "some", "article")
    if cue.key == "leaves" and not any(hit.start > cue.end for hit in clause.of("predicate")):
        openers = [*openers, *clause.of("description", "own")]
    has_noun = any(0 <= hit.start - cue.end <= (cue.key != "leaves") for hit in openers)
    return message.weight(rest) >= 1 and (cue.key == "in" or (cue.key in ("joins", "leaves") and has_noun))


def _is_complete(message: Message, clause: Clause, cue: Hit) -> bool:
    """Whether a verb has people for its object, or what follows it is a reason or a sentence that runs on."""
    has_people = message.roles("member", cue.end - 1) or any(hit.end >= cue.end for hit in _ourselves(clause))
    sequels = (*clause.of("member", "pronoun"), *clause.of("party_clause", "helping"))
    return bool(has_people) or any(hit.start == cue.end for hit in sequels)


def _ourselves(clause: Clause) -> list[Hit]:
    return [*clause.of("plural"), *clause.of("member", "speaker")]
