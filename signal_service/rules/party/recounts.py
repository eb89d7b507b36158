"""Whether a figure or a list replaces the head count that stands."""

from signal_service.mentions.lengths import Length
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import other_words, says_little_else
from signal_service.rules.party.travellers import is_going
from signal_service.rules.party.who.rolls import Roll

# A larger figure in passing is more likely a wedding's or a conference's.
USUAL_MOST = 30


def replaces_count(reading: Reading, roll: Roll, after_change: bool) -> bool:
    if roll.clause.has("limit") or roll.clause.has("party_clause", "outing"):
        return False
    return _is_new_total(reading, roll, after_change) if roll.has_figure else _is_new_list(reading, roll)


def _is_new_total(reading: Reading, roll: Roll, after_change: bool) -> bool:
    """A figure below the count that stands may be a part of the party: "two of us want to surf"."""
    message, clause = reading.message, reading.message.clause_at(roll.end - 1)
    is_outsize = roll.size() > max(USUAL_MOST, 2 * reading.state.people) and not is_recount(clause)
    if is_outsize or (not after_change and _counts_others(reading, roll, clause)):
        return False
    is_outcome = after_change and not clause.has("party", "leaves", "out")
    if reading.foreign or says_little_else(message, clause, 2 if is_outcome else 0):
        return True
    if roll.size() > reading.state.people and roll.has("ours"):
        return says_little_else(message, clause, 4)
    if is_recount(clause):
        is_weak = clause.keys("party_clause") <= {"only", "travelling"} and not clause.has("mood", "correction")
        return says_little_else(message, clause, 1 if is_weak else 3)
    is_of_trip = clause.has("party_clause", "travelling") and says_little_else(message, clause, 0.5 + roll.is_english)
    return is_of_trip or clause.sentence in reading.trip_sentences


def _counts_others(reading: Reading, roll: Roll, clause: Clause) -> bool:
    """Whether a figure is a companion's own, or counts some of the party, or days."""
    message = reading.message
    is_theirs = clause.subject == "companion" and not (roll.has_speaker or says_little_else(message, clause, 0))
    does_more = roll.has("ours") and roll.start == clause.start and not says_little_else(message, clause, 1)
    is_of_a_kind = roll.has("total") and all(member.generation for member in roll.members)  # 两个孩子想去威海
    does_more |= roll.start == clause.start and not roll.is_ours and clause.has("wanting")
    is_some = roll.size() < reading.state.people and (does_more or is_of_a_kind or _is_split(message))
    is_all_left = clause.has("party_clause", "remaining")
    return ((is_theirs or is_some) and not is_all_left) or _may_count_days(reading, roll)


def _is_split(message: Message) -> bool:
    """Whether others of the party are spoken of, as they are not in "the rest is right"."""
    clauses = (message.clause_at(hit.start) for hit in message.of("party_clause", "part"))
    return any(not clause.has("answer", "ok") for clause in clauses)


def _may_count_days(reading: Reading, roll: Roll) -> bool:
    """After "ten days is too long", the figure of "we're back to seven" is nearer to those than to the party."""
    message = reading.message
    if message.tokens[roll.end - 1].number is None:
        return False
    before = message.clauses[max(roll.clause.index - 2, 0) : roll.clause.index]
    lengths = [length.count for clause in before for _, length in message.mentions(Length, clause)]
    return any(abs(days - roll.size()) < abs(reading.state.people - roll.size()) - 1 for days in lengths)


def _is_new_list(reading: Reading, roll: Roll) -> bool:
    """A list replaces a count that stands only when it is said to: "my wife and I love port" does not."""
    message, clause = reading.message, roll.clause
    if roll.has_speaker or reading.state.people == 1:
        is_trip = clause.sentence in reading.trip_sentences or reading.foreign
        is_marked = is_recount(clause) and not _limits_another_thing(roll)
        return is_trip or other_words(message, roll) <= (3 if is_marked else is_going(roll))
    is_of_speaker = not clause.has("plural") and clause.subject in ("", "speaker")
    return is_recount(clause) and is_of_speaker and not roll.members[0].is_pronoun and says_little_else(message, clause)


def _limits_another_thing(roll: Roll) -> bool:
    """As the "only" does in "my wife and I can only get five days off"."""
    marks = roll.clause.of("party_clause", "recount", "only", "whole")
    return bool(marks) and all(hit.key == "only" and hit.start > roll.end for hit in marks)


def is_recount(clause: Clause) -> bool:
    return clause.has("party_clause", "recount", "only", "whole") or clause.has("mood", "correction")
