"""A bare figure as the head count: the answer to "how many of you?", or the correction of one just given."""

from collections.abc import Sequence

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.party.brevity import says_little_else
from signal_service.rules.party.counts import LARGEST_PARTY, Count
from signal_service.rules.party.standing import counted_of
from signal_service.rules.party.travellers import is_going
from signal_service.rules.party.who.members import figure_in
from signal_service.rules.party.who.rolls import Roll

# A larger figure among other words is more likely a price, as "one" is a pronoun.
_USUAL_PARTY = 12
_NEAR = 2


def bare_answer(reading: Reading) -> Count | None:
    """A figure by itself. Where the days were asked for too, and first, the first figure is theirs."""
    message = reading.message
    figures = [at for at in reading.bare_figures(LARGEST_PARTY) if _stands_alone(message, at)]
    if not reading.foreign:
        figures = [at for at in figures if not any(message.mentions(Named, message.clause_at(at)))]
    if reading.asked[0] == "days" and not any(message.mentions(Length)):
        figures = figures[1:]
    if not figures or (reading.state.days and not reading.foreign and message.of("bare_length")):
        return None
    if _corrects_days(reading):
        return None
    alone = [at for at in figures if not message.loose_words(message.clause_at(at))]
    at = alone[-1] if alone and "days" not in reading.asked else figures[0]
    is_odd = message.tokens[at].count > _USUAL_PARTY or message.tokens[at].word == "one"
    says_more = len(message.clauses) > 1 or any(message.mentions(Named))
    if is_odd and says_more and not reading.foreign:
        return None
    return Count(at, at + 1, message.tokens[at].count, is_stated=True)


def _corrects_days(reading: Reading) -> bool:
    """After "4 days", "no, 5" mends those, whatever the reply went on to ask."""
    days, first = reading.state.evidence.get("days"), reading.message.clauses[0]
    is_correction = first.has("mood", "correction") or first.has("answer", "no")
    return is_correction and not reading.foreign and days is not None and days.turn == reading.turn - 1


def corrected_figure(reading: Reading) -> Count | None:
    """As in "sorry, it's seven", where the head count is named, was just given, or is the only figure that is near."""
    message, evidence = reading.message, reading.state.evidence
    just_given = {name: words.end for name, words in evidence.items() if words.turn == reading.turn - 1}
    is_latest = "people" in just_given and just_given["people"] == max(just_given.values())
    is_named = bool(message.of("slot", "people"))
    is_quoted = _quotes_count(reading)
    is_cued = message.of("mood", "correction") or message.of("party_clause", "recount")
    if not (reading.state.people and (is_cued or (is_quoted and message.of("mood", "contrast")))):
        return None
    if "rooms" in reading.asked:
        return None
    last = message.clauses[-1]
    if not is_named and any(
        clause.has("item") or any(message.mentions(Length, clause)) for clause in message.clauses[-3:]
    ):
        return None  # Two rooms. Three will do, actually.
    people = figure_in(message, last.start, last.end)
    is_bare = last.is_statement and message.loose_words(last, "glue", "mood", "slot", "party_clause") == 0
    is_near = abs(people - reading.state.people) <= _NEAR < abs(people - reading.state.days)
    is_of_party = is_named or is_quoted or is_latest or is_near
    is_meant = 0 < people <= 2 * reading.state.people + _NEAR and is_of_party
    return Count(last.start, last.end, people, is_stated=True) if is_bare and is_meant else None


def _quotes_count(reading: Reading) -> bool:
    """Whether the clause before the last recalls the head count, and no other figure of the trip: "I said six"."""
    message, state = reading.message, reading.state
    quoted = [figure_in(message, clause.start, clause.end) for clause in message.clauses[-2:-1]]
    return quoted == [state.people] and state.people != state.days and message.clauses[-2].has("party_clause", "quoted")


def corrected_part(reading: Reading, rolls: Sequence[Roll]) -> Count | None:
    """After "two adults and two kids", "sorry, three kids" makes five."""
    message = reading.message
    parts = [roll for roll in rolls if roll.has("dependants", "counted") and len(roll.members) == 1]
    if not parts or not says_little_else(message, parts[-1].clause, 0):
        return None
    is_only = parts[-1].is_english and "only" in message.roles("party_clause", parts[-1].start - 1)
    if not ((is_only and is_going(parts[-1])) or (len(rolls) == 1 and message.of("mood", "correction"))):
        return None
    part = parts[-1].members[0]
    before = counted_of(reading, part.generation)
    people = reading.state.people - before + part.size
    return Count(part.start, part.end, people, is_stated=True) if before and 0 < people <= LARGEST_PARTY else None


def _stands_alone(message: Message, at: int) -> bool:
    """The 一 of 一定要去 is no figure."""
    is_in_a_word = message.tokens[at + 1].is_chinese
    return not message.roles("no_count", at) and not (is_in_a_word and not message.roles("filler", at + 1))


def worded_answer(reading: Reading) -> Count | None:
    """Words that are a head count only as an answer: "just me", "both of us", 三个."""
    message = reading.message
    for hit in message.of("party_answer")[:1]:
        clause = message.clause_at(hit.start)
        sizes = {"both": 2, "alone_answer": 1, "nobody": int("companions" in reading.asked)}
        people = sizes.get(hit.key, figure_in(message, hit.start, hit.end))
        has_more = message.loose_words(clause, "party_answer", "glue") > 0.5 or any(message.mentions(Named, clause))
        is_plain = reading.foreign or not (has_more or (people > _USUAL_PARTY and len(message.clauses) > 1))
        if is_plain and clause.is_statement and 0 < people <= LARGEST_PARTY and hit.end - 1 not in reading.claimed:
            return Count(hit.start, hit.end, people, is_stated=True)
    return None
