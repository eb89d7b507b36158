"""The user's own exchange rate: "1 euro is 50 lira", 汇率按7.2算."""

from dataclasses import replace
from decimal import Context, Decimal

from signal_service.mentions.amounts import Amount, Currency
from signal_service.reading import Reading
from signal_service.rules.money.figures import currency_code, decimal_text, is_trip_currency
from signal_service.text.phrases import Hit
from tripgraph.v1.ledger_pb2 import RATE_SOURCE_USER, Rate

RATE_KEY = "slot:rate:"
_PRECISION = Context(prec=12)
_ROUND_FIGURES = frozenset(Decimal(10) ** power for power in range(5))
_ONE = Decimal(1)
# 按600算 is a price, and 按7.2算 a rate.
_LARGEST_FACTOR = 50


def read_rates(reading: Reading) -> None:
    message = reading.message
    for hit in message.of("rate")[:10]:
        sides = _sides(reading, hit)
        if sides and message.clause_at(hit.start).is_statement:
            _emit(reading, hit.start, hit.end, *sides)
        if sides or hit.key == "figure":
            reading.claimed.update(range(hit.start, hit.end))
    key = reading.state.asked.key
    if key.startswith(RATE_KEY) and not reading.has_signal("rate"):
        foreign, _, own = key.removeprefix(RATE_KEY).partition(":")
        for at, amount in list(message.mentions(Amount))[:1]:
            if message.loose_words(message.clause_at(at)) <= 2:
                reading.claimed.add(at)
                _emit(reading, at, at + 1, Amount(_ONE, own), Amount(amount.value, foreign))


def _sides(reading: Reading, hit: Hit) -> tuple[Amount, Amount] | None:
    """Two amounts that are worth the same."""
    values = [token.value for token in reading.message.tokens[hit.start : hit.end]]
    sides = [
        Amount(_ONE, value.key) if isinstance(value, Currency) else value
        for value in values
        if isinstance(value, Amount | Currency)
    ]
    if hit.key in ("figure", "factor"):
        return _sides_of_figure(reading, hit)
    sides = [replace(side, currency=_as_named(reading, side.currency)) for side in sides]
    if len(sides) != 2 or sides[0].currency == sides[1].currency:
        return None
    first, second = sorted(
        sides, key=lambda side: (not side.currency, side.value != 1, side.value not in _ROUND_FIGURES)
    )
    is_rate = first.value == 1 or (first.value in _ROUND_FIGURES and hit.key == "cued")
    if not second.currency and is_trip_currency(reading, first):
        second = Amount(second.value, _foreign_at_hand(reading))
    return (first, second) if is_rate and first.currency else None


def _as_named(reading: Reading, key: str) -> str:
    """In "paid AUD 900, at 2.9 ringgit to the dollar" the dollar is the Australian one."""
    family = reading.topics["currency_signs"].get(currency_code(reading, key), ())
    named = (each.currency for _, each in reading.message.mentions(Amount) if each.currency in family)
    return key if is_trip_currency(reading, Amount(_ONE, key)) else next(named, key)


def _sides_of_figure(reading: Reading, hit: Hit) -> tuple[Amount, Amount] | None:
    """A rate without currencies is that of the foreign one at hand."""
    figure = [token.number for token in reading.message.tokens[hit.start : hit.end] if token.number is not None][-1]
    foreign, is_price = _foreign_at_hand(reading), hit.key == "factor" and figure >= _LARGEST_FACTOR
    return (Amount(_ONE, foreign), Amount(figure)) if foreign and not is_price else None


def _foreign_at_hand(reading: Reading) -> str:
    named = [
        *(each.currency for _, each in reading.message.mentions(Amount)),
        *reversed(reading.state.memory.currencies),
    ]
    return next((key for key in named if key and not is_trip_currency(reading, Amount(_ONE, key))), "")


def _emit(reading: Reading, start: int, end: int, first: Amount, second: Amount) -> None:
    if first.value and second.value:
        rate = Rate(
            from_currency=currency_code(reading, first.currency),
            to_currency=currency_code(reading, second.currency),
            value=decimal_text(_PRECISION.divide(second.value, first.value)),
            source=RATE_SOURCE_USER,
        )
        reading.emit("own rate", start, end, rate=rate)
