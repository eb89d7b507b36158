"""How many travel: a stated count, a list of who comes, and people who join or drop out."""

from signal_service.message import Message
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.party.answers import bare_answer, corrected_figure, corrected_part, worded_answer
from signal_service.rules.party.backstory import implied_count
from signal_service.rules.party.changes import find_changes
from signal_service.rules.party.changes.change import Change
from signal_service.rules.party.counts import LARGEST_PARTY, Count, head_count
from signal_service.rules.party.relevance import tells_of_party
from signal_service.rules.party.standing import DROP_OUT, JOIN, RELATIONS
from signal_service.rules.party.who.listing import find_rolls
from signal_service.rules.party.who.rolls import Roll
from tripgraph.v1.signal_pb2 import PartyCommand

_MOST_CHANGES = 4


def read_party(reading: Reading) -> None:
    message = reading.message
    rolls = find_rolls(message)
    if "companions" in reading.asked and rolls and not (rolls[0].is_ours or rolls[0].lead):
        rolls[0].links[0] = "with"
    changes = [change for change in find_changes(reading, rolls) if abs(change.people) <= LARGEST_PARTY]
    changes = changes[:_MOST_CHANGES]
    if not reading.state.people:
        changes = [change for change in changes if not _is_listing(change, rolls)]
    unchanged = [roll for roll in rolls if not _is_changing(message, roll, changes)]
    party = [roll for roll in unchanged if tells_of_party(reading, roll, after_change=bool(changes))]
    corrected = corrected_part(reading, rolls) if rolls == unchanged else None
    count = corrected or head_count(message, party) or _lone_figure(reading, changes)
    count = count or (None if party or changes else implied_count(reading, rolls))
    if count and not _goes_against(reading, count, changes):
        _set(reading, count)
        changes = [change for change in changes if _follows(reading, change, count, party)]
    elif not reading.state.people:
        changes = _begin_with_speaker(reading, changes)
    for change in changes:
        _change(reading, change)


def _lone_figure(reading: Reading, changes: list[Change]) -> Count | None:
    is_asking_back = not reading.foreign and any(clause.question for clause in reading.message.clauses[:1])
    if "people" in reading.asked and not (reading.has_signal("answer") or is_asking_back):
        return bare_answer(reading) or (None if changes else worded_answer(reading))
    return None if changes or reading.signals else corrected_figure(reading)


def _goes_against(reading: Reading, count: Count, changes: list[Change]) -> bool:
    """A figure that shrinks the party while people only join is no outcome, if it comes first or counts just them."""
    if not changes or any(change.people < 0 for change in changes) or count.people >= reading.state.people:
        return False
    return count.end <= changes[0].clause.start or count.people == sum(change.people for change in changes)


def _is_listing(change: Change, rolls: list[Roll]) -> bool:
    """With no count yet, 我们老两口加上闺女 and 两对情侣想一起去 list the party, and tell of no change."""
    clause = change.clause
    own = [roll for roll in rolls if roll is change.who or roll.clause is clause]
    if change.people < 0 or not own:
        return False
    if any((roll.is_ours or roll.has_figure or roll.is_roll_call) and "and" in roll.links[1:] for roll in own):
        return True
    first = own[0]
    is_everybody = first is rolls[0] and (first.has_figure or first.has("couples") or first.is_roll_call)
    is_addition = change.is_echo or clause.has("adding") or clause.has("member", "speaker")
    return (first.members[0].is_speaker and len(first.members) > 1) or (is_everybody and not is_addition)


def _is_changing(message: Message, roll: Roll, changes: list[Change]) -> bool:
    """Whether a list names those who join or drop out, rather than the party."""
    if roll.total and (roll.has_speaker or roll.clause.has("party_clause", "whole")):
        return False
    if message.roles("party", roll.start) & {"more", "fewer"} and not roll.has_speaker:
        return True
    clauses = () if roll.has("ours") else (roll.clause, message.clause_at(roll.end - 1))
    is_subject = roll.has("people") and any(hit.start >= roll.end for hit in roll.clause.of("party", "leaves", "out"))
    return is_subject or any(change.who is roll or change.clause in clauses for change in changes)


def _follows(reading: Reading, change: Change, count: Count, rolls: list[Roll]) -> bool:
    """Whether a change comes on top of the message's own count, which more often is its outcome."""
    if change.clause.start < count.end:
        return not count.is_stated and not reading.state.people and _is_someone_else(change, rolls)
    if count.is_stated and (reading.foreign or (change.who and change.who.has_speaker)):
        return False
    if reading.state.people:
        return count.people == reading.state.people
    if change.people > 0:
        is_added = change.who is not None and change.who.lead == "and"
        return (
            not count.is_final
            and (is_added or count.people <= 2 or not count.is_stated)
            and _is_someone_else(change, rolls)
        )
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
    is_mine = first.who is not None and first.who.has("one", "two", "speaker") and bool(reading.places)
    own = range(first.who.start, first.who.end) if first.who else ()
    is_several = any(hit.start < clause.end and hit.start not in own for hit in reading.message.of("plural"))
    if not (is_mine or clause.has("party_clause", "more_too")) or is_several or (first.who and first.who.has("child")):
        return changes if reading.destinations else []
    _set(reading, Count(clause.start, clause.end, first.people + 1, is_stated=False))
    return changes[1:]


def _set(reading: Reading, count: Count) -> None:
    rule = RELATIONS if count.names_everybody else "party: head count"
    confidence = CUED if count.is_stated else IMPLIED
    reading.claimed.update(range(count.start, count.end))
    reading.emit(rule, count.start, count.end, confidence, party=PartyCommand(people=count.people))


def _change(reading: Reading, change: Change) -> None:
    clause, rule = change.clause, JOIN if change.people > 0 else DROP_OUT
    reading.claimed.update(range(clause.start, clause.end))
    reading.emit(rule, clause.start, clause.end, party=PartyCommand(joined=change.people))
