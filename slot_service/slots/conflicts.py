"""What is unsettled: the slots of open conflicts, and the open questions."""

from slot_service.slots.builder import Role, SlotBuilder
from tripgraph import keys
from tripgraph.v1 import state_pb2
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH, EDGE_TYPE_CONSTRAINT, NODE_TYPE_CONSTRAINT
from tripgraph.v1.graph_pb2 import LAYER_RISK, NODE_STATUS_DISPUTED
from tripgraph.v1.state_pb2 import TripState

_CONFLICT = Role(NODE_TYPE_CONSTRAINT, LAYER_RISK, 0.9, computed=True)
_NAMES = {
    state_pb2.CONFLICT_KIND_BUDGET_LODGING: ("luxury on a small budget", "预算不够住豪华酒店"),
    state_pb2.CONFLICT_KIND_DURATION_DESTINATION_DENSITY: ("too many places for the days", "目的地多，天数少"),
    state_pb2.CONFLICT_KIND_MOBILITY_SCENIC_CONFLICT: ("too strenuous", "活动强度过大"),
    state_pb2.CONFLICT_KIND_TOO_MANY_HARD_CONSTRAINTS: ("many hard limits, few days", "硬性限制多，天数少"),
    state_pb2.CONFLICT_KIND_OVER_BUDGET: ("over budget", "超出预算"),
    state_pb2.CONFLICT_KIND_SEGMENTS_EXCEED_TOTAL: ("stays exceed the length", "各地天数超过总时长"),
    state_pb2.CONFLICT_KIND_KEY_DAY_OUTSIDE_TRIP: ("key day outside the trip", "关键日不在行程内"),
}
_MISSING = {
    keys.DURATION: ("How many days?", "玩几天？"),
    keys.PEOPLE: ("How many people?", "几个人去？"),
    keys.BUDGET: ("What is the budget?", "预算是多少？"),
}
_ASKED_ELSEWHERE = (state_pb2.QUESTION_KIND_MISSING, state_pb2.QUESTION_KIND_CONFLICT)


def add_conflicts(builder: SlotBuilder, state: TripState) -> None:
    for conflict in state.conflicts:
        key = keys.conflict(conflict.id)
        name = builder.say(*_NAMES[conflict.kind]) if conflict.kind in _NAMES else conflict.text
        node = builder.node(key, _CONFLICT, builder.say("Conflict: ", "冲突：") + name)
        node.value.conflict_id, node.status = conflict.id, NODE_STATUS_DISPUTED
        builder.prescribe(key, keys.GOAL, EDGE_TYPE_CONSTRAINT)
        for involved in conflict.keys:
            if involved in builder.nodes:
                builder.prescribe(key, involved, EDGE_TYPE_CONFLICTS_WITH)


def add_questions(builder: SlotBuilder, state: TripState) -> None:
    ask, asked, places = builder.slots.questions.add, state.asked, state.destinations
    if asked.text and asked.kind not in _ASKED_ELSEWHERE:
        ask(keys=[asked.key], text=asked.text)
    for conflict in state.conflicts:
        ask(keys=conflict.keys, text=conflict.text)
    if not places and keys.SCOPE not in builder.nodes:
        ask(keys=[keys.DESTINATIONS], text=builder.say("Where to?", "去哪里？"))
    for key, question in _MISSING.items():
        if key not in builder.nodes:
            ask(keys=[key], text=builder.say(*question))
    for place in places if len(places) > 1 else ():
        if not place.days:
            text = builder.say(f"How many days in {place.name}?", f"{place.name}玩几天？")
            ask(keys=[keys.destination(place.id)], text=text)
