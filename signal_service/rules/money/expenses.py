"""Amounts that were paid, set aside, refunded or corrected."""

from dataclasses import replace

from signal_service.mentions.amounts import Amount
from signal_service.reading import CUED, IMPLIED
from signal_service.rules.money.books import NOTHING, Booking, Books, amount_of
from signal_service.rules.money.corrections import (
    correction,
    deposit_correction,
    is_given_per_person,
    stepped,
)
from signal_service.rules.money.figures import decimal_text, money, pers
from signal_service.rules.money.ownership import is_the_trips
from signal_service.rules.money.passages import DEALINGS, Sum
from signal_service.rules.money.payments import is_price_partly_paid, payment
from signal_service.rules.money.tallies import running_total, what_is_left
from signal_service.rules.money.things import Thing
from signal_service.rules.money.units import quantity
from tripgraph.likeness import Likeness


def read_expense(books: Books, each: Sum) -> None:
    if not is_the_trips(books, each):
        return
    rules = (
        _refund,
        _fee,
        what_is_left,
        _mere_talk,
        deposit_correction,
        correction,
        _cancellation,
        running_total,
        _debt,
        payment,
    )
    booking = next((found for rule in rules if (found := rule(books, each))), NOTHING)
    if booking.operation == "part_pay" and each.price and not booking.entry:
        # The whole price is owed first, so that the payment can settle part of it.
        _emit(books, replace(each.price, thing=each.thing), Booking("reserve"))
    if booking.operation:
        _emit(books, each, booking)
    if booking.operation == "correct":
        _keep_price(books, each, booking)


def _keep_price(books: Books, each: Sum, booking: Booking) -> None:
    """A deposit that was larger leaves less to pay, unless the message gives the rest as well."""
    rest = next((rest for paid, rest in books.deposits if paid == booking.entry), None)
    if not (rest and booking.entry and amount_of(rest) and each.says_itself("deposit")) or each.per:
        return
    value = amount_of(rest) + amount_of(booking.entry) - (booking.value or each.value)
    is_alone = all(amount.value in (each.value, each.replaces) for _, amount in each.message.mentions(Amount))
    if is_alone and value > 0 and rest.original.currency == booking.entry.original.currency:
        _emit(books, each, Booking("correct", rest, value))


def _emit(books: Books, each: Sum, booking: Booking) -> None:
    sums_up = booking.operation in ("running_total", "left")
    command = (Thing() if sums_up else each.thing).command()
    if booking.value is None:
        times, per = (1, [unit for unit in each.per if unit == "person"]) if sums_up else quantity(each)
        command.quantity = times if times > 1 else 0
        command.per.extend(pers(per))
    command.amount.CopyFrom(money(books.reading, replace(each.amount, value=booking.value or each.value)))
    if each.replaces and booking.operation == "correct":
        command.entry.amount = decimal_text(each.replaces)
    if booking.operation in ("correct", "refund") and not each.thing.hit:
        # Words that name no entry, such as who was paid, would keep the latest from being found.
        command.ClearField("label")
    books.take_clauses(each)
    books.emit(booking.operation, each, command, booking.entry, CUED if each.cues & DEALINGS else IMPLIED)


def _refund(books: Books, each: Sum) -> Booking | None:
    if (
        not each.has("refund")
        or each.plays("fee")
        or each.says_itself("booked")
        or (each.is_unpaid and each.has("set_aside"))
    ):
        return None
    if (
        each.has("no_refund")
        and each.has("down_payment")
        and (rest := books.named(each, books.pending, Likeness.RELATED))
    ):
        # A deposit is only lost with the booking.
        return Booking("cancel", rest)
    if each.has("no_refund", "refund_awaited", "owed", "unpaid", "planned"):
        return NOTHING
    purchase = books.named(each, books.paid, Likeness.SORT)
    if not purchase and (pending := books.named(each, books.pending, Likeness.RELATED)):
        return Booking("cancel", pending)
    return Booking("refund", purchase)


def _fee(books: Books, each: Sum) -> Booking | None:
    """What is kept back of a refund is no new expense: the rest comes back."""
    if not each.plays("fee") or not each.has("refund", "cancel"):
        return None
    purchase = books.named(each, books.paid, Likeness.RELATED)
    if purchase and amount_of(purchase) > each.value:
        return Booking("refund", purchase, amount_of(purchase) - each.value)
    return Booking("spend", books.named(each, books.pending, Likeness.RELATED))


def _mere_talk(books: Books, each: Sum) -> Booking | None:
    """A plan, or a remark on what is booked already: "that 80 dinner was so good"."""
    if each.has("planned") and not each.has("set_aside") and not (each.has("booked") and each.is_unpaid):
        return NOTHING
    if _adds_up_entries(books, each) or _divides_entry(books, each):
        return NOTHING
    looks_back = each.plays("known") or each.has("opinion", "recalled") or (each.thing.is_one_off and not each.is_paid)
    if (
        not looks_back
        or each.has("again", "cancel", "strike")
        or each.replaces
        or books.named(each, books.pending, Likeness.ITEM)
    ):
        return None
    entry = books.named(each, books.paid, Likeness.ITEM)
    is_known = entry and amount_of(entry) == each.value and not is_given_per_person(each, entry)
    return NOTHING if is_known and not each.is_unpaid else None


def _adds_up_entries(books: Books, each: Sum) -> bool:
    """ "So that's 2,650 still to pay" only does the sum of what is pending."""
    if each.has("paid", "booked", "set_aside", "again") or not each.has("total", "unpaid", "owed"):
        return False
    meant = [entry for entry in books.pending if not each.thing.hit or books.named(each, [entry], Likeness.SORT)]
    return bool(meant) and not (each.thing.label and not each.thing.hit) and sum(map(amount_of, meant)) == each.value


def _divides_entry(books: Books, each: Sum) -> bool:
    """ "So dinner was 30 each" only shares out what was just booked."""
    if each.per != ["person"] or each.has("paid", "booked", "again") or not books.paid:
        return False
    latest = books.paid[-1]
    is_meant = not each.thing.hit or books.named(each, [latest], Likeness.ITEM)
    return bool(is_meant) and books.is_recent(latest) and each.value * books.reading.state.people == amount_of(latest)


def _cancellation(books: Books, each: Sum) -> Booking | None:
    if each.is_struck:
        entry = books.named(each, [*books.paid, *books.pending], Likeness.RELATED)
        return Booking("remove", entry) if entry else NOTHING
    if not each.has("cancel", "called_off") or each.says_itself("paid", "booked", "unpaid"):
        return None
    pending = books.named(each, books.pending, Likeness.SORT)
    return Booking("cancel", pending) if pending else NOTHING if each.has("cancel") else None


def _debt(books: Books, each: Sum) -> Booking | None:
    """Money that is still to pay. To speak of it again adds nothing."""
    leaves_rest = each.says_itself("paid", "deposit") and each.has("rest") and not each.is_rest
    leaves_rest |= each.says_itself("paid") and each.says_itself("deposit") and not each.says_itself("unpaid", "owed")
    if (
        leaves_rest
        or is_price_partly_paid(each)
        or not (each.is_unpaid or (each.is_rest and not each.is_paid and not each.says_itself("done")))
    ):
        return None
    entry = books.named(each, books.pending, Likeness.ITEM)
    if each.is_rest and not entry and not each.thing.hit:
        entry = next(reversed(books.pending), None)
    is_another = entry and (
        (each.says_itself("again") and not each.is_rest) or (each.says_itself("booked") and amount_of(entry))
    )
    if entry is None or is_another:
        return Booking("reserve") if each.is_unpaid or each.thing.hit else NOTHING
    if each.step and amount_of(entry) and not each.is_rest:
        return stepped(each, entry)
    return NOTHING if amount_of(entry) == each.value else Booking("correct", entry)
