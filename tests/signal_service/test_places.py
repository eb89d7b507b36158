"""What the flat labels of the scripts can't see: tastes, venues, key days, and how places are resolved."""

from datetime import date

import pytest

from tests.dialogues.chat import Chat

TODAY = date(2026, 3, 2)


def after(*messages):
    chat = Chat.start(TODAY)
    for message in messages:
        chat = chat.say(message)
    return chat


@pytest.mark.parametrize(
    ("text", "tastes"),
    [
        ("we love museums but hate shopping", "museum -shopping"),
        ("not really into museums, more about food and wine", "-museum food wine"),
        ("museums bore me", "-museum"),
        ("no museums, churches or shopping", "-museum -temple -shopping"),
        ("less shopping, more history", "-shopping history"),
        ("I don't want to see museums", "-museum"),
        ("my wife loves art", "art"),
        ("we're history buffs", "history"),
        ("beaches, hiking, wine", "beach hiking wine"),
        ("I can't wait to try the food", "food"),
        ("nothing fancy, a hostel is fine", "hostel"),
        ("we don't need a luxury hotel", "-luxury"),
        ("we'd like a hotel with a pool near the station", "pool central"),
        ("nothing too packed, and avoid the crowds", "slow_pace quiet_spots"),
        ("Kids are 6 and 9", "family"),
        ("I don't mind hiking", ""),
        ("I had coffee this morning", ""),
        ("I work at a museum", ""),
        ("are the museums free?", ""),
        ("喜欢历史和美食，不喜欢逛街", "history food -shopping"),
        ("对博物馆没兴趣", "-museum"),
        ("博物馆就算了，多安排点吃的", "-museum food"),
        ("不想爬山不想购物就想吃火锅", "-hiking -shopping hotpot"),
        ("不想去博物馆、寺庙", "-museum -temple"),
        ("不用住五星，民宿就好", "-luxury guesthouse"),
        ("最好有早餐和停车场", "breakfast parking"),
        ("不要太累，想去人少的地方", "slow_pace quiet_spots"),
        ("孩子对动物特别感兴趣", "wildlife"),
        ("刚吃完火锅", ""),
        ("我家楼下开了个咖啡店", ""),
    ],
)
def test_a_theme_is_liked_or_avoided_by_the_nearest_word_that_tells(text, tastes):
    wishes = after("Rome", text).state.preferences
    assert {"-" * wish.avoid + wish.topic for wish in wishes} == set(tastes.split())


@pytest.mark.parametrize("text", ["actually forget the hiking", "I've gone off hiking, skip it", "徒步就不去了"])
def test_a_wish_is_taken_back(text):
    assert not after("Rome", "I love hiking", text).state.preferences


def test_one_class_of_lodging_ends_another():
    wishes = after("Rome", "we want a luxury hotel", "actually a hostel is fine").state.preferences
    assert [wish.topic for wish in wishes] == ["hostel"]


@pytest.mark.parametrize(("text", "strenuous"), [("we want to go hiking", True), ("some easy hikes please", False)])
def test_an_activity_is_strenuous_unless_it_is_called_gentle(text, strenuous):
    assert [wish.strenuous for wish in after("Rome", text).state.preferences] == [strenuous]


@pytest.mark.parametrize(
    ("city", "text", "venues"),
    [
        ("Rome", "The Colosseum is a must", "colosseum"),
        ("Rome", "add the Pantheon and the Trevi Fountain", "pantheon trevi-fountain"),
        ("Rome", "we've already seen the Colosseum so skip it", "-colosseum"),
        ("Rome", "Vatican Museums yes, Colosseum no", "vatican-museums -colosseum"),
        ("Rome", "is the Colosseum open on Monday?", ""),
        ("Rome", "the Colosseum is huge", ""),
        ("Rome", "a hotel near the Pantheon", ""),
        ("Rome", "I want to see the Eiffel Tower someday", ""),
        ("成都", "宽窄巷子和锦里都想去，熊猫基地不去", "kuanzhai-alley jinli-street -chengdu-panda-base"),
        ("成都", "锦里去过了，不用去了", "-jinli-street"),
        ("成都", "武侯祠门票多少钱", ""),
        ("Paris", "we want to see Versailles and Disneyland", "palace-of-versailles disneyland-paris"),
        ("北京", "想去环球影城", "universal-studios-beijing"),
        ("Rome", "we want to see Disneyland", ""),
        ("武汉", "想去东湖和黄鹤楼", "wuhan-east-lake yellow-crane-tower"),
    ],
)
def test_a_venue_is_wanted_or_refused_under_its_city(city, text, venues):
    state = after(city, text).state
    assert {"-" * venue.refused + venue.id.rpartition("/")[2] for venue in state.venues} == set(venues.split())
    assert [place.said for place in state.destinations] == [city]


@pytest.mark.parametrize(
    ("text", "cities"),
    [("想去故宫和长城，不去颐和园", ["cn/beijing"]), ("去上海迪士尼，再去杭州", ["cn/shanghai", "cn/hangzhou"])],
)
def test_a_venue_sets_its_city_when_it_opens_the_trip(text, cities):
    state = after(text).state
    assert [place.id for place in state.destinations] == cities
    assert state.venues[0].place_id == cities[0]


@pytest.mark.parametrize(
    ("messages", "days"),
    [
        (["we have tickets for the match at San Siro on May 5"], [("match", "2026-05-05")]),
        (["my talk is on day 2"], [("talk", 2)]),
        (["it's my wife's birthday on May 6"], [("birthday", "2026-05-06")]),
        (["the wedding is on the 6th", "the wedding moved to the 7th"], [("wedding", "2026-05-07")]),
        (["the wedding is on the 6th", "the wedding is off"], []),
        (["I have a dentist appointment tomorrow"], []),
        (["5号晚上有演唱会"], [("concert", "2026-05-05")]),
        (["5号有演唱会", "演唱会取消了"], []),
        (["明天我要开会，晚点回你"], []),
    ],
)
def test_an_event_makes_a_key_day_and_leaves_the_dates(messages, days):
    state = after("Milan May 3-8", *messages).state
    assert [(day.topic, day.date or day.day) for day in state.key_days] == days
    assert (state.start_date, state.end_date) == ("2026-05-03", "2026-05-08")


@pytest.mark.parametrize(
    ("messages", "place_id"),
    [
        (["a weekend in Portland"], "us/portland"),
        (["a weekend in Portland, Maine"], "us/portland-maine"),
        (["a week in Maine", "Portland is a must"], "us/portland-maine"),
        (["ten days in Portugal", "Lagos is a must"], "pt/lagos"),
        (["going to Barcelna"], "es/barcelona"),
        (["想去平遥古城"], "cn/pingyao"),
        (["we're heading to munising for a week"], "us/michigan/munising"),
        (["Ely, Minnesota, for a week"], "us/minnesota/ely"),
        (["we're heading to zorbleton for a week"], "unverified/zorbleton"),
        (["going to lafayette for mardi gras"], "us/lafayette"),
    ],
)
def test_a_name_is_resolved_by_its_context_then_by_fame(messages, place_id):
    assert [place.id for place in after(*messages).state.destinations] == [place_id]


def test_a_place_outside_the_atlas_is_kept_as_typed_and_known_again():
    chat = after("Oslo 2 days, Vestbyhavn 3 days")
    assert [(place.said, place.unverified) for place in chat.state.destinations][1] == ("Vestbyhavn", True)
    assert [place.said for place in chat.say("drop vestbyhavn").state.destinations] == ["Oslo"]


def test_a_refused_place_that_the_trip_lacks_is_ruled_out():
    chat = after("a week in Rome", "skip Pisa")
    assert chat.state.ruled_out_place_ids == ["it/pisa"]
    assert "isn't in the trip" in chat.reply


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("move a day from Rome to Florence", [3, 4, 2]),
        ("three days each", [3, 3, 3]),
        ("skip Pisa and give its days to Rome", [6, 3]),
        ("Rome少待一天，匀给Pisa", [3, 3, 3]),
    ],
)
def test_days_are_shared_out_anew(text, days):
    state = after("Rome 4 days, Florence 3 days, Pisa 2 days", text).state
    assert [place.days for place in state.destinations] == days


def test_the_focus_is_the_destination_last_named():
    chat = after("Rome, Florence and Venice", "is Florence walkable?")
    assert chat.state.focus.id == "it/florence"
    assert chat.say("Naples has the best pizza").state.focus.id == "it/florence"
