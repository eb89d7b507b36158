"""The days that are given to one destination: "3 days in Rome", 东京多待一天."""

from signal_service.mentions.lengths import Length
from signal_service.reading import Reading
from signal_service.rules.lengths import adjustment
from signal_service.rules.place_roles import Spot
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_NOT_THE_STAY = frozenset({"unrelated", "later", "earlier"})


def read_stays(reading: Reading, spots: list[Spot]) -> None:
    message = reading.message
    stays = [(spot, spot.days_at) for spot in spots if spot.days_at is not None] or _loose_stay(reading, spots)
    for spot, at in stays:
        token, clause = message.tokens[at], message.clause_at(at)
        roles = message.roles("length", at)
        is_new = spot.place.id not in reading.destinations
        if clause.aside or (clause.question and not is_new) or roles & _NOT_THE_STAY or message.is_denied(at):
            continue
        length = token.value if isinstance(token.value, Length) else Length(token.count)
        alone = _is_whole_trip(reading, spot)
        if length.fewest or (alone and "total" in roles):
            continue
        reading.claimed.add(at)
        place = Place(id=spot.place.id, said=spot.place.said)
        if not is_new and (change := adjustment(length, roles)):
            command = pb.DurationCommand(
                operation=pb.DURATION_OPERATION_ADJUST, days=change, place=None if alone else place
            )
        elif alone and reading.destinations:
            command = pb.DurationCommand(operation=pb.DURATION_OPERATION_CORRECT, days=length.days)
        elif alone and spot.kind in ("continent", "country", "region") and not reading.state.HasField("days"):
            command = pb.DurationCommand(operation=pb.DURATION_OPERATION_SET, days=length.days, place=place)
        else:
            days = length.days if alone else length.count
            command = pb.DurationCommand(operation=pb.DURATION_OPERATION_SET, days=days, place=place)
        reading.emit("days at a place", min(at, spot.at), max(at, spot.at) + 1, duration=command)


def _loose_stay(reading: Reading, spots: list[Spot]) -> list[tuple[Spot, int]]:
    """The one length beside the one place that is added or talked about: "put Paros back in, 2 days"."""
    message = reading.message
    lengths = [at for at, _ in message.mentions(Length)]
    if len(spots) != 1 or len(lengths) != 1 or _is_whole_trip(reading, spots[0]):
        return []
    spot, at = spots[0], lengths[0]
    clause, roles = message.clause_at(at), message.roles("length", at)
    close = clause is spot.clause or (
        clause.index - spot.clause.index == 1 and message.loose_words(clause, "length") <= 1
    )
    cued = roles or message.loose_words(clause, "place") <= 2
    return [(spot, at)] if close and cued and "total" not in roles else []


def _is_whole_trip(reading: Reading, spot: Spot) -> bool:
    """Whether the place will be the trip's only one, with no country around it."""
    places = set(reading.places)
    for signal in reading.signals:
        command = signal.destination
        if command.operation == pb.DESTINATION_OPERATION_REMOVE:
            places -= {place.id for place in command.places}
        elif command.replaced:
            places -= {place.id for place in command.replaced}
        elif command.operation not in (0, pb.DESTINATION_OPERATION_ADD, pb.DESTINATION_OPERATION_FOCUS):
            old = reading.destinations
            if len(old) == 1 and not reading.atlas.contains(old[0], spot.place.id):
                places -= set(old) - {place.id for place in command.places}
    return places == {spot.place.id}
