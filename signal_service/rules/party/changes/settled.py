"""Whether a clause tells of a change as a fact, and not as a wish, a doubt or a question."""

from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import says_little_else
from signal_service.text.phrases import Hit


def is_settled(reading: Reading, clause: Clause) -> bool:
    """What a companion says of their own coming is no hearsay."""
    if clause.question or clause.aside not in ("", "hearsay"):
        return False
    if clause.index in reading.expense_clauses and not clause.has("party", "leaves", "joins"):
        return False
    if _comes_to_nothing(reading.message, clause):
        return False
    after = reading.message.beside(clause, 1)
    is_hedge = after is not None and after.has("party_clause", "unsure") and says_little_else(reading.message, after)
    is_supposed = is_hedge or (after is not None and after.has("party_clause", "supposing"))
    return not (is_supposed or clause.has("party_clause", "unsure", "supposing", "outing", "other_matter"))


def is_for_a_while(message: Message, cue: Hit) -> bool:
    """Whoever "can't get away until May" still comes, as does one who can't on a day that the trip then moves from."""
    clause = message.clause_at(cue.start)
    keys = {hit.key for hit in clause.of("hindered") if hit.start < cue.end and cue.start < hit.end}
    is_moved = any(hit.start > clause.end for hit in message.of("hindered", "moved"))
    return "until" in keys or ("on_a_day" in keys and is_moved)


def _comes_to_nothing(message: Message, clause: Clause) -> bool:
    """Neither half of "he wanted to come, but he can't" changes the party."""
    before, after = message.beside(clause, -1), message.beside(clause, 1)
    if after and (after.has("party_clause", "refused") or _thwarts(after, clause)):
        return True
    is_left_out = any(each.has("party_clause", "left_out") for each in (before, clause) if each)
    return clause.has("party_clause", "refused") or is_left_out or bool(before and _thwarts(clause, before))


def _thwarts(clause: Clause, wish: Clause) -> bool:
    return wish.has("party_clause", "wished") and (clause.has("party_clause", "but") or clause.has("negation"))
