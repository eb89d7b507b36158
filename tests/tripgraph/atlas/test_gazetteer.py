from collections import Counter

import pytest

from tripgraph.atlas import WELL_KNOWN, load
from tripgraph.atlas.sights import all_sights

CONTINENTS = ["europe", "asia", "africa", "north-america", "south-america", "oceania", "antarctica"]


@pytest.fixture(scope="module")
def places():
    return {entry for continent in CONTINENTS for entry in load().within(continent)}


@pytest.mark.parametrize(
    ("id", "spellings"),
    [
        ("jp", "Japan,日本"),
        ("jp/kyoto", "Kyoto,Kyōto,京都,京都市,京都府"),
        ("cn/yunnan", "云南,雲南省,Yunnan Province"),
        ("cn/beijing", "北京,北京市,帝都,Peking,PEK"),
        ("cn/dali", "大理,大理市,大理州,大理白族自治州"),
        ("cn/xishuangbanna", "西双版纳,版纳"),
        ("cn/suzhou", "苏州,Suzhou"),
        ("cn/suzhou-anhui", "宿州"),
        ("cn/dezhou", "德州"),
        ("id/bali", "Bali,巴厘岛,峇里島"),
        ("it/venice", "Venice,Venezia,威尼斯"),
        ("us/new-york", "New York,new york city,NYC,the Big Apple,JFK,纽约"),
        ("us/washington", "Washington,Washington D.C.,DC"),
        ("us/portland", "Portland"),
        ("us/chicago", "Chi-town,ORD"),
        ("us/oregon", "Oregon,OR,俄勒冈州"),
        ("us/yellowstone-national-park", "Yellowstone,黄石公园"),
        ("ae/dubai", "迪拜,杜拜"),
        ("nl", "the Netherlands,Holland"),
        ("hk", "Hong Kong,hongkong,香港"),
    ],
)
def test_every_spelling_leads_first_to_the_likeliest_place(id, spellings):
    assert {load().named(name)[0].id for name in spellings.split(",")} == {id}


def test_other_readings_are_kept():
    assert [entry.id for entry in load().named("Portland")][:2] == ["us/portland", "us/portland-maine"]
    assert {entry.id for entry in load().named("Georgia")} >= {"ge", "us/georgia"}
    assert "us/texas" in {entry.id for entry in load().named("德州")}


@pytest.mark.parametrize(
    "name", ["北京", "新加坡", "香港", "京都", "首尔", "迪拜", "大理", "西双版纳", "黄山", "张家界"]
)
def test_one_real_place_has_one_id(name):
    assert [entry.kind for entry in load().named(name) if entry.kind != "venue"] == ["city"]


def test_unknown_names_and_ids_give_nothing():
    atlas = load()
    assert atlas.get("xx/nowhere") is None
    assert atlas.named("Xyzzyville") == atlas.named("") == atlas.ancestors("xx") == atlas.within("xx") == ()
    assert not atlas.contains("jp", "xx")


def test_ancestors_run_from_the_nearest_to_the_country():
    assert [entry.id for entry in load().ancestors("cn/yangshuo")] == ["cn/guilin", "cn/guangxi", "cn"]


@pytest.mark.parametrize(
    ("id", "english", "chinese"), [("hk", "Hong Kong", "香港"), ("mo", "Macau", "澳门"), ("tw", "Taiwan", "台湾")]
)
def test_hong_kong_macau_and_taiwan_go_by_their_plain_names(id, english, chinese):
    assert (load().full_name(id, "en"), load().full_name(id, "zh")) == (english, chinese)


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("Japan", "Kyoto"),
        ("Kansai", "Kyoto"),
        ("Kansai", "Uji"),
        ("Europe", "Paris"),
        ("Europe", "Scandinavia"),
        ("Bali", "Ubud"),
        ("Tuscany", "Florence"),
        ("Amalfi Coast", "Positano"),
        ("Oahu", "Honolulu"),
        ("New England", "Boston"),
        ("川西", "稻城亚丁"),
        ("北疆", "喀纳斯"),
        ("东南亚", "清迈"),
        ("Italy", "Colosseum"),
    ],
)
def test_places_lie_in_their_countries_and_travel_regions(outer, inner):
    outer_id, inner_id = (load().named(name)[0].id for name in (outer, inner))
    assert load().contains(outer_id, inner_id)
    assert not load().contains(inner_id, outer_id)


def test_neighbouring_destinations_do_not_contain_each_other():
    assert not load().contains("vn/da-nang", "vn/hoi-an")
    assert not load().contains("jp/kansai", "jp/tokyo")


def test_within_lists_the_most_famous_first_and_no_venues():
    inside = load().within("jp/kansai")
    assert [entry.id for entry in inside[:3]] == ["jp/kyoto", "jp/osaka", "jp/nara"]
    assert all(entry.kind != "venue" for entry in inside)


@pytest.mark.parametrize(
    ("id", "language", "name"),
    [
        ("us/portland", "en", "Portland, Oregon, United States"),
        ("jp/kyoto", "zh", "日本京都"),
        ("it/florence", "en", "Florence, Italy"),
        ("cn/yangshuo", "zh", "中国广西阳朔"),
        ("jp/tokyo/tokyo-tower", "zh", "日本东京塔"),
    ],
)
def test_full_names(id, language, name):
    assert load().full_name(id, language) == name


@pytest.mark.parametrize(
    ("typed", "id"),
    [("Barcelna", "es/barcelona"), ("Tokio", "jp/tokyo"), ("Lodnon", "gb/london"), ("西双板纳", "cn/xishuangbanna")],
)
def test_a_typo_leads_to_a_well_known_place(typed, id):
    assert load().near_miss(typed).id == id


@pytest.mark.parametrize("typed", ["home", "Harris", "somewhere", "苏洲穷", "", "parks", "trail", "dinner", "Parts"])
def test_other_words_are_no_typos(typed):
    assert load().near_miss(typed) is None


def test_every_sight_is_a_venue_under_its_destination():
    for sight in all_sights():
        venue = load().get(sight.id)
        assert venue is not None, f"{sight.place_id} is not in the atlas"
        assert (venue.kind, venue.parent_id) == ("venue", sight.place_id)
        assert venue in load().named(sight.name_zh)


def test_a_sight_that_is_also_a_destination_keeps_both_readings():
    assert [entry.kind for entry in load().named("鼓浪屿")] == ["island", "venue"]


def test_the_atlas_covers_the_world_and_all_of_china(places):
    kinds = Counter(entry.kind for entry in places)
    assert kinds["country"] > 230 and kinds["region"] > 2000 and kinds["island"] + kinds["scenic"] > 500
    assert len(load().within("cn")) > 3200


def test_every_place_is_sound(places):
    for entry in places:
        assert -90 <= entry.latitude <= 90 and -180 <= entry.longitude <= 180 and 0 < entry.fame <= 1
        assert entry.id.isascii() and not entry.id.endswith(("/", "-"))
        assert not load().contains(entry.id, entry.id)


def test_every_well_known_place_is_found_by_both_its_names(places):
    for entry in (entry for entry in places if entry.fame >= WELL_KNOWN):
        assert entry.name_zh != entry.name_en
        for name in (entry.name_en, entry.name_zh):
            assert entry in load().named(name)
