"""What a "not" does to a place's role: it refuses the place, or only makes the cue void."""

from dataclasses import replace

from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.signs import BARE, strange_words
from signal_service.rules.places.spots import REFUSED, Role, Spot

_DENIABLE_CUES = frozenset({Role.REMOVE, Role.REPLACED, Role.REPLACEMENT, Role.ORIGIN, Role.FROM})


def heed_negation(reading: Reading, spot: Spot) -> None:
    message = reading.message
    if spot.role in _DENIABLE_CUES and _cue_is_denied(message, spot):
        spot.role = Role.ELSEWHERE
    elif spot.role == Role.REMOVE and _follows_interjection(reading, spot):
        spot.role = Role.REPLACEMENT
    elif spot.role == Role.GO_BACK and is_denied(message, spot):
        is_dropped = spot.id in reading.places and spot.clause.has("calling_at") and _is_refusal(message, spot)
        spot.role = Role.REMOVE if is_dropped else Role.ELSEWHERE
    elif spot.role in (Role.VISIT, Role.ADD, Role.NEAR) and is_denied(message, spot) and not _cue_holds_not(spot):
        if _is_denied_outright(message, spot):
            spot.role = Role.REMOVE if _is_refusal(message, spot) else Role.ELSEWHERE
        elif reading.places or not message.tokens[spot.at].is_chinese:
            spot.role = Role.ELSEWHERE


def _follows_interjection(reading: Reading, spot: Spot) -> bool:
    """In "nah Porto", what the tokens spell "no" turns down the trip's place, and not the one after it."""
    message, before = reading.message, spot.at - 1
    is_respelt = message.said(before, spot.at).lower() != message.tokens[before].word
    is_all = (spot.clause.start, spot.clause.end) == (before, spot.at + 1) and spot.clause.has("filler")
    return is_all and is_respelt and len(reading.places) == 1 and spot.id not in reading.places


def is_denied(message: Message, spot: Spot) -> bool:
    """Whether a "not" bears on a place, rather than on one before it as in 丽江不去了去腾冲."""
    negations = [hit for hit in spot.clause.of("negation") if hit.end <= spot.at]
    others = [hit for hit in spot.clause.of("place", *REFUSED, Role.ELSEWHERE) if hit.end <= spot.at]
    spending = [*others, *spot.clause.of("place_verb", "highlight")]
    is_spent = bool(negations) and any(hit.start <= negations[-1].start < hit.end for hit in spending)
    return message.is_denied(spot.at) and not is_spent


def _is_denied_outright(message: Message, spot: Spot) -> bool:
    """Whether the "not" is about going at all, and not about a way of going (不坐飞机去) or another word (趁没课去)."""
    start = max((hit.end for hit in spot.clause.of("negation") if hit.end <= spot.at), default=spot.clause.start)
    names_a_way = any(start <= hit.start < spot.at for hit in spot.clause.of("place_verb", "manner"))
    return not names_a_way and not strange_words(message, replace(spot.clause, start=start, end=spot.at))


def _is_refusal(message: Message, spot: Spot) -> bool:
    """Whether going is all that is denied, unlike in "I'm not going to Vienna for the opera"."""
    clause = spot.clause
    says_more = clause.has("wish") or clause.has("place_verb", "how_long")
    return spot.role != Role.NEAR and not says_more and strange_words(message, clause, "place_remark") <= BARE


def _cue_holds_not(spot: Spot) -> bool:
    """As "don't forget Osaka" does."""
    cues, negations = spot.clause.of("place", Role.ADD), spot.clause.of("negation")
    return spot.role == Role.ADD and any(cue.start <= hit.start < cue.end for cue in cues for hit in negations)


def _cue_is_denied(message: Message, spot: Spot) -> bool:
    """As in "don't drop Rome"."""
    cues = [hit for hit in spot.clause.of("place", spot.role) if hit.start <= spot.at < hit.end]
    reach = 1 if message.tokens[spot.at].is_chinese else 3
    refusals = [hit for hit in spot.clause.of("place", *REFUSED) if hit.end <= spot.at + 1 and hit not in cues]
    negations = [hit for hit in spot.clause.of("negation") if not any(r.start <= hit.start < r.end for r in refusals)]
    return bool(cues) and any(0 <= cues[0].start - hit.end <= reach for hit in negations)
