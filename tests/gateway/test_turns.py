from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support.trips import KYOTO_TO_TOKYO, ledger_adds_up, refused, trip_after
from tripgraph.v1.conversation_service_pb2 import REPLY_MODE_NONE, EditTripRequest
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub
from tripgraph.v1.facts_pb2 import SOURCE_EDIT, SOURCE_RULE, Evidence, Money
from tripgraph.v1.ledger_pb2 import STANDING_SUPERSEDED
from tripgraph.v1.signal_pb2 import EXPENSE_OPERATION_CORRECT, EntryReference, ExpenseCommand, PartyCommand, Signal

FOUR_PEOPLE = Signal(party=PartyCommand(people=4))


def test_a_switch_of_city_keeps_the_rest_of_the_trip(client):
    trip = trip_after(client, KYOTO_TO_TOKYO[0])
    turn = client.say(trip, KYOTO_TO_TOKYO[1])
    state = turn.state
    assert [(place.id, place.said) for place in state.destinations] == [("jp/tokyo", "Tokyo")]
    assert (state.focus.id, state.days, state.budget.total, state.origin.said) == ("jp/tokyo", 4, "10000", "上海")
    assert "东京" in turn.reply
    assert "slot:destination:jp/kyoto" not in {node.key for node in turn.graph.nodes}
    assert (client.get(trip).version, client.get(trip).state) == (2, state)


def test_the_first_message_decides_the_language_unless_one_was_given(client):
    assert client.get(trip_after(client, "想去成都", "Make it 4 days")).language_code == "zh"
    assert client.get(trip_after(client, "想去成都", language_code="en-GB")).state.destinations[0].name == "Chengdu"


def test_a_request_sent_again_books_nothing_twice(client):
    trip = trip_after(client, "3 days in Rome, budget $900")
    first = client.say(trip, "Spent $40 on lunch", request_id="lunch")
    client.say(trip, "Spent $40 on lunch", request_id="another lunch")
    assert client.say(trip, "Spent $40 on lunch", request_id="lunch") == first
    assert client.get(trip).state.budget.spent == "80"


def test_a_request_id_cannot_be_used_for_other_words(client):
    trip = client.create().id
    client.say(trip, "Spent $40 on lunch", request_id="one")
    with refused("INVALID_ARGUMENT", "request_id was used for turn 1"):
        client.say(trip, "Spent $50 on dinner", request_id="one")


def test_turns_sent_at_once_are_all_applied(client):
    trip = trip_after(client, "3 days in Rome, budget $900")
    with ThreadPoolExecutor(10) as pool:
        turns = list(pool.map(lambda n: client.say(trip, f"Spent ${n} on snacks"), range(1, 21)))
    assert sorted(turn.version for turn in turns) == list(range(2, 22))
    assert client.get(trip).state.budget.spent == "210"


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), (" \n\u3000\u200b", "empty"), ("去" * 20_001, "20,000")])
def test_bad_text_is_refused_and_not_stored(client, text, cause):
    trip = client.create().id
    with refused("INVALID_ARGUMENT", cause):
        client.say(trip, text)
    assert (client.get(trip).version, list(client.history(trip))) == (0, [])


def test_a_developers_own_assistant_tells_what_a_short_answer_means(client):
    trip = trip_after(client, "I want to go to Lisbon")
    turn = client.say(trip, "4", previous_reply="Lovely! How many people are going?", reply_mode=REPLY_MODE_NONE)
    assert (turn.state.people, turn.state.days, turn.reply) == (4, 0, "")
    assert "Lisbon" in turn.summary


def test_dates_resolve_against_the_given_day_or_the_users_time_zone(client):
    given = client.say(client.create().id, "Flying to Paris tomorrow", today=date(2030, 2, 28))
    assert given.state.start_date == "2030-03-01"
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        before = datetime.now(ZoneInfo(zone)).date()
        start = client.say(client.create(time_zone=zone).id, "Flying to Paris today").state.start_date
        assert before <= date.fromisoformat(start) <= datetime.now(ZoneInfo(zone)).date()


def test_an_edit_with_a_stale_version_is_aborted(client):
    trip = trip_after(client, "3 days in Rome")
    with refused("ABORTED", "version 1"):
        client.edit(trip, FOUR_PEOPLE, version=0)
    assert client.edit(trip, FOUR_PEOPLE, version=1).state.people == 4


def test_an_edit_cannot_pass_for_the_users_words(client):
    forged = Signal(party=PartyCommand(people=4), evidence=Evidence(words="we are four", source=SOURCE_RULE))
    evidence = client.edit(client.create().id, forged).state.evidence["people"]
    assert (evidence.source, evidence.words, evidence.turn) == (SOURCE_EDIT, "", 1)


def test_an_edit_can_be_tried_without_being_stored(client):
    trip = trip_after(client, "3 days in Rome")
    tried = client.stub(ConversationServiceStub).EditTrip(
        EditTripRequest(id=trip, signals=[FOUR_PEOPLE], validate_only=True)
    )
    assert (tried.state.people, client.get(trip).state.people, client.get(trip).version) == (4, 0, 1)


def test_an_entry_that_left_the_state_long_ago_can_be_corrected(client):
    trip = trip_after(client, "9 days in Rome, budget $9000")
    hotel = client.say(trip, "Paid $777 for the hotel").entries[0]
    for _ in range(40):
        state = client.say(trip, "Spent $5 on coffee").state
    assert hotel.id not in [entry.id for entry in state.budget.latest_entries]
    for text, spent in (("the hotel was actually 800", "1000"), ("delete the hotel entry", "200")):
        assert client.say(trip, text).state.budget.spent == spent
        client.undo(trip)
    assert client.say(trip, "The hotel was actually $800, not $777").state.budget.spent == "1000"
    coffee = EntryReference(id="3-1")
    correction = ExpenseCommand(operation=EXPENSE_OPERATION_CORRECT, entry=coffee, amount=Money(amount="6"))
    assert client.edit(trip, Signal(expense=correction)).state.budget.spent == "1001"
    assert {entry.id for entry in client.ledger(trip) if entry.standing == STANDING_SUPERSEDED} == {hotel.id, "3-1"}
    assert ledger_adds_up(client, trip)
