"""What the flat labels can't see of the party and its limits: their words, topics and firmness."""

from datetime import date

import pytest

from tests.dialogues.chat import Chat


def after(*messages):
    chat = Chat.start(date(2026, 3, 2))
    for message in messages:
        chat = chat.say(message)
    return chat.state


@pytest.mark.parametrize(
    ("message", "texts"),
    [
        ("I'm vegetarian and my dad has a bad knee", ["I'm vegetarian", "my dad has a bad knee"]),
        ("I'm vegan and allergic to nuts", ["I'm vegan", "allergic to nuts"]),
        ("Rome for 4 days, and I don't speak Italian", ["I don't speak Italian"]),
        ("oh and also she uses a wheelchair", ["she uses a wheelchair"]),
        ("I'm allergic to peanuts and shellfish", ["I'm allergic to peanuts", "I'm allergic to shellfish"]),
        ("we don't eat pork or beef", ["we don't eat pork", "we don't eat beef"]),
        ("my mom has a bad knee so she can't walk far", ["my mom has a bad knee"]),
        ("I'm 20 weeks pregnant", ["I'm 20 weeks pregnant"]),
        ("going to Rome with my diabetic father", ["diabetic father"]),
        ("我吃素我爸膝盖不好", ["我吃素", "我爸膝盖不好"]),
        ("我妈有高血压和糖尿病", ["我妈有高血压", "糖尿病"]),
        ("对了我对花生和海鲜过敏", ["我对花生过敏", "我对海鲜过敏"]),
        ("想去成都玩3天不吃辣预算3000", ["不吃辣"]),
        ("从上海去北京我妈坐轮椅玩五天", ["我妈坐轮椅"]),
    ],
)
def test_each_limit_carries_its_own_words(message, texts):
    limits = after(message).constraints
    assert [limit.text for limit in limits] == texts
    assert all(message[limit.evidence.start : limit.evidence.end] == limit.evidence.words for limit in limits)


@pytest.mark.parametrize(
    ("message", "firmness"),
    [
        ("I have mild asthma", {"asthma": True}),
        ("I'm vegetarian", {"vegetarian": True}),
        ("I'm mostly vegetarian", {"vegetarian": False}),
        ("no early flights if possible", {"no_early_start": False}),
        ("no red-eyes, that's non-negotiable", {"no_overnight": True}),
        ("I'd prefer no layovers and strictly no pork", {"direct": False, "no_pork": True}),
        ("尽量少走路", {"walking": False}),
        ("一点辣都不能吃", {"no_spice": True}),
        ("不太能吃辣", {"no_spice": False}),
        ("不吃香菜和猪肉", {"no_coriander": False, "no_pork": True}),
    ],
)
def test_a_limit_is_hard_by_its_nature_or_its_wording(message, firmness):
    assert {limit.topic: limit.hard for limit in after(message).constraints} == firmness


@pytest.mark.parametrize(
    ("stated", "lifted", "left"),
    [
        ("I'm allergic to eggs and nuts", "turns out I'm not allergic to eggs", ["allergy_nut"]),
        ("I'm vegetarian and I can't eat spicy food", "spicy is fine now", ["vegetarian"]),
        ("I have asthma and a nut allergy", "forget the asthma", ["allergy_nut"]),
        ("I have a bad knee and dad uses a wheelchair", "my knee is fine now", ["wheelchair"]),
        ("我不吃辣，也不吃香菜", "现在能吃辣了", ["no_coriander"]),
    ],
)
def test_lifting_one_limit_leaves_the_others_of_its_kind(stated, lifted, left):
    assert [limit.topic for limit in after(stated, lifted).constraints] == left


@pytest.mark.parametrize(
    ("messages", "conflict"),
    [
        (["my dad has a bad knee", "we want to do some serious hiking"], "mobility_scenic_conflict"),
        (["我有心脏病", "想去爬山"], "mobility_scenic_conflict"),
        (["Rome for 3 days", "I'm vegan, diabetic and use a wheelchair"], "too_many_hard_constraints"),
    ],
)
def test_limits_as_typed_raise_their_conflict(messages, conflict):
    assert [each.id for each in after(*messages).conflicts] == [conflict]


def test_the_head_count_cites_the_list_behind_it():
    assert after("Rome in May, me and my two sisters, 5 days").evidence["people"].words == "me and my two sisters"


def test_a_join_with_no_count_to_add_to_is_asked_about():
    state = after("we're going to Rome", "two more people are joining us")
    assert not state.HasField("people")
    assert "How many" in state.asked.text


def test_words_that_make_limits_of_two_kinds_count_once_toward_too_many():
    assert not after("去西安3天", "只能吃清真", "我有哮喘").conflicts
