"""Reads the amounts of signals: which currency they are in, and whether they can be booked."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from slot_service import limits, sanitiser
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.money import CURRENCIES, decimal_text, round_money
from tripgraph.trip import pick
from tripgraph.v1 import facts_pb2
from tripgraph.v1.facts_pb2 import Money
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.state_pb2 import TripState

_DOLLARS = frozenset({"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MOP", "MXN", "FJD", "ARS", "CLP", "COP"})


def default_currency(language: str) -> str:
    return pick(language, "USD", "CNY")


def money(amount: Decimal, currency: str) -> Money:
    return Money(amount=decimal_text(amount), currency=currency)


def currency_code(turn: Turn, code: str, key: str) -> str:
    """The currency behind a code, a sign, or nothing at all, which is the trip's."""
    own = turn.state.budget.currency
    if not code:
        return own
    if code == "$":
        return own if own in _DOLLARS else "USD"
    if code == "¥":
        return own if own in ("CNY", "JPY") else _yen_or_yuan(turn)
    return sanitiser.currency(code, key)


def currency_of(turn: Turn, given: Money, key: str) -> str:
    return currency_code(turn, given.currency, key)


def adopt_currency(turn: Turn, signals: Sequence[Signal]) -> None:
    """Until money is booked, the trip takes the currency that a budget, or else an expense, is given in."""
    state = turn.state
    if state.memory.currencies:
        return
    state.budget.currency = state.memory.default_currency or default_currency(turn.language)
    budgeted = [signal.budget.amount.currency for signal in signals]
    spent = [signal.expense.amount.currency for signal in signals]
    for rate in (*state.memory.rates, *(signal.rate for signal in signals if signal.HasField("rate"))):
        # Whoever gives a rate for what they spent reckons in the other currency.
        other = {rate.from_currency: rate.to_currency, rate.to_currency: rate.from_currency}
        spent = [code and other.get(code, code) for code in spent]
    code = next((code for code in (*budgeted, *spent) if code in CURRENCIES or code in ("$", "¥")), "")
    state.budget.currency = currency_code(turn, code, keys.BUDGET)


def signed(given: Money, currency: str, key: str) -> Decimal:
    if not given.amount:
        raise RefusedError(key, "The command needs an amount.", "没看出是多少钱。")
    return bounded(sanitiser.decimal(given.amount, key), currency, key)


def positive(given: Money, currency: str, key: str, *, or_zero: bool = False) -> Decimal:
    amount = signed(given, currency, key)
    if amount < 0 or not (amount or or_zero):
        raise RefusedError(key, f"The amount must be above zero, not {given.amount}.", f"金额不能是{given.amount}。")
    return amount


def bounded(amount: Decimal, currency: str, key: str) -> Decimal:
    if abs(amount) > limits.AMOUNT:
        raise RefusedError(key, f"An amount can be at most {limits.AMOUNT:,f}.", "这个金额太大了。")
    return round_money(amount, currency)


def multiplier(state: TripState, pers: Iterable[int]) -> int:
    """What a price per person, day or night comes to for this trip; 0 while the party or length is unknown."""
    given, count = set(pers), 1
    if given & {facts_pb2.PER_PERSON, facts_pb2.PER_TICKET}:
        count *= state.people
    if facts_pb2.PER_DAY in given:
        count *= state.days
    elif facts_pb2.PER_NIGHT in given:
        count *= state.days and max(state.days - 1, 1)
    return count


def known_multiplier(turn: Turn, pers: Iterable[int]) -> int:
    """As `multiplier`, but asks for what is unknown."""
    given = set(pers)
    if count := multiplier(turn.state, given):
        return count
    if given & {facts_pb2.PER_PERSON, facts_pb2.PER_TICKET} and not turn.state.people:
        question = turn.ask(
            keys.PEOPLE, "To work that out, how many people are going?", "一共几个人？我好算出总额。", waits=True
        )
        raise RefusedError(
            keys.PEOPLE, "An amount per person needs the head count.", "还不知道人数，算不出总额。", question
        )
    question = turn.ask(
        keys.DURATION, "To work that out, how many days is the trip?", "一共几天？我好算出总额。", waits=True
    )
    raise RefusedError(
        keys.DURATION, "An amount per day or night needs the length.", "还不知道天数，算不出总额。", question
    )


def _yen_or_yuan(turn: Turn) -> str:
    countries = {place.id.partition("/")[0] for place in turn.state.destinations}
    return "CNY" if "cn" in countries or (turn.language == "zh" and "jp" not in countries) else "JPY"
