"""How far an aside reaches into the clauses after it."""

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.moods.decisions import decides
from signal_service.reading import Reading


def runs_on(reading: Reading, clause: Clause, before: Clause) -> bool:
    """An aside lasts through its sentence, and a story for as long as it is told, until the speaker's plans return."""
    if before.closer == "»":
        return False
    same_sentence = clause.sentence == before.sentence
    follows_condition = same_sentence and before.aside == "hypothetical" and before.has("condition")
    if follows_condition and (reading.places or clause.subject):
        return not (clause.has("mood", "contrast") or _is_done(clause))
    if before.aside == "remark" or clause.has("mood", "correction") or clause.has("upshot"):
        return False
    if _is_our_business(clause, before):
        return False
    if _goes_on_with_story(clause, before):
        return True
    turns = clause.subject == "speaker" or clause.has("mood", "contrast") or decides(clause)
    if turns or not same_sentence or (before.has("tip") and clause.has("money", "paid")):
        return False
    return bool(reading.places) or _is_preamble(reading.message, clause)


def _is_done(clause: Clause) -> bool:
    """What the speaker has just done follows from no condition."""
    return clause.subject == "speaker" and clause.has("tense", "recent") and not clause.has("mood", "hypothetical")


def _is_our_business(clause: Clause, before: Clause) -> bool:
    is_story = before.has("tense", "past") and (before.aside == "past" or before.has("subject"))
    is_ours = clause.has("our_business", "plan") or (clause.has("our_business", "payment") and not is_story)
    return is_ours and clause.subject in ("", "speaker")


def _is_preamble(message: Message, clause: Clause) -> bool:
    """Whether a first message has yet to come to its own place. Once it has, bare facts are the request's."""
    if clause.has("place", "visit"):
        return False
    naming = [message.clause_at(at) for at, _ in message.mentions(Named)]
    is_named = any(each.index < clause.index and not each.aside for each in naming)
    return not is_named and any(each.index > clause.index for each in naming)


def _goes_on_with_story(clause: Clause, before: Clause) -> bool:
    is_news = clause.has("tense", "recent") or clause.has("place", "replacement") or before.has("mood", "former")
    if is_news or not clause.has("tense", "past"):
        return False
    is_theirs = before.subject in ("companion", "outsider") and clause.subject in (before.subject, "")
    return before.aside == "past" or (is_theirs and before.has("tense", "past") and not before.has("mood", "hearsay"))
