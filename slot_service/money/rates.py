"""Exchange rates: the user's own, else a setting, else the bundled table. With none, the traveller is asked."""

from decimal import Context, Decimal

from slot_service import limits, sanitiser
from slot_service.lists import keep_latest, take
from slot_service.money import amounts
from slot_service.money.table import QUOTES
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.money import currency_name, decimal_text
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.ledger_pb2 import Rate, RateSource

KEY = "slot:rate"

_SMALLEST = Decimal("1e-9")
_MOST_DRIFT = 2
# Enough digits that the inverse of a user's rate gives the same amount as dividing by it would.
_EXACT = Context(prec=15)
_AS_PUBLISHED = Context(prec=6)


def key(source: str, target: str) -> str:
    return f"{KEY}:{source}:{target}"


def set_rate(turn: Turn, given: Rate) -> None:
    source = amounts.currency_code(turn, given.from_currency, KEY)
    target = amounts.currency_code(turn, given.to_currency, KEY)
    value = sanitiser.decimal(given.value, KEY)
    if source == target:
        raise RefusedError(KEY, f"A rate needs two currencies, not {source} twice.", "没看出是哪两种货币之间的汇率。")
    if not _SMALLEST <= value <= 1 / _SMALLEST:
        raise RefusedError(KEY, f"{given.value} is not a possible exchange rate.", f"汇率不可能是{given.value}。")
    if not turn.is_edit and _is_upside_down(turn, source, target, value):
        source, target = target, source
    day = sanitiser.calendar_day(given.date, KEY).isoformat() if given.date else turn.today
    held = turn.state.memory.rates
    take(held, lambda rate: {rate.from_currency, rate.to_currency} == {source, target})
    held.append(_rate(source, target, value, day, ledger_pb2.RATE_SOURCE_USER))
    keep_latest(held, limits.RATES)
    turn.note(KEY)


def _is_upside_down(turn: Turn, source: str, target: str, value: Decimal) -> bool:
    """ "At 1 to 4" does not say which currency is the 1: the known rate does, where only one way round is near it."""
    known = _listed(turn, source, target)
    if known is None:
        return False
    near = [1 / _MOST_DRIFT < rate / Decimal(known.value) < _MOST_DRIFT for rate in (value, 1 / value)]
    return near == [False, True]


def convert(turn: Turn, amount: Decimal, source: str, target: str) -> tuple[Decimal, Rate | None]:
    """An amount in another currency, with the rate that was used."""
    if source == target:
        return amount, None
    rate = _find(turn, source, target)
    if rate is None:
        raise _no_rate(turn, source, target)
    return at(rate, amount), rate


def at(rate: Rate, amount: Decimal) -> Decimal:
    return amounts.bounded(amount * Decimal(rate.value), rate.to_currency, keys.SPENT)


def _find(turn: Turn, source: str, target: str) -> Rate | None:
    own = [(rate.from_currency, rate.to_currency, Decimal(rate.value), rate.date) for rate in turn.state.memory.rates]
    legs = [
        leg
        for start, end, value, day in reversed(own)
        for leg in ((start, end, value, day), (end, start, 1 / value, day))
    ]
    for start, end, value, day in legs:
        if (start, end) == (source, target):
            return _rate(source, target, value, day, ledger_pb2.RATE_SOURCE_USER)
    if listed := _listed(turn, source, target):
        return listed
    # The user's rate against a third currency serves where the tables know that one.
    for start, end, value, day in legs:
        rest = (
            _listed(turn, end, target) if start == source else _listed(turn, source, start) if end == target else None
        )
        if rest:
            return _rate(source, target, value * Decimal(rest.value), day, ledger_pb2.RATE_SOURCE_USER)
    return None


def _listed(turn: Turn, source: str, target: str) -> Rate | None:
    settings = turn.policy.fx_to_cny
    one, other = _in_yuan(turn, source), _in_yuan(turn, target)
    if one is None or other is None:
        return None
    if source in settings or target in settings:
        return _rate(source, target, one / other, turn.today, ledger_pb2.RATE_SOURCE_SETTING)
    day = min(QUOTES[source].date, QUOTES[target].date)
    return _rate(source, target, _AS_PUBLISHED.divide(one, other), day, ledger_pb2.RATE_SOURCE_BUNDLED)


def _in_yuan(turn: Turn, currency: str) -> Decimal | None:
    if currency in turn.policy.fx_to_cny:
        return turn.policy.fx_to_cny[currency]
    return QUOTES["CNY"].per_euro / QUOTES[currency].per_euro if currency in QUOTES else None


def _rate(source: str, target: str, value: Decimal, day: str, origin: RateSource.ValueType) -> Rate:
    return Rate(
        from_currency=source, to_currency=target, value=decimal_text(_EXACT.plus(value)), date=day, source=origin
    )


def _no_rate(turn: Turn, source: str, target: str) -> RefusedError:
    one, other = currency_name(source, turn.language), currency_name(target, turn.language)
    question = turn.ask(
        key(source, target),
        f"I have no exchange rate for {one}, so that isn't booked yet. How many {one} do you get for 1 {other}?",
        f"我没有{one}的汇率，这笔还没入账。1{other}能换多少{one}？",
        waits=True,
    )
    english = f"There is no exchange rate from {source} to {target}; give one first."
    return RefusedError(question.key, english, f"没有{one}对{other}的汇率，这笔没有入账。", question)
