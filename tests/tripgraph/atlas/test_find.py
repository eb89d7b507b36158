import random
from itertools import pairwise

import pytest

from tripgraph.atlas import fold, load


def found(text):
    """The names in a text as typed, with "?" after each one that needs a cue."""
    return [text[match.start : match.end] + "?" * match.needs_cue for match in load().find(text)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("去苏州穷游", ["苏州"]),
        ("云南大理丽江", ["云南", "大理", "丽江"]),
        ("玩完成都去重庆", ["成都", "重庆"]),
        ("目的地改成都江堰", ["都江堰"]),
        ("住3晚上海再加上海南", ["上海", "海南"]),
        ("国庆日本自由行", ["日本"]),
        ("内蒙古包车", ["内蒙古"]),
        ("厦门和龙岩", ["厦门", "龙岩"]),
        ("东京都有啥好吃的", ["东京"]),
        ("从北海到北海道", ["北海", "北海道"]),
        ("从杭州市去婺源县", ["杭州市", "婺源县"]),
        ("想去東京和ＯＳＡＫＡ", ["東京", "ＯＳＡＫＡ"]),
        ("先Kyoto后大阪", ["Kyoto", "大阪"]),
        ("New York City, then Mexico City", ["New York City", "Mexico City"]),
        ("from Washington, D.C. to St. Louis", ["Washington, D.C.", "St. Louis"]),
        ("Saint Louis or Ft Lauderdale or Mt. Fuji", ["Saint Louis", "Ft Lauderdale", "Mt. Fuji"]),
        ("Xi’an, xian, Aix en Provence", ["Xi’an", "xian", "Aix en Provence"]),
        ("Paris's museums", ["Paris"]),
        ("Ma\u0301laga and Zürich", ["Ma\u0301laga", "Zürich"]),
        ("Cebu City and Nagoya City", ["Cebu City", "Nagoya City"]),
        ("nyc to L.A. via ORD", ["nyc", "L.A.", "ORD"]),
        ("the Tokyo Tower", ["Tokyo Tower"]),
        ("it is new. York is old", ["York"]),
    ],
)
def test_finds_the_longest_names(text, names):
    assert found(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "晚上海边散步",
        "把作业完成都十点了",
        "看黄河的出海口",
        "几个方案大同小异",
        "大概要多久",
        "不要太原始的地方",
        "买点东西安排一下",
        "玩一天水上乐园",
        "再加上海鲜",
        "想看日照金山",
        "延长春节假期",
        "the best of both, for us, in March",
        "we can relax by the sea with a sandwich",
        "I'd like to go somewhere with a comparison",
        "about HK$500",
        "",
    ],
)
def test_ordinary_words_are_not_places(text):
    assert found(text) == []


@pytest.mark.parametrize("name", ["Nice", "Split", "Reading", "Mobile", "turkey", "bath", "la", "SEA", "和平", "朝阳"])
def test_a_name_that_is_also_a_word_needs_a_cue(name):
    assert found(name) == [name + "?"]


@pytest.mark.parametrize("name", ["Turkey", "LA", "lisbon", "HALLSTATT", "Sedona", "乌镇", "川西", "魔都", "雪梨"])
def test_a_well_known_destination_needs_none(name):
    assert found(name) == [name]


def test_folding_drops_case_accents_width_and_traditional_forms():
    assert fold("ＫＹŌTO\u3000臺灣 Tromsø İzmir，３天") == "kyoto 台湾 tromso izmir,3天"


def test_any_text_keeps_its_length_and_gives_ordered_spans():
    chance = random.Random(3)
    pieces = [
        "上海",
        "New York",
        "St.",
        "d.c.",
        " ",
        "-",
        "'",
        "İ",
        "ß",
        "ﬁ",
        "\u0301",
        "\ud800",
        "\0",
        "😀",
        "3",
        "市",
    ]
    for _ in range(500):
        text = "".join(chance.choice([*pieces, chr(chance.randrange(0x110000))]) for _ in range(20))
        assert len(fold(text)) == len(text)
        matches = load().find(text)
        assert all(0 <= match.start < match.end <= len(text) and match.entries for match in matches)
        assert all(one.end <= following.start for one, following in pairwise(matches))


def test_every_sure_two_character_name_survives_its_neighbours():
    atlas = load()
    names = [entry.name_zh for entry in atlas.within("cn") if entry.fame >= 0.7 and len(entry.name_zh) == 2]
    sentences = ["想去#玩三天", "#出发", "改成#吧", "五一#自由行", "人在#", "#都有啥", "上海和#", "再加上#"]
    lost = [
        sentence.replace("#", name)
        for sentence in sentences
        for name in names
        if not any(match.start == sentence.index("#") for match in atlas.find(sentence.replace("#", name)))
    ]
    assert len(names) > 100
    assert lost == []
