"""Marks the clauses that state nothing of this trip: questions, hearsay, past trips and hypotheticals."""

from signal_service.message import Clause, Message

_ASIDES = ("hearsay", "past", "hypothetical")


def mark_moods(message: Message, answering: bool) -> None:
    """`answering` is whether something was asked, so that "five days?" is a timid answer and no question."""
    asking = {clause.sentence for clause in message.clauses if clause.closer == "?"}
    requested = False
    for clause in message.clauses:
        before = message.beside(clause, -1)
        moods = clause.keys("mood")
        subjects = clause.of("subject")
        clause.subject = subjects[0].key if subjects else ""
        clause.aside = _aside(clause, before)
        if not clause.subject and before and not moods & {"intent", "request", "present"}:
            clause.subject = before.subject
        requested = "request" in moods or (requested and before is not None and "question" not in moods)
        if requested or "intent" in moods:
            clause.question = _asks_before_stating(clause)
        elif "question" in moods or "tag" in moods:
            clause.question = True
        elif clause.closer == "?":
            clause.question = not (answering and not message.loose_words(clause))
        else:
            clause.question = bool(before and before.question and clause.sentence in asking)
        if "tag" in moods and before and not message.loose_words(clause, "mood") and not before.has("mood", "intent"):
            before.question = True


def _asks_before_stating(clause: Clause) -> bool:
    """ "Do I want to go to Rome?" asks. 想去成都玩三天有什么推荐 states first."""
    first = clause.of("mood", "question", "request", "intent")
    return bool(first) and first[0].key == "question"


def _aside(clause: Clause, before: Clause | None) -> str:
    """An aside runs on through its sentence, until the speaker comes back to their own plans."""
    for hit in clause.of("mood"):
        if hit.key in _ASIDES:
            return hit.key
        if hit.key in ("intent", "request", "present") and clause.subject != "outsider":
            return ""
    if clause.subject == "outsider":
        return "hearsay"
    return before.aside if before and clause.subject != "speaker" else ""
