"""The seven conflicts: when each holds, and the ways out that it offers."""

from collections.abc import Callable

from slot_service.conflict_rules import money, schedule, travellers
from slot_service.conflict_rules.finding import Finding
from slot_service.turn import Turn
from tripgraph.v1 import state_pb2
from tripgraph.v1.state_pb2 import ConflictKind, TripState

# In the order in which they are put to the traveller.
RULES: dict[ConflictKind.ValueType, Callable[[Turn, TripState], Finding | None]] = {
    state_pb2.CONFLICT_KIND_MOBILITY_SCENIC_CONFLICT: travellers.strenuous_wish,
    state_pb2.CONFLICT_KIND_SEGMENTS_EXCEED_TOTAL: schedule.stays_exceed_total,
    state_pb2.CONFLICT_KIND_KEY_DAY_OUTSIDE_TRIP: schedule.key_day_outside,
    state_pb2.CONFLICT_KIND_OVER_BUDGET: money.over_budget,
    state_pb2.CONFLICT_KIND_BUDGET_LODGING: money.luxury_on_a_small_budget,
    state_pb2.CONFLICT_KIND_DURATION_DESTINATION_DENSITY: schedule.too_many_places,
    state_pb2.CONFLICT_KIND_TOO_MANY_HARD_CONSTRAINTS: travellers.too_many_limits,
}
