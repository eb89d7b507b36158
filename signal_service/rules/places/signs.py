"""What a place's clause shows of how it is meant.

The chief sign is how many strange words the clause has: those that no plain statement of a route needs. An order has
few, and chatter many. A Chinese character counts as half a word.
"""

from dataclasses import replace

from signal_service.mentions.amounts import Amount
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.places.spots import Role, Spot

# The most strange words that a clause may have to count as each.
BARE, TERSE, BRIEF, SHORT, WORDY = 0.5, 1, 1.5, 2, 3

_PLANNING_TABLES = (
    *("glue", "planning", "afterthought", "negation", "when"),
    *("place", "place_verb", "link", "adding", "alongside", "stay"),
)


def strange_words(message: Message, clause: Clause, *known: str) -> float:
    """`known` names further tables whose words are not strange here."""
    return message.loose_words(clause, *_PLANNING_TABLES, "mood", *known)


def strange_words_before(message: Message, spot: Spot, *known: str) -> float:
    """The part of them that comes before a place, where another subject or object would stand."""
    return strange_words(message, replace(spot.clause, end=min(spot.at, spot.clause.end)), *known)


def without_purpose(message: Message, spot: Spot) -> Clause:
    """A place's clause, less the end that tells what the visit is for: "to Salento [for the coffee farms]"."""
    clause = spot.clause
    end = next((hit.end - 1 for hit in clause.of("purpose") if hit.start == spot.at), None)
    if end is None or not (clause.has("calling_at") or spot.is_wished or spot.role == Role.VISIT):
        return clause
    hits = {table: [hit for hit in each if hit.start < end] for table, each in clause.hits.items()}
    return replace(clause, end=end, hits=hits)


def has_order(clause: Clause, order: str) -> bool:
    """Whether a clause has a verb of [place_verb] that no "not" stands just before."""
    negations = clause.of("negation")
    return any(
        not any(0 <= hit.start - negation.end <= 2 for negation in negations) for hit in clause.of("place_verb", order)
    )


def has_joining_word(clause: Clause) -> bool:
    return clause.has("adding") or clause.has("alongside")


def _only_joins(message: Message, clause: Clause | None) -> bool:
    """As "besides those" and "while we're in the area" do."""
    return (
        clause is not None
        and clause.has("alongside")
        and not clause.has("calling_at")
        and not strange_words(message, clause)
    )


def is_added(message: Message, spot: Spot) -> bool:
    """Whether an "also" is about the place, and not about something after it as in 去日本还得办签证."""
    clause = spot.clause
    if clause.has("alongside") or any(_only_joins(message, message.beside(clause, step)) for step in (-1, 1)):
        return True
    return any(
        hit.start <= spot.at or not strange_words(message, replace(clause, start=hit.end), "wish")
        for hit in clause.of("adding")
    )


def is_attribute(message: Message, spot: Spot) -> bool:
    """Whether a place only says which thing is meant: "the Rome hotel", "the Milwaukee Bucks", 西安的城墙."""
    return "attribute" in message.roles("place_hint", spot.at) or starts_a_longer_name(message, spot)


def starts_a_longer_name(message: Message, spot: Spot) -> bool:
    at = spot.at + 1
    following = message.tokens[at]
    is_word = len(following.word) > 2 or message.text[following.end : following.end + 1] == "-"
    is_capitalised = not following.kinds and is_word and message.text[following.start].isupper()
    return is_capitalised and not any(message.roles(table, at) for table in _PLANNING_TABLES)


def is_anothers(clause: Clause) -> bool:
    """A companion who is only named earlier in the sentence, as in "me and my wife, from Leeds", is no subject."""
    return clause.subject == "outsider" or (clause.subject == "companion" and clause.has("subject"))


def is_speakers_own(message: Message, spot: Spot) -> bool:
    """Whether a clause is about the speaker's trip: it says so, or it holds too little else to be about another's."""
    clause = spot.clause
    if is_anothers(clause) and not clause.has("mood", "request"):
        return False
    return clause.has("subject", "speaker") or spot.is_wished or strange_words(message, clause, "member") <= BRIEF


def is_in_expense(message: Message, spot: Spot) -> bool:
    clause = spot.clause
    is_priced = clause.has("item") and any(message.mentions(Amount, clause))
    return clause.has("money", "paid", "unpaid", "refund") or (
        is_priced and not clause.has("mood", "intent", "request")
    )


def is_within_trip(reading: Reading, place_id: str) -> bool:
    return any(reading.atlas.contains(id, place_id) for id in reading.places)


def is_stop(reading: Reading, spot: Spot) -> bool:
    """Whether a place is named as a line of an itinerary is: alone, or with its days."""
    message = reading.message
    if spot.days_at is not None:
        return not reading.places or strange_words(message, spot.clause) <= BARE
    return not message.loose_words(spot.clause, "link", "stay", "adding", "afterthought")


def is_said_of(message: Message, spot: Spot, standing: str) -> bool:
    """Whether a phrase of [standing] is about a place: it is in or just after its clause, with no place between."""
    for hit in message.of("standing", standing):
        is_near = hit.end > spot.at and message.clause_at(hit.start).index - spot.clause.index <= 1
        between = message.tokens[max(spot.at + 1, spot.clause.end) : hit.end]
        if is_near and not any("place" in token.kinds for token in between):
            return True
    return False
