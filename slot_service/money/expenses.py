"""Spending: purchases, pending money and its payment, and running totals."""

from collections.abc import Callable

from slot_service import sanitiser
from slot_service.lists import first
from slot_service.money import amounts, book, budget, corrections, drafts, finding, receipts
from slot_service.money.book import number
from slot_service.turn import RefusedError, Turn, UnknownError
from tripgraph import keys
from tripgraph.likeness import Likeness
from tripgraph.v1 import ledger_pb2, signal_pb2
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.signal_pb2 import ExpenseCommand
from tripgraph.v1.state_pb2 import Choice

_ENTRIES_TO_OFFER = 5


def change(turn: Turn, command: ExpenseCommand) -> None:
    if command.operation not in _OPERATIONS:
        raise sanitiser.no_operation(keys.SPENT)
    _OPERATIONS[command.operation](turn, command)


def _spend(turn: Turn, command: ExpenseCommand) -> None:
    pending = _pending_by_id(turn, command) or finding.pending(turn, command, Likeness.ITEM)
    receipts.paid(turn, _pay(turn, command, pending), pending)


def _settle(turn: Turn, command: ExpenseCommand) -> None:
    pending = _pending_meant(turn, command)
    if pending is None and turn.is_edit:
        raise _nothing_pending(command)
    receipts.paid(turn, _pay(turn, command, pending), pending)


def _pay(turn: Turn, command: ExpenseCommand, pending: LedgerEntry | None) -> LedgerEntry:
    entry = drafts.draft(turn, ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT, command, pending)
    if command.amount.amount:
        amount = drafts.price(turn, entry, command, pending)
    elif pending and pending.HasField("original"):
        amount = drafts.copy_price(turn, entry, pending)
    else:
        raise drafts.amount_needed(turn, entry.label)
    book.change_spent(turn, entry, amount, entry.category)
    if pending:
        entry.settles = pending.id
        book.release(turn, entry, pending)
    book.record(turn, entry)
    return entry


def _reserve(turn: Turn, command: ExpenseCommand) -> None:
    known = finding.pending(turn, command, Likeness.ITEM)
    if known and not command.amount.amount:
        return
    unpriced = known if known and not known.HasField("original") else None
    entry = drafts.draft(turn, ledger_pb2.ENTRY_KIND_EXPENSE_PENDING, command, unpriced)
    if unpriced:
        entry.supersedes = unpriced.id
        book.release(turn, entry, unpriced)
    if command.amount.amount:
        drafts.price(turn, entry, command)
    elif turn.is_edit and not entry.label:
        raise RefusedError(keys.PENDING, "Pending money needs an amount or a label.", "待付款项需要金额或名称。")
    _hold(turn, entry)


def _hold(turn: Turn, entry: LedgerEntry) -> None:
    book.post(turn, entry, ledger_pb2.ACCOUNT_PENDING, number(entry.converted.amount), entry.category)
    book.record(turn, entry)
    receipts.reserved(turn, entry)


def _part_pay(turn: Turn, command: ExpenseCommand) -> None:
    """The payment settles the pending entry, and the rest becomes a new one."""
    if not command.amount.amount:
        raise drafts.amount_needed(turn, command.label[:40])
    pending = _pending_meant(turn, command)
    part = _pay(turn, command, pending)
    receipts.paid(turn, part, None)
    rest = drafts.draft(turn, ledger_pb2.ENTRY_KIND_EXPENSE_PENDING, command, part)
    if pending and pending.HasField("original"):
        same_currency = pending.original.currency == part.original.currency
        whole, paid = (pending.original, part.original) if same_currency else (pending.converted, part.converted)
        owed = number(whole.amount) - number(paid.amount)
        if owed <= 0:
            return
        book.price(turn, rest, owed, whole.currency, pending)
    _hold(turn, rest)


def _cancel(turn: Turn, command: ExpenseCommand) -> None:
    pending = _pending_meant(turn, command)
    if pending:
        entry = drafts.draft(turn, ledger_pb2.ENTRY_KIND_EXPENSE_PENDING, command, pending)
        entry.settles, entry.standing = pending.id, ledger_pb2.STANDING_BOOKKEEPING
        drafts.copy_price(turn, entry, pending)
        book.release(turn, entry, pending)
        book.record(turn, entry)
        receipts.released(turn, pending)
        return
    refusal = _nothing_pending(command)
    if not turn.is_edit and (purchase := finding.paid(turn, command, purchases_only=True)):
        name = receipts.name(turn, purchase)
        refund = drafts.variant(turn, operation=signal_pb2.EXPENSE_OPERATION_REFUND, entry={"id": purchase.id})
        refusal.question = turn.confirm(
            keys.SPENT,
            f"You had paid {name}. Did you get it all back?",
            f"{name}已经付过了。钱全退回来了吗？",
            [refund],
        )
    raise refusal


def _running_total(turn: Turn, command: ExpenseCommand) -> None:
    """Books the difference between what the ledger holds and what the traveller says is spent, or is left."""
    totals = turn.state.budget
    entry = LedgerEntry(
        kind=ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT, category=ledger_pb2.CATEGORY_OTHER, running_total=True
    )
    currency = amounts.currency_of(turn, command.amount, keys.SPENT)
    given = amounts.positive(command.amount, currency, keys.SPENT, or_zero=True)
    spent = book.price(turn, entry, given * amounts.known_multiplier(turn, command.per), currency)
    if command.operation == signal_pb2.EXPENSE_OPERATION_LEFT:
        if not totals.total:
            raise budget.require(turn, waits=True)
        if spent > number(totals.total):
            raise RefusedError(
                keys.REMAINING, "More can't be left than the whole budget.", "剩下的钱不会比总预算还多。"
            )
        entry.ClearField("rate")
        spent = book.price(turn, entry, number(totals.total) - spent, totals.currency)
    if difference := spent - number(totals.spent):
        book.change_spent(turn, entry, difference, entry.category)
        book.record(turn, entry)
        receipts.running_total(turn, entry, difference)


def _pending_by_id(turn: Turn, command: ExpenseCommand) -> LedgerEntry | None:
    if not command.entry.id:
        return None
    if found := finding.pending(turn, command, Likeness.NONE):
        return found
    raise _nothing_pending(command)


def _pending_meant(turn: Turn, command: ExpenseCommand) -> LedgerEntry | None:
    """For words that plainly speak of pending money, a looser match will do."""
    held = turn.state.budget.pending_entries
    if found := _pending_by_id(turn, command) or finding.pending(turn, command, Likeness.RELATED):
        return found
    if command.amount.amount:
        amount = sanitiser.decimal(command.amount.amount, keys.SPENT)
        equal = first(reversed(held), lambda entry: number(entry.original.amount) == amount)
        if equal and not (command.item and equal.item):
            return equal
    if finding.names_an_entry(command):
        return held[0] if len(held) == 1 and not (held[0].label or held[0].item) else None
    if len(held) < 2 or turn.is_edit or held[-2].evidence.turn < held[-1].evidence.turn >= turn.number - 1:
        return next(reversed(held), None)
    choices = [
        Choice(id=entry.id, text=receipts.name(turn, entry), signals=[drafts.variant(turn, entry={"id": entry.id})])
        for entry in held[-_ENTRIES_TO_OFFER:]
    ]
    question = turn.choose(keys.PENDING, "Which one do you mean?", "你说的是哪一笔？", choices)
    raise RefusedError(keys.PENDING, "Several entries are pending.", "有好几笔待付，不确定是哪一笔。", question)


def _nothing_pending(command: ExpenseCommand) -> UnknownError:
    if command.entry.id:
        english = f"No entry with the id {sanitiser.shown(command.entry.id)} is pending."
        return UnknownError(keys.PENDING, english, "这一笔不在待付款项里。")
    label = command.label[:40]
    return UnknownError(
        keys.PENDING, f"No money is pending for {label or 'that'}.", f"{label or '这一项'}没有待付的钱。"
    )


_OPERATIONS: dict[int, Callable[[Turn, ExpenseCommand], None]] = {
    signal_pb2.EXPENSE_OPERATION_SPEND: _spend,
    signal_pb2.EXPENSE_OPERATION_RESERVE: _reserve,
    signal_pb2.EXPENSE_OPERATION_SETTLE: _settle,
    signal_pb2.EXPENSE_OPERATION_PART_PAY: _part_pay,
    signal_pb2.EXPENSE_OPERATION_CANCEL: _cancel,
    signal_pb2.EXPENSE_OPERATION_REFUND: corrections.refund,
    signal_pb2.EXPENSE_OPERATION_CORRECT: corrections.correct,
    signal_pb2.EXPENSE_OPERATION_RUNNING_TOTAL: _running_total,
    signal_pb2.EXPENSE_OPERATION_LEFT: _running_total,
    signal_pb2.EXPENSE_OPERATION_REMOVE: corrections.remove,
}
