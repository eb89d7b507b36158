"""Amounts and currencies as signals carry them."""

from collections.abc import Iterable
from decimal import Decimal

from signal_service.mentions.amounts import Amount
from signal_service.reading import Reading
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Money, Per

_PER = values(Per)


def pers(units: Iterable[str]) -> list["Per.ValueType"]:
    return [Per.ValueType(_PER[unit]) for unit in units]


def decimal_text(value: Decimal) -> str:
    return format(value.normalize(), "f")


def currency_code(reading: Reading, key: str) -> str:
    """A currency as signals give it. Of a shared name such as "peso": the trip's own, else one of its places'."""
    family = reading.topics["currency_names"].get(key)
    if family is None:
        return key
    own = reading.state.budget.currency
    if own in family.get("trip", ()) or own in family.get("countries", {}).values():
        return own
    home = reading.state.origin.id
    # The first money to be named is likelier to be that of home.
    places = [*reading.places, home] if reading.state.memory.currencies else [home, *reading.places]
    countries = [id.partition("/")[0] for id in places]
    return str(next((family["countries"][id] for id in countries if id in family.get("countries", ())), family["else"]))


def is_trip_currency(reading: Reading, amount: Amount) -> bool:
    code, own = currency_code(reading, amount.currency), reading.state.budget.currency
    return code in ("", own) or own in reading.topics["currency_signs"].get(code, ())


def money(reading: Reading, amount: Amount, sign: int = 1) -> Money:
    return Money(amount=decimal_text(amount.value * sign), currency=currency_code(reading, amount.currency))
