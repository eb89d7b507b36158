"""Whether a theme or a venue is liked or disliked, by the nearest word that tells."""

from enum import StrEnum

from signal_service.message import Clause, Message

# How many words a "not" reaches forward to turn a liking round: "not really into".
_DENIAL_REACH = 3
_LONGEST_LIST = 8
_LIST_TABLES = ("wish", "link")


class Taste(StrEnum):
    LIKE = "like"
    DISLIKE = "dislike"
    # "I don't mind hiking" is no wish either way.
    INDIFFERENT = "indifferent"
    UNTOLD = ""


def taste_for(message: Message, start: int, end: int) -> Taste:
    """For the tokens from `start` up to `end`. The items of a list share the word that opens or closes it."""
    clause = message.clause_at(start)
    if _is_dropped_afterwards(message, clause):
        return Taste.DISLIKE
    if taste := _told_after(message, clause, end) or _told_before(message, clause, start):
        return taste
    for _ in range(_LONGEST_LIST):
        before = message.beside(clause, -1)
        if before is None or not is_bare_list(message, clause) or not _has_item(message, before):
            break
        if taste := _told_before(message, before, before.end):
            return taste
        clause = before
    return Taste.UNTOLD


def is_bare_list(message: Message, clause: Clause) -> bool:
    return not message.loose_words(clause, *_LIST_TABLES)


def _has_item(message: Message, clause: Clause) -> bool:
    """Whether a clause ends with a theme or a venue, so that a list can run on from it."""
    ends_with_theme = any(hit.end == clause.end for hit in clause.of("wish"))
    return ends_with_theme or "venue" in message.tokens[clause.end - 1].kinds


def _told_after(message: Message, clause: Clause, end: int) -> Taste:
    """A verdict that follows, with nothing that opens another matter between: "museums bore me", 博物馆就算了."""
    for verdict in clause.of("taste_after"):
        opens_another = any(end <= hit.start < verdict.start and hit.end <= verdict.start for hit in clause.of("taste"))
        has_own_object = any(hit.start == verdict.end for hit in clause.of("wish"))
        if verdict.start >= end and not (opens_another or has_own_object or message.tokens[verdict.end].value):
            return Taste(verdict.key)
    return Taste.UNTOLD


def _told_before(message: Message, clause: Clause, start: int) -> Taste:
    cues = [hit for hit in clause.of("taste", *Taste) if hit.start <= start]
    negations = [hit for hit in clause.of("negation") if hit.end <= start]
    if not cues or (negations and negations[-1].start >= cues[-1].end):
        return Taste.DISLIKE if negations and message.is_denied(min(start, clause.end - 1)) else Taste.UNTOLD
    # "Don't want to see" is one chain of verbs, which a "not" at its head turns round.
    head = cue = cues[-1]
    for earlier in reversed(cues[:-1]):
        if head.start - earlier.end > 1 or _has_item_between(clause, earlier.end, head.start):
            break
        head = earlier
        cue = earlier if earlier.key != Taste.LIKE else cue
    is_turned = any(
        0 <= head.start - hit.end <= _DENIAL_REACH and not _has_item_between(clause, hit.end, head.start)
        for hit in negations
    )
    if not is_turned:
        return Taste(cue.key)
    return Taste.DISLIKE if cue.key == Taste.LIKE else Taste.INDIFFERENT


def _has_item_between(clause: Clause, start: int, end: int) -> bool:
    return any(start <= hit.start < end for hit in clause.of("wish"))


def _is_dropped_afterwards(message: Message, clause: Clause) -> bool:
    """As in "we've seen the Colosseum, so skip it"."""
    after = message.beside(clause, 1)
    return after is not None and after.has("trip", "drop_it", "not_going") and not after.question
