"""Which lists of people tell who travels, and which only mention somebody."""

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import says_little_else
from signal_service.rules.party.recounts import USUAL_MOST, is_recount, replaces_count
from signal_service.rules.party.travellers import is_going, travels
from signal_service.rules.party.who.rolls import Roll

# How many words from a figure another matter, such as a queue or a table, still claims it.
_OTHER_MATTERS_REACH = 4
_TOKENS_TO_A_SHARE = 5


def tells_of_party(reading: Reading, roll: Roll, after_change: bool) -> bool:
    """`after_change` is whether the message also tells of somebody who joins or drops out."""
    message = reading.message
    if not _is_told(reading, roll) or _is_other_matter(reading, roll) or not travels(reading, roll):
        return False
    if "people" in reading.asked and reading.foreign:
        return True
    is_other_sum = roll.has("outcome") and len(message.clauses) > 1 and not _sums_up_people(message, roll)
    if is_other_sum or _is_a_part(roll):
        return False
    return replaces_count(reading, roll, after_change) if reading.state.people else _is_first_count(reading, roll)


def _is_a_part(roll: Roll) -> bool:
    """As in "the other two people" and 其中女同志十二人."""
    clause = roll.clause
    is_marked = any(roll.start - 1 <= hit.end and hit.start <= roll.end for hit in clause.of("party_clause", "part"))
    is_among = any(hit.end <= roll.start for hit in clause.of("party_clause", "among"))
    return (is_marked or is_among) and not (roll.is_ours or roll.is_escorted)


def _sums_up_people(message: Message, roll: Roll) -> bool:
    """Whether a closing "so 4" follows talk of people, and not of days."""
    before = message.clauses[max(roll.clause.index - 1, 0)]
    if any(message.mentions(Length, before)):
        return False
    has_change = bool(message.of("party", "joins", "in", "leaves", "out", "more", "fewer"))
    return has_change or before.has("stance", "among_us") or bool(before.keys("member") - {"speaker"})


def _is_told(reading: Reading, roll: Roll) -> bool:
    """The question that opens a chat tells of the party too: 两大两小玩三天怎么安排."""
    is_opening = not (reading.destinations or reading.state.people or roll.clause.aside)
    is_family = roll.is_ours or (roll.has("adults") and len(roll.members) > 1)
    is_relayed = roll.clause.aside == "hearsay" and roll.clause.subject == "companion" and reading.foreign
    if is_relayed and roll.has("total", "ours", "tickets"):
        return True
    return reading.tells_of_trip(roll.clause) or (is_opening and is_family and is_going(roll))


def _is_other_matter(reading: Reading, roll: Roll) -> bool:
    """The message that opens a trip may run its party and its money together."""
    message, clause = reading.message, roll.clause
    is_opening = not (reading.destinations or reading.state.people)
    if is_opening and (roll.is_ours or roll.has("alone")) and not roll.is_english:
        return False
    if _is_a_share(message, roll):
        return not is_opening or bool(message.of("plural"))
    if clause.index in reading.expense_clauses and (reading.places or reading.state.people):
        return True
    if roll.end - 1 in reading.claimed and not roll.has("ours", "alone"):
        return True
    matters = clause.of("party_clause", "other_matter")
    if is_opening and (roll.is_ours or roll.has("alone")):
        matters = [hit for hit in matters if hit.start < roll.end or message.number_in(hit) is None]
    gaps = (range(min(hit.end, roll.end), max(hit.start, roll.start)) for hit in matters)
    return any(not is_opening or message.weight(gap) <= _OTHER_MATTERS_REACH for gap in gaps)


def _is_a_share(message: Message, roll: Roll) -> bool:
    """In 一个人预算四千, 一个人 means each."""
    is_one = [(member.key, member.size) for member in roll.members] == [("people", 1)]
    following = message.tokens[roll.end : min(roll.end + _TOKENS_TO_A_SHARE, roll.clause.end)]
    return is_one and not roll.is_english and any("money" in token.kinds for token in following)


def _is_first_count(reading: Reading, roll: Roll) -> bool:
    message, clause = reading.message, roll.clause
    if roll.has("total") and not roll.is_english and not says_little_else(message, clause, 3):
        return clause.sentence in reading.trip_sentences and is_going(roll)
    is_anothers = clause.subject in ("companion", "outsider") or clause.has("stance", "relative")
    if roll.has("people") and roll.size() > USUAL_MOST and is_anothers and not is_going(roll):
        return False  # The wedding, which has 150 guests.
    if not reading.destinations or reading.foreign or clause.sentence in reading.trip_sentences:
        return True
    if roll.members[0].size > USUAL_MOST:
        return len(message.clauses) == 1 and says_little_else(message, clause, 0)
    is_cued = is_recount(clause) or clause.has("party_clause", "travelling") or clause.has("mood", "intent")
    is_cued |= roll.has("ours") and "article" in message.roles("person", roll.start - 1)  # The two of us.
    is_journey = roll.is_escorted and clause.subject in ("", "speaker") and any(message.mentions(Named, clause))
    return is_cued or is_journey or says_little_else(message, clause, 3 if roll.has_figure else 2)
