"""People who join the trip or drop out of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.members import Member, covered, figure_in
from signal_service.rules.party.names import is_capitalised, is_unknown_word
from signal_service.rules.party.relevance import says_little_else
from signal_service.rules.party.rolls import Roll
from signal_service.rules.party.standing import is_counted, is_stranger
from signal_service.text.phrases import Hit

# Keys of the vocabulary's [party] table.
_JOINING = ("joins", "in", "more")
_LEAVING = ("leaves", "out", "fewer")
_FIGURED = ("more", "fewer")
_ALSO_OF_THINGS = ("in", "out")
_IDLE = ("glue", "filler", "party_clause", "mood", "company", "negation")
_CLAUSES_TO_A_SUBJECT = 3
_LONGEST_SUBJECT = 4


@dataclass(frozen=True, slots=True)
class Change:
    """`people` is below 0 for those who drop out. `who` is the list that names them, if any does."""

    clause: Clause
    people: int
    who: Roll | None
    # Whether it names nobody new, and so may only retell the change before it.
    is_echo: bool = False
    # Whether it goes the way of the change before it: "and so is Jess".
    is_likewise: bool = False


def find_changes(reading: Reading, rolls: Sequence[Roll]) -> list[Change]:
    """ "Her cousin is joining, so one more" tells of one change twice."""
    changes: list[Change] = []
    for change in _told(reading, rolls):
        last = changes[-1] if changes else None
        if change.is_likewise:
            changes += [replace(change, people=change.people if last.people > 0 else -change.people)] if last else []
        elif not (last and _retells(change, last)):
            changes.append(change)
        elif abs(change.people) > abs(last.people):
            changes[-1] = change
    if reading.message.of("party", "swaps") and len(changes) == 1:
        return []
    return changes


def _retells(change: Change, last: Change) -> bool:
    is_same = change.clause is last.clause or (change.who is not None and change.who is last.who)
    return (last.people > 0) == (change.people > 0) and (change.is_echo or last.is_echo or is_same)


def _told(reading: Reading, rolls: Sequence[Roll]) -> Iterator[Change]:
    message = reading.message
    by_clause: dict[int, list[Roll]] = {}
    for roll in rolls:
        for index in {message.clause_at(member.start).index for member in roll.members}:
            by_clause.setdefault(index, []).append(roll)
    for clause in message.clauses:
        cues = clause.of("party", *_JOINING, *_LEAVING, "likewise")
        if not (cues or clause.index in by_clause) or not _is_settled(reading, clause):
            continue
        changes = [change for cue in cues if (change := _change(reading, cue, by_clause))]
        yield from changes or _brought(reading, clause, by_clause.get(clause.index, ()))


def _is_settled(reading: Reading, clause: Clause) -> bool:
    """What a companion says of their own coming is no hearsay."""
    if clause.question or clause.aside not in ("", "hearsay"):
        return False
    if clause.index in reading.expense_clauses and not clause.has("party", "leaves", "joins"):
        return False
    return not clause.has("party_clause", "unsure", "outing", "other_matter")


def _change(reading: Reading, cue: Hit, rolls: dict[int, list[Roll]]) -> Change | None:
    message = reading.message
    clause = message.clause_at(cue.start)
    denied = any(0 <= cue.start - hit.end <= 1 for hit in clause.of("negation"))
    if (
        (denied and cue.key not in ("joins", "in"))
        or _goes_elsewhere(reading, clause, cue)
        or _joins_an_outing(message, cue)
    ):
        return None
    sign = -1 if cue.key in _LEAVING or denied else 1
    if cue.key in _FIGURED:
        return Change(clause, sign * (figure_in(message, cue.start, cue.end) or 1), None, is_echo=True)
    if who := _subject(message, cue, rolls):
        is_no_news = is_counted if sign > 0 else is_stranger
        people = sum(member.size for member in _changing(who) if not is_no_news(reading, member))
        is_echo = not _reaches(message, who, clause) or who.members[0].is_pronoun
        return Change(clause, sign * people, who, is_echo, cue.key == "likewise") if people else None
    people = _unlisted(message, clause, cue)
    if cue.key in _ALSO_OF_THINGS and reading.state.people == 2 and not message.tokens[cue.start].is_chinese:
        return None  # The other of two has been named by now.
    return Change(clause, sign * people, None) if people else None


def _reaches(message: Message, roll: Roll, clause: Clause) -> bool:
    return message.clause_at(roll.end - 1).index >= clause.index


def _joins_an_outing(message: Message, cue: Hit) -> bool:
    """Whether a verb of joining has an object other than the trip: "joined a tour", 也想去看樱花."""
    clause = message.clause_at(cue.start)
    idle = covered(clause, *_IDLE, "member", "we", "party")
    rest = [at for at in range(cue.end, clause.end) if at not in idle and "place" not in message.tokens[at].kinds]
    with_us = any(hit.end >= cue.end for hit in (*clause.of("we"), *clause.of("member", "speaker")))
    return cue.key in ("joins", "in") and not with_us and message.weight(iter(rest)) >= 1


def _goes_elsewhere(reading: Reading, clause: Clause, cue: Hit) -> bool:
    """ "同事也要去日本" is another trip, and "我妈长城不去了" one outing of this."""
    message = reading.message
    if any("venue" in token.kinds for token in message.tokens[clause.start : clause.end]):
        return True
    places = [reading.place(named).id for at, named in message.mentions(Named, clause) if at >= cue.start]
    with_us = any(hit.start > clause.start for hit in (*clause.of("we"), *clause.of("member", "speaker")))
    return not with_us and not set(places) <= set(reading.destinations or reading.places)


def _subject(message: Message, cue: Hit, rolls: dict[int, list[Roll]]) -> Roll | None:
    """The list inside a cue or nearest before it, or in a clause with no subject, that of a clause before."""
    clause = message.clause_at(cue.start)
    own = [roll for roll in rolls.get(clause.index, ()) if roll.start < cue.end and not _is_only_us(roll)]
    own = [roll for roll in own if not roll.is_escorted or roll.end > cue.start]
    if own:
        return None if _is_interrupted(message, own[-1], cue) else own[-1]
    if _says_before(message, clause, cue) or any(roll.start < cue.start for roll in rolls.get(clause.index, ())):
        return None
    for index in range(clause.index - 1, clause.index - _CLAUSES_TO_A_SUBJECT, -1):
        if earlier := rolls.get(index):
            is_subject = not _is_only_us(earlier[0]) and not earlier[0].is_escorted
            return earlier[0] if is_subject and not any(message.mentions(Named, message.clauses[index])) else None
    return None


def _is_only_us(roll: Roll) -> bool:
    return not roll.others and not roll.has("people", "ours", "total")


def _is_interrupted(message: Message, roll: Roll, cue: Hit) -> bool:
    """In "my wife says the museum is out", it is not she who is."""
    between = range(roll.end, cue.start)
    is_thing = any(message.tokens[at].value or message.roles("wish", at) or message.roles("item", at) for at in between)
    return cue.key in _ALSO_OF_THINGS and is_thing


def _says_before(message: Message, clause: Clause, cue: Hit) -> bool:
    idle = covered(clause, *_IDLE) - covered(clause, "we")
    return message.weight(at for at in range(clause.start, cue.start) if at not in idle) > 0


def _changing(roll: Roll) -> list[Member]:
    """Who of a list joins or leaves: nobody where their number is unknown, or where the speaker is its subject."""
    if roll.members[0].is_speaker or (roll.has_speaker and roll.links[-1] == "and"):
        return []
    named = [member for member in roll.members if not member.is_speaker and member.key != "couple"]
    if "with" in roll.links[1:] and roll.is_english:
        named = named[: roll.links.index("with", 1)]
    if roll.total and roll.others:
        named = roll.others
    return named if all(member.size for member in named) else []


def _unlisted(message: Message, clause: Clause, cue: Hit) -> int:
    """How many a subject stands for that the vocabulary has no word for: "two more", "Gaz", 我上铺."""
    start = max([clause.start, *(hit.end for hit in clause.of("party") if hit.end <= cue.start)])
    subject = range(start, cue.start)
    if any(message.tokens[at].value and message.tokens[at].number is None for at in subject):
        return int(cue.key == "leaves" and len(subject) == 1 and is_capitalised(message, clause.start))
    if clause.has("item") or clause.has("wish") or clause.has("person", "thing"):
        return 0
    if figure := figure_in(message, start, cue.start):
        return figure if says_little_else(message, clause, 4) else 0
    idle = covered(clause, *_IDLE, "member", "we")
    words = [at for at in subject if at not in idle and not message.tokens[at].kinds]
    if not words or len(words) > _LONGEST_SUBJECT + 4 * clause.has("person", "excuse"):
        return 0
    if message.tokens[words[0]].is_chinese:
        is_mine = any(hit.start == clause.start and hit.end <= words[0] for hit in clause.of("member", "speaker"))
        is_mine &= cue.key != "out"
        is_person = (
            is_mine
            or "role" in message.roles("person", words[-1])
            or clause.has("person", "surname")
            or clause.has("person", "excuse")
        )
        return int(is_person or (len(words) > 1 and cue.key not in _ALSO_OF_THINGS))
    return _names(message, words, cue)


def _names(message: Message, words: Sequence[int], cue: Hit) -> int:
    """How many people some English words name. Where a thing could be meant, it takes a capital to make a name."""
    if not all(is_unknown_word(message, at) for at in words):
        return 0
    clause = message.clause_at(cue.start)
    if clause.subject == "speaker" or "article" in message.roles("person", words[0] - 1):
        return 0
    if cue.key in _ALSO_OF_THINGS and not all(is_capitalised(message, at) for at in words):
        return 0
    return 1 + sum(at - 1 not in words for at in words[1:])


def _brought(reading: Reading, clause: Clause, rolls: Sequence[Roll]) -> Iterator[Change]:
    """Those in "we're bringing my mom" and "she's bringing her boyfriend" add to a party that stands."""
    message = reading.message
    if not reading.state.people or clause.aside or clause.has("negation") or not says_little_else(message, clause, 1.5):
        return
    for roll in rolls:
        if "bring" in roll.links and not roll.total and _is_news(reading, clause, roll):
            brought = [member.size for member in roll.members[roll.links.index("bring") :] if not member.is_speaker]
            yield from [Change(clause, sum(brought), roll)] if all(brought) else []


def _is_news(reading: Reading, clause: Clause, roll: Roll) -> bool:
    """A bare "I'll take my son" may be about one outing."""
    if is_counted(reading, roll.members[-1]) or (clause.has("party_clause", "only") and roll.has_speaker):
        return False
    is_anothers_guest = clause.subject == "companion" or (roll.lead != "bring" and not roll.has_speaker)
    return is_anothers_guest or clause.has("party_clause", "more_too", "recount") or clause.has("we")
