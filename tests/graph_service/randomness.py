"""Random states, signals and operations."""

from google.protobuf.json_format import ParseDict

from slot_service.slots import project
from tests.graph_service.trips import limit, live, money, place, said, state_of, wish
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EdgeType
from tripgraph.v1.graph_pb2 import GraphOperation
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.state_pb2 import TripState

CITIES = ("Rome", "Florence", "Venice", "Paris", "Kyoto")
LIMITS = (
    limit("mobility", "knee", "bad knee", hard=True),
    limit("health", "asthma", hard=True, concerns=["CONCERN_EFFORT"]),
    limit("diet", "halal"),
    limit("religion", "muslim", concerns=["CONCERN_FOOD"]),
    limit("logistics", "no_red_eye", "不坐红眼航班", concerns=["CONCERN_TRANSPORT"]),
)
WISHES = (
    wish("activity", "hiking", strenuous=True),
    wish("activity", "shopping", avoid=True),
    wish("scenic", "museum"),
    wish("food", "food"),
    wish("lodging", "luxury", text="a luxury hotel"),
)
TEXTS = (
    "the hotel must have a lift",
    "bring the inhaler",
    "a long lunch in Rome, somewhere with a terrace, and no hurry afterwards to get anywhere at all",
    "gifts for the office",
    "maybe the night train",
    "酒店要有电梯",
    "想看日落",
    "记得带充电宝",
)


def some(rng, items):
    return rng.sample(items, rng.randint(0, len(items)))


def random_state(rng, notes):
    cities = [place(name, days=rng.choice((None, 2, 3))) for name in some(rng, CITIES)]
    state = state_of(
        rng.choice(("en", "zh")),
        origin=rng.choice((None, place("Shanghai"))),
        scope=rng.choice((None, None, place("Italy"))),
        destinations=cities,
        days=rng.choice((None, 3, 12)),
        people=rng.choice((None, 2)),
        start_date=rng.choice((None, "2027-04-10")),
        budget=rng.choice((None, money(5000), money(5000, 700, 300), {"currency": "USD", "spent": "90"})),
        constraints=some(rng, LIMITS),
        preferences=some(rng, WISHES),
        venues=[{"id": f"venue/{city['id']}", "name": "Old town", "place_id": city["id"]} for city in cities[:2]],
        key_days=some(rng, [{"topic": "match", "day": 2, "place_id": cities[0]["id"] if cities else ""}]),
    )
    keys = [slot.key for slot in project(state).nodes][1:]
    if len(keys) > 2 and rng.random() < 0.5:
        state.conflicts.add(id="over_budget", kind="CONFLICT_KIND_OVER_BUDGET", text="Over.", keys=rng.sample(keys, 3))
    for number in range(notes):
        state.annotations.notes.add(key=f"note:1-{number}", text=rng.choice(TEXTS), importance=rng.random())
    for _ in range(rng.randint(0, 2 * notes + 4)):
        _add_link(rng, state)
    state.annotations.locked_keys.extend(some(rng, keys)[:2])
    state.annotations.paused_keys.extend(some(rng, keys)[:1])
    return state


def _add_link(rng, state):
    slots = project(state)
    if len(slots.nodes) < 2:
        return
    source, target = (slot.key for slot in rng.sample(list(slots.nodes), 2))
    cut = rng.random() < 0.2
    if cut and slots.edges:
        edge = rng.choice(slots.edges)
        source, target = edge.source, edge.target
    if not any((old.source_key, old.target_key) == (source, target) for old in state.annotations.links):
        kind, turn = rng.choice(EdgeType.values()), rng.randint(1, 5)
        state.annotations.links.add(
            source_key=source, target_key=target, type=kind, confidence=rng.random(), cut=cut, turn=turn
        )


def varied(rng, old):
    """The state with one or two things changed, from an amount alone to everything."""
    state = TripState()
    state.CopyFrom(old)
    for _ in range(rng.randint(1, 2)):
        match rng.randrange(7):
            case 0:
                ParseDict(money(5000, rng.choice((1, 700, 987654321))), state.budget)
            case 1:
                state.days = rng.randint(1, 20)
            case 2:
                _add_link(rng, state)
            case 3 if state.annotations.notes:
                rng.choice(state.annotations.notes).text = rng.choice(TEXTS)
            case 4:
                items = rng.choice((state.destinations, state.constraints, state.annotations.notes))
                del items[-1:]
            case 5:
                state.destinations.reverse()
            case _:
                state = random_state(rng, len(state.annotations.notes))
    return state


def random_signal(rng, turn):
    amount = {"amount": str(rng.randrange(100, 9000, 100))}
    moved = f"DESTINATION_OPERATION_{rng.choice(('ADD', 'ADD', 'REMOVE', 'VISIT'))}"
    paid = f"EXPENSE_OPERATION_{rng.choice(('SPEND', 'RESERVE'))}"
    stay = rng.choice((None, {"said": rng.choice(CITIES)}))
    command = rng.choice(
        (
            {"destination": {"operation": moved, "places": [{"said": rng.choice((*CITIES, "Italy"))}]}},
            {"duration": {"operation": "DURATION_OPERATION_SET", "days": rng.randint(1, 9), "place": stay}},
            {"party": {"people": rng.randint(1, 5)}},
            {"budget": {"operation": "BUDGET_OPERATION_SET", "amount": amount}},
            {"expense": {"operation": paid, "amount": amount, "label": "tickets"}},
            {"constraint": {"constraint": rng.choice(LIMITS), "remove": rng.random() < 0.2}},
            {"preference": {"preference": rng.choice(WISHES), "remove": rng.random() < 0.2}},
        )
    )
    return ParseDict({**command, "evidence": {**said("so they said", turn), "source": "SOURCE_RULE"}}, Signal())


def random_operation(rng, graph):
    nodes, edges = list(live(graph).values()), [edge.id for edge in graph.edges] or [""]
    node, other = rng.choice(nodes), rng.choice(nodes)
    op = rng.choice([*graph_pb2.OperationKind.values()[1:], *[graph_pb2.OPERATION_KIND_ADD_NODE] * 2])
    match op:
        case graph_pb2.OPERATION_KIND_ADD_NODE:
            return GraphOperation(op=op, label=rng.choice(TEXTS))
        case graph_pb2.OPERATION_KIND_CHANGE_NODE if node.value.days:
            return GraphOperation(op=op, id=node.id, value={"days": rng.randint(1, 9)})
        case graph_pb2.OPERATION_KIND_CHANGE_NODE:
            return GraphOperation(op=op, id=node.id, label=rng.choice(TEXTS))
        case graph_pb2.OPERATION_KIND_ADD_EDGE:
            return GraphOperation(op=op, source=node.id, target=other.id, edge_type=rng.choice(EdgeType.values()))
        case graph_pb2.OPERATION_KIND_RELINK_EDGE | graph_pb2.OPERATION_KIND_REMOVE_EDGE:
            return GraphOperation(op=op, id=rng.choice(edges), target=other.id)
    return GraphOperation(op=op, id=node.id)
