"""The days that are given to one destination: "3 days in Rome", 东京多待一天."""

from signal_service.mentions.lengths import Length
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.lengths import adjustment
from signal_service.rules.places.signs import BARE, SHORT, TERSE, WORDY, strange_words
from signal_service.rules.places.spots import REFUSED, STARTS, Role, Spot, lists_of
from signal_service.text.phrases import Hit
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_NOT_THE_STAY = frozenset({"unrelated", "later", "earlier"})
_FIGURES = frozenset({"length", "bare"})
_MOST_STAYS = 120


def attach_days(reading: Reading, spots: list[Spot]) -> None:
    """Pairs places with lengths from left to right."""
    message = reading.message
    stops = [spot for spot in spots if spot.role not in (*STARTS, Role.NAMESAKE)]
    used: set[int] = set()
    for hit in message.of("stay", "days")[:_MOST_STAYS]:
        spot = next((spot for spot in stops if hit.start <= spot.at < hit.end), None)
        at = _figure_in(message, hit)
        if spot and spot.days_at is None and at not in used and _counts_days(reading, at, spot, stops):
            spot.days_at = at
            used.add(at)
    for peers in lists_of(message, [spot for spot in stops if spot.role not in (*REFUSED, Role.ELSEWHERE)]):
        if len(peers) > 1:
            _share_days(reading, peers, len(used))


def _figure_in(message: Message, hit: Hit) -> int:
    return next(at for at in range(hit.start, hit.end) if _FIGURES.intersection(message.tokens[at].kinds))


def _counts_days(reading: Reading, at: int, spot: Spot, stops: list[Spot]) -> bool:
    """A bare figure counts days beside others that say "days", or on a trip whose days are being shared out."""
    message, state = reading.message, reading.state
    if isinstance(message.tokens[at].value, Length):
        return True
    is_shared_out = sum(place.HasField("days") for place in state.destinations) > 1
    is_of_total = state.HasField("days") and any(
        hit.start <= at < hit.end for hit in message.of("place_hint", "of_those")
    )
    is_beside_days = len(stops) > 1 and any(message.mentions(Length))
    if spot.entry is None and not spot.place.said.isascii():
        return False
    following = message.tokens[at + 1]
    counts_another_thing = following.is_chinese and not following.kinds
    return (
        "small" in message.tokens[at].kinds
        and not counts_another_thing
        and (is_shared_out or is_of_total or is_beside_days)
    )


def _share_days(reading: Reading, peers: list[Spot], lengths: int) -> None:
    """One length for a list is the whole list's, unless it is said to be for each."""
    message = reading.message
    cities = [spot for spot in peers if not _only_encloses(reading, spot, peers)]
    for hit in message.of("stay", "each"):
        clause = message.clause_at(hit.start)
        if peers[0].clause.index - 1 <= clause.index <= peers[-1].clause.index + 1:
            at = _figure_in(message, hit)
            sharing = [spot for spot in cities if spot.days_at in (None, at)]
            for spot in sharing if len(sharing) > 1 else ():
                spot.days_at = at
            return
    if lengths == 1 and len(cities) > 1:
        for spot in (cities[0], cities[-1]):
            spot.days_at = spot.days_at if _has_own_clause(spot, cities) else None


def _only_encloses(reading: Reading, spot: Spot, peers: list[Spot]) -> bool:
    """Whether a place is named as where the others lie, unlike the city in 桂林和阳朔."""
    is_stop = not spot.is_area and "and" in reading.message.roles("link", spot.at + 1)
    return not is_stop and any(reading.atlas.contains(spot.id, other.id) for other in peers)


def _has_own_clause(spot: Spot, cities: list[Spot]) -> bool:
    """In "Rome, then Pisa for a day" the day is Pisa's."""
    return spot.role == Role.ADD and cities[0].role != Role.ADD


def read_stays(reading: Reading, spots: list[Spot]) -> None:
    on_trip = [spot for spot in spots if spot.id in reading.places and spot.role not in REFUSED]
    if not _read_moved_days(reading, on_trip):
        for spot in on_trip:
            at = spot.days_at if spot.days_at is not None else _loose_length(reading, spot, on_trip)
            if at is not None and (at := _as_amended(reading, spot, at)) is not None:
                _read_stay(reading, spot, at)
        _read_days_for_each(reading)
        _read_freed_days(reading, on_trip)
    # The days of a place that the trip doesn't take are no length of the trip either.
    strays = [spot for spot in spots if spot.id not in reading.places and spot.role != Role.COMPARE]
    if reading.destinations or any(spot.days_at for spot in on_trip):
        reading.claimed |= {spot.days_at for spot in strays if spot.days_at}


def _read_moved_days(reading: Reading, spots: list[Spot]) -> bool:
    """As in "move a day from Rome to Florence"."""
    message = reading.message
    for hit in message.of("stay", "moved")[:1]:
        pair = [spot for spot in spots if hit.start <= spot.at < hit.end]
        at = _figure_in(message, hit)
        length = message.tokens[at].value
        if len(pair) == 2 and isinstance(length, Length) and message.clause_at(at).is_statement:
            reading.claimed.add(at)
            for spot, days in zip(pair, (-length.count, length.count), strict=True):
                command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=days, place=_brief(spot))
                reading.emit("days moved", hit.start, hit.end, duration=command)
            return True
    return False


def _read_days_for_each(reading: Reading) -> None:
    """With no place named, "two days each" is for all of the trip's."""
    message, places = reading.message, reading.state.destinations
    for hit in message.of("stay", "each")[:1] if len(places) > 1 else ():
        at = _figure_in(message, hit)
        clause, token = message.clause_at(at), message.tokens[at]
        is_plain = clause.is_statement and not clause.has("item") and strange_words(message, clause) <= TERSE
        if is_plain and at not in reading.claimed and isinstance(token.value, Length):
            reading.claimed.add(at)
            for place in places:
                days, brief = token.value.count, Place(id=place.id, said=place.said)
                command = pb.DurationCommand(operation=pb.DURATION_OPERATION_SET, days=days, place=brief)
                reading.emit("days at each place", hit.start, hit.end, duration=command)


def _read_freed_days(reading: Reading, spots: list[Spot]) -> None:
    """The days that the message takes from other places go to one: "skip Pisa and give its days to Rome"."""
    heirs = [spot for spot in spots if "heir" in reading.message.roles("stay", spot.at) and spot.days_at is None]
    commands = [signal.destination for signal in reading.signals]
    gone = {each.id for one in commands if one.operation == pb.DESTINATION_OPERATION_REMOVE for each in one.places}
    freed = sum(place.days for place in reading.state.destinations if place.id in gone)
    freed -= sum(min(signal.duration.days, 0) for signal in reading.signals)
    if freed and len(heirs) == 1 and heirs[0].id in reading.destinations:
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=freed, place=_brief(heirs[0]))
        reading.emit("days passed on", heirs[0].at, heirs[0].at + 1, duration=command)


def _loose_length(reading: Reading, spot: Spot, spots: list[Spot]) -> int | None:
    """The one length in or just after the clause of a place that stands alone there: "put Paros back in, 2 days"."""
    message, own = reading.message, spot.clause
    if sum(each.clause is own for each in spots) > 1 or _is_whole_trip(reading, spot):
        return None
    ends_a_list = any(len(peers) > 1 and spot in peers for peers in lists_of(message, spots))
    if ends_a_list or (not reading.destinations and not any(each.days_at for each in spots)):
        return None
    after = message.clauses[own.index + 1 : own.index + 2]
    beside = [
        each for each in after if strange_words(message, each) <= BARE and all(o.clause is not each for o in spots)
    ]
    taken = {each.days_at for each in spots} | reading.claimed
    for clause in (own, *beside):
        lengths = [at for at, _ in message.mentions(Length, clause) if at not in taken]
        if len(lengths) == 1:
            roles = message.roles("length", lengths[0])
            is_cued = bool(roles) or strange_words(message, clause) <= SHORT
            is_the_trips = "total" in roles or clause.has("place_verb", "whole_trip")
            return lengths[0] if is_cued and not is_the_trips else None
    return None


def _as_amended(reading: Reading, spot: Spot, at: int) -> int | None:
    """The figure that stands: the second in "4 days in Lagos is too long, make it 3", and none in chatter."""
    message, clause = reading.message, reading.message.clause_at(at)
    if spot.id not in reading.destinations:
        return at
    if "former" in message.roles("length", at) or clause.has("place_verb", "misfit"):
        reading.claimed.add(at)
        following = message.clauses[clause.index + 1 : clause.index + 2]
        positions = [
            each for one in following if strange_words(message, one) <= TERSE for each in range(one.start, one.end)
        ]
        return next((each for each in positions if _FIGURES.intersection(message.tokens[each].kinds)), None)
    is_theirs = clause.subject == "outsider" or (clause.subject == "companion" and clause.has("tense", "past"))
    if is_theirs or strange_words(message, clause, "member", "wish") > WORDY or clause.has("event"):
        reading.claimed.add(at)
        return None
    return at


def _read_stay(reading: Reading, spot: Spot, at: int) -> None:
    message = reading.message
    token, clause, roles = message.tokens[at], message.clause_at(at), message.roles("length", at)
    is_new = spot.id not in reading.destinations
    # Among the stops of a route, 前三天 is a stay, though elsewhere it is "three days before".
    is_in_route = is_new and (spot.role == Role.ADD or len(message.of("stay", "days")) > 1)
    is_other = bool(roles & _NOT_THE_STAY) and not is_in_route
    if clause.aside or (clause.question and not is_new) or is_other or message.is_denied(at):
        return
    length = token.value if isinstance(token.value, Length) else Length(token.count)
    is_alone = _is_whole_trip(reading, spot)
    if length.fewest or ("total" in roles and (is_alone or not reading.destinations)):
        return
    if not is_new and (change := adjustment(length, roles)):
        place = None if is_alone else _brief(spot)
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=change, place=place)
    elif is_alone and reading.destinations:
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_CORRECT, days=length.days)
    else:
        days = length.days if is_alone else length.count
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_SET, days=days, place=_brief(spot))
    reading.claimed.add(at)
    reading.emit("days at a place", min(at, spot.at), max(at, spot.at) + 1, duration=command)


def _brief(spot: Spot) -> Place:
    return Place(id=spot.id, said=spot.place.said)


def _is_whole_trip(reading: Reading, spot: Spot) -> bool:
    """Whether the place will be the trip's only one, with no country around it."""
    places = set(reading.places)
    for signal in reading.signals:
        command = signal.destination
        named = {place.id for place in command.places}
        if command.operation == pb.DESTINATION_OPERATION_REMOVE:
            places -= named
        elif command.operation in (pb.DESTINATION_OPERATION_KEEP_ONLY, pb.DESTINATION_OPERATION_REPLACE_ALL):
            places = named
        elif command.replaced:
            places -= {place.id for place in command.replaced}
        elif command.operation not in (0, pb.DESTINATION_OPERATION_ADD, pb.DESTINATION_OPERATION_FOCUS):
            old = reading.destinations
            if len(old) == 1 and not reading.atlas.contains(old[0], spot.id):
                places -= set(old) - named
    return places == {spot.id}
