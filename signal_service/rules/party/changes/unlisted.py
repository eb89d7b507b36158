"""Who joins or drops out, where no list of people is the subject: "two", "the vegan", 我上铺."""

from collections.abc import Sequence

from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import says_little_else
from signal_service.rules.party.changes.subjects import ALSO_OF_THINGS, IDLE
from signal_service.rules.party.who.members import figure_in
from signal_service.rules.party.who.unknown_words import is_capitalised, is_unknown_word, looks_like_name
from signal_service.text.phrases import Hit

_LONGEST_NAME = 4
_WORDS_AFTER_AND = 3


def unlisted_subjects(reading: Reading, cue: Hit) -> int:
    """How many people the words before a cue stand for."""
    message = reading.message
    clause = message.clause_at(cue.start)
    if any(looks_like_name(message, at) for at in range(cue.start + 1, cue.end)):
        return 1  # Count Ollie out.
    if _follows_an_excuse(message, clause, cue):
        return 1
    ends = [hit.end for hit in clause.of("party")]
    ends += [hit.end + 1 for hit in clause.of("party_clause", "recount") if _is_figure_before_name(message, hit.end)]
    start = max([clause.start, *(end for end in ends if end <= cue.start)])
    subject = range(start, cue.start)
    if any(message.tokens[at].value and message.tokens[at].number is None for at in subject):
        return int(cue.key == "leaves" and len(subject) == 1 and is_capitalised(message, start))  # Charlotte bailed.
    if clause.has("person", "half"):
        return 0 if reading.state.people % 2 else reading.state.people // 2
    if clause.has("person", "bearer") and any(hit.end <= cue.start for hit in clause.of("limit")):
        return 1
    things = [*clause.of("item"), *clause.of("wish"), *clause.of("person", "thing"), *clause.of("matter", "safety.all")]
    if any(hit.start < cue.end for hit in things):
        return 0
    if figure := figure_in(message, start, cue.start):
        opens_with_figure = cue.key not in ALSO_OF_THINGS and figure_in(message, start, start + 1)
        return figure if opens_with_figure or says_little_else(message, clause, 4) else 0
    return _names(reading, clause, subject, cue)


def _follows_an_excuse(message: Message, clause: Clause, cue: Hit) -> bool:
    """Whether a name opens the clause, as in "Grace has the flu and won't be coming"."""
    is_second_verb = any(0 <= cue.start - hit.end <= _WORDS_AFTER_AND for hit in clause.of("link", "and"))
    if cue.key != "leaves" or not is_second_verb or not clause.has("predicate"):
        return False
    name = clause.of("predicate")[0].start - 1
    is_first = name == clause.start or (name == clause.start + 1 and not message.roles("description", clause.start))
    return is_first and is_unknown_word(message, name) and is_capitalised(message, name)


def _is_figure_before_name(message: Message, at: int) -> bool:
    """As in "make it 8 jonno's in", where the figure is the outcome."""
    return message.tokens[at].number is not None and looks_like_name(message, at + 1)


def may_be_an_excuse(message: Message, cue: Hit) -> bool:
    """Chinese leaves a subject out, so the 工地上 of 姐夫去不了，工地上走不开 may be no second person."""
    clause = message.clause_at(cue.start)
    is_bare = not (message.tokens[clause.start].kinds or clause.has("person", "surname"))
    return cue.key == "leaves" and message.tokens[cue.start].is_chinese and is_bare


def _names(reading: Reading, clause: Clause, subject: range, cue: Hit) -> int:
    message = reading.message
    idle = clause.covered_by(*IDLE, "member", "plural")
    words = [at for at in subject if at not in idle and not message.tokens[at].kinds]
    names = 1 + sum(subject.start < hit.start and hit.end < cue.start for hit in clause.of("link", "and"))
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
    return is_shown or (len(words) > 1 and cue.key not in ALSO_OF_THINGS)


def _english_names(reading: Reading, clause: Clause, words: Sequence[int], cue: Hit) -> int:
    """Where a thing could be meant, it takes a capital to make a name, and a party whose people are not all known."""
    message = reading.message
    has_article = bool(message.roles("person", words[0] - 1) & {"article", "some"})
    if has_article or clause.subject == "speaker" or not all(is_unknown_word(message, at) for at in words):
        return 0
    is_name = reading.state.people != 2 and all(is_capitalised(message, at) for at in words)
    if cue.key in ALSO_OF_THINGS and not is_name:
        return 0
    return 1 + sum("and" in message.roles("link", at - 1) for at in words[1:])
