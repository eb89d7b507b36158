"""Where other people's words do change the trip: they rule on it, or the speaker gives in to them."""

from signal_service.message import Clause, Message

# The cues of other tables with which a clause orders a change.
_DECISIONS = {
    "amount_role": ("set", "raise_to", "raise_by", "lower_by"),
    "length": ("correct", "more", "fewer", "later", "earlier"),
    "place": ("add", "remove", "replacement", "keep_only", "go_back"),
    "date": ("move",),
    "party": ("joins", "leaves", "more", "fewer", "ours"),
    "order": (),
}
# How many clauses back a verdict can refer.
_VERDICT_REACH = 3


def decides(clause: Clause) -> bool:
    """Whether a clause orders a change, as the end of 老婆说太多了，减一万 does."""
    return any(clause.has(table, *keys) for table, keys in _DECISIONS.items())


def reports_decision(clause: Clause) -> bool:
    """ "Dad says he isn't coming" and "my wife says to raise the budget" are news of this trip, whoever says so."""
    if clause.has("mood", "hypothetical", "past"):
        return False
    is_news = clause.has("party", "joins", "leaves") or clause.has("amount_role", *_DECISIONS["amount_role"])
    is_ruling = clause.has("report", "ruling") or _relays_order(clause)
    is_ours = (is_news or is_ruling) and clause.subject != "outsider"
    is_owed = clause.has("money", "unpaid") and clause.has("mood", "hearsay")
    return is_ours or is_owed or clause.has("go_ahead") or (clause.has("money", "budget") and decides(clause))


def _relays_order(clause: Clause) -> bool:
    is_told = clause.subject == "companion" and clause.has("mood", "hearsay")
    return is_told and decides(clause) and not (clause.has("report", "advice") or clause.has("negation"))


def pass_verdicts(message: Message) -> None:
    """After "I said yes", what another wanted is the speaker's own plan. After "I said no", it is only hearsay."""
    for hit in message.of("verdict"):
        index = message.clause_at(hit.start).index
        for clause in message.clauses[max(index - _VERDICT_REACH, 0) : index + 1]:
            is_anothers = clause.aside == "hearsay" or clause.subject in ("companion", "outsider")
            if hit.key == "consent" and is_anothers and clause.aside != "past":
                clause.aside, clause.subject = "", ""
            elif is_anothers and index - clause.index <= 1:
                clause.aside = clause.aside or "hearsay"
