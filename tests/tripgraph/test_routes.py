import pytest

from tests.support.itineraries import KNEE, likes, trip_to, venue
from tripgraph import atlas, keys
from tripgraph.atlas.sights import all_sights
from tripgraph.routes import propose_route, route_of
from tripgraph.routes.distance import km_between_places
from tripgraph.routes.seasons import months_of, seasons
from tripgraph.routes.stays import known_stays
from tripgraph.v1.facts_pb2 import KeyDay
from tripgraph.v1.signal_pb2 import DESTINATION_OPERATION_REPLACE_ALL
from tripgraph.v1.state_pb2 import TripState


def proposed(state):
    (signal,) = propose_route(state).signals
    assert signal.destination.operation == DESTINATION_OPERATION_REPLACE_ALL
    return {place.id: place.days for place in signal.destination.places}


def test_a_country_becomes_its_best_cities_in_a_line():
    choice = propose_route(trip_to("it", 12))
    assert choice.id == "yes"
    assert list(proposed(trip_to("it", 12))) == ["it/rome", "it/florence", "it/venice", "it/milan"]
    assert choice.text.startswith("Rome 4 days → Florence 3 days")


def test_the_proposal_is_in_the_conversations_language():
    assert propose_route(trip_to("cn/yunnan", 7, language="zh")).text == "昆明2天 → 大理2天 → 丽江3天"


@pytest.mark.parametrize("area", ["it", "jp", "cn", "us", "cn/yunnan", "cn/sichuan", "th", "no"])
@pytest.mark.parametrize("days", [1, 2, 5, 9, 14, 40])
def test_the_days_add_up_and_no_stay_is_rushed(area, days):
    split = proposed(trip_to(area, days))
    assert sum(split.values()) == days
    assert all(atlas.load().contains(area, id) for id in split)
    assert len(split) == 1 or days / len(split) >= 1.5


@pytest.mark.parametrize(
    "state",
    [
        TripState(),
        trip_to("it"),
        trip_to("jp/kyoto", 9),
        trip_to("id/bali", 9),
        trip_to("unverified/atlantis", 4),
        trip_to("it/rome:3 it/venice:2 it/florence:2", 7),
        trip_to("it/rome:5 it/venice:5", 7),
        trip_to("it/rome it/venice", 7, paused=[keys.destination("it/venice")]),
    ],
)
def test_nothing_is_proposed_where_nothing_is_open_or_accepting_would_overwrite_something(state):
    assert propose_route(state) is None


def test_named_cities_share_the_days_and_a_detour_is_straightened():
    assert list(proposed(trip_to("it/rome it/venice it/florence", 9)).items()) == [
        ("it/rome", 4),
        ("it/florence", 3),
        ("it/venice", 2),
    ]


def test_stated_days_stand_and_the_rest_go_to_more_cities():
    split = proposed(trip_to("it/rome:3", 10, scope="it"))
    assert split["it/rome"] == 3 and sum(split.values()) == 10 and "it/florence" in split


def test_a_long_flight_or_a_limit_means_fewer_moves():
    assert len(proposed(trip_to("it", 12, origin="cn/shanghai"))) == 3
    assert len(proposed(trip_to("it", 12, constraints=[KNEE]))) == 3


def test_the_route_heeds_must_sees_wishes_altitude_and_home():
    assert "it/naples" in proposed(trip_to("it", 8, venues=[venue("it/naples/pompeii")]))
    assert "th/phuket" in proposed(trip_to("th", 7, preferences=[likes("beach")]))
    assert "cn/shangri-la" in proposed(trip_to("cn/yunnan", 14))
    assert "cn/shangri-la" not in proposed(trip_to("cn/yunnan", 14, constraints=[KNEE]))
    assert "cn/beijing" not in proposed(trip_to("cn", 14, origin="cn/beijing"))


def test_a_place_that_was_ruled_out_is_not_proposed_again():
    assert "it/venice" not in proposed(trip_to("it/rome:4 it/florence:3", 12, ruled_out_place_ids=["it/venice"]))
    assert not {"cn/chengdu", "cn/jiuzhaigou"} & set(proposed(trip_to("cn", 30, ruled_out_place_ids=["cn/sichuan"])))


@pytest.mark.parametrize("day", [1, 2, 5, 9, 12])
def test_a_key_day_finds_the_route_in_its_city(day):
    state = trip_to("it", 12, key_days=[KeyDay(topic="match", day=day, place_id="it/milan")])
    by_day = [stop.place_id for stop in route_of(state).stops for _ in range(stop.days)]
    assert by_day[day - 1] == "it/milan"


def test_every_destination_with_sights_has_a_usual_stay():
    assert set(known_stays()) == {each.place_id for each in all_sights()}


def test_distances_are_great_circles():
    assert km_between_places("cn/shanghai", "it/rome") == pytest.approx(9130, rel=0.01)
    assert km_between_places("it/rome", "unverified/atlantis") is None


def test_an_outing_in_a_country_brings_its_city_and_stays_on_the_trip():
    peru = trip_to("pe/machu-picchu", 6, scope="pe", origin="us/miami")
    assert propose_route(peru).text == "Cusco 6 days, with a day for Machu Picchu"
    assert proposed(peru) == {"pe/cusco": 6, "pe/machu-picchu": 0}


def test_a_long_flight_begins_and_ends_at_the_best_known_cities():
    first, *_, last = proposed(trip_to("cn", 14, origin="au/sydney"))
    assert {first, last} == {"cn/beijing", "cn/shanghai"}


def test_an_outing_of_one_stop_is_not_proposed_as_another():
    assert list(proposed(trip_to("pe", 8, origin="us/miami"))) == ["pe/lima", "pe/cusco"]


def test_a_place_out_of_season_is_not_proposed():
    assert "cn/kanas" in proposed(trip_to("cn/xinjiang", 14, start_date="2027-07-01"))
    assert "cn/kanas" not in proposed(trip_to("cn/xinjiang", 14, start_date="2027-01-10"))


def test_every_season_is_of_a_known_place_or_sight():
    assert [id for id in seasons() if atlas.load().get(id) is None] == []
    assert seasons()["cn/harbin/harbin-ice-and-snow-world"] == {12, 1, 2}


@pytest.mark.parametrize(
    ("fields", "months"),
    [
        ({"days": 5}, set()),
        ({"days": 5, "start_date": "9999-12-30"}, {12, 1}),
        ({"days": 5, "end_date": "2027-03-02"}, {2, 3}),
        ({"start_date": "2028-02-29", "end_date": "2028-04-01"}, {2, 3, 4}),
    ],
)
def test_a_trips_months_follow_from_either_date(fields, months):
    assert months_of(TripState(**fields)) == months


def test_a_last_stop_next_door_takes_no_day_from_the_others():
    split = proposed(trip_to("cn/chengdu cn/leshan cn/emeishan", 6, origin="cn/shanghai"))
    assert list(split.values()) == [3, 1, 2]


@pytest.mark.parametrize(("area", "best"), [("cn/hebei", "cn/chengde"), ("cn/henan", "cn/luoyang")])
def test_a_place_with_no_sights_takes_no_days_that_the_others_can_use(area, best):
    split = proposed(trip_to(area, 10, origin="cn/wuhan"))
    assert best in split and split.keys() <= known_stays().keys()
