"""Who it is that joins or drops out."""

from collections.abc import Mapping, Sequence

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.members import figure_in
from signal_service.rules.party.relevance import says_little_else
from signal_service.rules.party.rolls import Roll
from signal_service.rules.party.unknown_words import is_capitalised, is_unknown_word, looks_like_name
from signal_service.text.phrases import Hit

# Tables whose words name nobody.
IDLE = ("glue", "filler", "party_clause", "mood", "listing", "negation")
_ALSO_OF_THINGS = ("in", "out")
_CLAUSES_BACK = 2
_LONGEST_NAME = 4


def subject_of(message: Message, cue: Hit, rolls: Mapping[int, list[Roll]]) -> Roll | None:
    """The list inside a cue or nearest before it, or in a clause with no subject, that of a clause before."""
    clause = message.clause_at(cue.start)
    before = [roll for roll in rolls.get(clause.index, ()) if roll.start < cue.end]
    if any(hit.start == clause.start for hit in clause.of("person", "thing")):
        return None
    if own := [roll for roll in before if _may_change(roll) and (not roll.is_escorted or roll.end > cue.start)]:
        return None if _is_interrupted(message, own[-1], cue) else own[-1]
    idle = clause.covered_by(*IDLE) - clause.covered_by("plural")
    if any(roll.start < cue.start for roll in before) or not idle.issuperset(range(clause.start, cue.start)):
        return None
    for index in range(clause.index - 1, clause.index - 1 - _CLAUSES_BACK, -1):
        if earlier := rolls.get(index):
            is_subject = _may_change(earlier[0]) and not earlier[0].is_escorted
            return earlier[0] if is_subject and not any(message.mentions(Named, message.clauses[index])) else None
    return None


def _may_change(roll: Roll) -> bool:
    return bool(roll.others) or roll.has("people", "adults", "ours", "total")


def _is_interrupted(message: Message, roll: Roll, cue: Hit) -> bool:
    """In "my wife says the museum is out", it is not she who is."""
    between = range(roll.end, cue.start)
    is_thing = any(message.tokens[at].value or message.roles("wish", at) or message.roles("item", at) for at in between)
    return cue.key in _ALSO_OF_THINGS and is_thing and not roll.clause.has("person", "excuse")


def unlisted_subjects(reading: Reading, cue: Hit) -> int:
    """How many a subject stands for that the vocabulary has no word for: "two", "Gaz", 我上铺."""
    message = reading.message
    clause = message.clause_at(cue.start)
    if any(looks_like_name(message, at) for at in range(cue.start + 1, cue.end)):
        return 1  # Count Ollie out.
    start = max([clause.start, *(hit.end for hit in clause.of("party") if hit.end <= cue.start)])
    subject = range(start, cue.start)
    if any(message.tokens[at].value and message.tokens[at].number is None for at in subject):
        return int(cue.key == "leaves" and len(subject) == 1 and is_capitalised(message, start))  # Charlotte bailed.
    if any(hit.end <= cue.start for hit in clause.of("limit")) and clause.has("person", "bearer"):
        return 1
    things = [*clause.of("item"), *clause.of("wish"), *clause.of("person", "thing"), *clause.of("matter", "safety.all")]
    if any(hit.start < cue.end for hit in things):
        return 0
    if figure := figure_in(message, start, cue.start):
        is_plain = says_little_else(message, clause, 4) or (
            cue.key not in _ALSO_OF_THINGS and figure_in(message, start, start + 1)
        )
        return figure if is_plain else 0
    idle = clause.covered_by(*IDLE, "member", "plural")
    words = [at for at in subject if at not in idle and not message.tokens[at].kinds]
    names = 1 + sum(start < hit.start and hit.end < cue.start for hit in clause.of("link", "and"))
    if not words or len(words) > _LONGEST_NAME * (names + clause.has("person", "excuse")):
        return 0
    if message.tokens[words[0]].is_chinese:
        return names * _is_chinese_person(message, clause, words, cue)
    return _english_names(reading, clause, words, cue)


def _is_chinese_person(message: Message, clause: Clause, words: Sequence[int], cue: Hit) -> bool:
    if "ending" in message.roles("person", words[-1]) and not clause.has("person", "excuse"):
        return False
    is_mine = cue.key != "out" and any(hit.start == clause.start for hit in clause.of("member", "speaker"))
    is_doubled = len(words) > 1 and message.tokens[words[0]].word == message.tokens[words[1]].word  # 婷婷
    is_name = (is_doubled or clause.has("person", "surname")) and len(words) <= _LONGEST_NAME
    is_shown = is_mine or is_name or clause.has("person", "excuse") or "role" in message.roles("person", words[-1])
    return is_shown or (len(words) > 1 and cue.key not in _ALSO_OF_THINGS)


def _english_names(reading: Reading, clause: Clause, words: Sequence[int], cue: Hit) -> int:
    """Where a thing could be meant, it takes a capital to make a name, and a party whose people are not all known."""
    message = reading.message
    has_article = bool(message.roles("person", words[0] - 1) & {"article", "some"})
    if has_article or clause.subject == "speaker" or not all(is_unknown_word(message, at) for at in words):
        return 0
    is_name = reading.state.people != 2 and all(is_capitalised(message, at) for at in words)
    if cue.key in _ALSO_OF_THINGS and not is_name:
        return 0
    return 1 + sum(at - 1 not in words for at in words[1:])
