"""Turns an expense command into a draft entry: what it is for, and how much in which currency."""

from decimal import Decimal

from slot_service import limits, sanitiser
from slot_service.lists import first
from slot_service.money import amounts, book
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.atlas import fold
from tripgraph.money import currency_name
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.ledger_pb2 import Category, EntryKind, LedgerEntry
from tripgraph.v1.signal_pb2 import ExpenseCommand, Signal
from tripgraph.v1.state_pb2 import Choice

_CURRENCIES_TO_OFFER = 4


def draft(
    turn: Turn, kind: EntryKind.ValueType, command: ExpenseCommand, like: LedgerEntry | None = None
) -> LedgerEntry:
    """An entry without an amount. It is for the same thing as the entry that it is `like`."""
    if command.category not in Category.values():
        raise RefusedError(keys.SPENT, f"{command.category} is not a category.", "支出的类别不对。")
    label = sanitiser.clean_text(turn, command.label, keys.SPENT, limits.NAME_LENGTH)
    like = like or LedgerEntry()
    sorted_already = like.category not in (ledger_pb2.CATEGORY_UNSPECIFIED, ledger_pb2.CATEGORY_OTHER)
    return LedgerEntry(
        kind=kind,
        label=like.label or label,
        item=like.item or sanitiser.clean_text(turn, command.item, keys.SPENT, limits.NAME_LENGTH),
        category=like.category if sorted_already else command.category or ledger_pb2.CATEGORY_OTHER,
        place_id=like.place_id or _place_of(turn, label),
    )


def price(
    turn: Turn, entry: LedgerEntry, command: ExpenseCommand, like: LedgerEntry | None = None, *, or_zero: bool = False
) -> Decimal:
    """Gives a draft the command's amount, multiplied out, and returns it in the trip's currency."""
    if not 0 <= command.quantity <= limits.QUANTITY:
        english = f"A quantity is from 1 to {limits.QUANTITY}, not {command.quantity}."
        raise RefusedError(keys.SPENT, english, f"数量不能是{command.quantity}。")
    currency = _currency(turn, command, like)
    amount = amounts.positive(command.amount, currency, keys.SPENT, or_zero=or_zero)
    if like and like.quantity and command.per and not command.quantity:
        count = like.quantity
    else:
        count = (command.quantity or 1) * amounts.known_multiplier(turn, command.per)
    entry.quantity = count if count > 1 else 0
    return book.price(turn, entry, amounts.bounded(amount * count, currency, keys.SPENT), currency, like)


def copy_price(turn: Turn, entry: LedgerEntry, source: LedgerEntry) -> Decimal:
    """Gives a draft the amount and rate of another entry."""
    if not source.HasField("original"):
        return book.ZERO
    worth, own = book.worth(turn, source), turn.state.budget.currency
    entry.original.CopyFrom(source.original)
    entry.converted.CopyFrom(amounts.money(worth, own))
    entry.quantity = source.quantity
    if source.rate.to_currency == own:
        entry.rate.CopyFrom(source.rate)
    return worth


def amount_needed(turn: Turn, label: str) -> RefusedError:
    english = f"How much was that ({label})?" if label else "How much was that?"
    question = turn.ask(keys.SPENT, english, f"{label or '这笔'}是多少钱？", waits=True)
    return RefusedError(keys.SPENT, "An amount is needed to book that.", "没有金额，这笔还没入账。", question)


def variant(turn: Turn, **fields: object) -> Signal:
    """The current expense signal with some fields changed, to offer as a choice."""
    command = ExpenseCommand()
    command.CopyFrom(turn.signal.expense)
    command.MergeFrom(ExpenseCommand(**fields))  # type: ignore[arg-type]
    return Signal(expense=command, evidence=turn.evidence)


def _currency(turn: Turn, command: ExpenseCommand, like: LedgerEntry | None) -> str:
    memory = turn.state.memory
    given = command.amount.currency
    if given:
        return amounts.currency_code(turn, given, keys.SPENT)
    if like and like.original.currency:
        return like.original.currency
    if memory.default_currency or turn.is_edit or len(memory.currencies) < 2:
        return memory.default_currency or turn.state.budget.currency
    codes = list(dict.fromkeys([turn.state.budget.currency, *reversed(memory.currencies)]))[:_CURRENCIES_TO_OFFER]
    choices = [
        Choice(id=code, text=currency_name(code, turn.language), signals=[variant(turn, amount={"currency": code})])
        for code in codes
    ]
    figure = sanitiser.decimal(command.amount.amount, keys.SPENT)
    question = turn.choose(keys.SPENT, f"Which currency is the {figure:,f} in?", f"这{figure:,f}是哪种货币？", choices)
    question.text += turn.say(' Add "always" and I\'ll remember it.', "加一句“以后都是”，我就记住。")
    raise RefusedError(
        keys.SPENT,
        f"{figure:,f} has no currency, so it isn't booked.",
        f"{figure:,f}没说是哪种货币，还没入账。",
        question,
    )


def _place_of(turn: Turn, label: str) -> str:
    places, words = turn.state.destinations, fold(label)
    if len(places) == 1:
        return places[0].id
    named = first(places, lambda place: fold(place.name) in words or fold(place.said) in words)
    return named.id if named else ""
