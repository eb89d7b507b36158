import pytest

from tests.slot_service.traveller import (
    Trip,
    answer,
    budget,
    dates,
    days,
    expense,
    go,
    key_day,
    limit,
    mark,
    party,
    resolve,
    wish,
)
from tripgraph.v1.state_pb2 import QUESTION_KIND_CONFLICT, RESOLVER_SYSTEM, RESOLVER_USER

HARD = [limit("diet", "vegan", hard=True), limit("health", "asthma"), limit("language", "english", hard=True)]
CAUSES = {
    "budget_lodging": [days(5), party(2), budget("2000 CNY"), wish("luxury", "lodging")],
    "duration_destination_density": [go("Paris", "London", "Rome", "Berlin"), days(3)],
    "mobility_scenic_conflict": [limit("mobility", "knee"), wish("hiking", strenuous=True)],
    "too_many_hard_constraints": [days(5), *HARD],
    "over_budget": [budget(1000), expense("spend", 800), expense("reserve", 300, "car")],
    "segments_exceed_total": [go(("Rome", 4), ("Florence", 3)), days(5, "total")],
    "key_day_outside_trip": [dates("2026-04-10", "2026-04-14"), key_day("match", date="2026-04-16")],
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("conflict", CAUSES)
def test_every_way_out_removes_the_cause(conflict, language):
    raised = Trip(*CAUSES[conflict], language=language)
    assert (raised.conflicts, raised.question.kind) == ([conflict], QUESTION_KIND_CONFLICT)
    assert len(raised.question.choices) >= 2
    for way in raised.question.choices:
        trip = Trip(*CAUSES[conflict], language=language).say(answer(way.id))
        (ended,) = trip.state.resolved_conflicts
        assert (trip.conflicts, ended.resolved_by, ended.fingerprint) == ([], RESOLVER_USER, "")


@pytest.mark.parametrize(
    "signals",
    [
        [days(5), party(2), budget("14000 CNY"), wish("luxury", "lodging")],
        [days(5), party(2), wish("luxury", "lodging")],
        [go("Paris"), days(1)],
        [go("Paris", "London"), days(3)],
        [limit("health", "allergy_peanut", concerns=["CONCERN_FOOD"]), wish("hiking", strenuous=True)],
        [limit("mobility", "knee"), wish("hiking", strenuous=True, avoid=True)],
        [days(6), *HARD],
        [budget(1000), expense("spend", 1000)],
        [days(4), key_day("talk", day=4), key_day("party", day=-1)],
    ],
)
def test_just_short_of_a_conflict(signals):
    assert Trip(*signals).conflicts == []


def test_the_system_ends_a_conflict_whose_cause_goes():
    trip = Trip(*CAUSES["duration_destination_density"]).say(days(14, "correct"))
    assert (trip.conflicts, trip.state.resolved_conflicts[0].resolved_by) == ([], RESOLVER_SYSTEM)


def test_a_dismissed_conflict_is_quiet_until_its_inputs_change():
    trip = Trip(*CAUSES["duration_destination_density"]).edit(resolve("duration_destination_density"))
    assert trip.last.advanced
    assert trip.say(party(2)).conflicts == []
    assert trip.say(days(4)).conflicts == ["duration_destination_density"]


def test_an_ignored_conflict_is_not_asked_about_again():
    trip = Trip(*CAUSES["over_budget"]).say(expense("spend", 10))
    assert trip.conflicts == ["over_budget"]
    assert trip.question.kind != QUESTION_KIND_CONFLICT


def test_what_is_paused_raises_no_conflict():
    trip = Trip(*CAUSES["mobility_scenic_conflict"])
    assert trip.edit(mark("slot:preference:activity:hiking", paused=True)).conflicts == []


def test_a_way_out_that_a_lock_blocks_leaves_the_conflict_open():
    trip = Trip(*CAUSES["over_budget"], mark("slot:budget", locked=True)).say(answer("raise_budget"))
    assert (trip.conflicts, trip.budget.total) == (["over_budget"], "1000")


def test_limits_of_one_kind_stand_side_by_side_until_lifted():
    trip = Trip(limit("health", "asthma"), limit("health", "allergy_egg"), limit("diet", "vegan"))
    assert [each.hard for each in trip.state.constraints] == [True, True, False]
    assert [each.topic for each in trip.say(limit("health", "", remove=True)).state.constraints] == ["vegan"]


def test_only_a_limit_that_is_a_choice_is_offered_to_be_softened():
    needs = [limit("mobility", "wheelchair", hard=True), limit("legal", "visa", hard=True)]
    trip = Trip(days(4), limit("diet", "vegan", hard=True), *needs)
    assert [way.id for way in trip.question.choices] == ["lengthen", "soften:vegan"]
