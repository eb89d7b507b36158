"""The whole ledger as CSV, one row for each entry."""

import csv
import io
from decimal import Decimal

from gateway.exports.accounts import replaced_budgets
from gateway.exports.prose import line
from tripgraph.enums import word
from tripgraph.money import decimal_text
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.conversation_pb2 import TripArchive
from tripgraph.v1.ledger_pb2 import Category, EntryKind, LedgerEntry, RateSource, Standing

# Without it, Excel reads the file in the system's legacy code page.
_BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def to_csv(archive: TripArchive) -> str:
    currency = archive.conversation.state.budget.currency
    output = io.StringIO()
    writer = csv.DictWriter(output, list(_row(LedgerEntry(), currency)))
    writer.writeheader()
    replaced = replaced_budgets(archive.ledger)
    for entry in archive.ledger:
        writer.writerow(_row(entry, currency) | ({"standing": "replaced"} if entry.id in replaced else {}))
    return _BYTE_ORDER_MARK + output.getvalue()


def _row(entry: LedgerEntry, currency: str) -> dict[str, str]:
    return {
        "id": _reference(entry.id),
        "date": _text(entry.date),
        "event": word(EntryKind, entry.kind),
        "standing": word(Standing, entry.standing),
        "label": _text(entry.label),
        "category": word(Category, entry.category) if entry.category else "",
        "amount": _number(entry.original.amount),
        "currency": _text(entry.original.currency),
        "converted_amount": _number(entry.converted.amount),
        "converted_currency": _text(entry.converted.currency),
        "rate": _number(entry.rate.value),
        "rate_date": _text(entry.rate.date),
        "rate_source": word(RateSource, entry.rate.source) if entry.rate.source else "",
        "budget_change": _change(entry, ledger_pb2.ACCOUNT_TOTAL, currency),
        "spent_change": _change(entry, ledger_pb2.ACCOUNT_SPENT, currency),
        "pending_change": _change(entry, ledger_pb2.ACCOUNT_PENDING, currency),
        "running_total": "true" if entry.running_total else "",
        "settles": _reference(entry.settles),
        "supersedes": _reference(entry.supersedes),
        "reverses": _reference(entry.reverses),
        "reinstates": _reference(entry.reinstates),
        "words": _text(entry.evidence.words),
    }


def _text(text: str) -> str:
    """A cell that a spreadsheet shows and does not run."""
    text = line(text)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _number(text: str) -> str:
    return text and decimal_text(Decimal(text))


def _reference(entry_id: str) -> str:
    """A spreadsheet would read the bare id "12-1" as a date."""
    return entry_id and f"#{line(entry_id)}"


def _change(entry: LedgerEntry, account: int, currency: str) -> str:
    """What an entry does to one total. Postings in a currency that the trip has since left add up to nothing."""
    changes = [
        Decimal(posting.change.amount)
        for posting in entry.postings
        if posting.account == account and posting.change.currency == currency
    ]
    return decimal_text(sum(changes, Decimal())) if changes else ""
