"""Who is in the party that stands, as far as the words behind its head count name them."""

from signal_service import vocabulary
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.party.who.members import Member, find_members
from signal_service.text.tokens import EDGE, Token, tokenise
from tripgraph.atlas import fold

# The rule of a head count whose words say what each person is to the speaker.
RELATIONS = "party: who comes"
JOIN, DROP_OUT = "party: joins", "party: drops out"
_GENERATIONS = frozenset({"partner", "elder", "young", "peer"})
_TURNS_OF_NEWS = 4


def is_counted(reading: Reading, member: Member) -> bool:
    """Whether somebody is in the party already, and so can't join it. Nobody has two partners."""
    words, said = _naming_words(reading), reading.message.said(member.start, member.end)
    if member.generation == "partner" and member.key == "one":
        is_anothers = "anothers" in reading.message.roles("person", member.start)
        is_own = keys_in("generation", said) == {"partner"} and not is_anothers
        return is_own and "partner" in keys_in("generation", words)
    return member.key in ("one", "two") and fold(said) in fold(words)


def is_stranger(reading: Reading, member: Member) -> bool:
    """Whether somebody was never in the party, and so can't leave it, as the kids can't "my wife and I"."""
    counted = keys_in("parent", _naming_words(reading))
    leaving = keys_in("parent", reading.message.said(member.start, member.end))
    is_other_parent = reading.state.people == 2 and bool(counted and leaving - counted)
    return is_other_parent or (member.generation in _GENERATIONS and lacks(reading, member.generation))


def was_just_told(reading: Reading, member: Member, sign: int) -> bool:
    """Whether the last news of the party was this very change, which "since my brother is coming" only recalls."""
    words, message = _last_change(reading, sign), reading.message
    if not words or member.key not in ("one", "two"):
        return False
    said = fold(message.said(member.start, member.end))
    is_definite = not message.clause_at(member.start).has("person", "some", "further")
    told = _read(words)
    return is_definite and any(said == fold(told.said(each.start, each.end)) for each in find_members(told))


def has_just_changed(reading: Reading, sign: int) -> bool:
    evidence = reading.state.evidence.get("people")
    is_recent = evidence is not None and reading.turn - evidence.turn <= _TURNS_OF_NEWS
    return is_recent and bool(_last_change(reading, sign))


def _last_change(reading: Reading, sign: int) -> str:
    """The words of the last news of the party, if that was a join, or with a sign below 0 a drop-out."""
    evidence = reading.state.evidence.get("people")
    return evidence.words if evidence is not None and evidence.rule == (JOIN if sign > 0 else DROP_OUT) else ""


def has_vacancy(reading: Reading) -> bool:
    """Whether the last news of the party was that somebody dropped out."""
    return bool(_last_change(reading, -1))


def lacks(reading: Reading, generation: str) -> bool:
    """Whether everybody in the party is named, and none is of a generation."""
    generations = keys_in("generation", _naming_words(reading))
    return bool(generations) and generation not in generations


def counted_of(reading: Reading, generation: str) -> int:
    """How many of a generation the words behind the head count name."""
    evidence = reading.state.evidence.get("people")
    members = find_members(_read(evidence.words)) if evidence is not None else []
    return sum(member.size for member in members if member.generation == generation and not member.is_whole)


def relatives_in(words: str) -> set[str]:
    """The nouns for single relatives in words from any turn, less their "my". "Dad" and "father" are one."""
    message = _read(words)
    singles = [member for member in find_members(message) if member.key == "one" and member.generation != "peer"]
    return {_noun(message, member) for member in singles}


def _noun(message: Message, member: Member) -> str:
    parents = (hit.key for hit in message.of("parent") if hit.end == member.end and hit.start <= member.start + 1)
    return next(parents, message.tokens[member.end - 1].word)


def _naming_words(reading: Reading) -> str:
    evidence = reading.state.evidence.get("people")
    return evidence.words if evidence is not None and evidence.rule == RELATIONS else ""


def keys_in(table: str, words: str) -> set[str]:
    """The keys of a table's phrases in words from an earlier turn."""
    return {hit.key for hit in _read(words).of(table)}


def _read(words: str) -> Message:
    known = vocabulary.load()
    tokens = [Token(".", 0, 0, EDGE), *tokenise(words, known.spellings), Token(".", len(words), len(words), EDGE)]
    return Message(words, tokens, known.cues.scan(tokens))
