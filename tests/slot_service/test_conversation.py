from slot_service.advance import advance
from tests.slot_service.traveller import (
    Trip,
    answer,
    ask,
    budget,
    days,
    expense,
    go,
    joined,
    leave_from,
    mark,
    party,
    wish,
)
from tripgraph.v1 import state_pb2
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.slot_service_pb2 import AdvanceRequest


def test_an_empty_turn_gives_an_empty_state_with_no_language():
    state = Trip(language="").state
    assert (state.language_code, state.budget.spent, state.HasField("asked")) == ("", "0", False)


def test_names_and_currency_follow_once_the_language_is_known():
    trip = Trip(language="").edit(go("Kyoto"))
    trip.language = "zh"
    trip.say(party(2))
    assert (trip.places, trip.budget.currency) == (["京都"], "CNY")
    assert [change.key for change in trip.last.changes] == ["slot:people"]


def test_the_reply_says_what_changed_in_either_language():
    signals = [go("Kyoto"), days(4), party(2), leave_from("Shanghai"), wish("museum"), wish("food")]
    assert Trip(*signals).reply == (
        "Got it: going to Kyoto, leaving from Shanghai, 4 days, 2 people, keen on museums and local food. "
        "What is your budget?"
    )
    assert Trip(*signals, language="zh").last.statement == "好的：去京都，从上海出发，共4天，2人，偏好博物馆、美食。"


def test_changes_are_typed_and_empty_when_nothing_is_new():
    trip = Trip(party(2)).say(party(3))
    (change,) = trip.last.changes
    assert (change.kind, change.before, change.after) == (state_pb2.CHANGE_KIND_UPDATED, "2 people", "3 people")
    assert not trip.say(party(3)).last.changes


def test_missing_slots_are_asked_for_in_order_and_without_nagging():
    trip = Trip(go("Rome"))
    asked = [trip.question.key]
    for topic in ("art", "food", "park", "view", "boat", "show", "snow", "beach"):
        asked.append(trip.say(wish(topic)).question.key)
    assert asked[:3] == ["slot:duration_total", "slot:people", "slot:budget"]
    assert asked[6:] == ["", "", ""]


def test_a_budget_per_person_asks_for_the_head_count_first():
    assert Trip(budget(600, per="person")).question.key == "slot:people"


def test_an_aside_is_not_met_with_another_question():
    assert Trip(go("Rome")).say().question.text == ""


def test_something_unclear_comes_before_a_conflict_which_is_asked_next():
    trip = Trip(go("Paris", "London", "Rome"), days(2), budget(100, "adjust"))
    assert trip.question.kind == state_pb2.QUESTION_KIND_UNCLEAR
    assert "is a rush" in trip.last.statement
    assert trip.say(budget(900)).question.kind == state_pb2.QUESTION_KIND_CONFLICT


def test_a_doubt_offers_its_readings():
    doubt = Signal(doubt={"key": "slot:people", "readings": [party(4), days(4)]}, evidence={"words": "4"})
    trip = Trip(doubt)
    assert [choice.text for choice in trip.question.choices] == ["4 people", "4 days"]
    assert not trip.last.changes
    assert (trip.say(answer("2")).state.days, trip.state.people) == (4, 0)


def test_a_route_is_proposed_once_all_is_known_and_cites_both_sides_when_accepted():
    trip = Trip(go("Italy"), days(10), party(2))
    assert trip.question.kind == state_pb2.QUESTION_KIND_MISSING
    proposal = trip.say(budget(5000)).question
    assert proposal.kind == state_pb2.QUESTION_KIND_PROPOSAL
    trip.say(Signal(answer={"choice_id": "yes"}, evidence={"words": "sounds good"}))
    assert (sum(trip.stays.values()), trip.state.days, trip.state.scope.name) == (10, 10, "Italy")
    evidence = trip.state.destinations[0].evidence
    assert (evidence.words, evidence.proposal) == ("sounds good", proposal.text)


def test_a_declined_route_is_proposed_again_only_on_request():
    trip = Trip(go("Italy"), days(10), party(2), budget(5000)).say(answer("")).say(wish("art"))
    assert (trip.places, trip.question.text) == (["Italy"], "")
    assert trip.say(ask("route")).question.kind == state_pb2.QUESTION_KIND_PROPOSAL


def test_money_and_summary_inquiries_are_answered_from_the_state():
    trip = Trip(go("Rome"), budget(1000), expense("spend", 300, "hotel", "lodging"), expense("reserve", 50, "tour"))
    assert trip.say(ask("money")).last.statement == (
        "The budget is $1,000: $300 spent, $700 left, $50 pending, so $650 free to use. "
        "By category: lodging $300. Still to pay: $50 for tour."
    )
    assert trip.say(ask("summary")).last.statement == trip.last.summary
    assert "Destinations: Rome, Italy" in trip.last.summary


def test_nothing_is_said_where_the_planner_answers():
    trip = Trip(go("Rome"))
    request = AdvanceRequest(state=trip.state, signals=[ask("sights")], turn=2, answered_elsewhere=True)
    assert advance(request, trip.policy).statement == ""


def test_chat_leaves_a_locked_value_and_offers_to_unlock_it():
    trip = Trip(budget(5000)).edit(mark("slot:budget", locked=True)).say(budget(6000), party(2))
    assert (trip.budget.total, trip.state.people) == ("5000", 2)
    assert trip.question.kind == state_pb2.QUESTION_KIND_LOCKED
    assert (trip.say(answer()).budget.total, list(trip.state.annotations.locked_keys)) == ("6000", [])


def test_an_edit_may_change_a_locked_value():
    assert Trip(budget(5000), mark("slot:budget", locked=True)).edit(budget(6000)).budget.total == "6000"


def test_a_lock_holds_against_side_effects_but_not_against_a_swap_that_keeps_the_value():
    trip = Trip(go(("Rome", 3), ("Florence", 2)), mark("slot:duration_total", locked=True))
    assert trip.say(go(("Venice", 2), how="add")).places == ["Rome", "Florence"]
    assert trip.say(go("Florence", how="remove"), go("Venice")).stays == {"Rome": 3, "Venice": 2}


def test_a_locked_budget_stops_following_the_party_until_it_is_unlocked():
    trip = Trip(party(2), budget(500, per="person"), mark("slot:budget", locked=True)).say(joined(1))
    assert (trip.state.people, trip.budget.total) == (3, "1000")
    assert trip.edit(mark("slot:budget", locked=False)).budget.total == "1500"


def test_a_paused_value_leaves_the_summary_until_it_is_given_anew():
    trip = Trip(party(2)).edit(mark("slot:people", paused=True))
    assert "2 people" not in trip.last.summary
    assert "3 people" in trip.say(party(3)).last.summary


def test_a_note_gets_a_key_and_takes_its_links_and_marks_with_it():
    link = Signal(link={"link": {"source_key": "note:1-1", "target_key": "slot:goal"}})
    trip = Trip().edit(Signal(note={"note": {"text": "Buy a SIM card"}}), link, mark("note:1-1", locked=True))
    assert [change.key for change in trip.last.changes] == ["note:1-1", "lock:note:1-1", "link:note:1-1>slot:goal"]
    trip.edit(Signal(note={"note": {"key": "note:1-1"}, "remove": True}))
    assert not trip.state.annotations.ListFields()


def test_a_pin_is_moved_and_released():
    def pin(remove=False, **fields):
        return Signal(pin={"pin": {"item_id": "it/rome/colosseum", **fields}, "remove": remove})

    trip = Trip(go("Rome"), days(3)).edit(pin(day=1)).edit(pin(day=2))
    assert trip.last.statement == "Got it: pinned Colosseum to day 2."
    assert not trip.edit(pin(remove=True)).state.annotations.pins


def test_undo_and_redo_restore_the_state_and_append_to_the_ledger():
    trip = Trip(budget(900), expense("reserve", 80, "tour")).say(expense("settle", 70, "tour"))
    assert (trip.undo().budget.pending, trip.last.advanced) == ("80", False)
    assert trip.standings == ["current", "current", "undone", "bookkeeping"]
    assert trip.redo().budget.spent == "70"
    assert trip.standings == ["current", "settled", "current", "bookkeeping", "bookkeeping"]


def test_there_may_be_nothing_to_undo():
    assert Trip().undo().last.statement == "There is nothing to undo."
