"""Checks a JSON export, and turns it into a history that can be stored."""

from dataclasses import replace
from decimal import InvalidOperation

from grpc import StatusCode

from gateway.storage.records import Cursor, NewTurn
from gateway.trips.pipeline import Pipeline
from tripgraph import ledger
from tripgraph.errors import InvalidArgumentError, TripgraphError
from tripgraph.serving.caller import Caller
from tripgraph.v1.conversation_pb2 import TripArchive, Turn

FORMAT_VERSION = 1


async def history_of(archive: TripArchive, pipeline: Pipeline, today: str, caller: Caller) -> list[NewTurn]:
    """The archive's turns as stored ones. Only the last has a state, so undo stops there."""
    _check(archive)
    trip = archive.conversation
    try:
        current = await pipeline.opening(trip.state, trip.graph, trip.version, today, caller)
    except TripgraphError as failure:
        if failure.code != StatusCode.INTERNAL:
            raise
        raise InvalidArgumentError("The archive's state or graph is damaged.") from None
    # Checking the state took a turn of the fold, which must not use up a question.
    current.turn.state.CopyFrom(trip.state if trip.version else current.turn.state)
    history = []
    for past in archive.turns:
        turn = Turn()
        turn.CopyFrom(past)
        for field in ("state", "graph", "summary", "request_id", "can_undo", "can_redo"):
            turn.ClearField(field)
        history.append(NewTurn(turn, Cursor(turn.version, None, turn.version)))
    if history:
        last = history.pop().turn
        last.MergeFrom(Turn(state=current.turn.state, graph=current.turn.graph, summary=current.turn.summary))
        current = replace(current, turn=last)
    return [*history, replace(current, revisions=[*archive.revisions, *current.revisions])]


def _check(archive: TripArchive) -> None:
    if not archive.format_version or not archive.conversation.HasField("state"):
        raise InvalidArgumentError("This is not a trip's JSON export: it has no formatVersion or no state.")
    if archive.format_version > FORMAT_VERSION:
        raise InvalidArgumentError(f"A newer Tripgraph wrote this archive (format {archive.format_version}).")
    versions = [turn.version for turn in archive.turns]
    if archive.conversation.version != len(versions) or versions != list(range(1, len(versions) + 1)):
        raise InvalidArgumentError("The archive's turns don't run from 1 to the conversation's version.")
    try:
        balanced = ledger.replay(archive.ledger) == ledger.totals(archive.conversation.state.budget)
    except InvalidOperation:
        raise InvalidArgumentError("The archive's ledger holds an amount that is not a number.") from None
    if not balanced:
        raise InvalidArgumentError("The archive's ledger doesn't add up to its budget's totals.")
