from decimal import Decimal

import pytest

from tests.slot_service.traveller import (
    Trip,
    answer,
    budget,
    days,
    expense,
    go,
    joined,
    party,
    rate,
)
from tripgraph import ledger
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.signal_pb2 import Signal


def by_category(trip):
    name = ledger_pb2.Category.Name
    return {name(each.category).removeprefix("CATEGORY_").lower(): each.spent for each in trip.budget.categories}


def test_the_budget_is_set_adjusted_and_scaled():
    trip = Trip(budget(5000)).say(budget(800, "adjust"))
    assert trip.budget.total == "5800"
    assert trip.say(budget(how="scale", factor="0.5")).budget.total == "2900"
    assert not trip.say(budget(how="clear")).budget.HasField("total")


def test_adjusting_a_budget_that_was_never_set_asks():
    trip = Trip(budget(800, "adjust"))
    assert (trip.budget.HasField("total"), trip.question.key, trip.rows) == (False, "slot:budget", [])


def test_a_budget_per_person_and_day_follows_the_trip():
    trip = Trip(budget(100, per="person day"), party(2))
    assert not trip.budget.HasField("total")
    assert trip.say(days(5)).budget.total == "1000"
    assert trip.say(budget(300, "adjust")).say(joined(1)).budget.total == "1800"
    assert trip.say(budget(20, "adjust", per="person day")).budget.total == "2100"
    assert trip.say(budget(2500)).say(joined(1)).budget.total == "2500"


def test_an_expense_per_person_is_multiplied_once():
    trip = Trip(expense("spend", 280, "flights", per="person"), party(2)).say(joined(1))
    assert trip.budget.spent == "560"


def test_an_expense_per_person_waits_for_the_head_count():
    trip = Trip(expense("spend", 280, "flights", per="person"))
    assert (trip.budget.spent, trip.question.key) == ("0", "slot:people")
    assert trip.say(party(3)).budget.spent == "840"


def test_what_is_left_overspent_and_available():
    trip = Trip(budget(1000), expense("spend", "362.75"), expense("reserve", 500))
    assert (trip.budget.remaining, trip.budget.available, trip.budget.overspent) == ("637.25", "137.25", "0")
    trip.say(expense("spend", 700, "flights"))
    assert (trip.budget.remaining, trip.budget.available, trip.budget.overspent) == ("0", "0", "62.75")


def test_two_equal_purchases_are_two_entries():
    trip = Trip(expense("spend", 20, "taxi")).say(expense("spend", 20, "taxi"))
    assert (trip.budget.spent, [row.id for row in trip.rows]) == ("40", ["1-1", "2-1"])


def test_paying_settles_the_pending_entry_at_the_paid_amount():
    trip = Trip(budget(4000), expense("reserve", 1500, "酒店", "lodging"), language="zh")
    trip.say(expense("spend", 1380, "酒店"))
    assert (trip.budget.spent, trip.budget.pending) == ("1380", "0")
    assert trip.standings == ["current", "settled", "current"]
    assert trip.last.statement == "已记账：酒店1,380元，原先待付的1,500元已结清。目前已花1,380元，还剩2,620元。"


@pytest.mark.parametrize(("held", "paid"), [("castle tour", "food tour"), ("故宫门票", "长城门票")])
def test_paying_for_another_thing_of_the_same_sort_settles_nothing(held, paid):
    trip = Trip(expense("reserve", 200, held, "activities", item="tour"))
    assert trip.say(expense("spend", 50, paid, "activities", item="tour")).budget.pending == "200"


def test_a_part_payment_leaves_the_rest_pending():
    trip = Trip(expense("reserve", 1000, "hotel")).say(expense("part_pay", 300, "hotel"))
    assert (trip.budget.spent, trip.budget.pending) == ("300", "700")
    assert trip.standings == ["settled", "current", "current"]
    assert trip.say(expense("settle", label="hotel")).budget.spent == "1000"


def test_pending_money_may_get_its_amount_later_and_be_released():
    trip = Trip(expense("reserve", label="ferry")).say(expense("reserve", 90, "ferry"))
    assert (trip.budget.pending, len(trip.budget.pending_entries)) == ("90", 1)
    assert trip.say(expense("cancel", label="the ferry")).standings == ["superseded", "settled", "bookkeeping"]


def test_paying_one_of_several_without_saying_which_asks():
    trip = Trip(expense("reserve", 100, "car"), expense("reserve", 200, "hotel")).say(expense("settle"))
    assert trip.budget.spent == "0"
    assert trip.say(answer("1-1")).budget.pending == "200"


def test_cancelling_what_was_paid_asks_about_a_refund():
    trip = Trip(expense("spend", 80, "tour")).say(expense("cancel", label="tour"))
    assert trip.budget.spent == "80"
    assert trip.say(answer()).budget.spent == "0"


def test_a_purchase_without_an_amount_takes_the_answer():
    trip = Trip(expense("spend", label="flights", category="transport")).say(expense("spend", 980))
    assert (trip.rows[0].label, by_category(trip)) == ("flights", {"transport": "980"})


def test_a_full_refund_returns_what_was_not_yet_refunded_even_after_a_correction():
    trip = Trip(expense("spend", 500, "hotel"), expense("spend", 60, "dinner")).say(expense("refund", 100, "hotel"))
    trip.say(expense("correct", 550, "hotel"))
    assert trip.say(expense("refund", label="hotel")).budget.spent == "60"


def test_a_refund_never_takes_spending_below_zero():
    assert Trip(expense("spend", 50)).say(expense("refund", 80)).budget.spent == "0"


def test_a_correction_supersedes_the_entry_that_it_names():
    trip = Trip(expense("spend", 62, "dinner", "food")).say(expense("spend", 55, "tour", "activities"))
    trip.say(expense("correct", 72, entry={"amount": "62"}))
    assert by_category(trip) == {"food": "72", "activities": "55"}
    assert trip.standings == ["superseded", "current", "current"]


def test_an_edit_moves_an_entry_to_another_category_or_removes_it():
    trip = Trip(expense("spend", 62, "dinner")).edit(expense("correct", category="food", entry={"id": "1-1"}))
    assert (by_category(trip), trip.last.advanced) == ({"food": "62"}, True)
    assert trip.edit(expense("remove", entry={"id": "2-1"})).standings == ["superseded", "superseded", "bookkeeping"]
    assert trip.budget.spent == "0"


def test_an_entry_that_left_the_state_is_fetched_to_be_corrected():
    trip = Trip(expense("spend", 900, "flights"))
    for _ in range(20):
        trip.say(expense("spend", 5, "coffee"))
    assert trip.say(expense("correct", 6, "coffee")).lookups == 0
    assert (trip.say(expense("correct", 950, "flights")).budget.spent, trip.lookups) == ("1051", 1)


def test_running_totals_and_what_is_left_set_the_spending():
    trip = Trip(budget(3000), expense("spend", 500, category="food")).say(expense("running_total", 1200))
    assert by_category(trip) == {"food": "500", "other": "700"}
    assert by_category(trip.say(expense("left", 2600))) == {"food": "400"}


@pytest.mark.parametrize(
    ("given", "settings", "spent", "source"),
    [
        ([rate("USD", 7, "CNY")], {"USD": Decimal("7.2")}, "2800", "USER"),
        ([rate("CNY", "0.125", "USD")], {}, "3200", "USER"),
        ([], {"USD": Decimal("7.2")}, "2880", "SETTING"),
        ([], {}, "2665.88", "BUNDLED"),
    ],
)
def test_the_users_rate_then_a_setting_then_the_bundled_table(given, settings, spent, source):
    trip = Trip(budget("15000 CNY"), fx_to_cny=settings).say(expense("spend", "400 USD"), *given)
    entry = trip.rows[-1]
    assert (trip.budget.spent, entry.original.amount, entry.original.currency) == (spent, "400", "USD")
    assert ledger_pb2.RateSource.Name(entry.rate.source) == f"RATE_SOURCE_{source}"
    assert entry.rate.date


def test_a_rate_that_was_said_upside_down_is_turned_round():
    trip = Trip(budget("8000 CNY"), rate("THB", 5, "CNY"), expense("spend", "500 THB"))
    assert trip.budget.spent == "100"


@pytest.mark.parametrize(
    ("own", "paid", "spent", "day"),
    [
        ("USD", "367.25 AED", "100", "2026-11-23"),
        ("HKD", "103 MOP", "100", "2026-11-23"),
        ("EUR", "65596 XOF", "100", "2026-11-23"),
        ("USD", "4338.69 TWD", "133.96", "2026-11-01"),
    ],
)
def test_pegged_and_monthly_rates_carry_their_own_date(own, paid, spent, day):
    trip = Trip(budget(f"5000 {own}")).say(expense("spend", paid))
    assert (trip.budget.spent, trip.rows[-1].rate.date) == (spent, day)


def test_with_no_rate_the_expense_waits_for_one():
    trip = Trip(budget("1000 USD")).say(expense("spend", "80000 MMK", "hotel"))
    assert (trip.budget.spent, trip.question.key) == ("0", "slot:rate:MMK:USD")
    assert trip.say(rate("USD", 4000, "MMK")).budget.spent == "20"


def test_a_rate_given_right_after_an_expense_rebooks_only_that_one():
    trip = Trip(budget("2000 USD")).say(expense("spend", "17401 JPY")).say(expense("spend", "15000 JPY"))
    earlier = Decimal(trip.rows[1].converted.amount)
    assert Decimal(trip.say(rate("USD", 150, "JPY")).budget.spent) == earlier + 100


def test_with_two_currencies_a_bare_amount_is_asked_about_until_the_answer_is_remembered():
    trip = Trip(budget("600 EUR"), rate("EUR", 50, "TRY"), expense("spend", "2000 TRY")).say(expense("spend", 500))
    assert (trip.budget.spent, [choice.id for choice in trip.question.choices]) == ("40", ["EUR", "TRY"])
    assert trip.say(answer("TRY", remember=True)).say(expense("spend", 100)).budget.spent == "52"
    assert (trip.say(budget(700)).budget.total, trip.budget.currency) == ("700", "EUR")


def test_naming_a_default_currency_answers_the_question():
    trip = Trip(budget("600 EUR"), expense("spend", "10 USD")).say(expense("reserve", 50))
    assert trip.say(Signal(default_currency="EUR")).budget.pending == "50"


@pytest.mark.parametrize(
    ("language", "signals", "currency"),
    [
        ("zh", [budget(100)], "CNY"),
        ("en", [budget(100)], "USD"),
        ("en", [expense("spend", 20), budget("100 GBP")], "GBP"),
        ("en", [expense("spend", "20 EUR")], "EUR"),
        ("zh", [expense("spend", "20 USD"), rate("USD", 7, "CNY")], "CNY"),
        ("en", [budget("100 CAD"), expense("spend", "20 $")], "CAD"),
        ("en", [go("Tokyo"), budget("100 ¥")], "JPY"),
        ("zh", [budget("100 ¥")], "CNY"),
    ],
)
def test_the_trips_currency(language, signals, currency):
    trip = Trip(*signals, language=language)
    assert trip.budget.currency == currency
    assert trip.budget.spent in ("0", "20", "140")


def test_a_budget_in_another_currency_converts_the_totals():
    trip = Trip(budget("7000 CNY"), rate("USD", 7, "CNY"), expense("spend", "700 CNY"), expense("reserve", "1400 CNY"))
    trip.say(budget("1200 USD"))
    assert (trip.budget.currency, trip.budget.spent, trip.budget.pending) == ("USD", "100", "200")
    assert trip.say(expense("settle")).budget.spent == "300"
    assert ledger.replay(trip.rows) == ledger.totals(trip.budget)


def test_what_was_paid_in_the_new_currency_is_not_converted_twice():
    trip = Trip(budget("90000 JPY"), expense("spend", "33.33 EUR")).say(budget("600 EUR"))
    assert trip.budget.spent == "33.33"
