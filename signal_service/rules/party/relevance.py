"""Which lists of people tell who travels, and which only mention somebody."""

from collections.abc import Sequence

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.members import NAME
from signal_service.rules.party.rolls import Roll

_ABOUT_PEOPLE = ("member", "unlisted", "listing", "party", "party_clause", "no_count", "plural")
# A larger figure in passing is more likely a wedding's or a conference's.
_USUAL_MOST = 30
# How many words from a figure another matter, such as a queue or a table, still claims it.
_OTHER_MATTERS_REACH = 4
_TOKENS_TO_A_SHARE = 5
_ENGLISH_DENIAL_REACH = 2


def tells_of_party(reading: Reading, roll: Roll, after_change: bool) -> bool:
    """`after_change` is whether the message also tells of somebody who joins or drops out."""
    if not _is_told(reading, roll) or _is_other_matter(reading, roll) or not _travels(reading, roll):
        return False
    if "people" in reading.asked and reading.foreign:
        return True
    if roll.has("outcome") and len(reading.message.clauses) > 1 and not _sums_up_people(reading.message, roll):
        return False
    is_part = any(roll.start - 1 <= hit.end and hit.start <= roll.end for hit in roll.clause.of("party_clause", "part"))
    is_part |= any(hit.end <= roll.start for hit in roll.clause.of("party_clause", "among"))
    if is_part and not (roll.is_ours or roll.is_escorted):
        return False
    if not reading.state.people:
        return _is_first_count(reading, roll)
    if roll.clause.has("limit") or roll.clause.has("party_clause", "outing"):
        return False
    return _is_new_total(reading, roll, after_change) if roll.has_figure else _is_new_list(reading, roll)


def from_backstory(reading: Reading, rolls: Sequence[Roll]) -> list[Roll]:
    """Who the "we" of a first message are, where only its story says: "My sister and I began saving in 2019"."""
    message = reading.message
    if reading.state.people or reading.destinations:
        return []
    told = [roll for roll in rolls if roll.has_speaker and roll.others and roll.clause.aside in ("past", "hearsay")]
    plans = (clause for clause in message.clauses if clause.is_statement and clause.has("plural"))
    return told[-1:] if told and any(clause.start > told[-1].end for clause in plans) else []


def says_little_else(message: Message, clause: Clause, words: float = 1) -> bool:
    return message.loose_words(clause, *_ABOUT_PEOPLE) <= words


def _other_words(message: Message, roll: Roll) -> float:
    """How much a list's clause says besides it. Its names are in no phrase, and so would count as other words."""
    clauses = {roll.clause, message.clause_at(roll.end - 1)}
    names = [member for member in roll.members if member.key == NAME and message.clause_at(member.start) in clauses]
    words = sum(message.loose_words(clause, *_ABOUT_PEOPLE) for clause in clauses)
    return words - sum(message.weight(range(name.start, name.end)) for name in names)


def _sums_up_people(message: Message, roll: Roll) -> bool:
    """Whether a closing "so 4" follows talk of people, and not of days."""
    before = message.clauses[max(roll.clause.index - 1, 0)]
    if any(message.mentions(Length, before)):
        return False
    has_change = bool(message.of("party", "joins", "in", "leaves", "out", "more", "fewer"))
    return has_change or bool(before.keys("member") - {"speaker"})


def _is_told(reading: Reading, roll: Roll) -> bool:
    """The question that opens a chat tells of the party too: 两大两小玩三天怎么安排."""
    is_opening = not (reading.destinations or reading.state.people or roll.clause.aside)
    is_family = roll.is_ours or (roll.has("adults") and len(roll.members) > 1)
    is_relayed = roll.clause.aside == "hearsay" and roll.clause.subject == "companion" and reading.foreign
    if is_relayed and roll.has("total", "ours", "tickets"):
        return True
    return reading.tells_of_trip(roll.clause) or (is_opening and is_family and _is_going(roll))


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
    gaps = (range(min(hit.end, roll.end), max(hit.start, roll.start)) for hit in matters)
    return any(not is_opening or message.weight(gap) <= _OTHER_MATTERS_REACH for gap in gaps)


def _is_a_share(message: Message, roll: Roll) -> bool:
    """In 一个人预算四千, 一个人 means each."""
    is_one = [(member.key, member.size) for member in roll.members] == [("people", 1)]
    following = message.tokens[roll.end : min(roll.end + _TOKENS_TO_A_SHARE, roll.clause.end)]
    return is_one and not roll.is_english and any("money" in token.kinds for token in following)


def _travels(reading: Reading, roll: Roll) -> bool:
    """Whether a list is worded as the people on a trip, and not merely as people."""
    message, first = reading.message, roll.members[0]
    if _is_denied(roll):
        return False
    if first.key == NAME and reading.foreign and "people" not in reading.asked:
        return "idle" in message.roles("listing", roll.end)  # "Delta and I need a window seat" names an airline.
    if roll.has(NAME) and not roll.is_english and not (_is_going(roll) or _other_words(message, roll) <= 0):
        return False
    if roll.has_speaker:
        is_beside_me = roll.links[1:] == ["with"] and roll.members[1].is_speaker
        return len(roll.members) > 1 and (
            not is_beside_me or roll.clause.has("party_clause", "travelling") or says_little_else(message, roll.clause)
        )
    if roll.is_escorted and not roll.has_figure:
        return not _escorts_another(message, roll)
    if roll.has_figure or roll.has("couples"):
        return not _is_part_of_a_word(message, roll)
    if first.key == "aged":
        return not reading.destinations
    if roll.lead == "for":
        return roll.size() > 1 and (_is_going(roll) or roll.clause.has("party_clause", "arranging"))
    if says_little_else(message, roll.clause, 0) and _is_terse_list(reading, roll):
        return True
    is_opening = not reading.destinations and roll.clause.sentence in reading.trip_sentences
    return roll.is_roll_call and says_little_else(message, roll.clause, 8 if is_opening else 1)


def _escorts_another(message: Message, roll: Roll) -> bool:
    """As in "my brother lives there with his wife"."""
    is_pronoun = roll.members[0].is_pronoun or (roll.lead == "bring" and not roll.is_english)
    is_anothers = "anothers" in message.roles("person", roll.start) and not is_pronoun
    return is_anothers and not (roll.clause.has("member", "speaker") or roll.clause.has("plural"))


def _is_part_of_a_word(message: Message, roll: Roll) -> bool:
    """As 三大 is of 三大殿, and 一人 of 一人食."""
    first, following = roll.members[0], message.tokens[roll.end]
    is_clipped = roll.end - roll.start == 2 and (first.key == "adults" or (first.key, first.size) == ("people", 1))
    is_known = following.kinds or any(message.roles(table, roll.end) for table in ("party_clause", "listing", "glue"))
    return is_clipped and following.is_chinese and not is_known


def _is_terse_list(reading: Reading, roll: Roll) -> bool:
    """ "Wife and two kids" leaves the speaker unsaid."""
    is_addition = roll.lead == "and" and not reading.destinations
    is_answer = reading.foreign or all(says_little_else(reading.message, each) for each in reading.message.clauses[:4])
    is_asked = "people" in reading.asked and is_answer and not roll.members[0].is_pronoun
    return not roll.has(NAME) and (is_asked or is_addition or len(roll.members) > 1)


def _is_going(roll: Roll) -> bool:
    return roll.clause.has("party_clause", "travelling", "more_too")


def _is_denied(roll: Roll) -> bool:
    """The "no" of "wait no four of us" corrects, and denies nothing."""
    corrections = {hit.end for hit in roll.clause.of("mood", "correction")}
    corrections |= {hit.start for hit in roll.clause.of("party_clause", "recount") if hit.end == roll.start}
    denials = [hit for hit in roll.clause.of("negation") if hit.start not in corrections]
    reach = 1 + (roll.lead == "bring") + (_ENGLISH_DENIAL_REACH if roll.lead and roll.is_english else 0)
    return any(0 <= roll.start - hit.end <= reach for hit in denials)


def _is_first_count(reading: Reading, roll: Roll) -> bool:
    message, clause = reading.message, roll.clause
    if roll.has("total") and not roll.is_english and not says_little_else(message, clause, 3):
        return clause.sentence in reading.trip_sentences and _is_going(roll)
    if not reading.destinations or reading.foreign or clause.sentence in reading.trip_sentences:
        return True
    if roll.members[0].size > _USUAL_MOST:
        return len(message.clauses) == 1 and says_little_else(message, clause, 0)
    is_cued = _is_recount(clause) or clause.has("party_clause", "travelling") or clause.has("mood", "intent")
    is_journey = roll.is_escorted and clause.subject in ("", "speaker") and any(message.mentions(Named, clause))
    return is_cued or is_journey or says_little_else(message, clause, 3 if roll.has_figure else 2)


def _is_new_total(reading: Reading, roll: Roll, after_change: bool) -> bool:
    """A figure below the count that stands may be a part of the party: "two of us want to surf"."""
    message, clause = reading.message, reading.message.clause_at(roll.end - 1)
    if clause.subject == "companion" and not (after_change or roll.has_speaker or says_little_else(message, clause, 0)):
        return False
    if roll.size() < reading.state.people and not after_change and message.of("party_clause", "part"):
        return False
    if roll.size() > max(_USUAL_MOST, 2 * reading.state.people) and not _is_recount(clause):
        return False
    if not after_change and _may_count_days(reading, roll):
        return False
    is_outcome = after_change and not clause.has("party", "leaves", "out")
    if reading.foreign or says_little_else(message, clause, 2 if is_outcome else 0):
        return True
    if roll.size() > reading.state.people and roll.has("ours"):
        return says_little_else(message, clause, 4)
    if _is_recount(clause):
        is_weak = clause.keys("party_clause") <= {"only", "travelling"} and not clause.has("mood", "correction")
        return says_little_else(message, clause, 1 if is_weak else 3)
    is_going = clause.has("party_clause", "travelling") and says_little_else(message, clause, 0.5 + roll.is_english)
    return is_going or clause.sentence in reading.trip_sentences


def _may_count_days(reading: Reading, roll: Roll) -> bool:
    """After "ten days is too long", the figure of "we're back to seven" is nearer to those than to the party."""
    message = reading.message
    if message.tokens[roll.end - 1].number is None:
        return False
    before = message.clauses[max(roll.clause.index - 2, 0) : roll.clause.index]
    lengths = [length.days for clause in before for _, length in message.mentions(Length, clause)]
    return any(abs(days - roll.size()) < abs(reading.state.people - roll.size()) - 1 for days in lengths)


def _is_new_list(reading: Reading, roll: Roll) -> bool:
    """A list replaces a count that stands only when it is said to: "my wife and I love port" does not."""
    message, clause = reading.message, roll.clause
    if roll.has_speaker or reading.state.people == 1:
        is_trip = clause.sentence in reading.trip_sentences or reading.foreign
        return is_trip or _other_words(message, roll) <= (3 if _is_recount(clause) else _is_going(roll))
    is_of_speaker = not clause.has("plural") and clause.subject in ("", "speaker")
    return _is_recount(clause) and is_of_speaker and says_little_else(message, clause)


def _is_recount(clause: Clause) -> bool:
    return clause.has("party_clause", "recount", "only", "whole") or clause.has("mood", "correction")
