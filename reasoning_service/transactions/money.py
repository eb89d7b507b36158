"""US dollars, counted in whole billionths so that sums are exact in any database."""

import math
from decimal import Decimal, InvalidOperation

from tripgraph.errors import InvalidArgumentError
from tripgraph.settings import Price
from tripgraph.v1.definition_pb2 import ModelPrice

_MOST_DOLLARS = 10**9


def amount(text: str, what: str, *, signed: bool = False) -> Decimal:
    try:
        value = Decimal(text)
        if abs(value) <= _MOST_DOLLARS and (signed or value >= 0):
            return value
    except (InvalidOperation, ArithmeticError):
        pass
    raise InvalidArgumentError(f"{what} must be an amount of US dollars, such as 2.50, not {text[:40]!r}.")


def nanos(usd: str | Decimal) -> int:
    """Rounded up, so that no cost is too small to count."""
    return math.ceil(min(Decimal(usd), Decimal(_MOST_DOLLARS)).scaleb(9))


def dollars(count: int) -> str:
    return f"{Decimal(count).scaleb(-9).normalize():f}"


def price_from(price: ModelPrice) -> Price:
    return Price(
        input_per_million=amount(price.input_per_million, "price.input_per_million"),
        output_per_million=amount(price.output_per_million, "price.output_per_million"),
    )
