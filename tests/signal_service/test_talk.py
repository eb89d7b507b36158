"""What the flat labels can't see of clauses, acceptance and small talk."""

from datetime import date

import pytest

from slot_service.reply.summary import summary
from tests.dialogues.chat import Chat
from tripgraph.v1.state_pb2 import TripState


def after(*turns):
    chat = Chat.start(date(2026, 3, 2))
    for turn in turns:
        chat = chat.say(turn)
    return chat


def test_a_mended_slip_stays_in_the_evidence():
    assert after("Rome", "three days no wait four days").state.evidence["days"].words == "three days no wait four days"


def test_an_accepted_proposal_cites_the_yes_and_the_proposal():
    chat = after("Rome for 2 people").say("ooh yes, go on then", "It is a big city. Shall I plan 4 days?")
    evidence = chat.state.evidence["days"]
    assert (evidence.words, evidence.proposal) == ("ooh yes", "Shall I plan 4 days?")


def test_a_yes_never_books_spending():
    chat = after("Rome for 4 days").say("sounds good", "Shall I note that you paid $300 for the hotel?")
    assert not chat.entries


@pytest.mark.parametrize("text", ["ok 7k then", "ok, lunch was 48", "总预算变成2.5万了"])
def test_money_is_no_yes_to_our_route(text):
    offered = after("Italy for 10 days, 2 people, budget $5000")
    assert "route" in offered.reply
    assert [place.name for place in offered.say(text).state.destinations] == ["Italy"]


@pytest.mark.parametrize(
    ("turns", "opening"),
    [
        (["hello"], "Hello!"),
        (["Rome for 4 days", "thanks a lot!"], "You're welcome!"),
        (["去西安玩4天", "辛苦啦，谢谢"], "不客气！"),
        (["Rome for 4 days", "what can you do?"], "I keep track of your trip"),
        (["Rome for 4 days", "thanks, make it 5 days"], "Got it: 5 days"),
        (["Rome for 4 days", "undo"], "Undone. The trip is empty again."),
    ],
)
def test_small_talk_is_answered_in_kind(turns, opening):
    assert after(*turns).reply.startswith(opening)


def test_the_summary_tells_the_words_of_two_limits_once():
    limits = [{"text": "halal only", "topic": "pork"}, {"text": "halal only", "topic": "halal", "hard": True}]
    assert summary(TripState(constraints=limits)) == "Hard limits: halal only"


def test_a_list_of_places_puts_their_regions_in_brackets():
    assert "Rome (3 days) and Naples (2 days; Italy)" in after("Rome 3 days, Naples 2 days").reply


@pytest.mark.parametrize("text", ["Where should we eat?", "有什么好吃的"])
def test_a_question_about_eating_asks_for_food(text):
    assert [signal.inquiry.tags for signal in after("Kyoto", text).signals if signal.HasField("inquiry")] == [["food"]]


def test_an_undo_takes_back_the_ruling_out_of_a_place_and_no_more():
    chat = after("Rome for 3 days", "we are 2", "skip Pisa")
    assert chat.reply.count("Pisa") == 1
    state = chat.say("undo").state
    assert (state.people, list(state.ruled_out_place_ids)) == (2, [])


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("行程发我看看", "itinerary"),
        ("帮我规划一下", "itinerary"),
        ("ok, plan my trip", "itinerary"),
        ("how are we doing on money?", "money"),
        ("钱都花在哪了", "money"),
        ("我们定了哪些", "summary"),
    ],
)
def test_a_request_for_the_plan_the_money_or_a_summary_is_told_apart(text, topic):
    assert [signal.evidence.rule for signal in after("Kyoto for 3 days", text).signals] == [f"inquiry: {topic}"]
