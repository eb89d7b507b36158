"""A stop that is named by its position: "drop the last city", 第二站改成乐山."""

from signal_service.reading import Reading
from signal_service.rules.places.signs import BARE, has_order, strange_words
from signal_service.rules.places.spots import STARTS, UNCUED, WANTED, Role, Spot
from tripgraph.v1.facts_pb2 import Place

_INDEXES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}


def name_by_position(reading: Reading, spots: list[Spot]) -> None:
    """Puts the stop among `spots`, where it is dropped or makes way. A position past the last is a new stop's."""
    message, stops = reading.message, reading.state.destinations
    for hit in message.of("stop_position")[:1] if stops else ():
        clause, index = message.clause_at(hit.start), _INDEXES[hit.key]
        named = [spot for spot in spots if spot.clause is clause]
        is_plain = not clause.has("item") and strange_words(message, clause, "stop_position") <= BARE
        if not is_plain or any(spot.id in reading.places or spot.role in STARTS for spot in named):
            continue
        if index >= len(stops):
            for spot in (spot for spot in named if spot.role in UNCUED | WANTED and not message.is_denied(spot.at)):
                spot.role = Role.ADD
        elif len(stops) > 1 and has_order(clause, "swap" if named else "remove"):
            for spot in named:
                spot.role = Role.REPLACEMENT
            place, role = Place(id=stops[index].id, said=stops[index].said), Role.REPLACED if named else Role.REMOVE
            spots.append(Spot(hit.end - 1, clause, place, reading.atlas.get(place.id), role, doubtful=False))
            spots.sort(key=lambda spot: spot.at)
