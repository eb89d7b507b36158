"""The trip's length and the days of each stay, and how the two are kept in agreement."""

from collections.abc import Sequence

from slot_service import sanitiser
from slot_service.turn import Turn
from tripgraph import keys
from tripgraph.v1.facts_pb2 import Evidence, Place
from tripgraph.v1.state_pb2 import LENGTH_BASIS_STATED, LENGTH_BASIS_UNSPECIFIED, LengthBasis, TripState

CORRECTED_STAY = "corrected stay"


def narrowed(area_id: str) -> str:
    return f"narrowed {area_id}"


def own_days(state: TripState) -> int:
    """The days that the traveller gave to cities, without those that cities only inherited."""
    return sum(place.days for place in state.destinations if not place.days_inherited)


def current_total(state: TripState) -> int:
    """The length as the signals so far have left it; 0 if unknown."""
    return state.days if state.memory.length_basis else sum(place.days for place in state.destinations) or state.days


def set_total(turn: Turn, days: int, basis: LengthBasis.ValueType = LENGTH_BASIS_STATED) -> None:
    turn.state.days = sanitiser.day_count(days)
    turn.state.memory.length_basis = basis
    turn.cite("days")
    turn.note(keys.DURATION)


def set_stay(turn: Turn, place: Place, days: int) -> None:
    place.days = sanitiser.day_count(days, keys.stay(place.id))
    place.days_inherited = False
    place.days_evidence.CopyFrom(turn.evidence)
    turn.note(keys.stay(place.id))


def clear_stay(place: Place) -> None:
    place.ClearField("days")
    place.ClearField("days_inherited")
    place.ClearField("days_evidence")


def keep_area_days(turn: Turn, area: Place, inside: Sequence[Place]) -> None:
    """The days of a country that is narrowed to its cities stay in the total."""
    state = turn.state
    total = sum(place.days for place in state.destinations if place not in inside)
    just_given = keys.stay(area.id) in turn.said and len(state.destinations) == len(inside) + 1
    if keys.DURATION not in turn.said and (just_given or not state.memory.length_basis):
        _take_total(state, total, area.days_evidence)
        state.memory.length_basis = LENGTH_BASIS_STATED
        if just_given:
            turn.note(keys.DURATION)


def inherit(turn: Turn) -> None:
    """Cities that take the place of others take their days, and the trip keeps its length."""
    state, before = turn.state, turn.before
    now, earlier = {place.id for place in state.destinations}, {place.id for place in before.destinations}
    gone = [place for place in before.destinations if place.id not in now and narrowed(place.id) not in turn.said]
    new = [place for place in state.destinations if place.id not in earlier]
    if len(gone) == len(new):
        for old, heir in zip(gone, new, strict=True):
            if old.days and not heir.days:
                _inherit(heir, old.days, old.days_evidence)
    elif gone and not all(place.days for place in new):
        _hold_total(state)
    if _is_sole(before) and not _is_sole(state):
        _release_whole_trip(state, before)


def reconcile(turn: Turn) -> None:
    """Makes the total and the stays agree, once all of a turn's signals about them are in."""
    state = turn.state
    if _is_sole(state):
        _reconcile_sole(turn, state.destinations[0])
    elif state.memory.length_basis:
        _fit_stays(turn)
    elif given := [place for place in state.destinations if place.days]:
        latest = max((place.days_evidence for place in given), key=lambda evidence: (evidence.turn, evidence.start))
        _take_total(state, sum(place.days for place in given), latest)
    else:
        _hold_total(state)


def _is_sole(state: TripState) -> bool:
    return len(state.destinations) == 1 and not state.scope.id


def _reconcile_sole(turn: Turn, place: Place) -> None:
    state, before, memory = turn.state, turn.before, turn.state.memory
    stay_said, total_said = keys.stay(place.id) in turn.said, keys.DURATION in turn.said
    if place.days and not total_said and (not memory.length_basis or (stay_said and _stay_is_the_trip(turn, place))):
        _take_total(state, place.days, place.days_evidence)
        memory.length_basis = LENGTH_BASIS_UNSPECIFIED
    elif stay_said and not total_said:
        _fit_stays(turn)
    elif not state.days or place.days == state.days or (stay_said and place.days < state.days):
        return
    elif total_said or not place.days or place.days_inherited or not _is_sole(before):
        _inherit(place, state.days, state.evidence["days"])


def _stay_is_the_trip(turn: Turn, place: Place) -> bool:
    """Whether new days for the only city are meant as the trip's length, and not as a part of it."""
    before = turn.before
    if not _is_sole(before) or before.destinations[0].days != before.days:
        return False
    loosely_stated = turn.state.memory.length_basis == LENGTH_BASIS_STATED
    return loosely_stated or CORRECTED_STAY in turn.said or before.destinations[0].id != place.id


def _fit_stays(turn: Turn) -> None:
    """Under a stated total: the cities' own days may raise it, and inherited days give way."""
    state = turn.state
    own = own_days(state)
    if own > max(state.days, own_days(turn.before)) and keys.DURATION not in turn.said:
        grown = max(state.destinations, key=lambda place: place.days_evidence.turn)
        _take_total(state, own, grown.days_evidence)
    free = state.days - own
    for place in state.destinations:
        if place.days_inherited:
            if free < 1:
                clear_stay(place)
            else:
                place.days = min(place.days, free)
                free -= place.days


def _release_whole_trip(state: TripState, before: TripState) -> None:
    """A city that held the whole trip only because it was alone lets go when the others' share is unknown."""
    if len(state.destinations) > 1 and all(place.days for place in state.destinations):
        return
    for place in state.destinations:
        if place.days_inherited and place.days == before.days:
            clear_stay(place)
            _hold_total(state)


def _hold_total(state: TripState) -> None:
    if state.days and not state.memory.length_basis:
        state.memory.length_basis = LENGTH_BASIS_STATED


def _take_total(state: TripState, days: int, evidence: Evidence) -> None:
    if state.days != days:
        state.days = days
        state.evidence["days"].CopyFrom(evidence)


def _inherit(place: Place, days: int, evidence: Evidence) -> None:
    place.days = days
    place.days_inherited = True
    place.days_evidence.CopyFrom(evidence)
