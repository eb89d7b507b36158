from reasoning_service.planner.answers import itinerary_answer, place_asked_about, sights_answer
from reasoning_service.planner.guides.passages import passages_of
from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.trip import Trip
from tests.support.itineraries import KNEE, likes, place, trip_to, venue
from tripgraph.v1.ledger_pb2 import Budget
from tripgraph.v1.signal_pb2 import Inquiry


def answer(state, *tags, about=None, guides=()):
    asked = place_asked_about(state, Inquiry(place=about and place(about)))
    return sights_answer(state, asked, frozenset(tags), guides).text


def test_sights_respect_limits_and_refusals():
    text = answer(trip_to("it/rome", constraints=[KNEE], venues=[venue("it/rome/pantheon", refused=True)]))
    assert "• Colosseum" in text and "Pantheon" not in text
    assert "• Roman Forum" not in text and "Left out as too strenuous: Roman Forum" in text


def test_asking_for_a_theme_lists_only_that_even_if_it_was_disliked():
    lines = answer(trip_to("cn/beijing", language="zh", preferences=[likes("museum", avoid=True)]), "museum").split(
        "\n"
    )
    assert len(lines) > 2 and all("博物馆" in line for line in lines)


def test_a_country_is_answered_city_by_city_and_a_named_place_comes_before_the_trips():
    assert "• Florence: Florence Cathedral" in answer(trip_to("it"))
    assert "Eiffel Tower" in answer(trip_to("it"), about="fr/paris")


def test_it_says_when_nothing_is_known():
    assert answer(trip_to("unverified/atlantis")).startswith("I know no sights in Atlantis.")
    assert answer(trip_to("it/rome"), "snow").startswith("I know of nothing in Rome for snow and skiing")
    assert answer(trip_to("")) == "That depends on where you go."


def test_a_guide_to_a_refused_sight_or_to_buses_is_not_offered_as_a_sight():
    rows = [
        {"place": "Rome", "name": name, "text": f"Do see {name}."}
        for name in ("Pantheon", "Buses", "Quartiere Coppedè")
    ]
    guides = [passage for row in rows for passage in passages_of("guides", row)]
    text = answer(trip_to("it/rome", venues=[venue("it/rome/pantheon", refused=True)]), guides=guides)
    assert "Coppedè" in text and "Pantheon" not in text and "Buses" not in text


def test_a_plan_in_the_chat_has_a_line_a_day_and_says_what_it_assumes():
    state = trip_to("it", 7, start_date="2027-04-10")
    lines = itinerary_answer(plan_by_rule(Trip.of(state)), state).text.split("\n")
    assert lines[0] == "Assuming Rome 4 days → Florence 3 days:"
    assert len(lines) == 8 and lines[1].startswith("Day 1, Sat 10 Apr, Rome: ")


def test_a_plan_in_the_chat_says_why_days_are_open():
    state = trip_to("unverified/atlantis", 2)
    assert "I know no sights in Atlantis" in itinerary_answer(plan_by_rule(Trip.of(state)), state).text


def test_a_plan_in_the_chat_offers_no_allowance_of_nothing():
    state = trip_to("it/rome", 2, budget=Budget(currency="EUR", total="900", available="0"))
    assert "to spend" not in itinerary_answer(plan_by_rule(Trip.of(state)), state).text


def test_a_journey_in_the_chat_is_set_apart_from_the_sights():
    state = trip_to("cn/suzhou", 1, origin="cn/shanghai", language="zh")
    there, sights, back = itinerary_answer(plan_by_rule(Trip.of(state)), state).text.split("；")
    assert (there, back) == ("第1天：上海 → 苏州", "苏州 → 上海") and "拙政园" in sights
