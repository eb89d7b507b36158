"""Who the "we" of a first message are, where no words list them as travellers."""

from collections.abc import Sequence

from signal_service.reading import Reading
from signal_service.rules.party.counts import Count, head_count
from signal_service.rules.party.who.rolls import Roll


def implied_count(reading: Reading, rolls: Sequence[Roll]) -> Count | None:
    message = reading.message
    plans = [clause for clause in message.clauses if clause.is_statement and clause.has("plural")]
    if reading.state.people or reading.destinations or not plans:
        return None
    told = [roll for roll in rolls if _is_in_a_story(roll) and roll.end < plans[-1].start]
    return head_count(message, told[-1:]) or _with_partner(reading, rolls)


def _is_in_a_story(roll: Roll) -> bool:
    """As in "My sister and I began saving in 2019"."""
    return roll.has_speaker and bool(roll.others) and roll.clause.aside in ("past", "hearsay")


def _with_partner(reading: Reading, rolls: Sequence[Roll]) -> Count | None:
    """In "My wife says we are going to Quebec", nobody else is named."""
    members = [member for roll in rolls for member in roll.members if not (member.is_speaker or member.is_pronoun)]
    if not (members and reading.places) or any(member.generation != "partner" for member in members):
        return None
    partner = members[0]
    is_own = partner.key == "one" and "anothers" not in reading.message.roles("person", partner.start)
    is_denied = reading.message.clause_at(partner.start).has("party", "leaves", "out")
    return Count(partner.start, partner.end, 2, is_stated=False) if is_own and not is_denied else None
