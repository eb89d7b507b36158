"""Trips for the graph's tests and benchmark, and short ways to build and read their graphs."""

from google.protobuf.json_format import ParseDict

from graph_service.draft import DeletePolicy
from graph_service.rebuild import rebuild
from slot_service.slots import project
from tripgraph import atlas
from tripgraph.v1.graph_pb2 import NODE_STATUS_REJECTED, Graph
from tripgraph.v1.state_pb2 import TripState

KNEE = "slot:constraint:limiting:mobility:knee"
HIKING = "slot:preference:activity:hiking"
LODGING = "slot:preference:lodging:central"


def state_of(language="en", **fields):
    return ParseDict({"language_code": language, **fields}, TripState())


def place(name, language="en", **fields):
    entry = atlas.load().named(name)[0]
    return {"id": entry.id, "name": entry.name(language), "evidence": said(name), **fields}


def said(words, turn=1):
    return {"turn": turn, "words": words, "rule": "test", "confidence": 0.9}


def limit(kind, topic, text="", **fields):
    return {"kind": f"CONSTRAINT_KIND_{kind.upper()}", "topic": topic, "text": text or topic, **fields}


def wish(kind, topic, **fields):
    return {"kind": f"PREFERENCE_KIND_{kind.upper()}", "topic": topic, **fields}


def notes(*texts):
    return [{"key": f"note:1-{number}", "text": text} for number, text in enumerate(texts, 1)]


def link(source, target, kind="enable", **fields):
    return {"source_key": source, "target_key": target, "type": f"EDGE_TYPE_{kind.upper()}", **fields}


def money(total, spent=0, pending=0, currency="USD"):
    totals = {"total": total, "spent": spent, "pending": pending, "remaining": max(total - spent, 0)}
    return {"currency": currency, "overspent": str(max(spent - total, 0))} | {k: str(v) for k, v in totals.items()}


def italy(language="en", spent=1200):
    """A trip of 20 nodes with something of everything."""

    def say(english, chinese):
        return chinese if language == "zh" else english

    rome, florence = place("Rome", language, days=4), place("Florence", language, days=3)
    return state_of(
        language,
        origin=place("Shanghai", language),
        destinations=[rome, florence],
        days=7,
        people=2,
        start_date="2027-04-10",
        end_date="2027-04-16",
        budget=money(30000, spent, currency="CNY"),
        evidence={"budget": said("budget 30000"), "days": said("7 days")},
        venues=[{"id": "it/colosseum", "name": say("Colosseum", "斗兽场"), "place_id": rome["id"]}],
        constraints=[
            limit("mobility", "knee", say("bad knee", "膝盖不好"), hard=True, evidence=said("bad knee")),
            limit("diet", "vegetarian", say("vegetarian", "吃素")),
        ],
        preferences=[
            wish("activity", "hiking", strenuous=True),
            wish("lodging", "central", text=say("a central hotel", "住市中心")),
        ],
        conflicts=[
            {
                "id": "mobility_scenic_conflict",
                "kind": "CONFLICT_KIND_MOBILITY_SCENIC_CONFLICT",
                "text": say("Hiking is hard on a bad knee.", "膝盖不好，徒步会很吃力。"),
                "keys": [KNEE, HIKING],
            }
        ],
        annotations={
            "locked_keys": ["slot:budget"],
            "notes": notes(say("the hotel must have a lift", "酒店必须有电梯")),
        },
    )


def advance(graph, state, turn=1, allow_delete=True):
    return rebuild(graph, project(state), turn, DeletePolicy(allow_delete))


def graph_of(state):
    return advance(Graph(), state).graph


def live(graph):
    return {node.key: node for node in graph.nodes if node.status != NODE_STATUS_REJECTED}


def by_keys(graph, edges):
    keys = {node.id: node.key for node in graph.nodes}
    return {(keys[edge.source], keys[edge.target]): edge for edge in edges}


def edges_of(graph):
    return by_keys(graph, graph.edges)


def targets(graph, key):
    return {target for source, target in edges_of(graph) if source == key}
