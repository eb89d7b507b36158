import json
import uuid

import pytest
from google.protobuf.json_format import ParseDict

from tests.support.deployment import Server
from tests.support.trips import ledger_adds_up, refused, trip_after
from tripgraph import Client
from tripgraph.v1.conversation_pb2 import TripArchive


@pytest.fixture
def user():
    return f"user/{uuid.uuid4().hex}"


def pages(server, path, field, **query):
    token = ""
    while True:
        page = server.http.get(path, params={**query, "pageToken": token}).json()
        yield page[field]
        if not (token := page["nextPageToken"]):
            return


def test_a_users_conversations_are_listed_in_pages_newest_first(server, client, user):
    made = [client.create(user_id=user).id for _ in range(5)]
    listed = pages(server, "/v1/conversations", "conversations", userId=user, pageSize=2)
    assert [[trip["id"] for trip in page] for page in listed] == [made[:2:-1], made[2:0:-1], made[:1]]


def test_history_and_ledger_are_listed_in_pages_newest_first(server, client):
    trip = trip_after(client, *(f"Spent ${n} on lunch" for n in (1, 2, 3)))
    turns = pages(server, f"/v1/conversations/{trip}/turns", "turns", pageSize=2)
    assert [[turn["version"] for turn in page] for page in turns] == [[3, 2], [1]]
    entries = pages(server, f"/v1/conversations/{trip}/ledger", "entries", pageSize=2)
    assert [[entry["original"]["amount"] for entry in page] for page in entries] == [["3", "2"], ["1"]]


def test_a_trip_is_named_after_its_destinations_until_it_is_renamed(server, client, user):
    trip = trip_after(client, "想去京都和大阪", user_id=user)
    assert client.get(trip).title == "京都、大阪"
    server.http.patch(f"/v1/conversations/{trip}", json={"title": "100% Honeymoon"})
    client.create(user_id=user, title="1000 Honeymoon")
    for query in ("100% honey", "大阪", "KYOTO", "大阪、京都", "honeymoon osaka"):
        assert [found.title for found in client.conversations(user_id=user, query=query)] == ["100% Honeymoon"]


def test_creating_again_with_a_request_id_gives_the_same_conversation(server, user):
    first, second = (server.http.post("/v1/conversations", json={"requestId": user}).json() for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("named", "cause"),
    [({"language_code": "fr"}, "zh or en"), ({"time_zone": "../etc"}, "IANA"), ({"user_id": "a\0b"}, "control")],
)
def test_a_bad_field_is_named(client, named, cause):
    with refused("INVALID_ARGUMENT", cause):
        client.create(**named)


def test_deleting_a_user_leaves_the_others(server, client, user):
    kept, _, _ = (client.create(user_id=name).id for name in (f"{user}2", user, user))
    assert server.http.delete(f"/v1/users/{user}").json() == {"deletedConversations": 2}
    assert (list(client.conversations(user_id=user)), client.get(kept).id) == ([], kept)


def test_a_deleted_trip_leaves_no_trace_in_the_data_folder(home):
    with Server(home) as server, Client(server.address) as client:
        trip = trip_after(client, "3 days in Rome", "Spent $80 on zanzibarbecue", title="zanzibarbecue")
        client.itinerary(trip)
        client.delete(trip)
        with refused("NOT_FOUND", trip):
            client.get(trip)
        stored = b"".join(file.read_bytes() for file in home.iterdir() if file.is_file())
        assert b"zanzibarbecue" not in stored
        assert trip.encode() not in stored


def test_lasting_limits_of_the_same_user_are_offered_to_a_new_trip(server, client, user):
    trip_after(client, "3 days in Rome. I'm vegetarian. No red-eye flights", user_id=user)
    trip_after(client, "I'm allergic to peanuts", user_id=f"{user}2")
    offer = server.http.get(f"/v1/conversations/{client.create(user_id=user).id}/carryOver").json()
    assert [limit["kind"] for limit in offer["constraints"]] == ["CONSTRAINT_KIND_DIET"]


@pytest.fixture
def exported(client):
    trip = trip_after(client, "4 days in Rome, budget €900", "Spent $60 on dinner", "Spent €9 on a taxi", "undo that")
    return trip, json.loads(client.export(trip, "json"))


def test_a_json_export_is_imported_whole_and_goes_on(server, client, exported):
    trip, archive = exported
    copy = server.http.post("/v1/conversations:import", json=archive).json()["id"]
    assert (client.get(copy).state, client.get(copy).graph) == (client.get(trip).state, client.get(trip).graph)
    assert list(client.ledger(copy)) == list(client.ledger(trip))
    assert [turn.reply for turn in client.history(copy)] == [turn.reply for turn in client.history(trip)]
    client.say(copy, "Spent €10 on coffee")
    undone = client.undo(copy, 5)
    assert (undone.state.budget.spent, undone.can_undo) == (client.get(trip).state.budget.spent, False)
    assert ledger_adds_up(client, copy)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda archive: archive["ledger"].pop(0), "doesn't add up"),
        (lambda archive: archive["turns"].pop(1), "turns"),
        (lambda archive: archive.update(formatVersion=2), "newer"),
        (lambda archive: archive.pop("conversation"), "not a trip's JSON export"),
    ],
)
def test_a_damaged_export_is_refused(client, exported, damage, cause):
    _, archive = exported
    damage(archive)
    with refused("INVALID_ARGUMENT", cause):
        client.import_archive(ParseDict(archive, TripArchive()))
