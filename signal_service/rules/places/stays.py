"""The days that are given to one destination: "3 days in Rome", 东京多待一天."""

from signal_service.mentions.lengths import Length
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.lengths import adjustment
from signal_service.rules.places.amendments import as_amended, count_at, days_now, loose_length
from signal_service.rules.places.day_figures import figure_in
from signal_service.rules.places.signs import TERSE, strange_words
from signal_service.rules.places.spots import REFUSED, Role, Spot
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_NOT_THE_STAY = frozenset({"unrelated", "later", "earlier"})


def read_stays(reading: Reading, spots: list[Spot]) -> None:
    reading.claimed |= {hit.start for hit in reading.message.of("place_hint", "offset")}
    on_trip = [spot for spot in spots if spot.id in reading.places and spot.role not in REFUSED]
    on_trip = [spot for spot in on_trip if not _is_switched_from(reading, spot)]
    if not _read_moved_days(reading, on_trip):
        for spot in on_trip:
            at = spot.days_at
            if at is None and not _is_whole_trip(reading, spot):
                at = loose_length(reading, spot, on_trip)
            if at is not None and (at := as_amended(reading, spot, at)) is not None:
                _read_stay(reading, spot, at)
            elif spot.days_at is None:
                _read_scaled_stay(reading, spot)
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
        at = figure_in(message, hit)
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
        at = figure_in(message, hit)
        clause, token = message.clause_at(at), message.tokens[at]
        is_plain = clause.is_statement and not clause.has("item") and strange_words(message, clause) <= TERSE
        if is_plain and at not in reading.claimed and isinstance(token.value, Length):
            reading.claimed.add(at)
            change = _change_in(message, at, token.value)
            operation = pb.DURATION_OPERATION_ADJUST if change else pb.DURATION_OPERATION_SET
            for place in places:
                days, brief = change or token.value.count, Place(id=place.id, said=place.said)
                command = pb.DurationCommand(operation=operation, days=days, place=brief)
                reading.emit("days at each place", hit.start, hit.end, duration=command)


def _read_scaled_stay(reading: Reading, spot: Spot) -> None:
    """As in "double our time in Granada"."""
    days, clause = days_now(reading, spot), spot.clause
    for hit in clause.of("stay_change", "doubled", "halved")[:1] if days and len(reading.destinations) > 1 else ():
        scaled = days * 2 if hit.key == "doubled" else days / 2
        if scaled == int(scaled) and clause.is_statement and not clause.has("negation"):
            command = pb.DurationCommand(operation=pb.DURATION_OPERATION_SET, days=int(scaled), place=_brief(spot))
            reading.emit(f"days {hit.key}", hit.start, hit.end, duration=command)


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
    if not is_new and (change := _change_in(message, at, length)):
        place = None if is_alone else _brief(spot)
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=change, place=place)
    elif is_alone and reading.destinations:
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_CORRECT, days=length.days)
    else:
        days = length.days if is_alone else length.count
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_SET, days=days, place=_brief(spot))
        _lengthen_for(reading, spot, at)
    reading.claimed.add(at)
    reading.emit("days at a place", min(at, spot.at), max(at, spot.at) + 1, duration=command)


def _lengthen_for(reading: Reading, spot: Spot, at: int) -> None:
    """Where one city fills the trip, "add two days in Porto" makes the trip longer, and takes none from that city."""
    state, message = reading.state, reading.message
    is_filled = len(state.destinations) == 1 and not state.scope.id and state.destinations[0].days_inherited
    is_further = spot.role == Role.ADD and spot.id not in reading.destinations and not spot.is_area
    is_bounded = len(list(message.mentions(Length))) > 1 or message.of("place_verb", "whole_trip")
    is_more = "more" in message.roles("length", at) and not is_bounded
    if is_filled and is_further and is_more and not reading.atlas.contains(state.destinations[0].id, spot.id):
        command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=count_at(message, at))
        reading.emit("days added with a place", at, at + 1, duration=command)


def _change_in(message: Message, at: int, length: Length) -> int:
    """The days that a figure adds or takes away. Its verb may stand far off: "shorten our stay in Oslo by a day"."""
    clause = message.clause_at(at)
    if "by" in message.roles("stay_change", at) and clause.has("stay_change", "fewer", "more"):
        return -length.count if clause.has("stay_change", "fewer") else length.count
    return adjustment(length, message.roles("length", at))


def _brief(spot: Spot) -> Place:
    return Place(id=spot.id, said=spot.place.said)


def _is_whole_trip(reading: Reading, spot: Spot) -> bool:
    """Whether the place will be the trip's only one, with no country around it."""
    return _places_left(reading, spot) == {spot.id}


def _places_left(reading: Reading, spot: Spot) -> set[str]:
    """The trip's places once the message's changes are made. A country that holds `spot` stays."""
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
    return places


def _is_switched_from(reading: Reading, spot: Spot) -> bool:
    is_switch = any(signal.destination.operation == pb.DESTINATION_OPERATION_REPLACE for signal in reading.signals)
    return is_switch and spot.id not in _places_left(reading, spot)
