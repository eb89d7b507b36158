"""An order that names no place is about the last one named: "We have seen Paris, so take it off"."""

from signal_service.mentions.lengths import Length
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.places.signs import TERSE, strange_words
from signal_service.rules.places.spots import REFUSED, STARTS, WANTED, Role, Spot

_MOST_ORDERS = 5
# How many clauses back a pronoun reaches.
_REACH = 3


def follow_pronouns(reading: Reading, spots: list[Spot]) -> None:
    message = reading.message
    orders = [
        (hit.start, hit.key) for hit in message.of("trip", "drop_it", "not_going", "take_it", "go_there")[:_MOST_ORDERS]
    ]
    if not message.of("standing", "unchanged"):
        orders += [(hit.start, "agreed") for hit in message.of("standing", "agreed")[:_MOST_ORDERS]]
    if len(reading.destinations) > 1 and not any(spot.role in REFUSED for spot in spots):
        orders += [(spot.at, "swap") for spot in spots[:_MOST_ORDERS] if spot.role == Role.REPLACEMENT]
    for at, order in orders:
        clause = message.clause_at(at)
        earlier = [spot for spot in spots if spot.at < at and spot.role not in STARTS]
        is_in_reach = bool(earlier) and (not reading.places or clause.index - earlier[-1].clause.index <= _REACH)
        if not is_in_reach or not (order == "agreed" or _is_said_outright(clause, at)):
            continue
        spot = earlier[-1]
        if order == "go_there" and (message.is_denied(at) or _has_own_goal(clause, spots)):
            continue
        if spot.role not in REFUSED and (role := _role(reading, spot, order, clause)):
            spot.role, spot.clause, clause.aside = role, clause, ""
            spot.is_decided = order in ("take_it", "agreed")
    _take_up_hearsay(reading, spots)


def _take_up_hearsay(reading: Reading, spots: list[Spot]) -> None:
    """A first message that tells what was heard of one place, then gives a length or an origin, is about it."""
    message, goals = reading.message, [spot for spot in spots if spot.role not in STARTS]
    if reading.places or len({spot.id for spot in goals}) != 1 or message.of("trip", "somewhere"):
        return
    heard = goals[-1]
    is_unwanted = any(spot.role in REFUSED for spot in goals) or message.of("standing", "turned_down")
    if heard.clause.aside == "hearsay" and not is_unwanted:
        facts = [at for at, _ in message.mentions(Length)] + [spot.at for spot in spots if spot.role in STARTS]
        for at in (at for at in facts if at > heard.at and message.clause_at(at).is_statement):
            heard.role, heard.clause = Role.VISIT, message.clause_at(at)


def _is_said_outright(clause: Clause, at: int) -> bool:
    """An order ends the memory or the hearsay that led up to it: 厦门去过了，不去了."""
    is_told = any(hit.start >= at for hit in clause.of("mood", "past", "hearsay"))
    is_own_aside = is_told or clause.aside == "hypothetical" or clause.subject == "outsider"
    return not clause.question and not (clause.aside and is_own_aside)


def _has_own_goal(clause: Clause, spots: list[Spot]) -> bool:
    """Whether the message says outright where it wants to go."""
    return any(spot.role in WANTED and (spot.clause is clause or spot.clause.is_statement) for spot in spots)


def _is_venue_nearer(reading: Reading, spot: Spot, clause: Clause) -> bool:
    return any("venue" in token.kinds for token in reading.message.tokens[spot.at : clause.start])


def _role(reading: Reading, spot: Spot, order: str, clause: Clause) -> Role | None:
    if spot.id in reading.places:
        if order == "swap":
            return Role.REPLACED
        is_about_a_thing = spot.clause.has("item") or spot.clause.has("wish") or _is_venue_nearer(reading, spot, clause)
        is_dropped = order == "drop_it" or (order == "not_going" and spot.clause.subject != "companion")
        return Role.REMOVE if is_dropped and not is_about_a_thing else None
    if order == "go_there":
        if reading.places and (spot.role == Role.ELSEWHERE or strange_words(reading.message, clause) > TERSE):
            return None
        return Role.ADD if clause.has("adding") else Role.VISIT
    if order in ("drop_it", "not_going"):
        return Role.ELSEWHERE
    if order == "agreed" and spot.role == Role.ELSEWHERE:
        return None
    if order == "agreed" and spot.role in (Role.ADD, Role.VISIT):
        return Role.ADD if spot.clause.has("adding") else spot.role
    if order in ("take_it", "agreed"):
        return Role.ADD if clause.has("place_verb", "add") or clause.has("adding") else Role.REPLACEMENT
    return None
