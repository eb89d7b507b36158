"""The origin, and what happens to the destinations."""

from signal_service.reading import CUED, IMPLIED, LIKELY, Reading
from signal_service.rules.place_roles import WANTED, Spot, find_spots
from signal_service.rules.stays import read_stays
from signal_service.text.tokens import EDGE
from tripgraph.atlas import WELL_KNOWN
from tripgraph.v1 import signal_pb2 as pb

_AREAS = ("continent", "country", "region")
# What stands even where a companion is the one who wants it.
_DECISIONS = frozenset({"remove", "add", "replacement", "replaced", "keep_only", "go_back"})
_OPERATIONS = {
    "keep_only": pb.DESTINATION_OPERATION_KEEP_ONLY,
    "go_back": pb.DESTINATION_OPERATION_GO_BACK,
    "replace": pb.DESTINATION_OPERATION_REPLACE,
    "replace_all": pb.DESTINATION_OPERATION_REPLACE_ALL,
    "add": pb.DESTINATION_OPERATION_ADD,
    "what_about": pb.DESTINATION_OPERATION_WHAT_ABOUT,
    "visit": pb.DESTINATION_OPERATION_VISIT,
    "remove": pb.DESTINATION_OPERATION_REMOVE,
    "compare": pb.DESTINATION_OPERATION_COMPARE,
    "focus": pb.DESTINATION_OPERATION_FOCUS,
}


def read_places(reading: Reading) -> None:
    spots = [spot for spot in find_spots(reading) if spot.role != "namesake"]
    if not spots:
        _read_unnamed_change(reading)
        return
    _fill_in_answers(reading, spots)
    _resolve_pronouns(reading, spots)
    origin = _read_origin(reading, spots)
    live = [spot for spot in spots if _is_meant(reading, spot, origin)]
    gone = [spot for spot in live if spot.role in ("remove", "replaced")]
    wanted = _wanted(reading, live, bool(gone)) or _wanted_after_hearsay(reading, spots)
    compared = [spot for spot in live if spot.role == "compare"]
    if compared and not all(spot.place.id in reading.places for spot in compared):
        _emit(reading, "compare", compared)
    _change(reading, wanted, [spot for spot in gone if _is_on_trip(reading, spot)])
    if not reading.has_signal("destination"):
        _read_unnamed_change(reading)
    if not wanted:
        gone_ids = {spot.place.id for spot in gone}
        named = [spot for spot in spots if spot.place.id in reading.destinations and spot.place.id not in gone_ids]
        if named:
            _emit(reading, "focus", named[-1:], IMPLIED)
    read_stays(
        reading, [spot for spot in spots if spot.place.id in reading.places and spot.role not in ("remove", "replaced")]
    )
    reading.claimed |= {spot.days_at for spot in spots if spot.days_at and spot.place.id not in reading.places}


def _read_unnamed_change(reading: Reading) -> None:
    for hit in reading.message.of("trip", "both", "previous")[:1]:
        previous = [place for place in reading.state.memory.previous_destinations]
        if previous and reading.message.clause_at(hit.start).is_statement and not reading.has_signal("answer"):
            if hit.key == "previous":
                command = pb.DestinationCommand(operation=pb.DESTINATION_OPERATION_GO_BACK)
            else:
                places = [{"id": each.id, "said": each.said} for each in previous if each.id not in reading.places]
                command = pb.DestinationCommand(operation=pb.DESTINATION_OPERATION_ADD, places=places)
            reading.emit(f"destination: {hit.key}", hit.start, hit.end, destination=command)


def _fill_in_answers(reading: Reading, spots: list[Spot]) -> None:
    """Places without a cue answer what was asked, in the order in which it was asked."""
    roles = [
        {"origin": "origin", "destination": "visit"}[slot]
        for slot in reading.asked
        if slot in ("origin", "destination")
    ]
    cued = {"origin" if spot.role == "home" else spot.role for spot in spots}
    roles = [role for role in roles if role not in cued]
    for spot in spots:
        if roles and spot.role in ("", "near"):
            spot.role = roles.pop(0) if len(roles) > 1 else roles[0]
            spot.clause.question &= bool(reading.message.loose_words(spot.clause) > 2)


def _resolve_pronouns(reading: Reading, spots: list[Spot]) -> None:
    """An order that names no place is about the last one named: "We've seen Paris, so take it off"."""
    message = reading.message
    orders = [(hit.start, hit.key) for hit in message.of("trip", "drop_it", "take_it")[:3]]
    orders += [(spot.at, "swap") for spot in spots[:5] if spot.role == "replacement" and len(reading.destinations) > 1]
    for at, order in orders:
        clause, earlier = message.clause_at(at), [spot for spot in spots if spot.at < at]
        if not earlier or not clause.is_statement or earlier[-1].role in ("origin", "home", "remove", "replaced"):
            continue
        spot = earlier[-1]
        about_else = spot.clause.has("item") or spot.clause.has("wish") or spot.clause.subject == "companion"
        if order == "drop_it" and about_else:
            continue
        if _is_on_trip(reading, spot) == (order != "take_it") and clause.index - spot.clause.index <= 3:
            adds = clause.has("link", "and") or clause.has("answer", "add")
            spot.role = {"drop_it": "remove", "swap": "replaced"}.get(order, "add" if adds else "replacement")
            spot.clause = clause


def _read_origin(reading: Reading, spots: list[Spot]) -> str:
    """Emits the origin if one is named, and returns the id of the one that now stands."""
    standing = reading.state.origin.id
    told = [spot for spot in spots if not spot.clause.aside and not (standing and spot.clause.question)]
    turned_round = any(spot.role == "visit" and spot.place.id == standing for spot in spots)
    leaving = [
        spot
        for spot in told
        if spot.role == "origin"
        and (spot.place.id not in reading.places or "origin" in reading.asked or turned_round)
        and not (reading.places and _tells_of_payment(spot))
        and not _is_local(reading, spot)
    ]
    homes = [
        spot
        for spot in told
        if spot.role == "home" and spot.kind not in _AREAS[:2] and spot.clause.subject != "companion"
    ]
    corrected = bool(reading.message.of("mood", "correction"))
    chosen = (leaving[-1:] if corrected else leaving[:1]) or (
        homes[:1] if not standing or "origin" in reading.asked else []
    )
    for spot in chosen:
        confidence = CUED if spot.role == "origin" else IMPLIED
        reading.emit(f"origin: {spot.role}", spot.at, spot.at + 1, confidence, origin={"place": spot.place})
        reading.trip_sentences.add(spot.clause.sentence)
        return spot.place.id
    return standing


def _tells_of_payment(spot: Spot) -> bool:
    return spot.clause.has("money", "paid", "unpaid", "refund")


def _is_local(reading: Reading, spot: Spot) -> bool:
    """Whether a place lies in a city of the trip, as a district or a lake does."""
    cities = [id for id in reading.places if (entry := reading.atlas.get(id)) and entry.kind == "city"]
    return any(reading.atlas.contains(id, spot.place.id) for id in cities)


def _is_on_trip(reading: Reading, spot: Spot) -> bool:
    return spot.place.id in reading.places


def _is_meant(reading: Reading, spot: Spot, origin: str) -> bool:
    """Whether the speaker names a place for this trip, rather than in passing."""
    clause, role = spot.clause, spot.role
    if role in ("elsewhere", "origin", "home") or (spot.place.id == origin and role not in ("visit", "replacement")):
        return False
    if role == "what_about":
        return clause.aside in ("", "hypothetical") and clause.subject != "outsider"
    if clause.aside or (clause.subject == "companion" and role not in _DECISIONS and reading.places):
        return False
    after = reading.message.beside(clause, 1)
    if after and after.has("trip", "refusal"):
        return False
    if not reading.places:
        return True
    if clause.question:
        return role in ("add", "compare", "replacement", "replaced") or (role == "visit" and clause.has("adding"))
    return not _tells_of_payment(spot) or role not in ("", "near", "visit")


def _wanted(reading: Reading, live: list[Spot], swapping: bool) -> list[Spot]:
    cued = [spot for spot in live if spot.role in WANTED]
    sentences = {spot.clause.sentence for spot in cued}

    def is_implied(spot: Spot) -> bool:
        loose = reading.message.loose_words(spot.clause, "link", "stay", "adding")
        if not loose or (spot.days_at is not None and loose <= 2) or (swapping and loose <= 2):
            return True
        inside = any(reading.atlas.contains(other.place.id, spot.place.id) for other in cued if other.kind in _AREAS)
        return not reading.places and (not cued or (inside and spot.clause.sentence in sentences))

    chosen = [spot for spot in live if spot.role in WANTED or (spot.role in ("", "near") and is_implied(spot))]
    refused = {spot.place.id: spot.at for spot in live if spot.role in ("remove", "replaced")}
    chosen = [spot for spot in chosen if refused.get(spot.place.id, -1) < spot.at]
    chosen = _after_last_change_of_mind(chosen)
    if len({spot.place.id for spot in chosen}) > 1 and (origin := _origin_of(reading)):
        chosen = [spot for spot in chosen if spot.place.id != origin]
    return _without_parts_of_cities(reading, chosen)


def _origin_of(reading: Reading) -> str:
    return next((each.origin.place.id for each in reading.signals if each.HasField("origin")), reading.state.origin.id)


def _after_last_change_of_mind(spots: list[Spot]) -> list[Spot]:
    """In "Rome... no wait, make that Milan", only Milan is meant."""
    for index, spot in reversed(list(enumerate(spots))):
        if index and spot.role in ("replacement", "go_back") and spots[index - 1].role != spot.role:
            return spots[index:]
    return spots


def _without_parts_of_cities(reading: Reading, spots: list[Spot]) -> list[Spot]:
    """A district or a lake of a city on the trip is no destination, unless it is added or has days of its own."""
    cities = {spot.place.id for spot in spots if spot.kind == "city"}
    return [
        spot
        for spot in spots
        if spot.role in ("add", "replacement", "keep_only")
        or (spot.days_at is not None and len(spots) > 1)
        or not (_is_local(reading, spot) or _is_minor_part(reading, spot, cities))
    ]


def _is_minor_part(reading: Reading, spot: Spot, cities: set[str]) -> bool:
    listed = any(hit.end == spot.at for hit in spot.clause.of("link"))
    entry = reading.atlas.get(spot.place.id)
    listed |= (
        entry is not None
        and entry.fame >= WELL_KNOWN
        and reading.message.tokens[spot.at - 1].kinds in (("place",), EDGE)
    )
    return not listed and any(reading.atlas.contains(id, spot.place.id) for id in cities)


def _wanted_after_hearsay(reading: Reading, spots: list[Spot]) -> list[Spot]:
    """听说大理不错，想去玩几天: the wish that follows takes up the one place that was heard of."""
    heard = [spot for spot in spots if spot.clause.aside == "hearsay" and spot.role not in ("origin", "home")]
    wishes = reading.message.of("trip", "go_there")
    if (
        len(heard) == 1
        and wishes
        and wishes[-1].start > heard[0].at
        and not reading.message.is_denied(wishes[-1].start)
    ):
        if reading.message.clause_at(wishes[-1].start).is_statement:
            heard[0].role = "visit"
            return heard
    return []


def _change(reading: Reading, wanted: list[Spot], gone: list[Spot]) -> None:
    roles = {spot.role for spot in wanted}
    new = [spot for spot in wanted if not _is_on_trip(reading, spot)]
    reading.trip_sentences |= {spot.clause.sentence for spot in wanted}
    adding = "add" in roles or any(spot.clause.has("adding") for spot in new)
    if "keep_only" in roles and reading.places:
        _emit(reading, "replace_all" if new else "keep_only", wanted)
    elif gone and new and not (adding and "replacement" not in roles):
        _emit(reading, "replace", new, replaced=gone)
    else:
        if gone:
            _emit(reading, "remove", gone)
        if new:
            _bring_in(reading, wanted, new, adding)
        elif wanted and not _reorders(reading, wanted):
            _emit(reading, "focus", wanted[-1:], IMPLIED)
    reading.places += [spot.place.id for spot in new]


def _reorders(reading: Reading, wanted: list[Spot]) -> bool:
    whole = len(wanted) > 1 and {spot.place.id for spot in wanted} == set(reading.destinations)
    if whole:
        _emit(reading, "replace_all", wanted)
    return whole


def _bring_in(reading: Reading, wanted: list[Spot], new: list[Spot], adding: bool) -> None:
    roles = {spot.role for spot in new}
    if not reading.places:
        operation = "visit"
    elif reading.message.of("trip", "start_over") or ("replacement" in roles and len(wanted) > 1):
        operation, new = "replace_all", wanted
    elif adding or any(spot.place.id in reading.destinations and spot.kind not in _AREAS for spot in wanted):
        operation = "add"
    elif "go_back" in roles and new[0].place.id in [place.id for place in reading.state.memory.previous_destinations]:
        operation = "go_back"
    elif roles & {"replacement", "go_back"} or any(spot.clause.has("mood", "correction") for spot in new):
        operation = "replace"
    else:
        operation = "what_about" if "what_about" in roles else "visit"
    _emit(reading, operation, new, CUED if roles & WANTED else LIKELY)


def _emit(
    reading: Reading, operation: str, spots: list[Spot], confidence: float = CUED, replaced: list[Spot] | None = None
) -> None:
    places = {}
    for spot in spots:
        places[spot.place.id] = spot.place
        spot.place.evidence.CopyFrom(
            reading.evidence(f"place: {spot.role or 'named'}", spot.at, spot.at + 1, confidence)
        )
    command = pb.DestinationCommand(
        operation=_OPERATIONS[operation], places=places.values(), replaced=[spot.place for spot in replaced or ()]
    )
    last = min(spots[-1].at, spots[0].at + 40)
    reading.emit(f"destination: {operation}", spots[0].at, last + 1, confidence, destination=command)
