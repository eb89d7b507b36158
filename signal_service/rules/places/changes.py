"""The operation on the destinations that a message's wanted and refused places come to."""

from collections.abc import Sequence

from signal_service.mentions.lengths import Length
from signal_service.reading import CUED, IMPLIED, LIKELY, Reading
from signal_service.rules.places.choice import Choice
from signal_service.rules.places.signs import is_added
from signal_service.rules.places.spots import STARTS, UNCUED, WANTED, Role, Spot
from tripgraph.enums import values
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_OPERATIONS = values(pb.DestinationOperation)
# Evidence for a long list quotes only this many tokens of it.
_LONGEST_QUOTE = 40


def change_destinations(reading: Reading, spots: list[Spot], choice: Choice) -> None:
    is_settled = any(spot.id == each.id for spot in choice.compared for each in choice.wanted)
    if not is_settled and not all(spot.id in reading.places for spot in choice.compared):
        _emit(reading, "compare", choice.compared)
    gone = [spot for spot in choice.refused if _is_on_trip(reading, spot)]
    _change(reading, spots, choice.wanted, gone)
    if not choice.wanted:
        _read_unnamed_change(reading, spots)
    ruled_out = [spot for spot in choice.refused if spot not in gone and _is_ruled_out(reading, spot)]
    if ruled_out:
        _emit(reading, "remove", ruled_out)
    gone_ids = {spot.id for spot in gone}
    named = [spot for spot in spots if spot.id in reading.destinations and spot.id not in gone_ids]
    if named and not choice.wanted:
        _emit(reading, "focus", named[-1:], IMPLIED)


def _read_unnamed_change(reading: Reading, spots: list[Spot]) -> None:
    """Orders that name no place: "go back to the first plan", "let's do both"."""
    previous = reading.state.memory.previous_destinations
    others = [spot for spot in spots if spot.role in UNCUED | WANTED and spot.id not in reading.places]
    for hit in reading.message.of("trip", "both", "previous")[:1]:
        if hit.key == "both" and len(others) == len(reading.destinations) == 1 and _is_outright(reading, hit.start):
            _emit(reading, "add", others)
            continue
        if not previous or not _is_outright(reading, hit.start):
            continue
        if hit.key == "previous":
            command = pb.DestinationCommand(operation=pb.DESTINATION_OPERATION_GO_BACK)
        else:
            places = [Place(id=each.id, said=each.said) for each in previous if each.id not in reading.places]
            command = pb.DestinationCommand(operation=pb.DESTINATION_OPERATION_ADD, places=places)
        reading.emit(f"destination: {hit.key}", hit.start, hit.end, destination=command)


def _is_outright(reading: Reading, at: int) -> bool:
    message = reading.message
    return message.clause_at(at).is_statement and not message.is_denied(at) and not reading.has_signal("answer")


def _is_ruled_out(reading: Reading, spot: Spot) -> bool:
    """A refused place that the trip doesn't go to is remembered, so that no plan proposes it."""
    is_known = spot.entry is not None and not spot.doubtful and spot.id != reading.state.origin.id
    return is_known and spot.role == Role.REMOVE and not _is_on_trip(reading, spot)


def _is_on_trip(reading: Reading, spot: Spot) -> bool:
    """A country is on the trip as long as one of its cities is."""
    return spot.id in reading.places or (
        spot.is_area and any(reading.atlas.contains(spot.id, id) for id in reading.places)
    )


def _change(reading: Reading, spots: list[Spot], wanted: list[Spot], gone: list[Spot]) -> None:
    roles = {spot.role for spot in wanted}
    new = [spot for spot in wanted if spot.id not in reading.places]
    reading.trip_sentences |= {spot.clause.sentence for spot in wanted}
    adding = Role.ADD in roles or any(is_added(reading.message, spot) for spot in new)
    adding |= not gone and any(
        "kept" in reading.message.roles("place_hint", spot.at) for spot in _stops(reading, spots)
    )
    starts_over = bool(reading.message.of("trip", "start_over"))
    if Role.KEEP_ONLY in roles and reading.places:
        _emit(reading, "keep_only" if all(_is_on_trip(reading, spot) for spot in wanted) else "replace_all", wanted)
    elif gone and new and not (adding and Role.REPLACEMENT not in roles):
        _emit(reading, "replace", new, replaced=gone)
    else:
        if gone:
            _emit(reading, "remove", gone)
        if new:
            operation = _way_in(
                reading, wanted, new, adding or _goes_onward(reading, spots) or _is_side_trip(reading, new)
            )
            _emit(reading, operation, wanted if operation == "replace_all" else new, CUED if roles & WANTED else LIKELY)
        elif len(wanted) > 1 and ({spot.id for spot in wanted} == set(reading.destinations) or starts_over):
            _emit(reading, "replace_all", wanted)
        elif wanted:
            _emit(reading, "focus", wanted[-1:], IMPLIED)
    reading.places += [spot.id for spot in new]


def _stops(reading: Reading, spots: list[Spot]) -> list[Spot]:
    return [spot for spot in spots if spot.id in reading.destinations]


def _goes_onward(reading: Reading, spots: list[Spot]) -> bool:
    """In "from Rome we go to Naples", the trip keeps Rome."""
    leaves = any(spot.role in STARTS for spot in _stops(reading, spots))
    return leaves and not reading.has_signal("origin")


def _is_side_trip(reading: Reading, new: list[Spot]) -> bool:
    """A bare 奈良一天 joins a five-day trip, and doesn't shrink it to that one day."""
    spot = new[0]
    length = reading.message.tokens[spot.days_at].value if spot.days_at and spot.role in UNCUED else None
    is_correction = bool(reading.message.of("mood", "correction"))
    return isinstance(length, Length) and 2 * length.count < reading.state.days and not is_correction


def _way_in(reading: Reading, wanted: list[Spot], new: list[Spot], adding: bool) -> str:
    """The operation that brings in new places where none is named to make way."""
    roles = {spot.role for spot in new}
    if not reading.places:
        return "visit"
    if reading.message.of("trip", "start_over") or (Role.REPLACEMENT in roles and len(wanted) > 1):
        return "replace_all"
    if new[0].role == Role.GO_BACK and len(new) > 1 and len(reading.destinations) == 1 and new == wanted:
        return "replace_all"
    is_switch = bool(roles & {Role.REPLACEMENT, Role.GO_BACK})
    keeps_a_city = any(spot.id in reading.destinations and not spot.is_area for spot in wanted)
    if Role.ADD in roles or keeps_a_city or (adding and not is_switch) or _fills_a_vacancy(reading, new[0]):
        return "add"
    if Role.GO_BACK in roles and any(place.id == new[0].id for place in reading.state.memory.previous_destinations):
        return "go_back"
    if is_switch or any(spot.clause.has("mood", "correction") for spot in new):
        return "replace"
    return "what_about" if Role.WHAT_ABOUT in roles else "visit"


def _fills_a_vacancy(reading: Reading, spot: Spot) -> bool:
    """Once a stop has been dropped, "put Norwich in its place" needs no other to make way."""
    is_vacant = set(reading.destinations) < {place.id for place in reading.state.memory.previous_destinations}
    return is_vacant and "successor" in reading.message.roles("place_hint", spot.at)


def _emit(
    reading: Reading, operation: str, spots: list[Spot], confidence: float = CUED, replaced: Sequence[Spot] = ()
) -> None:
    for spot in spots:
        evidence = reading.evidence(f"place: {spot.role or 'named'}", spot.at, spot.at + 1, confidence)
        spot.place.evidence.CopyFrom(evidence)
    command = pb.DestinationCommand(
        operation=pb.DestinationOperation.ValueType(_OPERATIONS[operation]),
        places={spot.id: spot.place for spot in spots}.values(),
        replaced=[spot.place for spot in replaced],
    )
    last = min(spots[-1].at, spots[0].at + _LONGEST_QUOTE)
    reading.emit(f"destination: {operation}", spots[0].at, last + 1, confidence, destination=command)
