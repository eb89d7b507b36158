"""The days that are given to one destination: "3 days in Rome", 东京多待一天."""

from signal_service.mentions.lengths import Length
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.lengths import adjustment
from signal_service.rules.places.day_figures import FIGURES, figure_in
from signal_service.rules.places.signs import BARE, SHORT, TERSE, WORDY, strange_words, without_purpose
from signal_service.rules.places.spots import REFUSED, Role, Spot, lists_of
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_CHANGES = frozenset({"correct", "more", "fewer"})
_NOT_THE_STAY = frozenset({"unrelated", "later", "earlier"})


def read_stays(reading: Reading, spots: list[Spot]) -> None:
    reading.claimed |= {hit.start for hit in reading.message.of("place_hint", "offset")}
    on_trip = [spot for spot in spots if spot.id in reading.places and spot.role not in REFUSED]
    on_trip = [spot for spot in on_trip if not _is_switched_from(reading, spot)]
    if not _read_moved_days(reading, on_trip):
        for spot in on_trip:
            at = spot.days_at if spot.days_at is not None else _loose_length(reading, spot, on_trip)
            if at is not None and (at := _as_amended(reading, spot, at)) is not None:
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
    days, clause = _days_now(reading, spot), spot.clause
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
    return spot.role == Role.ADD and spot.id not in reading.destinations and _count(reading.message, at) > reading.state.days > 0


def _is_only_about_days(message: Message, clause: Clause, most: float) -> bool:
    return strange_words(message, clause, "length", "stay_change") <= most


def _days_now(reading: Reading, spot: Spot) -> int:
    return next((place.days for place in reading.state.destinations if place.id == spot.id), 0)


def _count(message: Message, at: int) -> int:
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
    return is_ordered and _count(message, at) in (_days_now(reading, spot), _count(message, following))


def _as_amended(reading: Reading, spot: Spot, at: int) -> int | None:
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
    reading.claimed.add(at)
    reading.emit("days at a place", min(at, spot.at), max(at, spot.at) + 1, duration=command)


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
