"""People whom one of the party brings along."""

from collections.abc import Iterator, Sequence

from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import says_little_else
from signal_service.rules.party.changes.change import Change
from signal_service.rules.party.standing import is_counted
from signal_service.rules.party.who.rolls import Roll
from signal_service.text.phrases import Hit


def brought(reading: Reading, clause: Clause, rolls: Sequence[Roll]) -> Iterator[Change]:
    """Those in "we're bringing my mom" and "she's bringing her boyfriend" add to a party that stands."""
    message = reading.message
    is_story = message.tokens[clause.start].is_chinese and not clause.has("party_clause", "more_too")
    is_brief = says_little_else(message, clause, 1 if is_story else 2)
    if not reading.state.people or clause.aside or clause.has("negation") or not is_brief:
        return
    for roll in rolls:
        if "bring" in roll.links and not roll.has_figure and _is_news(reading, clause, roll):
            sizes = [member.size for member in roll.members[roll.links.index("bring") :] if not member.is_speaker]
            yield from [Change(clause, sum(sizes), roll, roll.members[-1].is_pronoun)] if all(sizes) else []


def _is_news(reading: Reading, clause: Clause, roll: Roll) -> bool:
    """A bare "I'll take my son" may be about one outing."""
    if is_counted(reading, roll.members[-1]) or (clause.has("party_clause", "only") and roll.has_speaker):
        return False
    is_anothers = "anothers" in reading.message.roles("person", roll.start) and not roll.members[0].is_pronoun
    is_anothers_guest = is_anothers or clause.subject == "companion" or (roll.lead != "bring" and not roll.has_speaker)
    return is_anothers_guest or clause.has("party_clause", "more_too", "recount") or clause.has("plural")


def is_guest(message: Message, roll: Roll, cue: Hit) -> bool:
    """As the girlfriend is in "my son is joining us with his girlfriend"."""
    return roll.start >= cue.end and roll.is_escorted and "anothers" in message.roles("person", roll.start)
