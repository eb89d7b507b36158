from decimal import Decimal

import pytest

from tripgraph import wording
from tripgraph.money import decimal_text, format_money, round_money


@pytest.mark.parametrize(("amount", "text"), [("1380.50", "1380.5"), ("1E+3", "1000"), ("-0.00", "0"), ("100", "100")])
def test_amounts_are_stored_in_one_plain_form(amount, text):
    assert decimal_text(Decimal(amount)) == text


@pytest.mark.parametrize(("currency", "rounded"), [("USD", "2.51"), ("JPY", "3"), ("KWD", "2.505")])
def test_amounts_round_half_up_to_the_smallest_unit(currency, rounded):
    assert round_money(Decimal("2.505"), currency) == Decimal(rounded)


@pytest.mark.parametrize(
    ("amount", "currency", "language", "shown"),
    [
        ("1240.5", "USD", "en", "$1,240.50"),
        ("-30", "EUR", "en", "-€30"),
        ("2400", "THB", "en", "2,400 THB"),
        ("1380", "CNY", "zh", "1,380元"),
        ("50", "PEN", "zh", "50 PEN"),
    ],
)
def test_amounts_are_shown_as_each_language_writes_them(amount, currency, language, shown):
    assert format_money(amount, currency, language) == shown


@pytest.mark.parametrize(
    ("start", "end", "english", "chinese"),
    [
        ("2026-04-10", "2026-04-14", "10 Apr to 14 Apr 2026", "2026年4月10日至4月14日"),
        ("2026-12-29", "2027-01-05", "29 Dec 2026 to 5 Jan 2027", "2026年12月29日至2027年1月5日"),
        ("2026-04-10", "", "from 10 Apr 2026", "2026年4月10日出发"),
    ],
)
def test_a_range_of_dates_names_each_year_once(start, end, english, chinese):
    assert (wording.date_range(start, end, "en"), wording.date_range(start, end, "zh")) == (english, chinese)
