"""How many travel: a stated count, a list of who comes, and people who join or drop out."""

from signal_service.message import Clause, Message
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.party.answers import bare_answer, corrected_figure, worded_answer
from signal_service.rules.party.changes import Change, find_changes, is_counted
from signal_service.rules.party.counts import Count, head_count
from signal_service.rules.party.rolls import Roll, find_rolls
from tripgraph.v1.signal_pb2 import PartyCommand

_MOST_CHANGES = 4


def read_party(reading: Reading) -> None:
    message = reading.message
    rolls = find_rolls(message)
    changes = find_changes(reading, rolls)[:_MOST_CHANGES]
    if not reading.state.HasField("people"):
        changes = [change for change in changes if not _is_listing(change, rolls)]
    staying = [roll for roll in rolls if _is_about_party(reading, roll.clause) and not _changes(message, roll, changes)]
    count = head_count(reading, staying, after_change=bool(changes))
    if not count and "people" in reading.asked and not reading.has_signal("answer"):
        count = bare_answer(reading) or (None if changes else worded_answer(reading))
    if not (count or changes or reading.signals):
        count = corrected_figure(reading)
    if count:
        _set(reading, count)
        changes = [change for change in changes if _follows(reading, change, count, staying)]
    elif not reading.state.HasField("people"):
        changes = _begin_with_speaker(reading, changes)
    for change in changes:
        if change.people < 0 or not (change.who and is_counted(reading, change.who)):
            _change(reading, change)


def _is_about_party(reading: Reading, clause: Clause) -> bool:
    is_expense = clause.index in reading.expense_clauses and bool(reading.places or reading.state.HasField("people"))
    return reading.tells_of_trip(clause) and not is_expense and not clause.has("party_clause", "other_matter")


def _is_listing(change: Change, rolls: list[Roll]) -> bool:
    """With no count yet, 我们老两口加上闺女 lists the party, and tells of no change."""
    listed = (
        roll for roll in rolls if (roll is change.who or roll.clause is change.clause) and "and" in roll.links[1:]
    )
    return change.people > 0 and any(roll.members[0].is_speaker or roll.members[0].is_whole for roll in listed)


def _changes(message: Message, roll: Roll, changes: list[Change]) -> bool:
    """Whether a list names those who join or drop out, rather than the party."""
    if roll.total and (roll.has_speaker or roll.clause.has("party_clause", "whole")):
        return False
    if message.roles("party", roll.start) & {"more", "fewer"} and not roll.has_speaker:
        return True
    last = message.clause_at(roll.end - 1)
    return any(
        change.who is roll or (change.clause in (roll.clause, last) and not roll.has("ours")) for change in changes
    )


def _follows(reading: Reading, change: Change, count: Count, rolls: list[Roll]) -> bool:
    """Whether a change comes on top of the message's own count, which more often is its outcome."""
    if change.clause.start < count.end:
        return not count.is_stated and not reading.state.people and _is_someone_else(change, rolls)
    if reading.state.people:
        return count.people == reading.state.people
    if change.people > 0:
        return not count.is_final and (count.people <= 2 or not count.is_stated) and _is_someone_else(change, rolls)
    return count.is_stated and count.people > 2 and change.clause.has("mood", "contrast")


def _is_someone_else(change: Change, rolls: list[Roll]) -> bool:
    """Whether those who join are not in the message's own list of who comes."""
    if change.people < 0 or change.is_echo or not change.who:
        return False
    listed = {(member.generation, member.size) for roll in rolls if roll.has_speaker for member in roll.others}
    return all((member.generation, member.size) not in listed for member in change.who.others)


def _begin_with_speaker(reading: Reading, changes: list[Change]) -> list[Change]:
    """With no count yet, "a colleague is coming with me" makes two. Gives the changes that are left."""
    if not changes or changes[0].people < 0:
        return changes if reading.destinations else []
    first, clause = changes[0], changes[0].clause
    with_speaker = clause.has("party_clause", "more_too") or (first.who and first.who.has_speaker)
    if not with_speaker or reading.message.of("we") or (first.who and first.who.has("child")):
        return changes if reading.destinations else []
    _set(reading, Count(clause.start, clause.end, first.people + 1, is_stated=False))
    return changes[1:]


def _set(reading: Reading, count: Count) -> None:
    rule, confidence = ("stated", CUED) if count.is_stated else ("who comes", IMPLIED)
    reading.claimed.update(range(count.start, count.end))
    reading.emit(f"party: {rule}", count.start, count.end, confidence, party=PartyCommand(people=count.people))


def _change(reading: Reading, change: Change) -> None:
    clause, rule = change.clause, "joins" if change.people > 0 else "drops out"
    reading.claimed.update(range(clause.start, clause.end))
    reading.emit(f"party: {rule}", clause.start, clause.end, party=PartyCommand(joined=change.people))
