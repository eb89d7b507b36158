"""Entries that act on earlier ones: refunds, corrections, removals, and the reversals of an undo."""

from collections.abc import Sequence
from decimal import Decimal

from slot_service import limits, sanitiser
from slot_service.money import amounts, book, drafts, finding, receipts
from slot_service.money.book import number
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.v1 import ledger_pb2, signal_pb2
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.signal_pb2 import ExpenseCommand


def refund(turn: Turn, command: ExpenseCommand) -> None:
    totals = turn.state.budget
    if not number(totals.spent):
        raise RefusedError(
            keys.SPENT, "Nothing is booked as spent, so there is nothing to refund.", "还没有已付的支出，没法记退款。"
        )
    purchase = finding.paid(turn, command, purchases_only=True)
    entry = drafts.draft(turn, ledger_pb2.ENTRY_KIND_EXPENSE_REFUND, command, purchase)
    entry.refunds = finding.first_id(purchase) if purchase else ""
    if command.amount.amount:
        amount = drafts.price(turn, entry, command, purchase)
    elif purchase is None:
        raise drafts.amount_needed(turn, entry.label)
    elif (amount := _not_refunded(turn, purchase)) == book.worth(turn, purchase):
        drafts.copy_price(turn, entry, purchase)
    elif amount:
        book.price(turn, entry, amount, totals.currency)
    else:
        raise RefusedError(keys.SPENT, "That was already refunded in full.", "这一笔已经全额退过了。")
    if amount > number(totals.spent):
        turn.remark(
            "That is more than was spent, so I booked only that much.", "退款比已花的还多，只按已花的金额冲减。"
        )
        entry.ClearField("rate")
        amount = book.price(turn, entry, number(totals.spent), totals.currency)
    book.change_spent(turn, entry, -amount, entry.category)
    book.record(turn, entry)
    receipts.refunded(turn, entry)


def correct(turn: Turn, command: ExpenseCommand) -> None:
    if not (command.amount.amount or command.label or command.category):
        raise sanitiser.no_operation(keys.SPENT)
    # With no new amount and no reference, the label and category are the new values for the latest entry.
    describes_anew = bool(command.entry.id) or not command.amount.amount
    old = finding.paid(turn, ExpenseCommand(entry=command.entry) if describes_anew else command)
    if old is None:
        raise _nothing_to_correct(turn, command)
    entry = _successor(turn, command, old)
    if describes_anew:
        entry.label = sanitiser.clean_text(turn, command.label, keys.SPENT, limits.NAME_LENGTH) or old.label
        entry.category = command.category or old.category
        entry.item = command.item[: limits.NAME_LENGTH] or old.item
    if command.amount.amount:
        drafts.price(turn, entry, command, old, or_zero=True)
    else:
        drafts.copy_price(turn, entry, old)
    _supersede(turn, old, entry)


def rebook_at_new_rate(turn: Turn) -> None:
    """A rate that is given right after a foreign amount was booked is meant for that amount."""
    totals, rate = turn.state.budget, turn.state.memory.rates[-1]
    for old in (*totals.latest_entries, *totals.pending_entries):
        pair = {old.rate.from_currency, old.rate.to_currency}
        if old.evidence.turn == turn.number - 1 and pair == {rate.from_currency, rate.to_currency}:
            entry = _successor(turn, ExpenseCommand(), old)
            entry.quantity = old.quantity
            book.price(turn, entry, number(old.original.amount), old.original.currency)
            _supersede(turn, old, entry)


def remove(turn: Turn, command: ExpenseCommand) -> None:
    old = finding.paid(turn, command)
    if old is None:
        raise finding.no_such_entry(command)
    if old.running_total:
        raise RefusedError(
            keys.SPENT,
            "A running total can't be removed; give a new one, or undo it.",
            "累计支出不能删除，可以报一个新的总数，或者撤销。",
        )
    entry = _successor(turn, ExpenseCommand(), old)
    entry.standing = ledger_pb2.STANDING_BOOKKEEPING
    drafts.copy_price(turn, entry, old)
    if old.kind == ledger_pb2.ENTRY_KIND_EXPENSE_PENDING:
        book.release(turn, entry, old)
    else:
        book.change_spent(turn, entry, -_sign(old) * _not_refunded(turn, old), old.category)
    book.record(turn, entry)
    receipts.removed(turn, old)


def rewind(turn: Turn, entries: Sequence[LedgerEntry], *, redo: bool) -> None:
    """Books the entries of undone turns backwards, or those of redone turns again. The state is restored apart."""
    for old in entries if redo else reversed(entries):
        entry = LedgerEntry(kind=old.kind, label=old.label, category=old.category, postings=old.postings)
        entry.standing, entry.running_total = ledger_pb2.STANDING_BOOKKEEPING, old.running_total
        for name in ("original", "converted", "rate"):
            if old.HasField(name):
                getattr(entry, name).CopyFrom(getattr(old, name))
        if redo:
            entry.reinstates = old.id
        else:
            entry.reverses = old.id
            for posting in entry.postings:
                posting.change.CopyFrom(amounts.money(-number(posting.change.amount), posting.change.currency))
        book.append(turn, entry)


def _successor(turn: Turn, command: ExpenseCommand, old: LedgerEntry) -> LedgerEntry:
    entry = drafts.draft(turn, old.kind, command, old)
    entry.category, entry.running_total, entry.refunds = old.category, old.running_total, old.refunds
    entry.supersedes, entry.first_id = old.id, finding.first_id(old)
    return entry


def _supersede(turn: Turn, old: LedgerEntry, entry: LedgerEntry) -> None:
    was, amount = book.worth(turn, old), number(entry.converted.amount)
    if (was, old.original, old.label, old.category) == (amount, entry.original, entry.label, entry.category):
        return
    if old.kind == ledger_pb2.ENTRY_KIND_EXPENSE_PENDING:
        book.release(turn, entry, old)
        book.post(turn, entry, ledger_pb2.ACCOUNT_PENDING, amount, entry.category)
    else:
        book.change_spent(turn, entry, _sign(old) * (amount - was), old.category)
        if entry.category != old.category and _sign(old) > 0 and not old.running_total:
            _move_category(turn, entry, old, amount - was + _not_refunded(turn, old))
    book.record(turn, entry)
    receipts.corrected(turn, old, entry)


def _move_category(turn: Turn, entry: LedgerEntry, old: LedgerEntry, amount: Decimal) -> None:
    there = sum(number(totals.spent) for totals in turn.state.budget.categories if totals.category == old.category)
    moved = max(min(amount, Decimal(there)), book.ZERO)
    book.post(turn, entry, ledger_pb2.ACCOUNT_SPENT, -moved, old.category)
    book.post(turn, entry, ledger_pb2.ACCOUNT_SPENT, moved, entry.category)


def _sign(entry: LedgerEntry) -> int:
    return -1 if entry.kind == ledger_pb2.ENTRY_KIND_EXPENSE_REFUND else 1


def _not_refunded(turn: Turn, purchase: LedgerEntry) -> Decimal:
    returned = sum(book.worth(turn, entry) for entry in finding.refunded(turn, purchase))
    return max(book.worth(turn, purchase) - returned, book.ZERO)


def _nothing_to_correct(turn: Turn, command: ExpenseCommand) -> RefusedError:
    refusal = finding.no_such_entry(command)
    if command.amount.amount:
        purchase = drafts.variant(turn, operation=signal_pb2.EXPENSE_OPERATION_SPEND)
        purchase.expense.ClearField("entry")
        english, chinese = (
            f"{refusal.english} Shall I book it as a new expense?",
            f"{refusal.chinese}要记成一笔新的支出吗？",
        )
        refusal.question = turn.confirm(keys.SPENT, english, chinese, [purchase])
    return refusal
