"""A payment, and the pending entry that it settles in whole or in part."""

from dataclasses import replace
from decimal import Decimal

from signal_service.rules.money.books import NOTHING, Booking, Books, amount_of
from signal_service.rules.money.corrections import is_close
from signal_service.rules.money.implied_payments import is_implied_payment
from signal_service.rules.money.passages import Sum
from signal_service.rules.money.things import Thing
from tripgraph.likeness import Likeness
from tripgraph.v1.ledger_pb2 import LedgerEntry

# A payment of no more than this share of what is pending is a part of it, unless it is said to be the final price.
_LARGEST_PART = Decimal("0.7")


def payment(books: Books, each: Sum) -> Booking | None:
    leaves_rest = each.says_itself("paid") and each.has("rest") and each.has("unpaid", "owed")
    is_deposit = each.has("deposit") or leaves_rest or is_price_partly_paid(each)
    if is_deposit and (each.has("quote", "priced") or each.loose) and not each.has("paid", "booked", "done"):
        return None
    if not (each.is_paid or is_deposit or is_implied_payment(books, each)):
        return None
    pending = _paid_off(books, each)
    if each.step and each.plays("compared"):
        value = amount_of(pending) + each.step * each.value if pending and amount_of(pending) else 0
        return Booking("spend", pending, Decimal(value)) if value > 0 and each.is_paid else NOTHING
    if pending and not is_deposit and (extra := _extra(each, pending)):
        each.thing = Thing(extra)
        return Booking("spend")
    is_price = not (each.price or _is_paid_sum(each)) and (not pending or amount_of(pending) == each.value)
    if is_deposit and is_price and (share := each.share):
        each.price = replace(each)
        return Booking("part_pay", pending, round(each.value * share, 2))
    is_small = (
        pending and not each.per and each.value <= amount_of(pending) * _LARGEST_PART and not each.has("final", "total")
    )
    return Booking(
        "part_pay"
        if (is_deposit and not each.is_rest) or is_small or (pending and each.is_part and not each.is_rest)
        else "spend",
        pending,
    )


def is_price_partly_paid(each: Sum) -> bool:
    """ "It's 4,800; I paid half, and the rest is due there"."""
    if each.share is None or not each.has("paid"):
        return False
    is_price = each.has("rest") or each.says_itself("priced", "total")
    return each.plays("before_share") or (is_price and not each.says_itself("paid"))


def _extra(each: Sum, pending: LedgerEntry) -> str:
    """The name of what is bought beside a pending thing, and pays off none of it: a child seat for the car."""
    is_new_thing = each.plays("for_another") or (each.has("bought") and not each.has("paid"))
    is_slight = each.value * 2 <= amount_of(pending) and not (each.is_part or each.is_rest or each.has("final"))
    names = (name for name in each.thing.candidates if name not in pending.label)
    return next(names, "") if is_new_thing and is_slight else ""


def _is_paid_sum(each: Sum) -> bool:
    """Whether an amount is what was paid, and not the price of which a share was."""
    return each.says_itself("paid") and not each.plays("before_share")


def _is_other_sort(each: Sum, entry: LedgerEntry) -> bool:
    """What the host charges doesn't go to a tour."""
    return bool(entry.item) and each.thing.category == "lodging" and each.thing.command().category != entry.category


def _paid_off(books: Books, each: Sum) -> LedgerEntry | None:
    """The pending entry that a payment goes to. Lodging goes by many names, but one more tour is likely another."""
    if each.is_part or each.is_rest:
        least = Likeness.SORT
    else:
        loosely = each.thing.category == "lodging" or each.has("final") or not each.thing.hit
        least = Likeness.RELATED if loosely and not each.says_itself("booked") else Likeness.ITEM
    if named := books.named(each, books.pending, least):
        return named
    latest = next(reversed(books.pending), None)
    if latest is None:
        return None
    if each.thing.hit and (each.thing.label or _is_other_sort(each, latest)):
        is_its_price = each.value == amount_of(latest) if each.is_rest else each.has("final") and not latest.label
        return latest if is_its_price and is_close(each, latest) else None
    is_instalment = each.has("deposit", "rest") or each.is_rest or (each.is_part and each.loose <= 1)
    is_its_price = ((each.has("final") and not each.has("booked")) or not each.thing.label) and is_close(each, latest)
    return latest if is_instalment or is_its_price else None
