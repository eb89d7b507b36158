"""Amounts that were paid, set aside, refunded or corrected."""

from dataclasses import dataclass, replace
from decimal import Decimal

from signal_service.reading import CUED, IMPLIED
from signal_service.rules.money.books import Books, amount_of
from signal_service.rules.money.figures import decimal_text, is_trip_currency, money, pers
from signal_service.rules.money.ownership import is_the_trips
from signal_service.rules.money.passages import DEALINGS, Sum, loose_weight
from signal_service.rules.money.sums import quantity
from signal_service.rules.money.things import Thing, has_past_form
from tripgraph.likeness import Likeness
from tripgraph.v1.ledger_pb2 import LedgerEntry

# A payment of no more than this share of what is pending is a part of it, unless it is said to be the final price.
_LARGEST_PART = Decimal("0.5")
_SMALLEST_BARE_PRICE = 15


@dataclass(frozen=True, slots=True)
class _Booking:
    """What to do with an amount, and to which entry. `value` is given where it differs from the one said."""

    operation: str
    entry: LedgerEntry | None = None
    value: Decimal | None = None


_NOTHING = _Booking("")


def read_expense(books: Books, each: Sum) -> None:
    if not is_the_trips(books, each):
        return
    rules = (_refund, _fee, _what_is_left, _mere_talk, _correction, _cancellation, _running_total, _debt, _payment)
    booking = next((found for rule in rules if (found := rule(books, each))), _NOTHING)
    if booking.operation == "part_pay" and each.price and not booking.entry:
        # The whole price is owed first, so that the payment can settle part of it.
        _emit(books, replace(each.price, thing=each.thing), _Booking("reserve"))
    if booking.operation:
        _emit(books, each, booking)


def _emit(books: Books, each: Sum, booking: _Booking) -> None:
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


def _refund(books: Books, each: Sum) -> _Booking | None:
    if (
        not each.has("refund")
        or each.plays("fee")
        or each.says_itself("booked")
        or (each.is_unpaid and each.has("set_aside"))
    ):
        return None
    if each.has("no_refund", "unpaid", "planned"):
        return _NOTHING
    purchase = books.named(each, books.paid, Likeness.SORT)
    if not purchase and (pending := books.named(each, books.pending, Likeness.RELATED)):
        return _Booking("cancel", pending)
    return _Booking("refund", purchase)


def _fee(books: Books, each: Sum) -> _Booking | None:
    """What is kept back of a refund is no new expense: the rest comes back."""
    if not each.plays("fee") or not each.has("refund", "cancel"):
        return None
    if any(signal.evidence.rule == "expense: refund" for signal in books.reading.signals):
        return _NOTHING
    purchase = books.named(each, books.paid, Likeness.RELATED)
    if purchase and amount_of(purchase) > each.value:
        return _Booking("refund", purchase, amount_of(purchase) - each.value)
    return _Booking("spend", books.named(each, books.pending, Likeness.RELATED))


def _what_is_left(books: Books, each: Sum) -> _Booking | None:
    if not each.plays("left") or each.says_itself("unpaid", "owed"):
        return None
    is_money = each.has("budget") or each.loose <= (3 if each.amount.currency else 1)
    repeats = books.reading.has_signal("expense") and not each.has("budget")
    return _Booking("left") if is_money and books.are_kept and not (each.is_for_item or repeats) else _NOTHING


def _mere_talk(books: Books, each: Sum) -> _Booking | None:
    """A plan, or a remark on what is booked already: "that 80 dinner was so good"."""
    if each.has("planned") and not each.has("set_aside") and not (each.has("booked") and each.is_unpaid):
        return _NOTHING
    looks_back = each.plays("known") or each.has("opinion") or (each.thing.is_one_off and not each.is_paid)
    if not looks_back or each.has("again", "cancel") or each.replaces or books.named(each, books.pending, Likeness.ITEM):
        return None
    entry = books.named(each, books.paid, Likeness.ITEM)
    return _NOTHING if entry and amount_of(entry) == each.value and not each.is_unpaid else None


def _correction(books: Books, each: Sum) -> _Booking | None:
    entries = sorted([*books.paid, *books.pending], key=lambda entry: entry.evidence.turn)
    if not entries or each.has("running") or (each.says_itself("again") and not each.has("mistake")):
        return None
    if each.has("mistake") or each.replaces:
        entries = [entry for entry in entries if amount_of(entry)] or entries
    entry = books.named(each, entries, Likeness.SORT if each.has("mistake") else Likeness.RELATED)
    if entry in books.pending and (each.is_paid or each.has("deposit") or each.has("done") and each.has("final")):
        return None
    if not (entry or each.thing.hit or each.plays("for_item")) and each.loose <= 2:
        entry = entries[-1] if each.has("mistake") or each.replaces or books.is_recent(entries[-1]) else None
    if entry is None:
        return _Booking("correct") if each.has("mistake") and each.thing.hit and not each.has("paid") else None
    if each.plays("undercounted", "overcounted"):
        return _Booking("correct", entry, amount_of(entry) + (-1 if each.plays("overcounted") else 1) * each.value)
    return _Booking("correct", entry) if _gives_new_amount(books, each, entry) else None


def _gives_new_amount(books: Books, each: Sum, entry: LedgerEntry) -> bool:
    if each.has("mistake") or each.replaces == amount_of(entry) or (each.has("correct") and not each.has("deposit")):
        return True
    if each.has("booked", "cancel"):
        return False
    if entry in books.pending:
        return each.plays("set", "raise_to") or each.has("final") or _prices_it(each, entry)
    return (each.plays("set") and not each.has("priced", "quote")) or (each.has("final") and each.thing.is_one_off)


def _prices_it(each: Sum, entry: LedgerEntry) -> bool:
    """Whether an amount is the one that a pending entry still lacks."""
    is_about_it = each.thing.hit or each.has("priced", "total") or not each.thing.label
    return bool(is_about_it) and not amount_of(entry) and each.loose <= 1 and not each.has("quote")


def _cancellation(books: Books, each: Sum) -> _Booking | None:
    if not each.has("cancel", "called_off") or each.says_itself("paid", "booked", "unpaid"):
        return None
    pending = books.named(each, books.pending, Likeness.SORT)
    return _Booking("cancel", pending) if pending else _NOTHING if each.has("cancel") else None


def _running_total(books: Books, each: Sum) -> _Booking | None:
    """ "In total" sums up the trip, unless it sums up one thing, one day or this message's purchases."""
    if (each.thing.hit and not each.has("including")) or each.has("quote", "cap", "deposit", "again") or each.is_unpaid:
        return None
    if each.has("running"):
        if (each.has("one_day") and not each.has("total")) or (each.plays("for_item") and each.loose):
            return None
        return (
            _Booking("running_total")
            if each.has("paid", "total", "whole_trip") or (books.are_kept and each.loose <= 1)
            else None
        )
    if not each.has("paid") or each.has("booked", "one_day") or each.names("date", "day") or each.thing.label:
        return None
    if books.named(each, books.pending, Likeness.ITEM):
        return None
    if each.has("total"):
        return (
            _NOTHING
            if books.reading.has_signal("expense")
            else _Booking("running_total")
            if each.value >= books.spent
            else None
        )
    covers_all = each.value > books.spent > 0 and is_trip_currency(books.reading, each.amount)
    return _Booking("running_total") if each.has("by_now") and covers_all else None


def _debt(books: Books, each: Sum) -> _Booking | None:
    """Money that is still to pay. To speak of it again adds nothing."""
    is_rest = each.plays("rest", "left") or each.says_itself("rest")
    if not (each.is_unpaid or (is_rest and not each.is_paid)):
        return None
    if each.says_itself("paid", "deposit") and each.has("rest") and not is_rest:
        return None
    entry = books.named(each, books.pending, Likeness.ITEM)
    if is_rest and not entry and not each.thing.hit:
        entry = next(reversed(books.pending), None)
    if (
        entry is None
        or (each.says_itself("again") and not is_rest)
        or (each.says_itself("booked") and amount_of(entry))
    ):
        return _Booking("reserve") if each.is_unpaid or each.thing.hit else _NOTHING
    return _NOTHING if amount_of(entry) == each.value else _Booking("correct", entry)


def _payment(books: Books, each: Sum) -> _Booking | None:
    is_deposit = each.has("deposit") or (each.has("rest") and each.has("unpaid", "owed") and each.says_itself("paid"))
    if is_deposit and each.has("quote", "priced") and not each.has("paid", "booked", "done"):
        return None
    if not (each.is_paid or is_deposit or _is_implied_payment(books, each)):
        return None
    is_rest = each.plays("rest") or each.says_itself("rest")
    is_part = (is_deposit or each.plays("part") or each.has("in_advance")) and not is_rest
    pending = books.named(each, books.pending, Likeness.SORT if is_part or is_rest else _least_to_settle(each))
    if (
        not pending
        and not each.thing.hit
        and (is_deposit or is_part and not each.thing.label or is_rest or (each.has("final") and not each.thing.label))
    ):
        pending = next(reversed(books.pending), None)
    if is_deposit and (share := each.share) and not each.price and not pending and not each.says_itself("paid"):
        each.price = replace(each)
        return _Booking("part_pay", None, each.value * share)
    if is_part and (pending or is_deposit):
        return _Booking("part_pay", pending)
    is_small = pending and not each.per and each.value <= amount_of(pending) * _LARGEST_PART
    return _Booking("part_pay" if is_small and not (is_rest or each.has("final")) else "spend", pending)


def _least_to_settle(each: Sum) -> Likeness:
    """Lodging goes by many names, but one more tour or meal is likely another."""
    loosely = each.thing.category == "lodging" or each.has("final") or not each.thing.hit
    return Likeness.RELATED if loosely and not each.says_itself("booked") else Likeness.ITEM


def _is_implied_payment(books: Books, each: Sum) -> bool:
    """An amount without a word for paying: an answer, "gas was 58", or a line such as 打车35."""
    message = each.message
    if "expense" in books.reading.asked and each.loose <= 1 and not each.has("quote", "cap"):
        return True
    if (
        each.has("quote", "cap", "no_refund", "enough")
        or each.clause.has("mood", "intent")
        or each.plays("raise_to", "lower_by")
    ):
        return False
    if each.says_itself("done") or each.plays("was") or has_past_form(message, each.own) or each.has("log", "final"):
        return not each.says_itself("priced") and _is_price_of_something(books, each)
    after = message.beside(each.clause, 1)
    if (
        each.says_itself("priced")
        or each.clause.has("mood", "request")
        or (after and after.question and not after.has("inquiry"))
    ):
        return False
    if each.has("done", "again"):
        return _is_price_of_something(books, each) and not (each.has("opinion") and each.per)
    return not each.has("opinion", "priced") and _is_ledger_line(books, each)


def _is_price_of_something(books: Books, each: Sum) -> bool:
    if each.thing.hit:
        return each.loose <= (6 if each.amount.currency or each.plays("for_item") else 3)
    if each.has("log") or each.plays("for_item"):
        return books.are_kept
    return (
        books.are_kept
        and bool(each.thing.label or each.has("again"))
        and each.loose <= (3 if _looks_like_money(books, each) else -1)
    )


def _looks_like_money(books: Books, each: Sum) -> bool:
    if each.amount.currency or each.value % 1:
        return True
    is_last = each.at == each.own.stop - 1 and each.loose <= 2
    follows_others = books.reading.has_signal("expense") or books.just_booked
    return is_last and (
        follows_others or (books.has_entries and each.plays("was") and each.value >= _SMALLEST_BARE_PRICE)
    )


def _is_ledger_line(books: Books, each: Sum) -> bool:
    """A thing and its price and no more, in a chat that keeps accounts: "pints 27.50"."""
    if each.message.is_hedged(each.at) or (each.per and quantity(each)[1]) or each.clause.subject:
        return False
    if each.thing.hit:
        is_named_first = each.thing.hit.start < each.own.stop
        return (
            books.are_kept and is_named_first and each.loose <= (2 if books.has_entries and each.is_for_item else 0.5)
        )
    is_short = sum(loose_weight(each.message, part) for part in each.reach) <= 2 and all(
        len(part) <= 6 for part in each.reach
    )
    terse = each.thing.label and is_short and (each.at == each.own.stop - 1 or each.plays("for_item"))
    return bool(terse and books.has_entries and _looks_like_money(books, each))
