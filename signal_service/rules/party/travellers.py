"""Whether a list is worded as the people on a trip, and not merely as people."""

from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import other_words, says_little_else
from signal_service.rules.party.who.members import NAME
from signal_service.rules.party.who.rolls import Roll
from signal_service.rules.party.who.unknown_words import is_unknown_word

_ENGLISH_DENIAL_REACH = 2


def travels(reading: Reading, roll: Roll) -> bool:
    message, first = reading.message, roll.members[0]
    if _is_denied(roll) or _has_doubtful_name(reading, roll):
        return False
    if roll.has_speaker:
        return len(roll.members) > 1 and not _is_only_with_me(message, roll)
    if roll.is_escorted and not roll.has_figure:
        return not _escorts_another(message, roll)
    if roll.has_figure or roll.has("couples"):
        return not (_is_part_of_a_word(message, roll) or _counts_things(message, roll))
    if first.key == "aged":
        return not reading.destinations or ("people" in reading.asked and len(message.clauses) > 1)
    if roll.lead == "for":
        return roll.size() > 1 and (is_going(roll) or _is_arranged(reading, roll))
    if says_little_else(message, roll.clause, 0) and _is_terse_list(reading, roll):
        return True
    is_ours = roll.clause.subject == "speaker" and roll.clause.has("plural") and is_going(roll)
    is_opening = not reading.destinations and (is_ours or roll.clause.sentence in reading.trip_sentences)
    return roll.is_roll_call and says_little_else(message, roll.clause, 8 if is_opening else 1)


def _is_arranged(reading: Reading, roll: Roll) -> bool:
    is_request = not reading.destinations and roll.clause.sentence in reading.trip_sentences
    return roll.clause.has("party_clause", "arranging") or (is_request and roll.opens_with_figure)


def _has_doubtful_name(reading: Reading, roll: Roll) -> bool:
    """ "Delta and I need a window seat" names an airline, and 我跟客服确认过 no companion."""
    if not roll.has(NAME):
        return False
    if not roll.is_english:
        return not is_going(roll) and other_words(reading.message, roll) > 0
    opens_a_booking = roll.members[0].key == NAME and reading.foreign and "people" not in reading.asked
    return opens_a_booking and "idle" not in reading.message.roles("listing", roll.end)


def _is_only_with_me(message: Message, roll: Roll) -> bool:
    """As in "my wife agrees with me"."""
    is_with_me = roll.links[1:] == ["with"] and roll.members[1].is_speaker and roll.lead != "for"
    return is_with_me and not (roll.clause.has("party_clause", "travelling") or says_little_else(message, roll.clause))


def _escorts_another(message: Message, roll: Roll) -> bool:
    """As in "my brother lives there with his wife"."""
    is_pronoun = roll.members[0].is_pronoun or (roll.lead == "bring" and not roll.is_english)
    is_anothers = "anothers" in message.roles("person", roll.start) and not is_pronoun
    return is_anothers and not (roll.clause.has("member", "speaker") or roll.clause.has("plural"))


def _is_part_of_a_word(message: Message, roll: Roll) -> bool:
    """As 三大 is of 三大殿, and 一人 of 一人食."""
    first, following = roll.members[0], message.tokens[roll.end]
    is_one = (first.key, first.size) == ("people", 1)
    is_noun = first.key == "adults" or (first.key == "couple" and first.generation == "partner")
    is_clipped = roll.end - roll.start == 2 and (is_noun or is_one)
    is_known = following.kinds or any(message.roles(table, roll.end) for table in ("party_clause", "listing", "glue"))
    return is_clipped and following.is_chinese and not is_known


def _counts_things(message: Message, roll: Roll) -> bool:
    """As in "there are three cruise ships", but not "a group of seven walkers"."""
    is_group = "of" in message.roles("person", roll.end - 2)
    if message.tokens[roll.end - 1].number is None or is_group or not is_unknown_word(message, roll.end):
        return False
    return any(token.word.endswith("s") and not token.kinds for token in message.tokens[roll.end : roll.end + 2])


def _is_terse_list(reading: Reading, roll: Roll) -> bool:
    """ "Wife and two kids" leaves the speaker unsaid."""
    is_addition = roll.lead == "and" and not reading.destinations
    is_answer = reading.foreign or all(says_little_else(reading.message, each) for each in reading.message.clauses[:4])
    is_asked = "people" in reading.asked and is_answer and not roll.members[0].is_pronoun
    return not roll.has(NAME) and (is_asked or is_addition or len(roll.members) > 1)


def is_going(roll: Roll) -> bool:
    return roll.clause.has("party_clause", "travelling", "more_too")


def _is_denied(roll: Roll) -> bool:
    """The "no" of "wait no four of us" corrects, and denies nothing."""
    corrections = {hit.end for hit in roll.clause.of("mood", "correction")}
    corrections |= {hit.start for hit in roll.clause.of("party_clause", "recount") if hit.end == roll.start}
    denials = [hit for hit in roll.clause.of("negation") if hit.start not in corrections]
    reach = 1 + (roll.lead == "bring") + (_ENGLISH_DENIAL_REACH if roll.lead and roll.is_english else 0)
    return any(0 <= roll.start - hit.end <= reach for hit in denials)
