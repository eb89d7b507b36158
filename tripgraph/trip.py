"""Readings of a trip's state that several services need."""

from tripgraph import keys
from tripgraph.v1.state_pb2 import TripState

_PAUSABLE_FIELDS = {
    keys.ORIGIN: ("origin",),
    keys.SCOPE: ("scope",),
    keys.DURATION: ("days",),
    keys.PEOPLE: ("people",),
    keys.DATES: ("start_date", "end_date"),
}


def pick(language: str, english: str, chinese: str) -> str:
    """The wording for a conversation's language."""
    return chinese if language == "zh" else english


def in_force(state: TripState) -> TripState:
    """The state without what the user paused. Treat the result as read-only: it may be `state` itself."""
    paused = set(state.annotations.paused_keys)
    if not paused:
        return state
    live = TripState()
    live.CopyFrom(state)
    for key in paused & _PAUSABLE_FIELDS.keys():
        for field in _PAUSABLE_FIELDS[key]:
            live.ClearField(field)  # type: ignore[arg-type]
    if keys.BUDGET in paused:
        for total in ("total", "remaining", "available"):
            live.budget.ClearField(total)
        live.budget.overspent = "0"
    gone = {place.id for place in state.destinations if keys.destination(place.id) in paused}
    for items in (live.destinations, live.constraints, live.preferences, live.venues, live.key_days):
        del items[:]
    del live.annotations.notes[:]
    live.destinations.extend(place for place in state.destinations if place.id not in gone)
    live.constraints.extend(limit for limit in state.constraints if keys.constraint(limit) not in paused)
    live.preferences.extend(wish for wish in state.preferences if keys.preference(wish) not in paused)
    live.venues.extend(v for v in state.venues if keys.venue(v) not in paused and v.place_id not in gone)
    live.key_days.extend(d for d in state.key_days if keys.key_day(d) not in paused and d.place_id not in gone)
    live.annotations.notes.extend(note for note in state.annotations.notes if note.key not in paused)
    for place in live.destinations:
        if keys.stay(place.id) in paused:
            place.ClearField("days")
    if live.focus.id in gone:
        live.ClearField("focus")
        if live.destinations:
            live.focus.CopyFrom(live.destinations[-1])
    return live
