"""An order that names no place is about one that was named before it: "We have seen Paris, so take it off"."""

from signal_service.mentions.lengths import Length
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.places.pointing import Order, pointed_order
from signal_service.rules.places.signs import TERSE, has_joining_word, is_in_expense, is_within_trip, strange_words
from signal_service.rules.places.spots import REFUSED, STARTS, WANTED, Role, Spot, lists_of

_MOST_ORDERS = 5
# How many clauses back a pronoun reaches.
_REACH = 3
_PHRASED = (Order.DROP_IT, Order.NOT_GOING, Order.TAKE_IT, Order.GO_THERE)


def follow_pronouns(reading: Reading, spots: list[Spot]) -> None:
    if not spots:
        return
    for at, order in [*_phrased_orders(reading, spots), *_pointed_orders(reading, spots)]:
        clause = reading.message.clause_at(at)
        spot = _referent(reading, spots, at, order)
        if spot is None or spot.role in REFUSED or not (order == Order.AGREED or _is_said_outright(clause, at)):
            continue
        if order == Order.GO_THERE and (reading.message.is_denied(at) or _has_own_goal(clause, spots, spot)):
            continue
        if role := _role(reading, spot, order, clause):
            for each in _with_its_list(reading, spots, spot) if clause.has("place_pointer", "several") else [spot]:
                each.is_decided = order in (Order.TAKE_IT, Order.AGREED) or role == Role.ADD
                each.role, each.clause, clause.aside = role, clause, ""
            if role == Role.REPLACEMENT:
                _make_way(reading, spots)
    _take_up_hearsay(reading, spots)


def _phrased_orders(reading: Reading, spots: list[Spot]) -> list[tuple[int, Order]]:
    message = reading.message
    hits = message.of("trip", *_PHRASED)[:_MOST_ORDERS]
    orders = [(hit.start, Order(hit.key)) for hit in hits if not message.is_denied(hit.start)]
    if not message.of("standing", "unchanged"):
        orders += [(hit.start, Order.AGREED) for hit in message.of("standing", "agreed")[:_MOST_ORDERS]]
    if len(reading.destinations) > 1 and not any(spot.role in REFUSED for spot in spots):
        orders += [(spot.at, Order.SWAP) for spot in spots[:_MOST_ORDERS] if spot.role == Role.REPLACEMENT]
    return orders


def _pointed_orders(reading: Reading, spots: list[Spot]) -> list[tuple[int, Order]]:
    first = spots[0].clause.index + 1
    clauses = reading.message.clauses[first : first + _MOST_ORDERS]
    orders = [(each.start, pointed_order(reading.message, each)) for each in clauses if not each.has("trip", *_PHRASED)]
    return [(at, order) for at, order in orders if order and (reading.places or _opens_a_trip(reading, at, order))]


def _opens_a_trip(reading: Reading, at: int, order: Order) -> bool:
    """With no trip yet there is nothing to change, and a wish with no "there" may be to go anywhere."""
    clause = reading.message.clause_at(at)
    is_pointed = clause.has("place_pointer", "place", "host") and not clause.has("trip", "somewhere")
    return order == Order.LEAVE_FROM or (order == Order.GO_THERE and is_pointed)


def _referent(reading: Reading, spots: list[Spot], at: int, order: Order) -> Spot | None:
    """The last place before an order. In "Siena beats Florence, so go there instead", the last that the trip lacks."""
    index = reading.message.clause_at(at).index
    earlier = [spot for spot in spots if spot.at < at and (spot.role not in STARTS or _is_left(reading, spot, order))]
    if reading.places:
        earlier = [spot for spot in earlier if index - spot.clause.index <= _REACH]
    if earlier and order in (Order.TAKE_IT, Order.LEAVE_FROM):
        peers = [spot for spot in earlier if spot.clause is earlier[-1].clause]
        return next((spot for spot in reversed(peers) if spot.id not in reading.places), earlier[-1])
    return earlier[-1] if earlier else None


def _with_its_list(reading: Reading, spots: list[Spot], spot: Spot) -> list[Spot]:
    peers = next(peers for peers in lists_of(reading.message, spots) if spot in peers)
    return [each for each in peers if (each.id in reading.places) == (spot.id in reading.places)]


def _is_left(reading: Reading, spot: Spot, order: Order) -> bool:
    """Whether an order can be about a place that is named as a start, which a stop of the trip can't really be."""
    return order == Order.LEAVE_FROM or (order == Order.DROP_IT and spot.id in reading.destinations)


def _make_way(reading: Reading, spots: list[Spot]) -> None:
    """Of several stops, the only one that the message names gives way to the place that is taken instead."""
    named = [spot for spot in spots if spot.id in reading.destinations]
    if len(reading.destinations) > 1 and len(named) == 1 and named[0].role not in (*WANTED, *REFUSED):
        named[0].role = Role.REPLACED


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


def _has_own_goal(clause: Clause, spots: list[Spot], referent: Spot) -> bool:
    """Whether the message says outright where it wants to go."""
    goals = [spot for spot in spots if spot.role in WANTED and not (spot is referent and has_joining_word(clause))]
    return any(spot.clause is clause or spot.clause.is_statement for spot in goals)


def _is_about_a_thing(reading: Reading, spot: Spot, clause: Clause) -> bool:
    """Whether a pronoun may as well be a hotel, a sight or a cost that was named with the place.

    "There" can only be somewhere to go: the zoo in "Rome has a zoo", but not the prices in "Rome's hotels".
    """
    hints = reading.message.roles("place_hint", spot.at)
    tokens = reading.message.tokens[min(spot.clause.start, spot.at) : clause.start]
    if "holds" in hints or any("venue" in token.kinds for token in tokens):
        return True
    if clause.has("place_pointer", "place") or ("at_large" in hints and not clause.has("place_verb", "unbook")):
        return False
    return spot.clause.has("item") or spot.clause.has("wish") or "attribute" in hints


def _role(reading: Reading, spot: Spot, order: Order, clause: Clause) -> Role | None:
    if order == Order.LEAVE_FROM:
        return Role.ORIGIN if _may_be_start(reading, spot) else None
    if spot.id in reading.places:
        return _role_of_stop(reading, spot, order, clause)
    if order in (Order.DROP_IT, Order.NOT_GOING):
        return Role.ELSEWHERE
    if "stopover" in reading.message.roles("place_hint", spot.at) and not clause.has("place_verb", "add"):
        return None
    if order == Order.GO_THERE:
        return _role_of_goal(reading, spot, clause)
    if order == Order.AGREED and spot.role == Role.ELSEWHERE:
        return None
    if order == Order.AGREED and spot.role in (Role.ADD, Role.VISIT):
        return Role.ADD if spot.clause.has("adding") else spot.role
    if order == Order.TAKE_IT and _is_other_business(reading, spot, clause):
        return None
    if order in (Order.TAKE_IT, Order.AGREED):
        return Role.ADD if clause.has("place_verb", "add") or has_joining_word(clause) else Role.REPLACEMENT
    return None


def _is_other_business(reading: Reading, spot: Spot, clause: Clause) -> bool:
    """As "add it" is after "I bought a map of Siena", and "change it" after "the bus via Siena is slow"."""
    is_bought = is_in_expense(reading.message, spot) and not clause.has("place_pointer", "place")
    # To add a sight or a dish of a place that the trip lacks is to add the place.
    is_plain = clause.has("trip", "take_it") or (clause.has("place_verb", "add") and spot.clause.has("wish"))
    return is_bought or (not is_plain and _is_about_a_thing(reading, spot, clause))


def _may_be_start(reading: Reading, spot: Spot) -> bool:
    """Leaving a place that the journey has come to is only its next leg."""
    is_reached = not reading.message.roles("place_hint", spot.at).isdisjoint({"gateway", "stopover"})
    is_goal = spot.role in WANTED and (spot.role != Role.VISIT or spot.is_wished)
    is_on_trip = spot.id in reading.places or is_within_trip(reading, spot.id)
    return not (is_reached or is_goal or is_on_trip or spot.days_at or spot.clause.subject == "outsider")


def _role_of_stop(reading: Reading, spot: Spot, order: Order, clause: Clause) -> Role | None:
    if order == Order.SWAP:
        return Role.REPLACED
    if _is_about_a_thing(reading, spot, clause) or clause.has("place_pointer", "words"):
        return None
    if order == Order.KEEP_IT:
        return Role.KEEP_ONLY
    # With one stop, 我妈不喜欢厦门，就不去了 tells who stays at home.
    is_ours = spot.clause.subject != "companion" or clause.subject == "speaker" or len(reading.destinations) > 1
    return Role.REMOVE if order == Order.DROP_IT or (order == Order.NOT_GOING and is_ours) else None


def _is_about_a_person(spot: Spot, clause: Clause) -> bool:
    """In 我朋友在绵阳，也想去 it is the friend who wants to come."""
    is_pointed = clause.has("place_pointer") or clause.has("place_verb", "nearby") or clause.has("member")
    return spot.clause is clause or (not is_pointed and bool(spot.clause.keys("member") - {"speaker"}))


def _role_of_goal(reading: Reading, spot: Spot, clause: Clause) -> Role | None:
    """A place that is said to be near or on the way joins the trip, and doesn't take its place."""
    if not reading.places:
        return Role.ADD if clause.has("adding") else Role.VISIT
    if (
        strange_words(reading.message, clause, "place_pointer", "calling_at") > TERSE
        or spot.id == reading.state.origin.id
    ):
        return None
    if spot.role in (Role.ELSEWHERE, Role.NEAR) and _is_about_a_person(spot, clause):
        return None
    if has_joining_word(clause) or spot.clause.has("place_verb", "nearby"):
        return Role.ADD
    return None if spot.role == Role.ELSEWHERE else Role.VISIT
