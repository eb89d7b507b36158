"""What a clause orders done with a place that it only points at: "so let's visit that too", 那就不去那儿了.

No phrase holds the whole order. It is a verb, a pointer (which Chinese may leave out), and next to nothing else.
"""

from enum import StrEnum

from signal_service.message import Clause, Message
from signal_service.rules.places.signs import BARE, TERSE, has_joining_word, has_order, strange_words


class Order(StrEnum):
    """The first four are also keys of the vocabulary's [trip] table."""

    DROP_IT = "drop_it"
    NOT_GOING = "not_going"
    TAKE_IT = "take_it"
    GO_THERE = "go_there"
    KEEP_IT = "keep_it"
    LEAVE_FROM = "leave_from"
    AGREED = "agreed"
    SWAP = "swap"


_OTHER_OBJECTS = frozenset({"place", "venue", "money"})


def pointed_order(message: Message, clause: Clause) -> Order | None:
    if clause.has("place_pointer", "start"):
        return None if clause.has("negation") else Order.LEAVE_FROM
    if clause.has("trip", "drop_rest", "start_over") or not _only_points(message, clause):
        return None
    has_days = any("length" in token.kinds for token in message.tokens[clause.start : clause.end])
    if has_order(clause, "remove") or _stays_away(message, clause):
        is_void = _has_figure(message, clause) or clause.has("place_verb", "how_long") or _is_doubted(clause)
        return None if is_void else Order.DROP_IT if clause.has("place_pointer") else Order.NOT_GOING
    if clause.has("negation"):
        return None
    if clause.has("place_pointer", "place") or not has_days:
        if clause.has("place_verb", "add", "swap") and (clause.has("place_pointer") or has_joining_word(clause)):
            return Order.TAKE_IT if strange_words(message, clause, "place_pointer", "calling_at") <= BARE else None
        if clause.has("place_verb", "only") and clause.has("place_pointer"):
            return Order.KEEP_IT
    is_eager = has_joining_word(clause) or clause.has("place_verb", "wish")
    return Order.GO_THERE if clause.has("calling_at") and (clause.has("place_pointer") or is_eager) else None


def _only_points(message: Message, clause: Clause) -> bool:
    tokens = message.tokens[clause.start : clause.end]
    if not (clause.has("place_pointer") or tokens[0].is_chinese or clause.has("calling_at", "pointless")):
        return False
    is_about_else = clause.has("item") or clause.has("wish") or clause.has("place_pointer", "other")
    if is_about_else or clause.has("stop_position") or any(_OTHER_OBJECTS.intersection(each.kinds) for each in tokens):
        return False
    is_theirs = clause.subject in ("companion", "outsider") and (clause.has("subject") or _may_be_joining(clause))
    is_done = clause.has("travel", "went") and not (clause.has("negation") or has_joining_word(clause))
    is_elsewhen = is_done or clause.has("place_verb", "some_day")
    most = 0 if clause.has("place_verb", "remove") and not clause.has("place_pointer") else TERSE
    return not (is_theirs or is_elsewhen) and strange_words(message, clause, "place_pointer", "calling_at") <= most


def _may_be_joining(clause: Clause) -> bool:
    """After 表妹在乐山, a bare 也一起去 tells who comes along."""
    return not (clause.has("place_pointer") or clause.has("place_verb", "add", "remove", "nearby"))


def _stays_away(message: Message, clause: Clause) -> bool:
    """Whether going is all that is denied, unlike in "we won't drive there" or "we won't go there in August"."""
    is_denied = clause.has("negation") and clause.has("calling_at") and not clause.has("place_verb", "manner", "remove")
    is_all = not _has_figure(message, clause) and not strange_words(message, clause, "place_pointer", "calling_at")
    return clause.has("calling_at", "pointless") or (is_denied and is_all and not clause.has("place_verb", "sequence"))


def _has_figure(message: Message, clause: Clause) -> bool:
    """With one, a verb is about days or a date: "cut it to two"."""
    if clause.has("bare_length") or clause.has("stay_change", "resized"):
        return True
    return any(token.value for token in message.tokens[clause.start : clause.end])


def _is_doubted(clause: Clause) -> bool:
    """As the dropping is in "I don't think that we should drop it"."""
    verbs = clause.of("place_verb", "remove")
    return bool(verbs) and any(hit.end <= verbs[0].start for hit in clause.of("negation"))
