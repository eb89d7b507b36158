"""Marks the clauses that state nothing of this trip: questions, hearsay, past trips and hypotheticals."""

from signal_service.message import Clause, Message

_ASIDES = ("hearsay", "past", "hypothetical")
_DECISIONS = {
    "amount_role": ("set", "raise_to", "raise_by", "lower_by"),
    "length": ("correct", "more", "fewer", "later", "earlier"),
    "place": ("add", "remove", "replacement", "keep_only", "go_back"),
    "date": ("move",),
    "party": ("joins", "leaves", "more", "fewer", "ours"),
}


def mark_moods(message: Message, answering: bool) -> None:
    """`answering` is whether something was asked, so that "five days?" is a timid answer and no question."""
    asking = {clause.sentence for clause in message.clauses if clause.closer == "?"}
    requested = False
    for clause in message.clauses:
        before = message.beside(clause, -1)
        moods = clause.keys("mood")
        subjects = clause.of("subject")
        clause.subject = subjects[0].key if subjects else ""
        if clause.subject == "outsider" and (clause.has("party", "joins", "leaves") or clause.has("to_us")):
            clause.subject = "companion"
        clause.aside = _aside(clause, before) or ("past" if _is_given_up(message, clause) else "")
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
    """In "what do I need to see?" the asking comes first; in 想去成都玩三天有什么推荐 the wish does."""
    questions, statements = clause.of("mood", "question"), clause.of("mood", "request", "intent")
    return (
        bool(questions and statements)
        and questions[0].start < statements[0].start
        and not clause.has("mood", "request")
    )


def _is_given_up(message: Message, clause: Clause) -> bool:
    """A former plan stands until the message goes on to tell of the present one."""
    if not clause.has("mood", "former"):
        return False
    later = message.clauses[clause.index + 1 : clause.index + 5]
    return any(each.has("mood", "present", "correction", "contrast") or each.has("place") for each in later)


def _aside(clause: Clause, before: Clause | None) -> str:
    """An aside runs on through its sentence, until the speaker comes back to their own plans."""
    if clause.has("money", "budget") and _decides(clause) and not clause.has("mood", "hypothetical", "past"):
        return ""
    for hit in clause.of("mood"):
        if hit.key in _ASIDES:
            return hit.key
        if hit.key in ("intent", "request", "present") and clause.subject != "outsider":
            return ""
    if clause.subject == "outsider":
        return "hearsay"
    resumes = clause.subject == "speaker" or clause.has("mood", "contrast", "correction") or _decides(clause)
    return before.aside if before and (not resumes or _is_consequence(clause, before)) else ""


def _is_consequence(clause: Clause, before: Clause) -> bool:
    """What follows an "if" hangs on it, whoever it is about."""
    return before.has("mood", "hypothetical") and not clause.has("mood", "contrast")


def _decides(clause: Clause) -> bool:
    """Whether a clause orders a change, as the end of 老婆说太多了，减一万 does."""
    return any(clause.has(table, *keys) for table, keys in _DECISIONS.items())
