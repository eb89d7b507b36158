"""People who join the trip or drop out of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.members import Member, figure_in
from signal_service.rules.party.relevance import says_little_else
from signal_service.rules.party.rolls import Roll
from signal_service.rules.party.standing import has_vacancy, is_counted, is_stranger
from signal_service.rules.party.subjects import IDLE, subject_of, unlisted_subjects
from signal_service.text.phrases import Hit

# Keys of the vocabulary's [party] table.
_JOINING = ("joins", "in", "more")
_LEAVING = ("leaves", "out", "fewer")
_FIGURED = ("more", "fewer")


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
        elif abs(change.people) > abs(last.people) and change.people != sum(each.people for each in changes):
            changes[-1] = change
    return _with_stand_in(reading, changes, rolls)


def _with_stand_in(reading: Reading, changes: list[Change], rolls: Sequence[Roll]) -> list[Change]:
    """Whoever takes a leaver's place keeps the count, or restores it where the drop-out was told before."""
    message = reading.message
    swaps = message.of("party", "swaps")
    if not swaps or len(changes) > 1:
        return changes
    clause = message.clause_at(swaps[0].start)
    stand_ins = [roll for roll in rolls if roll.clause is clause and roll.end <= swaps[0].start and roll.size() == 1]
    is_late = not changes and stand_ins and clause.is_statement and has_vacancy(reading)
    return [Change(clause, 1, stand_ins[0])] if is_late else []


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
    if _comes_to_nothing(reading.message, clause):
        return False
    after = reading.message.beside(clause, 1)
    is_hedge = after is not None and after.has("party_clause", "unsure") and says_little_else(reading.message, after)
    is_supposed = is_hedge or (after is not None and after.has("party_clause", "supposing"))
    return not (is_supposed or clause.has("party_clause", "unsure", "supposing", "outing", "other_matter"))


def _comes_to_nothing(message: Message, clause: Clause) -> bool:
    """Neither half of "he wanted to come, but he can't" changes the party."""
    before, after = message.beside(clause, -1), message.beside(clause, 1)
    if after and (after.has("party_clause", "refused") or _thwarts(after, clause)):
        return True
    is_left_out = any(each.has("party_clause", "left_out") for each in (before, clause) if each)
    return clause.has("party_clause", "refused") or is_left_out or bool(before and _thwarts(clause, before))


def _thwarts(clause: Clause, wish: Clause) -> bool:
    return wish.has("party_clause", "wished") and (clause.has("party_clause", "but") or clause.has("negation"))


def _change(reading: Reading, cue: Hit, rolls: dict[int, list[Roll]]) -> Change | None:
    message = reading.message
    clause = message.clause_at(cue.start)
    is_denied = any(0 <= cue.start - hit.end <= 1 for hit in clause.of("negation"))
    is_idle = is_denied and cue.key not in ("joins", "in")
    if is_idle or _goes_elsewhere(reading, clause, cue) or _has_other_object(message, cue):
        return None
    sign = -1 if cue.key in _LEAVING or is_denied else 1
    if cue.key in _FIGURED:
        return Change(clause, sign * (figure_in(message, cue.start, cue.end) or 1), None, is_echo=True)
    if not (who := subject_of(message, cue, rolls)):
        people = unlisted_subjects(reading, cue)
        is_excuse = (
            not message.tokens[clause.start].kinds and message.tokens[cue.start].is_chinese and cue.key == "leaves"
        )
        return (
            Change(clause, sign * people, None, is_echo=is_excuse and not clause.has("person", "surname"))
            if people
            else None
        )
    if cue.key == "in" and who.has_figure and not clause.has("adding"):
        return None  # 只有四个人能去 is a head count.
    is_no_news = is_counted if sign > 0 else is_stranger
    people = sum(member.size for member in _changing(message, who, sign) if not is_no_news(reading, member))
    if sign > 0:
        people += sum(roll.size() for roll in rolls.get(clause.index, ()) if _is_guest(message, roll, cue))
    is_echo = message.clause_at(who.end - 1).index < clause.index or who.members[0].is_pronoun
    return Change(clause, sign * people, who, is_echo, cue.key == "likewise") if people else None


def _is_guest(message: Message, roll: Roll, cue: Hit) -> bool:
    """As the girlfriend is in "my son is joining us with his girlfriend"."""
    return roll.start >= cue.end and roll.is_escorted and "anothers" in message.roles("person", roll.start)


def _has_other_object(message: Message, cue: Hit) -> bool:
    """Whether a verb has an object other than the trip: "joined a tour", "pulled out a map", 也想去看樱花."""
    clause = message.clause_at(cue.start)
    if message.roles("member", cue.end - 1):
        return False
    if any(hit.end >= cue.end for hit in (*clause.of("plural"), *clause.of("member", "speaker"))):
        return False
    if any(hit.start == cue.end for hit in clause.of("member", "pronoun")):
        return False  # Her next sentence runs on.
    idle = clause.covered_by(*IDLE, "member", "plural", "party")
    end = min([clause.end, *(hit.start for hit in clause.of("party_clause", "helping") if hit.start == cue.end)])
    rest = [at for at in range(cue.end, end) if at not in idle and "place" not in message.tokens[at].kinds]
    openers = clause.of("person", "some", "of") if cue.key == "leaves" else clause.of("person", "some", "article")
    has_object = any(0 <= hit.start - cue.end <= (cue.key != "leaves") for hit in openers)
    return message.weight(iter(rest)) >= 1 and (cue.key == "in" or (cue.key in ("joins", "leaves") and has_object))


def _goes_elsewhere(reading: Reading, clause: Clause, cue: Hit) -> bool:
    """ "同事也要去日本" is another trip, and "我妈长城不去了" one outing of this."""
    message = reading.message
    if any("venue" in token.kinds for token in message.tokens[clause.start : clause.end]):
        return True
    places = [reading.place(named).id for at, named in message.mentions(Named, clause) if at >= cue.start]
    is_topic = message.tokens[cue.start].is_chinese and not places and any(message.mentions(Named, clause))
    if is_topic and len(reading.destinations) > 1 and cue.key in _LEAVING:
        return True
    with_us = any(hit.start > clause.start for hit in (*clause.of("plural"), *clause.of("member", "speaker")))
    return not with_us and not set(places) <= set(reading.destinations or reading.places)


def _changing(message: Message, roll: Roll, sign: int) -> list[Member]:
    """Who of a list joins or leaves: nobody where their number is unknown, or where the speaker is its subject."""
    if roll.members[0].is_speaker or (roll.has_speaker and roll.links[-1] == "and"):
        return []
    is_with_guests = "anothers" in message.roles("person", roll.members[-1].start)
    named = [member for member in roll.members if not member.is_speaker and member.key != "couple"]
    if "with" in roll.links[1:] and roll.is_english and not is_with_guests:
        named = named[: roll.links.index("with", 1)]
    if "bring" in roll.links[1:] and sign < 0:
        named = named[: roll.links.index("bring", 1)]  # 张姐要带孙子去不了: the grandson is her excuse.
    if roll.total and roll.others:
        named = roll.others
    return named if all(member.size for member in named) else []


def _brought(reading: Reading, clause: Clause, rolls: Sequence[Roll]) -> Iterator[Change]:
    """Those in "we're bringing my mom" and "she's bringing her boyfriend" add to a party that stands."""
    message = reading.message
    is_brief = says_little_else(message, clause, 2 if clause.has("party_clause", "more_too") else 1)
    if not reading.state.people or clause.aside or clause.has("negation") or not is_brief:
        return
    for roll in rolls:
        if "bring" in roll.links and not roll.has_figure and _is_news(reading, clause, roll):
            brought = [member.size for member in roll.members[roll.links.index("bring") :] if not member.is_speaker]
            yield from [Change(clause, sum(brought), roll, roll.members[-1].is_pronoun)] if all(brought) else []


def _is_news(reading: Reading, clause: Clause, roll: Roll) -> bool:
    """A bare "I'll take my son" may be about one outing."""
    if is_counted(reading, roll.members[-1]) or (clause.has("party_clause", "only") and roll.has_speaker):
        return False
    is_anothers = "anothers" in reading.message.roles("person", roll.start) and not roll.members[0].is_pronoun
    is_anothers_guest = is_anothers or clause.subject == "companion" or (roll.lead != "bring" and not roll.has_speaker)
    return is_anothers_guest or clause.has("party_clause", "more_too", "recount") or clause.has("plural")
