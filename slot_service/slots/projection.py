"""Puts the slots together, in the order in which they are read."""

from slot_service.slots.builder import SlotBuilder
from slot_service.slots.conflicts import add_conflicts, add_questions
from slot_service.slots.limits import add_limits, add_wishes
from slot_service.slots.money import add_money
from slot_service.slots.notes import add_links, add_notes
from slot_service.slots.outline import add_goal, add_party, add_places, add_time
from tripgraph.v1.graph_pb2 import Slots
from tripgraph.v1.state_pb2 import TripState

_STEPS = (
    add_goal,
    add_places,
    add_time,
    add_party,
    add_money,
    add_wishes,
    add_limits,
    add_conflicts,
    add_notes,
    add_links,
    add_questions,
)


def project(state: TripState) -> Slots:
    builder = SlotBuilder(state)
    for step in _STEPS:
        step(builder, state)
    return builder.slots
