"""Commands about the number of days, and the consensus on a figure that comes with no cue."""

from collections.abc import Sequence

from slot_service import sanitiser
from slot_service.trip import areas, dates, destinations, stays
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys, wording
from tripgraph.v1 import signal_pb2, state_pb2
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.signal_pb2 import DurationCommand, DurationOperation, Signal

_FIGURE_WEIGHT = 0.78
_SUM_WEIGHT = 0.90
_ONE_CITY_WEIGHT = 0.76
_LONGEST_STAY_WEIGHT = 0.68
_OUTLIER_ABOVE = 1.6
_OUTLIER_BELOW = 0.45


def change(turn: Turn, command: DurationCommand) -> None:
    if not command.operation or command.operation not in DurationOperation.values():
        raise sanitiser.no_operation(keys.DURATION)
    if command.HasField("place"):
        place = sanitiser.place(turn, Place(id=command.place.id, said=command.place.said or command.place.name))
        if place.id != turn.state.scope.id:
            _change_stay(turn, command, place)
            return
    _change_total(turn, command)


def total_signal(days: int) -> Signal:
    return Signal(duration=DurationCommand(operation=signal_pb2.DURATION_OPERATION_TOTAL, days=days))


def consensus(figure: int, stay_days: Sequence[int]) -> int:
    """The weighted median of an uncued figure, the sum of the stays and the longest of them."""
    total = sum(stay_days)
    if _is_outlier(figure, total):
        return total
    sum_weight = _SUM_WEIGHT if len(stay_days) > 1 else _ONE_CITY_WEIGHT
    votes = sorted([(figure, _FIGURE_WEIGHT), (total, sum_weight), (max(stay_days), _LONGEST_STAY_WEIGHT)])
    half = sum(weight for _, weight in votes) / 2
    return next(days for days, _ in votes if sum(weight for other, weight in votes if other <= days) >= half)


def _is_outlier(figure: int, total: int) -> bool:
    return not _OUTLIER_BELOW * total < figure < _OUTLIER_ABOVE * total


def _change_total(turn: Turn, command: DurationCommand) -> None:
    state = turn.state
    match command.operation:
        case signal_pb2.DURATION_OPERATION_SET:
            stays.set_total(turn, command.days)
        case signal_pb2.DURATION_OPERATION_UNCUED:
            _weigh(turn, sanitiser.day_count(command.days))
        case signal_pb2.DURATION_OPERATION_ADJUST:
            _adjust_total(turn, command.days)
        case signal_pb2.DURATION_OPERATION_CLEAR:
            state.ClearField("days")
            state.memory.ClearField("length_basis")
            for place in state.destinations:
                stays.clear_stay(place)
            dates.forget_length(turn)
            turn.note(keys.DURATION)
        case _:
            stays.set_total(turn, command.days, state_pb2.LENGTH_BASIS_TOTAL)


def _adjust_total(turn: Turn, days: int) -> None:
    state = turn.state
    total = stays.current_total(state)
    if not total:
        raise _nothing_to_adjust(turn, keys.DURATION, "the trip", "整个行程")
    if len(state.destinations) == 1 and not state.memory.length_basis:
        stays.set_stay(turn, state.destinations[0], total + days)
    else:
        stays.set_total(turn, total + days, state_pb2.LENGTH_BASIS_TOTAL)


def _weigh(turn: Turn, figure: int) -> None:
    state = turn.state
    stay_days = [place.days for place in state.destinations]
    total = stays.current_total(state)
    if len(stay_days) == 1 and not state.scope.id:
        contested = bool(stays.own_days(state)) and _is_outlier(figure, total)
    else:
        contested = bool(stay_days) and all(stay_days) and consensus(figure, stay_days) != figure
    if figure == total:
        return
    if not contested or turn.before.asked.key == keys.DURATION:
        stays.set_total(turn, figure)
        return
    stray, kept = wording.days(figure, turn.language), wording.days(total, turn.language)
    question = turn.confirm(
        keys.DURATION,
        f"I have the trip at {kept}. Should it be {stray} in total?",
        f"目前行程是{kept}。要改成一共{stray}吗？",
        [total_signal(figure)],
    )
    raise RefusedError(
        keys.DURATION, f"{stray} doesn't fit the cities' days.", f"{stray}和各地的天数对不上。", question
    )


def _change_stay(turn: Turn, command: DurationCommand, named: Place) -> None:
    operation, key = command.operation, keys.stay(named.id)
    place = areas.listed(turn.state, named.id)
    if place is None:
        if turn.is_edit or operation == signal_pb2.DURATION_OPERATION_CLEAR or command.days < 0:
            raise UnknownError(key, f"{named.name} is not a destination of this trip.", f"行程里没有{named.name}。")
        named.days = sanitiser.day_count(command.days, key)
        destinations.change(turn, destinations.signal(signal_pb2.DESTINATION_OPERATION_ADD, [named]).destination)
        return
    turn.last_named, place.said = place.id, named.said
    if operation == signal_pb2.DURATION_OPERATION_CLEAR:
        stays.clear_stay(place)
        turn.note(key)
    elif operation != signal_pb2.DURATION_OPERATION_ADJUST:
        stays.set_stay(turn, place, command.days)
    elif place.days:
        stays.set_stay(turn, place, place.days + command.days)
    elif stays.current_total(turn.state):
        _adjust_total(turn, command.days)
    else:
        raise _nothing_to_adjust(turn, key, place.name, place.name)
    if operation in (signal_pb2.DURATION_OPERATION_ADJUST, signal_pb2.DURATION_OPERATION_CORRECT):
        turn.note(stays.CORRECTED_STAY)


def _nothing_to_adjust(turn: Turn, key: str, english: str, chinese: str) -> RefusedError:
    question = turn.ask(key, f"How many days should that make for {english}?", f"那{chinese}一共是几天？")
    return RefusedError(key, f"There are no days for {english} to adjust yet.", f"{chinese}还没有定天数。", question)
