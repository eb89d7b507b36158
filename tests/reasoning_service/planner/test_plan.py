import pytest

from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.trip import Trip
from tests.support.itineraries import KNEE, WHEELCHAIR, likes, trip_to, venue
from tripgraph import keys
from tripgraph.atlas.sights import sight, sights_in
from tripgraph.v1.annotations_pb2 import Pin
from tripgraph.v1.facts_pb2 import KeyDay, Venue
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_SIGHT, ITEM_KIND_TRAVEL
from tripgraph.v1.ledger_pb2 import Budget
from tripgraph.v1.state_pb2 import TripState

COLOSSEUM, FORUM = "it/rome/colosseum", "it/rome/roman-forum-and-palatine-hill"
VALLEY, HUANGLONG = "cn/jiuzhaigou/jiuzhaigou-valley", "cn/jiuzhaigou/huanglong"
VATICAN, UFFIZI = "it/rome/vatican-museums", "it/florence/uffizi-gallery"


def plan(*arguments, **fields):
    return plan_by_rule(Trip.of(trip_to(*arguments, **fields)))


def sights(day):
    return [item for item in day.items if item.kind == ITEM_KIND_SIGHT]


def day_of(itinerary):
    return {item.id: day.day for day in itinerary.days for item in day.items}


def hours(day):
    return sum(item.hours for item in sights(day))


def causes(itinerary):
    return [problem.cause for problem in itinerary.problems]


def test_no_destination_gives_no_days():
    assert not plan_by_rule(Trip.of(TripState(days=5))).days


def test_italy_from_shanghai_with_a_bad_knee():
    budget = Budget(currency="CNY", total="100000", available="60005")
    italy = plan("it", 12, origin="cn/shanghai", people=5, constraints=[KNEE], start_date="2027-04-10", budget=budget)
    assert (italy.days[0].date, italy.days[-1].date) == ("2027-04-10", "2027-04-21")
    assert [item.name for day in italy.days for item in day.items if item.kind == ITEM_KIND_TRAVEL] == [
        "Shanghai → Rome",
        "Rome → Florence",
        "Florence → Venice",
        "Venice → Shanghai",
    ]
    assert "9,100 km" in italy.days[0].items[0].note
    assert [day.day for day in italy.days if not sights(day)] == [1, 12]
    assert max(map(hours, italy.days)) <= 5.5
    assert {COLOSSEUM, VATICAN, UFFIZI} <= day_of(italy).keys() and FORUM not in day_of(italy)
    assert any("Roman Forum" in note for note in italy.notes)
    assert (italy.daily_allowance.amount, italy.daily_allowance.currency) == ("5000", "CNY")
    assert italy.proposal.id == "yes" and not italy.problems


def test_beijing_with_children_has_the_wall_once_and_something_for_them():
    beijing = plan("cn/beijing", 5, language="zh", origin="cn/shanghai", preferences=[likes("family")])
    names = [item.name for day in beijing.days for item in sights(day)]
    assert "故宫博物院" in names and sum("长城" in name for name in names) == 1
    assert any("亲子" in item.tags for day in beijing.days for item in day.items)
    assert all(hours(day) <= 6.5 or len(sights(day)) == 1 for day in beijing.days)


def test_a_wish_to_go_slowly_shortens_the_days():
    assert max(map(hours, plan("it/rome", 3, preferences=[likes("slow_pace")]).days)) <= 6.5
    assert max(map(hours, plan("it/rome", 3).days)) > 6.5


def test_neighbours_share_a_day():
    days = day_of(plan("it/rome", 4))
    assert days[VATICAN] == days["it/rome/st-peters-basilica"] != days[COLOSSEUM] == days[FORUM]


def test_sights_are_spread_over_a_long_stay():
    loads = [hours(day) for day in plan("it/rome", 7).days]
    assert min(loads) >= 2 and max(loads) <= 6  # packed from the front, five days would hold them all


def test_museums_avoid_monday():
    monday = plan("it/florence", 3, start_date="2027-04-12").days[0]
    assert sights(monday) and not any("museums" in item.tags for item in monday.items)


def test_likes_are_planned_and_dislikes_are_not():
    def tagged(tag, *preferences):
        return sum(tag in sight(id).tags for id in day_of(plan("it/rome", 2, preferences=preferences)))

    assert tagged("food", likes("food")) > tagged("food")
    assert tagged("museum", likes("museum", avoid=True)) == 0 < tagged("museum")


def test_a_wheelchair_meets_stairs_at_most_once_a_day_and_is_told():
    for day in plan("it/rome", 4, constraints=[WHEELCHAIR]).days:
        harder = [item for item in sights(day) if item.effort > 1]
        assert len(harder) <= 1 and all(item.effort == 2 and "step-free" in item.note for item in harder)


def test_an_unknown_place_is_left_open_and_says_so():
    days = plan("unverified/atlantis", 2).days
    assert [(len(day.items), day.note) for day in days] == [(0, "Left open: I know no sights in Atlantis.")] * 2


def test_days_are_left_open_once_the_sights_run_out():
    last = plan("it/pisa", 9).days[-1]
    assert not last.items and "nothing more in Pisa" in last.note


def test_a_trip_without_a_length_assumes_the_usual_stay():
    kyoto = plan("jp/kyoto")
    assert len(kyoto.days) == 3 and kyoto.proposal.text == "Kyoto 3 days"


def test_must_sees_are_in_and_refusals_are_out():
    own = Venue(id="unverified/aunt", name="Aunt Rosa's bakery", place_id="it/rome", unverified=True)
    rome = plan("it/rome", 2, venues=[venue("it/rome/stadio-olimpico"), venue(COLOSSEUM, refused=True), own])
    assert "it/rome/stadio-olimpico" in day_of(rome) and COLOSSEUM not in day_of(rome)
    assert [item.name for day in rome.days for item in day.items if item.unverified] == ["Aunt Rosa's bakery"]


def test_a_must_see_in_the_next_town_is_a_day_trip():
    tower = "it/pisa/leaning-tower-of-pisa"
    florence = plan("it/florence", 3, venues=[venue(tower)])
    (item,) = florence.days[day_of(florence)[tower] - 1].items
    assert item.hours >= 5 and "km out" in item.note


@pytest.mark.parametrize(
    ("places", "days", "base", "seen"),
    [
        ("fr/paris:5 fr/versailles", 5, "fr/paris", "fr/paris/palace-of-versailles"),
        ("fr/paris fr/versailles", 7, "fr/paris", "fr/paris/palace-of-versailles"),
        ("cn/xining cn/qinghai-lake", 5, "cn/xining", "cn/xining/qinghai-lake"),
        ("cn/huangshan cn/hongcun", 5, "cn/huangshan", "cn/huangshan/hongcun"),
        ("it/florence:4 it/pisa", 4, "it/florence", "it/pisa/leaning-tower-of-pisa"),
    ],
)
def test_a_named_place_nearby_with_no_days_is_a_day_trip(places, days, base, seen):
    itinerary = plan(places, days, origin="gb/london")
    assert {day.place_id for day in itinerary.days} == {base} and not itinerary.problems
    assert any(f"on day {day_of(itinerary)[seen]}." in note for note in itinerary.notes)


def test_a_day_trip_names_its_town():
    beijing = plan("cn/beijing:5 cn/tianjin", 5, language="zh")
    assert sum("天津" in item.name for day in beijing.days for item in day.items) == 1


def test_a_greater_place_is_no_day_trip_from_a_lesser():
    assert "it/florence" in {day.place_id for day in plan("it/pisa:4 it/florence", 4).days}


def test_a_far_place_with_no_spare_day_gets_time_to_be_seen():
    sichuan = plan("cn/chengdu:5 cn/jiuzhaigou", 5, origin="cn/hangzhou")
    assert sights_in("cn/jiuzhaigou")[0].id in day_of(sichuan)
    assert causes(sichuan) == ["segments_exceed_total"]


def test_a_place_comes_before_a_trip_out_of_it_and_the_loser_is_named():
    short = plan("cn/jiuzhaigou cn/huanglong", 3, origin="cn/shanghai", language="zh")
    assert day_of(short)[VALLEY] == 2 and causes(short) == ["no_room"] and "黄龙" in short.problems[0].text


def test_a_must_see_shares_a_day_with_a_short_journey_only_as_a_last_resort():
    short, longer = (plan("cn/jiuzhaigou cn/huanglong", days, origin="cn/chengdu") for days in (3, 4))
    assert day_of(short)[VALLEY] == 2 and not short.problems
    assert "A long day" in short.days[day_of(short)[HUANGLONG] - 1].note
    assert {day_of(longer)[VALLEY], day_of(longer)[HUANGLONG]} == {2, 3}


def test_a_weekend_holds_its_theme_park_unless_the_pace_is_slow():
    weekend = {"origin": "cn/hangzhou", "venues": [venue("cn/shanghai/shanghai-disneyland")]}
    assert causes(plan("cn/shanghai", 2, **weekend)) == []
    assert causes(plan("cn/shanghai", 2, preferences=[likes("slow_pace")], **weekend)) == ["no_room"]


@pytest.mark.parametrize(
    ("places", "days", "fields", "cause", "name"),
    [
        ("cn/huangshan", 2, {"origin": "cn/shanghai"}, "no_room", "Yellow Mountain"),
        ("cn/huangshan", 4, {"constraints": [KNEE]}, "mobility_scenic_conflict", "Yellow Mountain"),
        ("fr/paris fr/versailles", 3, {"origin": "cn/shanghai"}, "place_unseen", "Paris"),
        ("it/rome", 2, {"origin": "cn/shanghai"}, "place_unseen", "Rome"),
        ("gb/ludlow", 2, {"origin": "cn/shanghai"}, "place_unseen", "Ludlow"),
    ],
)
def test_a_named_place_is_never_left_out_in_silence(places, days, fields, cause, name):
    (problem,) = plan(places, days, **fields).problems
    assert problem.cause == cause and name in problem.text


def test_a_named_mountain_outranks_a_dislike_but_not_a_refusal():
    mountain = sights_in("cn/huangshan")[0].id
    assert mountain in day_of(plan("cn/huangshan", 3, preferences=[likes("mountain", avoid=True)]))
    refused = plan("cn/huangshan", 3, venues=[venue(mountain, refused=True)])
    assert mountain not in day_of(refused) and not refused.problems


def test_a_long_sight_in_town_may_follow_a_short_journey():
    assert day_of(plan("cn/wuzhen:1 cn/hangzhou:2", 3, origin="cn/shanghai"))["cn/wuzhen/wuzhen-xizha"] == 1


def test_a_sight_out_of_season_is_left_out_and_named_unless_it_is_asked_for():
    ice = "cn/harbin/harbin-ice-and-snow-world"
    summer = plan("cn/harbin", 3, start_date="2027-07-05")
    assert ice not in day_of(summer) and "Left out as out of season: Harbin Ice and Snow World." in summer.notes
    assert ice in day_of(plan("cn/harbin", 3, start_date="2027-01-05")) and ice in day_of(plan("cn/harbin", 3))
    asked = plan("cn/harbin", 3, start_date="2027-07-05", venues=[venue(ice)])
    assert "Out of season" in next(item.note for day in asked.days for item in day.items if item.id == ice)


def test_a_named_place_out_of_season_stays_with_a_warning():
    assert any("off season in Kanas" in note for note in plan("cn/kanas", 3, end_date="2027-01-05").notes)


def test_an_outing_waits_for_a_whole_day():
    assert day_of(plan("cn/emeishan", 3, origin="cn/leshan"))["cn/emeishan/golden-summit"] == 2


def test_one_tower_with_a_view_is_enough():
    assert sum(id.endswith("-tower") for id in day_of(plan("cn/shanghai", 6))) == 1


def test_a_hot_spring_ends_the_day():
    days = [sights(day) for day in plan("jp/hakone", 2, preferences=[likes("hot_spring")]).days]
    (bathing,) = (items for items in days if any("hot springs" in item.tags for item in items))
    assert len(bathing) > 1 and "hot springs" in bathing[-1].tags


@pytest.mark.parametrize(
    ("area", "days"), [("cn/sichuan", 5), ("cn/shandong", 5), ("cn/gansu", 7), ("cn/zhejiang", 10)]
)
def test_a_proposed_stop_has_time_for_its_best_sight(area, days):
    itinerary = plan(area, days, origin="cn/wuhan")
    assert {sights_in(day.place_id)[0].id for day in itinerary.days} <= day_of(itinerary).keys()


def test_the_allowance_for_each_person_says_that_it_is_a_days():
    notes = plan("it/rome", 3, people=2, budget=Budget(currency="EUR", total="900", available="900")).notes
    assert any("€150 a person a day" in note for note in notes)


def test_a_key_day_is_on_its_date_and_its_venue_is_not_seen_twice():
    match = KeyDay(topic="match", text="derby", date="2027-04-11", place_id="it/milan", venue_id="it/milan/san-siro")
    milan = plan("it/milan", 9, start_date="2027-04-10", key_days=[match], venues=[venue(match.venue_id)])
    assert [(item.name, item.note) for item in milan.days[1].items] == [("derby", "At San Siro.")]
    assert match.venue_id not in day_of(milan) and not milan.problems


def test_a_tower_that_holds_a_key_day_is_not_seen_again():
    dinner = KeyDay(topic="dinner", day=2, place_id="fr/paris", venue_id="fr/paris/eiffel-tower")
    assert dinner.venue_id not in day_of(plan("fr/paris", 4, key_days=[dinner]))


def test_pins_move_add_and_drop_items():
    pins = [
        Pin(item_id=COLOSSEUM, day=3),
        Pin(item_id=VATICAN, dropped=True),
        Pin(item_id="own-1", name="Lunch with Anna", day=1),
        Pin(item_id="jp/kyoto/kinkaku-ji", place_id="jp/kyoto", day=2),
    ]
    rome = plan("it/rome", 3, pins=pins)
    assert {item.id: day.day for day in rome.days for item in day.items if item.pinned} == {COLOSSEUM: 3, "own-1": 1}
    assert VATICAN not in day_of(rome) and not rome.problems


def test_a_sight_pinned_to_the_day_of_leaving_comes_before_the_journey():
    moving = plan("it/rome:2 it/florence:2", 4, pins=[Pin(item_id=COLOSSEUM, day=3)]).days[2]
    assert [item.name for item in moving.items[:2]] == ["Colosseum", "Rome → Florence"]


def test_a_pin_outranks_a_limit_with_a_warning():
    rome = plan("it/rome", 3, constraints=[KNEE], pins=[Pin(item_id=FORUM, day=2)])
    assert "against your limit" in next(item.note for item in rome.days[1].items if item.id == FORUM)


def test_what_is_paused_is_ignored():
    paused = [keys.constraint(KNEE), keys.destination("it/milan"), keys.BUDGET]
    budget = Budget(currency="EUR", total="900", available="900")
    rome = plan("it/rome it/milan", 4, constraints=[KNEE], budget=budget, paused=paused)
    assert FORUM in day_of(rome) and {day.place_id for day in rome.days} == {"it/rome"}
    assert not rome.HasField("daily_allowance")


@pytest.mark.parametrize(
    ("cause", "places", "days", "fields"),
    [
        ("mobility_scenic_conflict", "it/rome", 3, {"constraints": [KNEE], "venues": [venue(FORUM)]}),
        ("off_route", "it/rome", 3, {"venues": [venue("fr/paris/louvre-museum")]}),
        ("no_room", "it/rome", 1, {"origin": "cn/shanghai", "venues": [venue(COLOSSEUM)]}),
        ("segments_exceed_total", "it/rome:4 it/florence:4", 5, {}),
        ("duration_destination_density", "it/rome it/florence it/venice", 2, {}),
        ("key_day_outside_trip", "it/rome", 3, {"key_days": [KeyDay(topic="talk", day=5)]}),
        ("key_day_undated", "it/rome", 3, {"key_days": [KeyDay(topic="talk", date="2027-05-01")]}),
        ("key_day_elsewhere", "it/rome", 3, {"key_days": [KeyDay(topic="talk", day=2, place_id="it/milan")]}),
        ("pin_outside_trip", "it/rome", 3, {"pins": [Pin(item_id=COLOSSEUM, day=7)]}),
        ("pin_elsewhere", "it/rome:2 it/venice:2", 4, {"pins": [Pin(item_id=COLOSSEUM, day=4)]}),
        ("day_overfull", "it/rome", 3, {"pins": [Pin(item_id=id, day=1) for id in (COLOSSEUM, FORUM, VATICAN)]}),
        ("pin_unknown", "it/rome", 3, {"pins": [Pin(item_id="it/rome/coloseum", day=2)]}),
        ("too_long", "it/rome", 400, {}),
    ],
)
def test_what_cannot_be_planned_is_named(cause, places, days, fields):
    assert causes(plan(places, days, **fields)) == [cause]


def test_dropping_an_own_item_keeps_another_of_the_same_name():
    pins = [Pin(item_id="own-1", name="Lunch", dropped=True), Pin(item_id="own-2", name="Lunch", day=2)]
    assert {id: day for id, day in day_of(plan("it/rome", 3, pins=pins)).items() if "own" in id} == {"own-2": 2}


def test_a_sight_that_was_added_by_name_is_not_planned_again():
    days = day_of(plan("it/rome", 3, pins=[Pin(item_id="own-1", name="colosseum", day=3)]))
    assert days["own-1"] == 3 and COLOSSEUM not in days


def test_a_best_sight_that_a_stay_is_too_short_for_is_named():
    short, longer = (plan("cn/xian", days, origin="cn/shanghai").notes for days in (2, 4))
    assert "The stay in Xi'an is too short for Terracotta Army: add a day to go." in short
    assert not any("too short" in note for note in longer)


def test_only_days_that_do_exceed_the_trip_are_said_to():
    assert "more than the trip's 5" in plan("it/rome:4 it/venice:4", 5).problems[0].text
    assert "too little time for Venice" in plan("it/rome:5 it/venice", 5).problems[0].text


def test_an_item_of_unknown_effort_warns_a_traveller_with_a_limit():
    rome = plan("it/rome", 2, constraints=[KNEE], pins=[Pin(item_id="own-1", name="Catacomb tour", day=1)])
    assert [item.note for item in rome.days[0].items if item.pinned] == ["Ask ahead how tiring it is."]
