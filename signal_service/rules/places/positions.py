"""A stop that is named by its position: "drop the last city", 第二站改成乐山."""

from signal_service.mentions.lengths import Length
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.signs import BARE, has_order, strange_words
from signal_service.rules.places.spots import STARTS, UNCUED, WANTED, Role, Spot
from signal_service.text.phrases import Hit
from tripgraph.v1.facts_pb2 import Place

_POSITIONS = {
    **{"first": slice(0, 1), "second": slice(1, 2), "third": slice(2, 3), "fourth": slice(3, 4)},
    **{"last": slice(-1, None), "first_two": slice(0, 2)},
}
_MOST_POSITIONS = 3


def name_by_position(reading: Reading, spots: list[Spot]) -> None:
    """Puts the stops among `spots`, with the roles that their clause gives them."""
    message = reading.message
    for hit in message.of("stop_position")[:_MOST_POSITIONS] if reading.destinations else ():
        clause, stops = message.clause_at(hit.start), reading.state.destinations[_POSITIONS[hit.key]]
        named = [spot for spot in spots if spot.clause is clause and "place" in message.tokens[spot.at].kinds]
        is_plain = not clause.has("item") and strange_words(message, clause, "stop_position") <= BARE
        if not is_plain or any(spot.id in reading.places or spot.role in STARTS for spot in named):
            continue
        if not stops:
            _add_to_the_end(message, named)
        elif len(reading.destinations) > len(stops) and (role := _role(message, hit, named)) is not None:
            for spot in named:
                spot.role = Role.REPLACEMENT
            places = [Place(id=stop.id, said=stop.said) for stop in stops]
            spots += [Spot(hit.end - 1, clause, each, reading.atlas.get(each.id), role, False) for each in places]
            spots.sort(key=lambda spot: spot.at)


def _add_to_the_end(message: Message, named: list[Spot]) -> None:
    """A position past the last is a new stop's: "the third city will be Siena"."""
    for spot in named:
        if spot.role in UNCUED | WANTED and not message.is_denied(spot.at):
            spot.role = Role.ADD


def _role(message: Message, hit: Hit, named: list[Spot]) -> Role | None:
    """With no role, a stop is named only for its days."""
    clause = message.clause_at(hit.start)
    if named:
        return Role.REPLACED if has_order(clause, "swap") else None
    if any(message.mentions(Length, clause)):
        return None if hit.key == "first_two" else Role.NONE
    if hit.key == "first_two" and clause.has("place_verb", "only", "keep"):
        return Role.KEEP_ONLY
    return Role.REMOVE if has_order(clause, "remove") else None
