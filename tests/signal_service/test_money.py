from datetime import date

import pytest

from tests.dialogues.chat import Chat
from tripgraph import keys
from tripgraph.v1.facts_pb2 import Per
from tripgraph.v1.ledger_pb2 import Category

TRIPS = {True: "Rome for 5 days, two of us, budget $3000", False: "两个人去成都5天，预算8000"}


def after(*turns):
    chat = Chat.start(date(2026, 3, 2)).say(TRIPS[turns[0].isascii()])
    for text in turns:
        chat = chat.say(text)
    return chat


def entries(chat):
    return [(entry.label, Category.Name(entry.category)[9:].lower(), entry.original.amount) for entry in chat.entries]


@pytest.mark.parametrize(
    ("text", "label", "category"),
    [
        ("paid 90 for the husky tour", "husky tour", "activities"),
        ("paid 90 for the hotel in Rome", "hotel in Rome", "lodging"),
        ("taxi to the hotel was 90", "taxi", "transport"),
        ("spent 90 on hotel parking", "parking", "transport"),
        ("museum tickets came to 90", "museum tickets", "activities"),
        ("spent 90 on pottery", "pottery", "other"),
        ("酒店附近吃饭花了90", "吃饭", "food"),
        ("打车去酒店花了90", "打车", "transport"),
        ("高铁票买好了，一共90", "高铁票", "transport"),
        ("扎染花了90", "扎染", "other"),
    ],
)
def test_an_expense_has_a_label_and_a_category(text, label, category):
    [(said, sort, amount)] = entries(after(text))
    assert (said.endswith(label), sort, amount) == (True, category, "90")


def test_a_total_is_booked_as_its_parts():
    assert entries(after("spent 100 today: 60 on dinner and 40 on a taxi")) == [
        ("dinner", "food", "60"),
        ("taxi", "transport", "40"),
    ]


@pytest.mark.parametrize(
    ("news", "question", "label"),
    [("机票买好了", "机票是多少钱？", "机票"), ("just booked the flights", "How much was that (flights)?", "flights")],
)
def test_a_purchase_without_its_price_asks_what_it_cost(news, question, label):
    asked = after(news)
    assert asked.state.asked.text == question
    assert entries(asked.say("980")) == [(label, "transport", "980")]


def test_a_purchase_that_is_booked_already_is_not_asked_about():
    assert "多少钱" not in after("机票花了1600", "机票早就买好了").reply


def test_money_held_for_a_thing_gets_its_amount_later():
    held = after("帮我扣掉酒店的钱")
    assert [(entry.label, entry.HasField("original")) for entry in held.state.budget.pending_entries] == [
        ("酒店", False)
    ]
    assert (held.say("800").state.budget.pending, held.say("800").state.budget.spent) == ("800", "0")


def test_a_cancelled_purchase_is_refunded_when_the_money_arrives():
    cancelled = after("paid 80 for the cooking class", "dinner was 50", "the class got cancelled")
    assert cancelled.state.budget.spent == "130"
    assert cancelled.say("the refund arrived").state.budget.spent == "50"


@pytest.mark.parametrize(
    ("text", "topic", "per"),
    [
        ("hotels under 150 a night", "cap_lodging", "PER_NIGHT"),
        ("no more than 150 per meal", "cap_food", "PER_MEAL"),
        ("酒店每晚不超过150", "cap_lodging", "PER_NIGHT"),
        ("住宿预算150", "cap_lodging", "PER_UNSPECIFIED"),
    ],
)
def test_a_cap_on_one_thing_is_a_limit_and_leaves_the_budget(text, topic, per):
    chat = after(text)
    [cap] = chat.state.constraints
    assert (cap.topic, cap.cap.amount, Per.Name(cap.cap_per), chat.entries) == (topic, "150", per, ())


def test_a_rates_source_is_named_once():
    first = after("paid 100 euros for dinner")
    assert "reference rate" in first.reply
    second = first.say("paid 20 euros for a taxi")
    assert ("1 EUR" in second.reply, "reference rate" in second.reply) == (True, False)


@pytest.mark.parametrize("code", ["5D41402ABC", "7f3a9c200", "HX-4821", "AB12CD3400", "4821QZ"])
def test_digits_in_a_code_are_no_amount(code):
    chat = after(f"paid for the hotel, {code}")
    assert (chat.state.budget.spent, chat.state.asked.key) == ("0", keys.SPENT)


def test_a_stated_raise_takes_the_place_of_the_one_offered():
    assert after("spent 3080 on dinner", "fine, add 500 to the budget").state.budget.total == "3500"
