"""A part payment, and the whole price or the rest that a message names with it."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from signal_service.reading import Reading
from signal_service.rules.money.passages import DECISIVE, Sum
from signal_service.rules.money.units import quantity


def with_part_payment(reading: Reading, sums: list[Sum]) -> list[Sum]:
    """A deposit takes in the whole price or the rest that is named with it."""
    if any(_is_left_of_budget(reading, each, sums) for each in sums):
        return sums
    payments = [
        each
        for each in sums
        if (each.says_itself("deposit", "paid", "in_advance") or each.plays("part")) and not each.is_rest
    ]
    has_rest = any(each.is_rest or each.has("rest") or (each.is_unpaid and not each.thing.label) for each in sums)
    has_rest |= any(_pays_toward(*pair) for pair in pairwise(sums))
    if not payments or not (has_rest or any(each.is_part for each in sums)):
        return sums
    part = min(payments, key=lambda each: (not each.says_itself("deposit"), not each.has("rest"), each.value))
    if part.says_itself("correct", "mistake") and not part.says_itself("paid"):
        return sums
    others = [
        each for each in sums if each is not part and _is_same_thing(each, part) and not each.has("budget", "refund")
    ]
    rest = next((each for each in others if each.is_rest or (each.at > part.at and _is_owed(each))), None)
    larger = [each for each in others if each is not rest and each.value * quantity(each)[0] > part.value]
    price = min(larger, key=lambda each: abs(each.at - part.at), default=None)
    if price is None and rest:
        price = replace(rest, amount=replace(part.amount, value=part.value + rest.value))
    if price is None or (rest and rest.is_paid and rest.says_itself("paid")):
        return sums
    if not (has_rest or part.has("deposit") or price.thing.label):
        # "1,700 in all, and 520 of that went on the flight" is a budget and a purchase.
        return sums
    part.thing = max(part.thing, price.thing, key=lambda thing: (thing.hit is not None, bool(thing.label)))
    part.cues = part.cues - DECISIVE - {"total", "running"} | {"paid", "deposit"}
    part.price = price
    return [each for each in sums if each not in (price, rest)]


def _is_left_of_budget(reading: Reading, each: Sum, sums: list[Sum]) -> bool:
    """In "paid 1,200 for flights, which leaves 3,800", what is left may be the budget's, and no rest to pay."""
    if not each.plays("left") or each.says_itself("unpaid", "owed"):
        return False
    paid = sum(other.value for other in sums if other is not each and other.is_paid)
    return each.clause.has("money", "budget") or Decimal(reading.state.budget.remaining or 0) - paid == each.value


def _pays_toward(price: Sum, paid: Sum) -> bool:
    """ "The flat is 900, 300 paid" leaves the rest to pay, unlike "it was 900, but I paid 700"."""
    is_price = price.thing.is_one_off and not (price.says_itself(*DECISIVE) or price.plays("was") or price.per)
    is_part = paid.says_itself("paid") and paid.value * 2 <= price.value and not paid.has("final", "again")
    return is_price and is_part and paid.thing.label in ("", price.thing.label)


def _is_owed(each: Sum) -> bool:
    """Unpaid itself, unlike the price in "it is 3,600, and the rest is due there"."""
    return each.is_unpaid and (each.says_itself("unpaid", "owed") or not each.has("rest"))


def _is_same_thing(each: Sum, other: Sum) -> bool:
    """Whether two amounts can be for one thing: at most one names it, or both name the same."""
    if each.thing.hit and other.thing.hit:
        return each.thing.item == other.thing.item or each.thing.category == other.thing.category == "lodging"
    return not all(one.plays("for_item") and one.thing.label for one in (each, other))
