"""People whom one of the party brings along."""

from collections.abc import Iterator, Sequence

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import says_little_else
from signal_service.rules.party.changes.change import LEAVING, Change
from signal_service.rules.party.standing import counted_of, is_counted, was_just_told
from signal_service.rules.party.who.members import figure_in
from signal_service.rules.party.who.rolls import Roll
from signal_service.text.phrases import Hit


def brought(reading: Reading, clause: Clause, rolls: Sequence[Roll]) -> Iterator[Change]:
    """Those in "we're bringing my mom" and "she's bringing her boyfriend" add to a party that stands."""
    message = reading.message
    is_story = message.tokens[clause.start].is_chinese and not clause.has("party_clause", "more_too")
    is_brief = says_little_else(message, clause, 1 if is_story else 2)
    if not reading.state.people or clause.aside or clause.has("negation") or not is_brief:
        return
    after = message.beside(clause, 1)
    if after and after.has("party", *LEAVING) and not after.keys("member") - {"pronoun"}:
        return  # 王阿姨要带孙子，不来了 gives an excuse.
    places = {reading.place(named).id for _, named in message.mentions(Named, clause)}
    if clause.subject not in ("", "speaker") and not places <= set(reading.places):
        return  # 我同事带娃去大连 is another trip.
    for roll in rolls:
        if people := _one_each(reading, clause, roll):
            yield Change(clause, people, roll)
        elif _is_an_afterthought(message, roll):
            yield Change(clause, roll.size(), roll)
        elif "bring" in roll.links and not roll.has_figure and _is_news(reading, clause, roll):
            sizes = [member.size for member in roll.members[roll.links.index("bring") :] if not member.is_speaker]
            yield from [Change(clause, sum(sizes), roll, roll.members[-1].is_pronoun)] if all(sizes) else []


def _one_each(reading: Reading, clause: Clause, roll: Roll) -> int:
    """How many come where several bring a guest each: "the other two are each bringing a friend"."""
    message, guest = reading.message, roll.members[-1]
    is_partner = guest.generation == "partner" or "partners" in message.roles("person", guest.start)
    is_theirs = is_partner and roll.links[1:] == ["bring"] and roll.members[0].size > 1 and not roll.is_ours
    if roll.links[-1] != "each" and not is_theirs:
        return 0
    hosts = sum(member.size for member in roll.members[:-1]) or figure_in(message, clause.start, guest.start)
    hosts = hosts or (counted_of(reading, "young") if roll.members[0].key == "them" else 0)
    is_everybody = len(roll.members) == 1 and clause.subject == "speaker" and clause.has("plural")
    return (hosts or reading.state.people * is_everybody) * (guest.size or is_theirs)


def _is_an_afterthought(message: Message, roll: Roll) -> bool:
    """As in 差点忘了，还有我外婆."""
    before = message.beside(roll.clause, -1)
    is_recalled = before is not None and before.has("party_clause", "recalled")
    return is_recalled and roll.lead == "and" and not roll.is_ours and roll.size() > 0 and not roll.has_figure


def _is_news(reading: Reading, clause: Clause, roll: Roll) -> bool:
    """A bare "I'll take my son" may be about one outing."""
    guest = roll.members[-1]
    if is_counted(reading, guest) or was_just_told(reading, guest, 1):
        return False
    if clause.has("party_clause", "only") and roll.has_speaker:
        return False
    if guest.is_pronoun and reading.has_signal("destination"):
        return False  # 天津离得近，也带她去 adds a stop.
    is_anothers = "anothers" in reading.message.roles("person", roll.start) and not roll.members[0].is_pronoun
    is_anothers_guest = is_anothers or clause.subject == "companion" or (roll.lead != "bring" and not roll.has_speaker)
    is_order = roll.is_english and roll.lead == "bring" and clause.has("party_clause", "bidding")
    return is_anothers_guest or is_order or clause.has("party_clause", "more_too", "recount") or clause.has("plural")


def is_guest(message: Message, roll: Roll, cue: Hit) -> bool:
    """As the girlfriend is in "my son is joining us with his girlfriend"."""
    return roll.start >= cue.end and roll.is_escorted and "anothers" in message.roles("person", roll.start)
