import re
from collections import Counter
from itertools import takewhile

import pytest

from tripgraph import atlas
from tripgraph.atlas.sights import all_sights, sight, sights_in
from tripgraph.routes.distance import km_between
from tripgraph.tags import TAGS

PLACES = sorted({each.place_id for each in all_sights()})
HAN = re.compile("[\u4e00-\u9fff]")


def names(each):
    return (each.name_en, each.name_zh, *each.aliases)


def test_covers_many_destinations_in_china_and_beyond():
    in_china = [place for place in PLACES if place.startswith("cn/")]
    assert len(PLACES) >= 200 and 0.45 <= len(in_china) / len(PLACES) <= 0.55
    assert len(all_sights()) >= 10 * len(PLACES)
    assert [place for place in PLACES if len(sights_in(place)) < 5] == []


@pytest.mark.parametrize("place", ["cn/beijing", "cn/xian", "jp/tokyo", "fr/paris", "it/rome", "us/new-york"])
def test_a_city_for_a_long_stay_has_days_of_sights_and_something_for_everyone(place):
    sights = sights_in(place)
    assert len(sights) >= 15
    assert {"food", "family", "museum"} <= {tag for each in sights for tag in each.tags}


def test_every_destination_has_easy_sights():
    assert [place for place in PLACES if sum(each.effort == 1 for each in sights_in(place)) < 2] == []


def test_ids_are_unique_and_plain():
    assert len({each.id for each in all_sights()}) == len(all_sights())
    assert [each.id for each in all_sights() if not re.fullmatch("[a-z0-9/-]+[a-z0-9]", each.id)] == []


def test_no_name_means_two_sights_of_one_destination():
    uses = Counter((each.place_id, name.casefold()) for each in all_sights() for name in names(each))
    assert [name for name, count in uses.items() if count > 1] == []


def test_no_sight_stands_under_two_destinations():
    by_latitude = sorted(all_sights(), key=lambda each: each.latitude)
    for at, first in enumerate(by_latitude):
        for second in takewhile(lambda each, first=first: each.latitude - first.latitude < 0.01, by_latitude[at:]):
            assert first.place_id == second.place_id or km_between(first, second) > 1, (first.id, second.id)


def test_every_row_is_well_formed():
    for each in all_sights():
        assert 1 <= len(each.tags) <= 4 and each.tags <= TAGS.keys(), each.id
        assert 0.5 <= each.hours <= 12 and each.effort in {1, 2, 3}, each.id
        assert HAN.search(each.name_zh) and not HAN.search(each.name_en), each.id
        assert all(name == name.strip() for name in names(each)), each.id


def test_every_destination_is_in_the_atlas():
    assert [place for place in PLACES if atlas.load().get(place) is None] == []


def test_a_sight_is_near_its_destination_or_has_the_hours_of_a_day_trip():
    for each in all_sights():
        reach_km = 130 if each.hours >= 5 else 65
        assert km_between(each, atlas.load().get(each.place_id)) <= reach_km, each.id


def test_sights_come_best_first():
    rome = sights_in("it/rome")
    assert rome[0].name_en == "Colosseum"
    assert [each.rank for each in rome] == list(range(len(rome)))


def test_a_sight_is_found_by_id_and_named_in_either_language():
    orsay = sight("fr/paris/musee-dorsay")
    assert (orsay.name("en"), orsay.name("zh")) == ("Musée d'Orsay", "奥赛博物馆")
    assert "故宫" in sight("cn/beijing/forbidden-city").aliases


def test_an_unknown_place_or_id_gives_nothing():
    assert sights_in("xx/nowhere") == ()
    assert sight("it/rome/nothing") is None
