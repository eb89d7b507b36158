"""Reading and editing the graph through the public API."""

from xml.etree import ElementTree

import pytest

from tests.support.deployment import Server

OPENING = "My wife and I want to go to Kyoto for 5 days, and our budget is $3000."


class Trip:
    def __init__(self, server, *messages):
        self.http = server.http
        self.path = "/v1/conversations/" + self.http.post("/v1/conversations", json={}).json()["id"]
        for message in messages:
            self.say(message)

    def post(self, action, **body):
        response = self.http.post(self.path + action, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def say(self, text):
        return self.post("/turns", text=text)

    def edit(self, *operations, **options):
        return self.post("/graph:edit", operations=operations, **options)

    def refusal(self, *operations, **options):
        """The status and text of an edit that must fail and leave the trip as it was."""
        before = self.read()
        response = self.http.post(self.path + "/graph:edit", json={"operations": operations, **options})
        assert self.read() == before
        return response.status_code, response.text

    def read(self, action="", **query):
        return self.http.get(self.path + action, params=query).json()


def op(kind, id="", **fields):
    return {"op": f"OPERATION_KIND_{kind.upper()}", "id": id, **fields}


def node(holder, key):
    """The one current node whose key starts so, or None."""
    current = [n for n in holder["graph"]["nodes"] if n["status"] != "NODE_STATUS_REJECTED"]
    found = [n for n in current if n["key"] == key] or [n for n in current if n["key"].startswith(key)]
    assert len(found) <= 1
    return found[0] if found else None


def way_out(holder, key):
    (edge,) = (edge for edge in holder["graph"]["edges"] if edge["source"] == node(holder, key)["id"])
    return edge


@pytest.fixture
def trip(server):
    return Trip(server, OPENING)


def test_a_turn_says_what_changed_and_earlier_graphs_can_be_read(trip):
    first = trip.read()
    turn = trip.say("I spent $200 on the train tickets.")
    assert turn["graphChanges"]["addedNodeIds"] == [node(turn, "slot:budget_spent")["id"]]
    assert turn["graphChanges"]["updatedNodeIds"] == [node(first, "slot:budget_remaining")["id"]]
    assert trip.read(version=1)["graph"] == first["graph"]
    assert not any(trip.say("Thanks!").get("graphChanges", {}).values())


@pytest.mark.parametrize(
    ("key", "value", "read", "expected"),
    [
        ("slot:budget", {"money": {"amount": "4500"}}, lambda state: state["budget"]["total"], "4500"),
        ("slot:duration_total", {"days": 8}, lambda state: state["days"], 8),
        ("slot:people", {"people": 4}, lambda state: state["people"], 4),
        ("slot:destination", {"place": {"said": "Osaka"}}, lambda s: [d["name"] for d in s["destinations"]], ["Osaka"]),
    ],
)
def test_an_edit_of_a_slots_node_outlasts_the_next_turn_and_can_be_undone(trip, key, value, read, expected):
    before = trip.read()
    assert read(trip.edit(op("change_node", node(before, key)["id"], value=value))["state"]) == expected
    assert read(trip.say("Thanks!")["state"]) == expected
    undone = trip.post(":undo")
    assert read(undone["state"]) == read(before["state"])
    assert undone["graph"]["edges"] == before["graph"]["edges"]


def test_slots_can_be_added_changed_and_removed(trip):
    knee = {"kind": "CONSTRAINT_KIND_MOBILITY", "text": "bad knee", "hard": True}
    added = trip.edit(
        op("add_node", key="slot:origin", value={"place": {"said": "Seattle"}}),
        op("add_node", value={"dates": {"startDate": "2099-04-10"}}),
        op("add_node", value={"constraint": knee}),
    )
    assert (added["state"]["origin"]["name"], added["state"]["endDate"]) == ("Seattle", "2099-04-14")
    dates = node(added, "slot:dates")["value"]["dates"] | {"startDate": "2099-05-01"}
    limit = node(added, "slot:constraint")["id"]
    changed = trip.edit(
        op("change_node", "slot:dates", value={"dates": dates}), op("change_node", limit, label="no stairs")
    )
    assert (changed["state"]["endDate"], changed["state"]["constraints"][0]["text"]) == ("2099-05-05", "no stairs")
    removed = trip.edit(*(op("remove_node", name) for name in ("slot:origin", "slot:dates", limit)))
    assert len(removed["graphChanges"]["removedNodeIds"]) == 3
    assert not any(removed["state"].get(field) for field in ("origin", "startDate", "constraints"))


def test_a_note_is_anchored_by_meaning_and_can_be_relinked(trip):
    trip.say("I have a bad knee.")
    added = trip.edit(op("add_node", label="the hotel must have a lift"))
    assert way_out(added, "note:")["target"] == node(added, "slot:constraint:limiting:mobility")["id"]
    kyoto = node(added, "slot:destination")["id"]
    trip.edit(op("relink_edge", way_out(added, "note:")["id"], target=kyoto))
    assert way_out(trip.say("Make it 6 days."), "note:")["target"] == kyoto


def test_a_cycle_of_the_users_own_is_broken_and_the_graph_says_so(trip):
    notes = [op("add_node", name, label=f"errand {name}") for name in "ab"]
    turn = trip.edit(*notes, op("add_edge", source="a", target="b"), op("add_edge", source="b", target="a"))
    assert [edge["dropped"] for edge in turn["graph"]["droppedEdges"]] == ["DROP_REASON_CYCLE"]


def test_chat_does_not_overwrite_a_locked_value_and_offers_to_unlock_it(trip):
    assert node(trip.edit(op("lock_node", "slot:budget")), "slot:budget")["locked"]
    held = trip.say("Change the budget to $5000.")
    assert held["state"]["budget"]["total"] == "3000" and "unlock" in held["reply"].lower()
    assert trip.refusal(op("remove_node", "slot:budget"))[0] == 400
    assert trip.say("yes")["state"]["budget"]["total"] == "5000"


def test_pausing_a_limit_ends_its_conflict(trip):
    trip.say("I have a bad knee.")
    clash = trip.say("We love hiking.")
    limit = node(clash, "slot:constraint")["id"]
    assert node(clash, "slot:conflict")
    paused = trip.edit(op("pause_node", limit))
    assert not node(paused, "slot:conflict") and node(paused, "slot:constraint")["paused"]
    assert node(trip.edit(op("resume_node", limit)), "slot:conflict")


def test_validate_only_shows_the_outcome_and_stores_nothing(trip):
    before = trip.read()
    assert node(trip.edit(op("add_node", label="bring gifts"), validateOnly=True), "note:")
    assert trip.read() == before


def test_an_edit_of_a_stale_version_is_aborted(trip):
    assert trip.refusal(op("lock_node", "slot:budget"), version=0)[0] == 409


@pytest.mark.parametrize(
    "bad",
    [
        {"op": 99},
        op("add_node", label="x", type=17),
        op("add_node", label="x", importance="NaN"),
        op("add_edge", source="slot:budget", target="nothing"),
        op("change_node", "slot:duration_total", value={"days": 100_000}),
    ],
)
def test_one_bad_operation_is_named_and_nothing_is_applied(trip, bad):
    status, text = trip.refusal(op("change_node", "slot:people", value={"people": 9}), bad)
    assert status == 400 and "INVALID_ARGUMENT" in text and "operations[1]" in text


def test_a_graph_grows_to_hundreds_of_nodes_but_not_past_two_thousand(trip):
    grown = trip.edit(*(op("add_node", label=f"errand {number}") for number in range(400)))
    assert len(grown["graphChanges"]["addedNodeIds"]) == 400
    status, text = trip.refusal(*[op("add_node", label="one more")] * 1600)
    assert status == 400 and "2,000 nodes" in text


def test_a_node_explains_itself_with_its_whole_history(trip):
    for days in range(6, 10):
        turn = trip.say(f"Make it {days} days.")
    explained = trip.read("/graph/nodes/" + node(turn, "slot:duration_total")["id"])
    assert [revision["label"] for revision in explained["revisions"]] == [f"Length: {n} days" for n in range(5, 10)]
    evidence = explained["node"]["evidence"]
    assert evidence["rule"] and evidence["words"] in explained["message"] == "Make it 9 days."


def test_the_graph_is_exported_as_json_mermaid_and_svg(server):
    trip = Trip(server, "想去京都玩5天，预算一万")

    def export(form):
        return trip.http.get(trip.path + "/export", params={"format": form})

    assert [n["id"] for n in export("graph-json").json()["nodes"]] == [n["id"] for n in trip.read()["graph"]["nodes"]]
    assert export("mermaid").text.startswith('flowchart RL\n  n0("京都5天之旅")')
    assert "预算：10,000元" in ElementTree.fromstring(export("svg").content).itertext()


def test_with_deletion_off_a_removed_node_is_kept_as_rejected(home):
    with Server(home, allow_delete="false") as server:
        turn = Trip(server, OPENING).edit(op("remove_node", "slot:people"))
    statuses = [n["status"] for n in turn["graph"]["nodes"] if n["key"] == "slot:people"]
    assert statuses == ["NODE_STATUS_REJECTED"] and "people" not in turn["state"]


def test_a_node_is_explained_by_its_key_too(trip):
    turn = trip.say("Let's also go to Naples.")
    key = "slot:destination:it/naples"
    assert trip.read(f"/graph/nodes/{key}") == trip.read("/graph/nodes/" + node(turn, key)["id"])
