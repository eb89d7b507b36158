"""Bookkeeping. Totals change only through `post`, so the entries' postings always add up to them."""

from decimal import Decimal

from slot_service import limits
from slot_service.lists import check_room, first, keep_latest, refill, take
from slot_service.money import amounts, rates
from slot_service.turn import Turn
from tripgraph import keys
from tripgraph.money import decimal_text
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.ledger_pb2 import Account, Budget, Category, CategoryTotal, LedgerEntry

ZERO = Decimal(0)

_FIELDS = {ledger_pb2.ACCOUNT_TOTAL: "total", ledger_pb2.ACCOUNT_SPENT: "spent", ledger_pb2.ACCOUNT_PENDING: "pending"}


def number(text: str) -> Decimal:
    return Decimal(text) if text else ZERO


def post(
    turn: Turn,
    entry: LedgerEntry,
    account: Account.ValueType,
    change: Decimal,
    category: Category.ValueType = ledger_pb2.CATEGORY_UNSPECIFIED,
) -> None:
    if not change:
        return
    budget, field = turn.state.budget, _FIELDS[account]
    entry.postings.add(account=account, category=category, change=amounts.money(change, budget.currency))
    total = amounts.bounded(number(getattr(budget, field)) + change, budget.currency, keys.BUDGET)
    setattr(budget, field, decimal_text(total))
    if category:
        totals = first(budget.categories, lambda each: each.category == category)
        totals = totals or budget.categories.add(category=category, spent="0", pending="0")
        setattr(totals, field, decimal_text(number(getattr(totals, field)) + change))


def change_spent(turn: Turn, entry: LedgerEntry, change: Decimal, category: Category.ValueType) -> None:
    """A fall comes out of its own category, then out of the others, so that none goes below zero."""
    if change >= 0:
        post(turn, entry, ledger_pb2.ACCOUNT_SPENT, change, category)
        return

    def precedence(totals: CategoryTotal) -> tuple[bool, bool, Decimal]:
        return totals.category != category, totals.category != ledger_pb2.CATEGORY_OTHER, -number(totals.spent)

    for totals in sorted(turn.state.budget.categories, key=precedence):
        part = max(change, -number(totals.spent))
        post(turn, entry, ledger_pb2.ACCOUNT_SPENT, part, totals.category)
        change -= part


def release(turn: Turn, entry: LedgerEntry, pending: LedgerEntry) -> None:
    """Takes an open entry out of the pending money."""
    post(turn, entry, ledger_pb2.ACCOUNT_PENDING, -number(pending.converted.amount), pending.category)
    take(turn.state.budget.pending_entries, lambda other: other.id == pending.id)


def price(turn: Turn, entry: LedgerEntry, amount: Decimal, currency: str, like: LedgerEntry | None = None) -> Decimal:
    """Gives an entry its amount, and returns it in the trip's currency. It keeps the rate of the entry it is `like`."""
    own = turn.state.budget.currency
    if like and (like.rate.from_currency, like.rate.to_currency) == (currency, own) and rates.KEY not in turn.said:
        converted, rate = rates.at(like.rate, amount), like.rate
    else:
        converted, rate = rates.convert(turn, amount, currency, own)  # type: ignore[assignment]
    entry.MergeFrom(
        LedgerEntry(original=amounts.money(amount, currency), converted=amounts.money(converted, own), rate=rate)
    )
    return converted


def worth(turn: Turn, entry: LedgerEntry) -> Decimal:
    """An entry's amount in the currency that the trip has now."""
    own, converted = turn.state.budget.currency, entry.converted
    if not converted.amount or converted.currency == own:
        return number(converted.amount)
    if entry.original.currency == own:
        return number(entry.original.amount)
    return rates.convert(turn, number(converted.amount), converted.currency, own)[0]


def append(turn: Turn, entry: LedgerEntry) -> None:
    """Closes an entry and adds it to the ledger."""
    entry.id = f"{turn.number}-{len(turn.entries) + 1}"
    entry.date = turn.today
    entry.standing = entry.standing or ledger_pb2.STANDING_CURRENT
    entry.evidence.CopyFrom(turn.evidence)
    turn.entries += (entry,)


def record(turn: Turn, entry: LedgerEntry) -> None:
    """Adds an entry to the ledger, and keeps the state's view of the ledger up to date."""
    append(turn, entry)
    budget, memory = turn.state.budget, turn.state.memory
    hold_currencies(turn, budget.currency, entry.original.currency)
    take(budget.latest_entries, lambda other: other.id == entry.supersedes)
    is_spending = entry.kind in (ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT, ledger_pb2.ENTRY_KIND_EXPENSE_REFUND)
    memory.spending_entries += is_spending
    if entry.standing == ledger_pb2.STANDING_CURRENT and (
        is_spending or entry.kind == ledger_pb2.ENTRY_KIND_EXPENSE_PENDING
    ):
        held = budget.latest_entries if is_spending else budget.pending_entries
        held.append(entry)
        held[-1].ClearField("postings")
    keep_latest(budget.latest_entries, limits.LATEST_ENTRIES)
    check_room(len(budget.pending_entries), limits.PENDING_ENTRIES, keys.PENDING, "pending entries", "待付款项")
    refresh(budget)


def hold_currencies(turn: Turn, *currencies: str) -> None:
    held = turn.state.memory.currencies
    held.extend(code for code in dict.fromkeys(currencies) if code and code not in held)


def refresh(budget: Budget) -> None:
    """Works out what follows from the three totals."""
    spent, pending = number(budget.spent), number(budget.pending)
    budget.spent, budget.pending, budget.overspent = decimal_text(spent), decimal_text(pending), "0"
    budget.ClearField("remaining")
    budget.ClearField("available")
    if budget.total:
        left = Decimal(budget.total) - spent
        budget.remaining = decimal_text(max(left, ZERO))
        budget.overspent = decimal_text(max(-left, ZERO))
        budget.available = decimal_text(max(left - pending, ZERO))
    used = [totals for totals in budget.categories if (totals.spent, totals.pending) != ("0", "0")]
    refill(budget.categories, sorted(used, key=lambda totals: totals.category))
