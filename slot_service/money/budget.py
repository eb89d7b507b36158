"""The budget: setting and adjusting it, following the party and the length, and changing the trip's currency."""

from decimal import Decimal

from slot_service import sanitiser
from slot_service.lists import refill
from slot_service.money import amounts, book, rates
from slot_service.money.book import number
from slot_service.turn import RefusedError, Turn
from tripgraph import keys, wording
from tripgraph.money import decimal_text, format_money
from tripgraph.v1 import facts_pb2, ledger_pb2, signal_pb2
from tripgraph.v1.facts_pb2 import Per
from tripgraph.v1.ledger_pb2 import Budget, CategoryTotal, LedgerEntry
from tripgraph.v1.signal_pb2 import BudgetCommand

_FOLLOWED = (facts_pb2.PER_PERSON, facts_pb2.PER_DAY, facts_pb2.PER_NIGHT)


def change(turn: Turn, command: BudgetCommand) -> None:
    budget = turn.state.budget
    match command.operation:
        case signal_pb2.BUDGET_OPERATION_SET:
            _set(turn, command)
        case signal_pb2.BUDGET_OPERATION_CLEAR:
            _drop_basis(budget)
            _book_total(turn, LedgerEntry(kind=ledger_pb2.ENTRY_KIND_BUDGET_SET), None)
        case signal_pb2.BUDGET_OPERATION_ADJUST:
            _adjust(turn, command)
        case signal_pb2.BUDGET_OPERATION_SCALE:
            _scale(turn, sanitiser.decimal(command.factor, keys.BUDGET))
        case _:
            raise sanitiser.no_operation(keys.BUDGET)
    turn.cite("budget")


def set_default_currency(turn: Turn, code: str) -> None:
    turn.state.memory.default_currency = code and amounts.currency_code(turn, code, keys.SPENT)


def follow(turn: Turn) -> None:
    """Keeps a budget per person or per day in step with the trip, unless it is locked."""
    state = turn.state
    if state.budget.each and keys.BUDGET not in state.annotations.locked_keys:
        kind = ledger_pb2.ENTRY_KIND_BUDGET_ADJUST if state.budget.total else ledger_pb2.ENTRY_KIND_BUDGET_SET
        _book_total(turn, LedgerEntry(kind=kind), _followed_total(turn))


def basis(budget: Budget, language: str) -> str:
    """How a budget that follows is made up: "$600 a person + $200". Empty for any other."""
    if not budget.each:
        return ""
    each = wording.priced_per(format_money(budget.each, budget.currency, language), budget.per, language)
    if not (extra := number(budget.extra)):
        return each
    return f"{each} {'+' if extra > 0 else '−'} {format_money(abs(extra), budget.currency, language)}"


def require(turn: Turn, *, waits: bool = False) -> RefusedError:
    question = turn.ask(
        keys.BUDGET, "No budget is set yet. What is the total budget?", "还没有设预算。总预算是多少？", waits=waits
    )
    return RefusedError(keys.BUDGET, "There is no budget yet; set one first.", "还没有设预算。", question)


def _set(turn: Turn, command: BudgetCommand) -> None:
    budget = turn.state.budget
    currency = amounts.currency_of(turn, command.amount, keys.BUDGET)
    amount, pers = amounts.positive(command.amount, currency, keys.BUDGET), _pers(command)
    entry = LedgerEntry(kind=ledger_pb2.ENTRY_KIND_BUDGET_SET)
    if currency != budget.currency:
        _change_currency(turn, entry, currency)
    book.hold_currencies(turn, currency)
    _drop_basis(budget)
    if pers:
        budget.each = decimal_text(amount)
        budget.per.extend(pers)
    _book_total(turn, entry, _followed_total(turn) if pers else amount)


def _adjust(turn: Turn, command: BudgetCommand) -> None:
    budget, pers = turn.state.budget, _pers(command)
    currency = amounts.currency_of(turn, command.amount, keys.BUDGET)
    amount = amounts.signed(command.amount, currency, keys.BUDGET)
    if not (budget.total or budget.each):
        raise require(turn)
    entry = LedgerEntry(kind=ledger_pb2.ENTRY_KIND_BUDGET_ADJUST)
    if pers and pers == list(budget.per):
        step, _ = rates.convert(turn, amount, currency, budget.currency)
        budget.each = decimal_text(_above_zero(turn, number(budget.each) + step))
    else:
        step = book.price(turn, entry, amount * amounts.known_multiplier(turn, pers), currency)
        if not budget.each:
            _book_total(turn, entry, _above_zero(turn, number(budget.total) + step))
            return
        budget.extra = decimal_text(amounts.bounded(number(budget.extra) + step, budget.currency, keys.BUDGET))
    if (total := _followed_total(turn)) is not None:
        _book_total(turn, entry, _above_zero(turn, total))


def _scale(turn: Turn, factor: Decimal) -> None:
    budget = turn.state.budget
    entry = LedgerEntry(kind=ledger_pb2.ENTRY_KIND_BUDGET_ADJUST)
    if budget.each:
        budget.each = decimal_text(_above_zero(turn, number(budget.each) * factor))
        budget.extra = budget.extra and decimal_text(
            amounts.bounded(number(budget.extra) * factor, budget.currency, keys.BUDGET)
        )
        _book_total(turn, entry, _followed_total(turn))
    elif budget.total:
        _book_total(turn, entry, _above_zero(turn, number(budget.total) * factor))
    else:
        raise require(turn)


def _pers(command: BudgetCommand) -> list[Per.ValueType]:
    pers = sorted({facts_pb2.PER_PERSON if per == facts_pb2.PER_TICKET else per for per in command.per})
    if any(per not in _FOLLOWED for per in pers):
        raise RefusedError(
            keys.BUDGET, "A budget can be per person, per day or per night.", "预算只能按人、按天或按晚算。"
        )
    return pers


def _above_zero(turn: Turn, total: Decimal) -> Decimal:
    rounded = amounts.bounded(total, turn.state.budget.currency, keys.BUDGET)
    if rounded <= 0:
        question = turn.ask(
            keys.BUDGET, "That would leave no budget. What should the total be?", "这样预算就没有了。总预算应该是多少？"
        )
        raise RefusedError(keys.BUDGET, "That would leave no budget.", "这样预算就没有了。", question)
    return rounded


def _followed_total(turn: Turn) -> Decimal | None:
    budget = turn.state.budget
    count = amounts.multiplier(turn.state, budget.per)
    return max(number(budget.each) * count + number(budget.extra), book.ZERO) if count else None


def _drop_basis(budget: Budget) -> None:
    budget.ClearField("each")
    budget.ClearField("per")
    budget.ClearField("extra")


def _book_total(turn: Turn, entry: LedgerEntry, total: Decimal | None) -> None:
    """Brings the budget to a new total, or with None unsets it. Where nothing moves, nothing is booked."""
    budget = turn.state.budget
    step = (total or book.ZERO) - number(budget.total)
    book.post(turn, entry, ledger_pb2.ACCOUNT_TOTAL, step)
    if total is None:
        budget.ClearField("total")
    else:
        budget.total = decimal_text(total)
    if not entry.postings:
        book.refresh(budget)
        return
    entry.label = basis(budget, turn.language)
    amount = total if entry.kind == ledger_pb2.ENTRY_KIND_BUDGET_SET else step
    if amount is not None and not entry.HasField("original"):
        entry.original.CopyFrom(amounts.money(amount, budget.currency))
        entry.converted.CopyFrom(entry.original)
    book.record(turn, entry)


def _change_currency(turn: Turn, entry: LedgerEntry, currency: str) -> None:
    """Closes every total in the old currency and opens it again in the new one."""
    budget, old = turn.state.budget, turn.state.budget.currency
    closing = [
        CategoryTotal(category=each.category, spent=each.spent, pending=each.pending) for each in budget.categories
    ]
    book.post(turn, entry, ledger_pb2.ACCOUNT_TOTAL, -number(budget.total))
    for totals in closing:
        book.post(turn, entry, ledger_pb2.ACCOUNT_SPENT, -number(totals.spent), totals.category)
        book.post(turn, entry, ledger_pb2.ACCOUNT_PENDING, -number(totals.pending), totals.category)
    budget.currency = currency
    for totals in closing:
        book.post(turn, entry, ledger_pb2.ACCOUNT_SPENT, _spent_anew(turn, entry, totals, old), totals.category)
    for held in (*budget.latest_entries, *budget.pending_entries):
        if held.HasField("converted"):
            held.converted.CopyFrom(amounts.money(book.worth(turn, held), currency))
            held.ClearField("rate")
    for held in budget.pending_entries:
        book.post(turn, entry, ledger_pb2.ACCOUNT_PENDING, number(held.converted.amount), held.category)
    if not (closing or budget.pending_entries):
        refill(turn.state.memory.currencies, [])


def _spent_anew(turn: Turn, entry: LedgerEntry, totals: CategoryTotal, old: str) -> Decimal:
    """A category's spending in the new currency. What was paid in it is taken as paid, not converted back."""
    budget, rest, exact = turn.state.budget, number(totals.spent), book.ZERO
    for paid in budget.latest_entries:
        is_purchase = paid.kind == ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT and not paid.running_total
        belongs = (paid.category, paid.original.currency) == (totals.category, budget.currency)
        if is_purchase and belongs and number(paid.converted.amount) <= rest:
            rest -= number(paid.converted.amount)
            exact += number(paid.original.amount)
    if not rest:
        return exact
    converted, rate = rates.convert(turn, rest, old, budget.currency)
    entry.MergeFrom(LedgerEntry(rate=rate))
    return exact + converted
