"""The keys by which the graph, locks, changes and questions name the parts of a trip."""

from tripgraph.enums import word
from tripgraph.v1.facts_pb2 import Constraint, ConstraintKind, KeyDay, Preference, PreferenceKind, Venue

GOAL = "slot:goal"
ORIGIN = "slot:origin"
SCOPE = "slot:scope"
DESTINATIONS = "slot:destination"
DURATION = "slot:duration_total"
DATES = "slot:dates"
PEOPLE = "slot:people"
BUDGET = "slot:budget"
SPENT = "slot:budget_spent"
PENDING = "slot:budget_pending"
REMAINING = "slot:budget_remaining"
NOTE_PREFIX = "note:"


def destination(place_id: str) -> str:
    return f"{DESTINATIONS}:{place_id}"


def stay(place_id: str) -> str:
    """The days spent at one destination."""
    return f"slot:duration_city:{place_id}"


def constraint(limit: Constraint) -> str:
    return f"slot:constraint:limiting:{word(ConstraintKind, limit.kind)}:{limit.topic}"


def preference(wish: Preference) -> str:
    return f"slot:preference:{word(PreferenceKind, wish.kind)}:{wish.topic}"


def venue(named: Venue) -> str:
    return f"slot:venue:{named.id}"


def key_day(day: KeyDay) -> str:
    return f"slot:key_day:{day.topic}"


def conflict(conflict_id: str) -> str:
    return f"slot:conflict:{conflict_id}"
