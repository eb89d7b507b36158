import pytest

from reasoning_service.planner.guides.index import GuideIndex
from reasoning_service.planner.guides.passages import passages_of
from reasoning_service.planner.guides.terms import query_terms


def section(*headings, text="Go early."):
    return {"title": headings[-1], "headings": list(headings), "text": text}


@pytest.mark.parametrize(
    ("collection", "record", "places"),
    [
        ("guides", section("Kyoto", "Temples"), ["jp/kyoto"]),
        ("guides", section("京都攻略", "美食"), ["jp/kyoto"]),
        ("guides", section("Japan", "Where to eat in Osaka"), ["jp/osaka"]),
        ("guides", section("Kyoto", "Getting here from Tokyo"), ["jp/kyoto"]),
        ("guides", section("Kyoto", "Tokyo"), ["jp/tokyo"]),
        ("guides", section("Japan", "Temples", text="Kyoto has the best."), ["jp/kyoto"]),
        ("guides", section("Japan", "Cash"), ["jp"]),
        ("guide-kyoto", section("Buses"), ["jp/kyoto"]),
        ("guides", section("Packing"), []),
        ("guides", {"City": "Kyoto, Japan", "Name": "Buses", "Tip": "Board at the back."}, ["jp/kyoto"]),
        ("攻略", {"城市": "成都", "名称": "火锅", "内容": "点微辣"}, ["cn/chengdu"]),
        ("guides", {"place": "Zzyzxville", "text": "Bring water."}, ["unverified/zzyzxville"]),
    ],
)
def test_a_passage_knows_its_place(collection, record, places):
    (passage,) = passages_of(collection, record)
    assert list(passage.place_ids) == places


def test_a_long_section_is_cut_between_sentences_and_loses_nothing():
    text = " ".join(f"Sentence {number} is here." for number in range(200))
    passages = list(passages_of("guides", section("Kyoto", text=text)))
    assert max(len(each.text) for each in passages) <= 700
    assert " ".join(each.text for each in passages) == text


INDEX = GuideIndex(
    passage
    for record in [
        section("Kyoto", "Buses", text="Board the bus at the back and pay as you leave."),
        section("Kyoto", "Kiyomizu-dera", text="The slope up is crowded by ten."),
        section("京都", "和服", text="祇园一带可以租和服，傍晚前归还。"),
        section("Tokyo", "Buses", text="Board the bus at the front."),
        section("Japan", "Tipping", text="Nobody tips."),
        section("Packing", text="Bring a plug adapter."),
    ]
    for passage in passages_of("guides", record)
)


@pytest.mark.parametrize(
    ("question", "place", "answer"),
    [
        ("How do the buses work?", "jp/kyoto", "Board the bus at the back"),
        ("How do the buses work in Tokyo?", "jp/tokyo", "Board the bus at the front"),
        ("公交怎么坐？", "jp/kyoto", "Board the bus at the back"),
        ("哪裡可以租和服？", "jp/kyoto", "祇园"),
        ("清水寺人多吗", "jp/kyoto", "The slope"),
        ("要给小费吗", "jp/tokyo", "Nobody tips"),
        ("Do I need an adapter?", "it/rome", "Bring a plug"),
        ("Do I need an adapter?", "", "Bring a plug"),
        ("How do the buses work?", "it/rome", None),
        ("哪里可以租和服？", "jp/tokyo", None),
        ("Is the tap water safe in Kyoto?", "jp/kyoto", None),
        ('"*" OR (', "jp/kyoto", None),
    ],
)
def test_search_finds_the_places_answer_in_either_language_or_nothing(question, place, answer):
    found = [passage.text for score, passage in INDEX.search(query_terms(question), place) if score]
    assert [text.startswith(answer) for text in found] == ([True] if answer else [])
