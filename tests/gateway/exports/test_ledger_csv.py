import csv
import io
from decimal import Decimal

import pytest

from gateway.exports.ledger_csv import to_csv
from tests.gateway.exports.trips import entry, italy, saying_everywhere


def rows(archive):
    return list(csv.DictReader(io.StringIO(to_csv(archive).encode().decode("utf-8-sig"))))


def test_the_change_columns_add_up_to_the_totals():
    archive = italy()
    budget, table = archive.conversation.state.budget, rows(archive)
    sums = [sum(Decimal(row[f"{name}_change"] or 0) for row in table) for name in ("budget", "spent", "pending")]
    assert sums == [Decimal(budget.total), Decimal(budget.spent), Decimal(budget.pending)]


def test_every_entry_has_its_standing():
    standings = [row["standing"] for row in rows(italy())]
    assert standings == ["current", "current", "superseded", "current", "undone", "bookkeeping", "current"]


def test_a_foreign_amount_keeps_both_sums_and_its_rate():
    hotel = rows(italy())[1]
    names = ("amount", "currency", "converted_amount", "converted_currency", "rate", "rate_source")
    assert [hotel[name] for name in names] == ["1200", "EUR", "9600", "CNY", "8", "user"]


def test_excel_is_told_that_the_file_is_utf8():
    assert to_csv(italy("zh")).encode().startswith(b"\xef\xbb\xbfid,")
    assert rows(italy("zh"))[1]["label"] == "酒店"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1+1", " \r\n=1+1", "＝1+1"])
def test_a_cell_that_starts_like_a_formula_stays_text(formula):
    row = rows(saying_everywhere(formula))[1]
    assert row["label"] == row["words"] == f"'{formula.strip()}"


def test_quotes_and_commas_stay_in_their_cell():
    assert rows(saying_everywhere('a,"b",=c'))[1]["label"] == 'a,"b",=c'


def test_an_earlier_budget_does_not_read_as_current():
    archive = italy()
    archive.ledger.add(**entry("9-1", "BUDGET_SET", "90000"), standing="STANDING_CURRENT")
    assert [row["standing"] for row in rows(archive) if row["event"] == "budget_set"] == ["replaced", "current"]
