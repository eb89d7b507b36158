"""Readings of a whole ledger: what its rows add up to, and which of them still count."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from tripgraph.v1 import ledger_pb2
from tripgraph.v1.ledger_pb2 import Budget, LedgerEntry


def replay(entries: Iterable[LedgerEntry]) -> dict[tuple[int, str], Decimal]:
    """The sums of all postings by account and currency, without those that come to nothing."""
    sums: defaultdict[tuple[int, str], Decimal] = defaultdict(Decimal)
    for entry in entries:
        for posting in entry.postings:
            sums[posting.account, posting.change.currency] += Decimal(posting.change.amount)
    return {account: amount for account, amount in sums.items() if amount}


def totals(budget: Budget) -> dict[tuple[int, str], Decimal]:
    """A state's totals in the form that `replay` gives."""
    accounts = {
        ledger_pb2.ACCOUNT_TOTAL: budget.total,
        ledger_pb2.ACCOUNT_SPENT: budget.spent,
        ledger_pb2.ACCOUNT_PENDING: budget.pending,
    }
    return {(account, budget.currency): Decimal(text) for account, text in accounts.items() if text and Decimal(text)}


def mark_standing(entries: Sequence[LedgerEntry]) -> None:
    """Sets the `standing` of each entry. They must be the ledger from some row to its end, oldest first."""
    undone: set[str] = set()
    for entry in entries:
        if entry.reverses:
            undone.add(entry.reverses)
        undone.discard(entry.reinstates)
    counting = [entry for entry in entries if not (entry.reverses or entry.reinstates or entry.id in undone)]
    superseded = {entry.supersedes for entry in counting}
    settled = {entry.settles for entry in counting}
    for entry in entries:
        if entry.id in undone:
            entry.standing = ledger_pb2.STANDING_UNDONE
        elif entry.reverses or entry.reinstates or entry.standing == ledger_pb2.STANDING_BOOKKEEPING:
            entry.standing = ledger_pb2.STANDING_BOOKKEEPING
        elif entry.id in superseded:
            entry.standing = ledger_pb2.STANDING_SUPERSEDED
        elif entry.id in settled:
            entry.standing = ledger_pb2.STANDING_SETTLED
        else:
            entry.standing = ledger_pb2.STANDING_CURRENT
