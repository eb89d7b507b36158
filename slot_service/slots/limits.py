"""The slots of wishes and limits, and the edges from each limit to what it bears on."""

from collections.abc import Iterator
from itertools import islice

from slot_service.slots.builder import Role, SlotBuilder
from tripgraph import keys, wording
from tripgraph.v1 import facts_pb2, graph_pb2
from tripgraph.v1.annotations_pb2 import (
    EDGE_TYPE_CONSTRAINT,
    EDGE_TYPE_DETERMINE,
    EDGE_TYPE_ENABLE,
    NODE_TYPE_CONSTRAINT,
    NODE_TYPE_PREFERENCE,
)
from tripgraph.v1.facts_pb2 import Constraint
from tripgraph.v1.graph_pb2 import LAYER_PREFERENCE, LAYER_REQUIREMENT, LAYER_RISK
from tripgraph.v1.state_pb2 import TripState

_WISH_FAMILIES = {
    facts_pb2.PREFERENCE_KIND_SCENIC: [graph_pb2.FAMILY_SIGHTS],
    facts_pb2.PREFERENCE_KIND_ACTIVITY: [graph_pb2.FAMILY_ACTIVITY],
    facts_pb2.PREFERENCE_KIND_FOOD: [graph_pb2.FAMILY_FOOD],
    facts_pb2.PREFERENCE_KIND_LODGING: [graph_pb2.FAMILY_LODGING],
}
_LIMIT_FAMILIES = {
    facts_pb2.CONSTRAINT_KIND_HEALTH: graph_pb2.FAMILY_HEALTH,
    facts_pb2.CONSTRAINT_KIND_MOBILITY: graph_pb2.FAMILY_MOBILITY,
    facts_pb2.CONSTRAINT_KIND_DIET: graph_pb2.FAMILY_FOOD,
    facts_pb2.CONSTRAINT_KIND_RELIGION: graph_pb2.FAMILY_RELIGION,
    facts_pb2.CONSTRAINT_KIND_LANGUAGE: graph_pb2.FAMILY_LANGUAGE,
    facts_pb2.CONSTRAINT_KIND_SAFETY: graph_pb2.FAMILY_SAFETY,
    facts_pb2.CONSTRAINT_KIND_LEGAL: graph_pb2.FAMILY_LEGAL,
}
# For logistics and other limits, whose kind says nothing of what they are about.
_CONCERN_FAMILIES = {
    facts_pb2.CONCERN_EFFORT: graph_pb2.FAMILY_MOBILITY,
    facts_pb2.CONCERN_FOOD: graph_pb2.FAMILY_FOOD,
    facts_pb2.CONCERN_LODGING: graph_pb2.FAMILY_LODGING,
    facts_pb2.CONCERN_TRANSPORT: graph_pb2.FAMILY_TRANSPORT,
    facts_pb2.CONCERN_PACE: graph_pb2.FAMILY_TIME,
}
_IMPLIED_CONCERNS = {
    facts_pb2.CONSTRAINT_KIND_MOBILITY: facts_pb2.CONCERN_EFFORT,
    facts_pb2.CONSTRAINT_KIND_DIET: facts_pb2.CONCERN_FOOD,
}
_WISH_CONCERNS = {
    facts_pb2.PREFERENCE_KIND_FOOD: facts_pb2.CONCERN_FOOD,
    facts_pb2.PREFERENCE_KIND_LODGING: facts_pb2.CONCERN_LODGING,
}
_RISKS = (facts_pb2.CONSTRAINT_KIND_HEALTH, facts_pb2.CONSTRAINT_KIND_MOBILITY, facts_pb2.CONSTRAINT_KIND_SAFETY)
# More edges than this from one limit would bury the drawing.
_MOST_BEARINGS = 3


def add_wishes(builder: SlotBuilder, state: TripState) -> None:
    for wish in state.preferences:
        key, avoid = keys.preference(wish), wish.avoid
        role = Role(NODE_TYPE_PREFERENCE, LAYER_PREFERENCE, 0.5, _WISH_FAMILIES.get(wish.kind, ()))
        caption = builder.say("Avoid: ", "避开：") if avoid else builder.say("Wish: ", "偏好：")
        value = builder.node(key, role, caption + wording.wish(wish, builder.language), wish.evidence).value.preference
        value.CopyFrom(wish)
        value.ClearField("evidence")
        builder.suggest(key, keys.GOAL, EDGE_TYPE_CONSTRAINT if avoid else EDGE_TYPE_ENABLE)


def add_limits(builder: SlotBuilder, state: TripState) -> None:
    for limit in state.constraints:
        key, kind = keys.constraint(limit), wording.constraint_kind(limit.kind, builder.language)
        label = builder.say(f"{kind.capitalize()}: ", f"{kind}：") + wording.limit(limit, builder.language)
        value = builder.node(key, _role(limit), label, limit.evidence).value.constraint
        value.CopyFrom(limit)
        value.ClearField("evidence")
        builder.prescribe(key, keys.GOAL, EDGE_TYPE_CONSTRAINT if limit.hard else EDGE_TYPE_DETERMINE)
        for target in islice(_borne_on(limit, state), _MOST_BEARINGS):
            builder.suggest(key, target, EDGE_TYPE_CONSTRAINT, 0.8)


def _role(limit: Constraint) -> Role:
    kind = limit.kind
    if kind in _LIMIT_FAMILIES:
        families = [_LIMIT_FAMILIES[kind]]
        # A weak heart is kin to a wish for a lift, and an allergy is not.
        if kind == facts_pb2.CONSTRAINT_KIND_HEALTH and facts_pb2.CONCERN_EFFORT in limit.concerns:
            families.append(graph_pb2.FAMILY_MOBILITY)
    else:
        families = [_CONCERN_FAMILIES[concern] for concern in limit.concerns if concern in _CONCERN_FAMILIES]
    layer = LAYER_RISK if kind in _RISKS else LAYER_REQUIREMENT
    return Role(NODE_TYPE_CONSTRAINT, layer, 0.95 if limit.hard else 0.7, families)


def _borne_on(limit: Constraint, state: TripState) -> Iterator[str]:
    """The keys of what a limit bears on: a bad knee on hiking, religion on diet, diet on food."""
    concerns = {*limit.concerns, _IMPLIED_CONCERNS.get(limit.kind)} - {None}
    if limit.kind == facts_pb2.CONSTRAINT_KIND_RELIGION:
        diets = [keys.constraint(other) for other in state.constraints if other.kind == facts_pb2.CONSTRAINT_KIND_DIET]
        yield from diets
        concerns = concerns - {facts_pb2.CONCERN_FOOD} if diets else concerns
    for wish in state.preferences:
        tires = wish.strenuous and facts_pb2.CONCERN_EFFORT in concerns
        if (tires or _WISH_CONCERNS.get(wish.kind) in concerns) and not wish.avoid:
            yield keys.preference(wish)
