"""People who join the trip or drop out of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.changes.change import JOINING, LEAVING, Change
from signal_service.rules.party.changes.guests import brought, is_guest
from signal_service.rules.party.changes.objects import is_of_trip
from signal_service.rules.party.changes.settled import is_for_a_while, is_settled
from signal_service.rules.party.changes.subjects import subject_of
from signal_service.rules.party.changes.unlisted import may_be_an_excuse, unlisted_subjects
from signal_service.rules.party.standing import has_just_changed, has_vacancy, is_counted, is_stranger, was_just_told
from signal_service.rules.party.who.members import Member, figure_in
from signal_service.rules.party.who.rolls import Roll
from signal_service.text.phrases import Hit

_FIGURED = ("more", "fewer")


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
        elif not last.who:
            changes[-1] = replace(last, who=change.who)
    if len(changes) == 1 and _is_recalled(reading, changes[0]):
        return []
    return _with_stand_in(reading, changes, rolls)


def _is_recalled(reading: Reading, change: Change) -> bool:
    """Right after a join, "now that there's one more of us" only gives the reason for what follows."""
    clause = change.clause
    is_unnamed = change.who is None or clause.has("party_clause", "one_more")
    is_reason = clause.has("party_clause", "reason", "one_more") and reading.message.beside(clause, 1) is not None
    return is_unnamed and is_reason and has_just_changed(reading, change.people)


def _with_stand_in(reading: Reading, changes: list[Change], rolls: Sequence[Roll]) -> list[Change]:
    """Whoever takes a leaver's place keeps the count, or restores it where the drop-out was told before."""
    message = reading.message
    swaps = message.of("party", "swaps")
    if not swaps or len(changes) > 1:
        return changes
    clause = message.clause_at(swaps[0].start)
    stand_ins = [roll for roll in rolls if roll.clause is clause and roll.end <= swaps[0].start and roll.size()]
    has_leaver = any(change.people < 0 for change in changes)
    is_late = not has_leaver and stand_ins and clause.is_statement and has_vacancy(reading)
    return [Change(clause, stand_ins[0].size(), stand_ins[0])] if is_late else []


def _retells(change: Change, last: Change) -> bool:
    is_same = change.clause is last.clause or (change.who is not None and change.who is last.who)
    is_unnamed = last.who is None or not any(member.generation for member in last.who.members)
    is_same |= is_unnamed and change.clause.has("party_clause", "reason")
    return (last.people > 0) == (change.people > 0) and (change.is_echo or last.is_echo or is_same)


def _told(reading: Reading, rolls: Sequence[Roll]) -> Iterator[Change]:
    message = reading.message
    by_clause: dict[int, list[Roll]] = {}
    for roll in rolls:
        for index in {message.clause_at(member.start).index for member in roll.members}:
            by_clause.setdefault(index, []).append(roll)
    for clause in message.clauses:
        cues = clause.of("party", *JOINING, *LEAVING, "likewise")
        if not (cues or clause.index in by_clause) or not is_settled(reading, clause):
            continue
        changes = [change for cue in cues if (change := _change(reading, cue, by_clause))]
        yield from changes or brought(reading, clause, by_clause.get(clause.index, ()))


def _change(reading: Reading, cue: Hit, rolls: dict[int, list[Roll]]) -> Change | None:
    message = reading.message
    clause = message.clause_at(cue.start)
    is_denied = any(0 <= cue.start - hit.end <= 1 for hit in clause.of("negation"))
    is_denied |= cue.key in ("joins", "in") and any(hit.end < cue.start for hit in clause.of("person", "neither"))
    if (is_denied and cue.key not in ("joins", "in")) or not is_of_trip(reading, cue):
        return None
    if is_for_a_while(message, cue) or any(hit.end <= cue.start for hit in clause.of("person", "nobody")):
        return None
    sign = -1 if cue.key in LEAVING or is_denied else 1
    if cue.key in _FIGURED:
        return Change(clause, sign * (figure_in(message, cue.start, cue.end) or 1), None, is_echo=True)
    if who := subject_of(message, cue, rolls):
        guests = [roll for roll in rolls.get(clause.index, ()) if sign > 0 and is_guest(message, roll, cue)]
        people = _number_changing(reading, cue, who, sign) + sum(roll.size() for roll in guests)
        is_echo = message.clause_at(who.end - 1).index < clause.index or who.members[0].is_pronoun
    else:
        people = unlisted_subjects(reading, cue)
        is_echo = may_be_an_excuse(message, cue)
    if sign > 0 and (group := _counted_afterwards(message, clause, rolls)):
        return Change(group.clause, group.size(), group)
    return Change(clause, sign * people, who, is_echo, cue.key == "likewise") if people else None


def _counted_afterwards(message: Message, clause: Clause, rolls: dict[int, list[Roll]]) -> Roll | None:
    """The figures in "our neighbours are coming, and they are two adults and a child"."""
    after = message.clauses[clause.index + 1 : clause.index + 2]
    for hit in after[0].of("description", "they_are") if after else ():
        group = next((roll for roll in rolls.get(clause.index + 1, ()) if roll.start == hit.end), None)
        return group if group and group.size() > 1 and group.opens_with_figure else None
    return None


def _number_changing(reading: Reading, cue: Hit, who: Roll, sign: int) -> int:
    if sign > 0 and _are_everybody(reading.message, cue, who):
        return 0
    is_no_news = is_counted if sign > 0 else is_stranger
    named = _changing(reading.message, who, sign)
    if who.end < reading.message.clause_at(cue.start).start and not who.has_figure:
        named = [member for member in named if member in who.subjects]
    objects = [member for member in named if member.start > cue.start]
    if objects and objects[0].start < cue.end and "bring" in who.links:
        named = objects  # 同事还要带上她男朋友: the colleague was coming already.
    named = [member for member in named if not (is_no_news(reading, member) or was_just_told(reading, member, sign))]
    return sum(member.size for member in named)


def _are_everybody(message: Message, cue: Hit, who: Roll) -> bool:
    """只有四个人能去 and "only three of the kids are coming" say who is left, and tell of no join."""
    clause = message.clause_at(cue.start)
    if who.has("ours") and any(message.roles("plural", at) for at in (who.start, who.end - 1)):
        return True
    is_only = who.is_english and "only" in message.roles("party_clause", who.start - 1) and who.size() > 1
    return cue.key == "in" and (who.has_figure or is_only) and not clause.has("adding")


def _changing(message: Message, roll: Roll, sign: int) -> list[Member]:
    """Who of a list joins or leaves: nobody where their number is unknown, or where the speaker is its subject."""
    if roll.members[0].is_speaker or (roll.has_speaker and roll.links[-1] == "and"):
        return []
    is_with_guests = "anothers" in message.roles("person", roll.members[-1].start)
    named = [member for member in roll.members if not member.is_speaker and member.key != "couple"]
    if "with" in roll.links[1:] and roll.is_english and not (is_with_guests and sign > 0):
        named = named[: roll.links.index("with", 1)]
    if "bring" in roll.links[1:] and sign < 0:
        named = named[: roll.links.index("bring", 1)]  # 张姐要带孙子去不了: the grandson is her excuse.
    if roll.total and roll.others:
        named = roll.others
    return named if all(member.size for member in named) else []
