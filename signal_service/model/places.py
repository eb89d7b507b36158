"""Weighs the places that a model proposes, and how they change the destinations."""

from signal_service.model.proposals import Proposal
from signal_service.model.quotes import Quote, Verdict
from signal_service.reading import Reading
from signal_service.rules.places import Spot, find_spots
from tripgraph.atlas import fold
from tripgraph.v1 import signal_pb2 as pb

# "Near" is all that the rules make of a bare "in" or 在. Any other role means that they knew what they were leaving.
_UNDECIDED = ("", "near")
_NEW_PLACE = {
    "set": pb.DESTINATION_OPERATION_VISIT,
    "add": pb.DESTINATION_OPERATION_ADD,
    "keep_only": pb.DESTINATION_OPERATION_REPLACE_ALL,
}
_TRIPS_PLACE = {"remove": pb.DESTINATION_OPERATION_REMOVE, "keep_only": pb.DESTINATION_OPERATION_KEEP_ONLY}


def weigh_origin(proposal: Proposal, quote: Quote) -> Verdict:
    reading, spot = quote.reading, _named(proposal, quote)
    if spot is None:
        return Verdict.REJECTED
    read = [signal.origin.place.id for signal in reading.signals if signal.HasField("origin")]
    if spot.place.id in (read or [reading.state.origin.id]):
        return Verdict.KNOWN
    is_free = not read and spot.role in _UNDECIDED and spot.place.id not in reading.places
    if not (is_free and spot.clause.subject != "companion" and quote.affirms(spot.clause, "origin")):
        return Verdict.REJECTED
    evidence = quote.evidence(spot.clause, proposal.slot)
    spot.place.evidence.CopyFrom(evidence)
    reading.signals.append(pb.Signal(evidence=evidence, origin=pb.OriginCommand(place=spot.place)))
    return Verdict.ACCEPTED


def weigh_destination(proposal: Proposal, quote: Quote) -> Verdict:
    reading, spot = quote.reading, _named(proposal, quote)
    if spot is None:
        return Verdict.REJECTED
    borne_out = quote.affirms(spot.clause, f"destination.{proposal.mode}")
    for signal in _changes(reading):
        if any(place.id == spot.place.id for place in (*signal.destination.places, *signal.destination.replaced)):
            return _weigh_mode(proposal, signal, quote, spot, borne_out)
    on_trip = spot.place.id in reading.places
    if on_trip and proposal.mode not in _TRIPS_PLACE:
        return Verdict.KNOWN
    operation = (_TRIPS_PLACE if on_trip else _NEW_PLACE).get(proposal.mode)
    if operation is None or not borne_out or not _is_open(reading, spot):
        return Verdict.REJECTED
    _change(quote, spot, operation)
    return Verdict.ACCEPTED


def _named(proposal: Proposal, quote: Quote) -> Spot | None:
    """The mention in the quote that is the proposed place, by its spelling or by another of its names."""
    ids = {entry.id for entry in quote.reading.atlas.named(proposal.value)}
    spots = (spot for spot in find_spots(quote.reading) if quote.covers(spot.at))
    return next((spot for spot in spots if spot.place.id in ids or fold(spot.place.said) == fold(proposal.value)), None)


def _changes(reading: Reading) -> list[pb.Signal]:
    return [
        signal
        for signal in reading.signals
        if signal.HasField("destination") and signal.destination.operation != pb.DESTINATION_OPERATION_FOCUS
    ]


def _is_open(reading: Reading, spot: Spot) -> bool:
    """Whether the rules made nothing of a place, or of the destinations as a whole."""
    origins = [reading.state.origin.id, *(signal.origin.place.id for signal in reading.signals)]
    if spot.role not in _UNDECIDED or spot.place.id in origins or spot.clause.subject == "companion":
        return False
    if any(spot.clause.has(table) for table in ("event", "item", "limit", "wish")):
        return False
    around = any(reading.atlas.contains(spot.place.id, place_id) for place_id in reading.places)
    decided = any(not signal.evidence.rule.startswith("model") for signal in _changes(reading))
    return not decided and (spot.place.id in reading.places or not around)


def _weigh_mode(proposal: Proposal, signal: pb.Signal, quote: Quote, spot: Spot, borne_out: bool) -> Verdict:
    """The rules found the place. Only where they read a plain "go to" may the model say how it joins the trip."""
    command = signal.destination
    if proposal.mode == "set" or command.operation in (_NEW_PLACE.get(proposal.mode), _TRIPS_PLACE.get(proposal.mode)):
        return Verdict.KNOWN
    if command.operation != pb.DESTINATION_OPERATION_VISIT or proposal.mode == "remove":
        return Verdict.REJECTED
    if not quote.reading.destinations:
        return Verdict.KNOWN
    if not borne_out:
        return Verdict.REJECTED
    command.operation = _NEW_PLACE[proposal.mode]
    signal.evidence.CopyFrom(quote.evidence(spot.clause, proposal.slot))
    return Verdict.ACCEPTED


def _change(quote: Quote, spot: Spot, operation: "pb.DestinationOperation.ValueType") -> None:
    """Places with one operation share a signal, or each would replace the one before."""
    signals, evidence = quote.reading.signals, quote.evidence(spot.clause, "destination")
    spot.place.evidence.CopyFrom(evidence)
    signals[:] = [each for each in signals if each.destination.operation != pb.DESTINATION_OPERATION_FOCUS]
    if same := next((each for each in signals if each.destination.operation == operation), None):
        same.destination.places.append(spot.place)
    else:
        command = pb.DestinationCommand(operation=operation, places=[spot.place])
        signals.insert(0, pb.Signal(evidence=evidence, destination=command))
