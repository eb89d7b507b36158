import pytest

from tests.slot_service.traveller import (
    Trip,
    answer,
    budget,
    days,
    expense,
    go,
    key_day,
    leave_from,
    party,
    venue,
)


def test_what_about_replaces_the_only_destination_and_keeps_the_rest():
    trip = Trip(go("Kyoto"), days(4), party(1), budget(10000), leave_from("Shanghai"))
    trip.say(go("Tokyo", how="what_about"))
    assert trip.stays == {"Tokyo": 4}
    assert (trip.state.focus.name, trip.state.origin.name, trip.budget.total) == ("Tokyo", "Shanghai", "10000")
    assert trip.reply == "Got it: going to Tokyo instead of Kyoto."


def test_two_spellings_are_one_place_and_the_latest_is_kept():
    trip = Trip(go("Kyoto")).say(go("京都", how="add"))
    assert [place.said for place in trip.state.destinations] == ["京都"]
    assert not trip.last.changes


@pytest.mark.parametrize("how", ["visit", "what_about", "replace"])
def test_a_new_place_beside_several_changes_nothing_and_asks(how):
    trip = Trip(go(("Rome", 3), ("Florence", 2))).say(go("Venice", how=how))
    assert trip.places == ["Rome", "Florence"]
    assert [choice.id for choice in trip.question.choices] == [
        "add",
        "replace:it/rome",
        "replace:it/florence",
        "replace_all",
    ]
    assert trip.say(answer("replace:it/florence")).stays == {"Rome": 3, "Venice": 2}


def test_a_comparison_waits_for_the_pick():
    trip = Trip(go("Lisbon", "Porto", how="compare"))
    assert trip.places == []
    assert trip.say(answer("pt/porto")).places == ["Porto"]


def test_cities_narrow_their_country_which_stays_as_the_scope():
    trip = Trip(go(("Italy", 12))).say(go("Rome")).say(go("Florence"))
    assert (trip.places, trip.state.scope.name, trip.state.days) == (["Rome", "Florence"], "Italy", 12)


def test_the_country_returns_when_its_last_city_goes():
    trip = Trip(go("Italy"), days(12)).say(go("Rome")).say(go("Rome", how="remove"))
    assert (trip.stays, trip.state.HasField("scope")) == ({"Italy": 12}, False)
    assert "it/rome" in trip.state.ruled_out_place_ids


def test_replacing_the_country_replaces_its_cities():
    trip = Trip(go("Italy", "Rome", "Milan"), days(9)).say(go("Spain", how="replace", instead_of=["Italy"]))
    assert (trip.stays, trip.state.HasField("scope")) == ({"Spain": 9}, False)


def test_naming_the_country_of_the_city_is_no_switch():
    assert Trip(go("Tokyo")).say(go("Japan")).places == ["Tokyo"]


def test_dropping_one_place_and_naming_another_is_a_swap():
    trip = Trip(go(("Tokyo", 3), ("Osaka", 2))).say(go("Osaka", how="remove"), go("Nara", how="replace"))
    assert trip.stays == {"Tokyo": 3, "Nara": 2}


def test_keep_only_and_go_back():
    trip = Trip(go(("Rome", 3), ("Florence", 2), ("Venice", 2))).say(go("Rome", "Venice", how="keep_only"))
    assert (trip.places, trip.state.days) == (["Rome", "Venice"], 5)
    assert trip.say(go(how="go_back")).stays == {"Rome": 3, "Florence": 2, "Venice": 2}


def test_a_city_that_was_just_dropped_comes_back_with_its_days():
    trip = Trip(go(("Rome", 3), ("Florence", 2))).say(go("Florence", how="remove")).say(go("Florence", how="add"))
    assert trip.state.days == 5


def test_venues_and_key_days_are_set_aside_with_their_city_and_return_with_it():
    trip = Trip(go("Rome"), venue("Colosseum"), key_day("match", day=2)).say(go("Madrid"))
    assert not trip.state.venues and not trip.state.key_days
    assert "set aside Colosseum" in trip.reply
    trip.say(go("Rome", how="go_back"))
    assert (trip.state.venues[0].name, trip.state.key_days[0].day) == ("Colosseum", 2)


def test_a_switch_asks_about_money_pending_for_the_old_city():
    trip = Trip(go("Rome"), expense("reserve", 400, "hotel")).say(go("Madrid"))
    assert trip.question.text == "Still pending for Rome: $400 for hotel. Shall I release that?"
    assert trip.say(answer()).budget.pending == "0"


def test_a_venue_is_no_destination_but_sets_its_city_when_there_is_none():
    trip = Trip(go("Colosseum"))
    assert (trip.places, trip.state.venues[0].place_id) == (["Rome"], "it/rome")


def test_a_venue_in_another_city_offers_that_city():
    trip = Trip(go("Florence")).say(venue("Colosseum"))
    assert trip.places == ["Florence"]
    assert trip.say(answer()).places == ["Florence", "Rome"]


def test_the_way_home_is_no_destination():
    assert Trip(leave_from("Shanghai"), go("Tokyo", "Shanghai")).places == ["Tokyo"]


def test_the_focus_is_the_last_named_and_falls_back_to_the_last_listed():
    trip = Trip(go("Rome", "Florence", "Venice")).say(go("Rome", how="focus"))
    assert (trip.state.focus.name, trip.last.advanced) == ("Rome", False)
    assert trip.say(party(2)).state.focus.name == "Rome"
    assert trip.say(go("Rome", how="remove")).state.focus.name == "Venice"


def test_a_name_with_namesakes_is_given_in_full():
    assert "Portland, Oregon, United States" in Trip(go("Portland")).reply
    assert "Portland, Maine, United States" in Trip().edit(go("Portland, Maine")).reply


def test_a_name_outside_the_atlas_is_kept_as_typed():
    place = Trip(go("Zorblaxia")).state.destinations[0]
    assert (place.id, place.name, place.unverified) == ("unverified/zorblaxia", "Zorblaxia", True)
