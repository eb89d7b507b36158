"""The head count."""

from slot_service import limits, sanitiser
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.v1.signal_pb2 import PartyCommand


def change(turn: Turn, command: PartyCommand) -> None:
    state, kind = turn.state, command.WhichOneof("change")
    if kind is None:
        raise sanitiser.no_operation(keys.PEOPLE)
    if kind == "people" and not command.people:
        state.ClearField("people")
        return
    if kind == "joined" and not state.people:
        raise _how_many(turn, "There is no head count to change yet.", "还不知道原来有几个人。")
    people = command.people or state.people + command.joined
    if not 1 <= people <= limits.PEOPLE:
        english = f"A party has from 1 to {limits.PEOPLE} people, not {people}."
        raise _how_many(turn, english, f"人数应在1到{limits.PEOPLE}之间，不能是{people}。")
    state.people = people
    turn.cite("people")


def _how_many(turn: Turn, english: str, chinese: str) -> RefusedError:
    question = turn.ask(keys.PEOPLE, "How many people does that make in all?", "那一共是几个人？")
    return RefusedError(keys.PEOPLE, english, chinese, question)
