"""The figure that a message settles on for a stop's days, where it stands apart from the name or mends another."""

from signal_service.mentions.lengths import Length
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.places.day_figures import FIGURES
from signal_service.rules.places.signs import BARE, SHORT, TERSE, WORDY, strange_words, without_purpose
from signal_service.rules.places.spots import Role, Spot, lists_of

_CHANGES = frozenset({"correct", "more", "fewer"})


def loose_length(reading: Reading, spot: Spot, spots: list[Spot]) -> int | None:
    """The one length in or just after the clause of a place that stands alone there: "put Paros back in, 2 days"."""
    message, own = reading.message, spot.clause
    if sum(each.clause is own for each in spots) > 1:
        return None
    ends_a_list = any(len(peers) > 1 and spot in peers for peers in lists_of(message, spots))
    if ends_a_list or (not reading.destinations and not any(each.days_at for each in spots)):
        return None
    after = message.clauses[own.index + 1 : own.index + 2]
    beside = [
        each for each in after if _is_only_about_days(message, each, BARE) and all(o.clause is not each for o in spots)
    ]
    taken = (
        {each.days_at for each in spots} | reading.claimed | {hit.end - 1 for hit in message.of("stay_change", "to")}
    )
    for clause in (own, *beside):
        lengths = [at for at, _ in message.mentions(Length, clause) if at not in taken]
        if len(lengths) == 1:
            roles = message.roles("length", lengths[0])
            is_cued = bool(roles) or strange_words(message, clause) <= SHORT
            is_the_trips = "total" in roles or clause.has("place_verb", "whole_trip")
            is_the_trips |= "correct" in roles and _outgrows_the_trip(reading, spot, lengths[0])
            return lengths[0] if is_cued and not is_the_trips else None
    return None


def _outgrows_the_trip(reading: Reading, spot: Spot, at: int) -> bool:
    """After "add Salzburg", "that makes it seven days" is the trip's new length, unless it is too few for that."""
    return (
        spot.role == Role.ADD
        and spot.id not in reading.destinations
        and count_at(reading.message, at) > reading.state.days > 0
    )


def _is_only_about_days(message: Message, clause: Clause, most: float) -> bool:
    return strange_words(message, clause, "length", "stay_change") <= most


def days_now(reading: Reading, spot: Spot) -> int:
    return next((place.days for place in reading.state.destinations if place.id == spot.id), 0)


def count_at(message: Message, at: int) -> int:
    token = message.tokens[at]
    return token.value.count if isinstance(token.value, Length) else token.count


def _next_figure(message: Message, clause: Clause) -> int | None:
    """The figure of the following clause, if that is about nothing else."""
    for each in message.clauses[clause.index + 1 : clause.index + 2]:
        is_other = each.has("length", "total") or each.has("place_verb", "whole_trip") or each.has("stay")
        if not is_other and _is_only_about_days(message, each, TERSE):
            return next(
                (at for at in range(each.start, each.end) if FIGURES.intersection(message.tokens[at].kinds)), None
            )
    return None


def _is_taken_back(reading: Reading, spot: Spot, at: int, following: int | None) -> bool:
    """Whether a figure only leads up to the next: it is faulted, repeated, or what the place has already."""
    message, clause = reading.message, reading.message.clause_at(at)
    if "former" in message.roles("length", at) or clause.has("place_verb", "misfit") or message.is_denied(at):
        return True
    if following is None:
        return False
    is_ordered = bool(message.roles("length", following) & _CHANGES or message.roles("bare_length", following))
    return is_ordered and count_at(message, at) in (days_now(reading, spot), count_at(message, following))


def as_amended(reading: Reading, spot: Spot, at: int) -> int | None:
    """The figure that stands: the second in "4 days in Lagos is too long, make it 3", and none in chatter."""
    message, clause = reading.message, reading.message.clause_at(at)
    if spot.id not in reading.destinations:
        return at
    own = next((hit.end - 1 for hit in clause.of("stay_change", "to") if hit.start == at), None)
    following = own or _next_figure(message, clause)
    if own or _is_taken_back(reading, spot, at, following):
        reading.claimed.add(at)
        return following
    is_theirs = clause.subject == "outsider" or (clause.subject == "companion" and clause.has("tense", "past"))
    core = without_purpose(message, spot) if clause is spot.clause else clause
    is_other_matter = clause.has("event") or (core.has("length", "other_matter") and not spot.is_wished)
    if is_theirs or strange_words(message, core, "member", "wish") > WORDY or is_other_matter:
        reading.claimed.add(at)
        return None
    return at
