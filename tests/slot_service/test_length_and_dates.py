import pytest

from slot_service.trip.duration import consensus
from tests.slot_service.traveller import (
    Trip,
    answer,
    dates,
    days,
    go,
    joined,
    party,
)


def test_with_no_stated_total_the_length_follows_the_cities():
    trip = Trip(go(("Tokyo", 3), ("Osaka", 2), ("Kyoto", 2)))
    assert trip.say(go("Nara", how="replace", instead_of=["Osaka"])).state.days == 7
    assert trip.say(days(1, "adjust", at="Tokyo")).state.days == 8
    assert trip.say(go("Kyoto", how="remove")).state.days == 6


def test_a_total_with_days_left_over_stands():
    trip = Trip(go(("Italy", 10), ("Rome", 3)))
    assert (trip.state.days, trip.stays) == (10, {"Rome": 3})
    assert trip.say(go(("Florence", 4))).state.days == 10


def test_cities_that_outgrow_the_total_raise_it():
    trip = Trip(go(("Rome", 3), ("Florence", 2)), days(6, "total")).say(go(("Venice", 3), how="add"))
    assert (trip.state.days, trip.conflicts) == (8, [])


def test_a_total_lowered_below_the_cities_stands_even_as_they_shrink():
    trip = Trip(go(("Rome", 4), ("Florence", 3))).say(days(4, "correct")).say(days(3, at="Rome"))
    assert (trip.state.days, trip.conflicts) == (4, ["segments_exceed_total"])


def test_a_sole_destination_and_the_total_follow_each_other():
    trip = Trip(go(("Rome", 5))).say(days(3, "correct"))
    assert (trip.stays, trip.conflicts) == ({"Rome": 3}, [])
    assert trip.say(days(1, "adjust", at="Rome")).state.days == 4
    assert trip.say(go(("Paris", 2))).state.days == 2


def test_inherited_days_give_way():
    trip = Trip(go("Lisbon"), days(6)).say(go(("Porto", 2), how="add"))
    assert (trip.state.days, trip.stays) == (6, {"Lisbon": 4, "Porto": 2})


def test_the_length_survives_switches_between_one_and_many():
    trip = Trip(go(("Lisbon", 6))).say(go("Porto", how="what_about")).say(go("Lisbon", how="add"))
    assert (trip.state.days, trip.stays) == (6, {"Porto": None, "Lisbon": None})
    assert trip.say(go("Madrid", how="replace_all")).stays == {"Madrid": 6}


def test_a_stray_figure_is_outvoted_and_asked_about():
    trip = Trip(go(("Rome", 3), ("Florence", 2))).say(days(14, "uncued"))
    assert (trip.state.days, len(trip.last.unclear)) == (5, 1)
    assert trip.say(answer()).state.days == 14


@pytest.mark.parametrize(("figure", "agreed"), [(14, 5), (8, 5), (6, 5), (5, 5), (4, 4), (2, 5)])
def test_the_weighted_median(figure, agreed):
    assert consensus(figure, [3, 2]) == agreed


def test_a_derived_end_moves_with_the_start_and_the_length():
    trip = Trip(dates("2026-04-10"), days(3))
    assert trip.dates == ("2026-04-10", "2026-04-12")
    assert trip.say(dates(shift_days=7)).dates == ("2026-04-17", "2026-04-19")
    assert trip.say(days(1, "adjust")).dates == ("2026-04-17", "2026-04-20")
    assert trip.say(dates("2026-04-01")).dates == ("2026-04-01", "2026-04-04")


@pytest.mark.parametrize(
    ("move", "expected", "length"),
    [
        (dates("2026-04-12"), ("2026-04-12", "2026-04-14"), 3),
        (dates("2026-04-20"), ("2026-04-20", "2026-04-24"), 5),
        (dates("2026-04-12", move_trip=True), ("2026-04-12", "2026-04-16"), 5),
        (dates(shift_end_days=1), ("2026-04-10", "2026-04-15"), 6),
        (dates("2026-05-08", "2026-05-13"), ("2026-05-08", "2026-05-13"), 6),
    ],
)
def test_a_stated_end_stays_unless_it_is_passed_or_moved(move, expected, length):
    trip = Trip(go("Seoul"), dates("2026-04-10", "2026-04-14")).say(move)
    assert (trip.dates, trip.state.days) == (expected, length)


@pytest.mark.parametrize(
    ("mode", "wording", "count", "length"),
    [
        ("auto", "UNSPECIFIED", [], 5),
        ("auto", "EXCLUSIVE", [], 4),
        ("auto", "UNSPECIFIED", [days(4)], 4),
        ("auto", "UNSPECIFIED", [go(("Seoul", 4))], 4),
        ("exclusive", "UNSPECIFIED", [], 4),
        ("inclusive", "EXCLUSIVE", [], 5),
    ],
)
def test_boundary_modes(mode, wording, count, length):
    trip = Trip(dates("2026-04-10", "2026-04-14", boundary=f"BOUNDARY_{wording}"), *count, boundary_mode=mode)
    assert (trip.state.days, trip.dates) == (length, ("2026-04-10", "2026-04-14"))


@pytest.mark.parametrize(("choice", "end", "length"), [("dates", "2026-04-20", 11), ("count", "2026-04-12", 3)])
def test_dates_that_disagree_with_the_count_are_asked_about(choice, end, length):
    trip = Trip(dates("2026-04-10", "2026-04-20"), days(3))
    assert trip.dates == ("", "")
    trip.say(answer(choice))
    assert (trip.dates, trip.state.days) == (("2026-04-10", end), length)


def test_an_end_and_a_length_give_the_start():
    assert Trip(dates(end="2026-04-14")).say(days(5)).dates == ("2026-04-10", "2026-04-14")


def test_an_end_before_the_start_is_left_unapplied():
    trip = Trip(dates("2026-04-10")).say(dates(end="2026-04-08"))
    assert trip.dates == ("2026-04-10", "")
    assert "before it starts" in trip.reply


def test_an_end_that_was_read_as_next_years_is_asked_about():
    trip = Trip(dates("2026-03-05", "2026-03-09")).say(dates(end="2027-03-01"))
    assert trip.state.days == 5
    assert trip.say(answer()).dates == ("2026-03-05", "2027-03-01")


def test_the_party_follows_joins_and_drop_outs_but_not_from_nothing():
    trip = Trip(joined(1))
    assert (trip.state.HasField("people"), trip.question.key) == (False, "slot:people")
    assert trip.say(party(8)).say(joined(-2)).say(joined(1)).state.people == 7
    assert trip.say(joined(-7)).state.people == 7
