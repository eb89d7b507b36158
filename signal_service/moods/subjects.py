"""Whom a clause is about: the speaker, a companion, or an outsider."""

from signal_service.message import Clause, Message


def mark_subjects(message: Message) -> None:
    last_other = ""
    for clause in message.clauses:
        clause.subject = _named(clause, last_other) or _carried(clause, message.beside(clause, -1))
        if clause.subject in ("companion", "outsider"):
            last_other = clause.subject


def _named(clause: Clause, last_other: str) -> str:
    """`last_other` is who "she" or "they" would be."""
    subject = next((hit.key for hit in clause.of("subject")), "")
    if subject == "one":
        subject = last_other or "companion"
    elif subject == "they":
        subject = last_other
    is_involved = clause.has("party", "joins", "leaves") or clause.has("to_us")
    return "companion" if subject == "outsider" and is_involved else subject


def _carried(clause: Clause, before: Clause | None) -> str:
    """A clause without a subject keeps that of its sentence, unless it turns to what the speaker wants."""
    turns = clause.has("mood", "intent", "request", "present") or clause.has("order") or clause.has("upshot")
    return before.subject if before and not (turns or before.has("tip")) else ""
