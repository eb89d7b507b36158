"""Whom a clause is about: the speaker, a companion, or an outsider."""

from signal_service import vocabulary
from signal_service.message import Clause, Message
from signal_service.text.typos import in_dictionary

_OWN_TURNS = ("order", "upshot", "our_business")


def mark_subjects(message: Message) -> None:
    last_other = ""
    for clause in message.clauses:
        told = _named(clause, last_other) or _implied(message, clause)
        clause.subject = told or _carried(clause, message.beside(clause, -1))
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


def _implied(message: Message, clause: Clause) -> str:
    if clause.has("own_deed"):
        return "speaker"
    for hit in clause.of("named_subject"):
        if any(_is_name(message, at, must_be_capital=hit.key == "past") for at in range(hit.start, hit.end)):
            return "companion"
    return ""


def _is_name(message: Message, at: int, *, must_be_capital: bool) -> bool:
    """A word that no rule knows, unless it is an adverb: "Stupidly bought a hat"."""
    token = message.tokens[at]
    if token.kinds or not token.word.isalpha() or token.word in vocabulary.load().speller.cues:
        return False
    is_adverb = token.word.endswith("ly") and in_dictionary(token.word.removesuffix("ly"))
    return not is_adverb and (message.said(at, at + 1).istitle() or not must_be_capital)


def _carried(clause: Clause, before: Clause | None) -> str:
    """A clause without a subject keeps that of its sentence, unless it turns to what the speaker wants."""
    turns = clause.has("mood", "intent", "request", "present") or any(map(clause.has, _OWN_TURNS))
    return before.subject if before and not (turns or before.has("tip")) else ""
