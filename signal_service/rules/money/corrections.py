"""A new amount for an entry that the books hold."""

from decimal import Decimal

from signal_service.rules.money.books import NOTHING, Booking, Books, amount_of
from signal_service.rules.money.passages import Sum
from signal_service.rules.money.things import is_beside
from tripgraph.likeness import Likeness
from tripgraph.v1.ledger_pb2 import LedgerEntry

# "The insurance was 140" corrects an entry for insurance that is off by less than this share.
_LARGEST_SLIP = Decimal("0.25")
# A slip may add a zero, but a bare figure that is smaller still is about something else.
_FURTHEST_SLIP = 10


def correction(books: Books, each: Sum) -> Booking | None:
    is_slip = each.has("mistake") or bool(each.replaces)
    entries = sorted([*books.paid, *books.pending], key=lambda entry: entry.evidence.turn)
    if (
        not entries
        or each.has("running", "refund_awaited")
        or (each.says_itself("cancel") and each.plays("known"))
        or (
            each.says_itself("again")
            and not (is_slip or each.plays("repriced") or (each.plays("stated") and each.loose))
        )
    ):
        return None
    if is_slip:
        entries = [entry for entry in entries if amount_of(entry)] or entries
    entry = books.named(each, entries, Likeness.SORT if is_slip else Likeness.RELATED)
    entry = entry or _unnamed_entry(books, each, entries)
    if entry is None:
        may_be_older = books.has_older_entries and each.has("correct", "final") and each.thing.is_one_off
        return Booking("correct") if (is_slip or may_be_older) and each.thing.hit and not each.has("paid") else None
    if each.has("again") and each.value == amount_of(entry):
        return None
    if entry in books.pending and (each.is_paid or each.has("deposit") or {"done", "final"} <= each.cues):
        return None
    if each.plays("undercounted", "overcounted") or (each.step and _is_repriced(books, each, entry)):
        return stepped(each, entry)
    return Booking("correct", entry) if _gives_new_amount(books, each, entry) else None


def _is_repriced(books: Books, each: Sum, entry: LedgerEntry) -> bool:
    """Whether "200 more" or "200 off" is said of a price that is still to pay."""
    if entry not in books.pending or not (each.thing.hit and amount_of(entry)) or each.has("refund", "cancel"):
        return False
    return each.plays("repriced") or not each.has("quote")


def stepped(each: Sum, entry: LedgerEntry) -> Booking:
    """An entry that goes up or down by an amount."""
    value = amount_of(entry) + each.step * each.value
    return Booking("correct", entry, value) if value > 0 else NOTHING


def deposit_correction(books: Books, each: Sum) -> Booking | None:
    """ "Sorry, the deposit was 700" is about what was paid beside a rest that is pending."""
    if not each.says_itself("deposit") or not (each.has("mistake") or each.replaces or each.has("correct")):
        return None
    if each.says_itself("paid", "again") and not (each.has("mistake") or each.replaces):
        return None
    deposits = [paid for paid, _ in books.deposits]
    entry = books.named(each, deposits, Likeness.RELATED) if each.thing.hit else next(reversed(deposits), None)
    return Booking("correct", entry) if entry else None


def _unnamed_entry(books: Books, each: Sum, entries: list[LedgerEntry]) -> LedgerEntry | None:
    """What words that name no entry correct: the latest, else one of no known sort that came to about as much."""
    latest, is_sorry = entries[-1], each.has("correct", "mistake")
    if _may_mean(each, latest) and (each.has("mistake") or each.replaces or books.is_recent(latest)):
        return latest
    similar = (entry for entry in reversed(entries) if is_close(each, entry) and not (entry.item and each.thing.hit))
    return next(similar, None) if is_sorry and not each.is_paid else None


def _may_mean(each: Sum, latest: LedgerEntry) -> bool:
    """Whether words that name no entry can be about the latest."""
    names_thing = each.thing.hit and not is_beside(each.message, each.thing.hit)
    names_another = names_thing or each.plays("for_item") or each.names("place") or each.loose > 2
    is_far_off = each.value * _FURTHEST_SLIP < amount_of(latest) and not (
        each.amount.currency or each.per or each.replaces
    )
    is_other_price = each.says_itself("quote") or (
        each.replaces not in (None, amount_of(latest)) and not each.has("mistake")
    )
    return not (names_another or is_other_price) and (not is_far_off or each.plays("undercounted", "overcounted"))


def is_close(each: Sum, entry: LedgerEntry) -> bool:
    return abs(each.value - amount_of(entry)) < amount_of(entry) * _LARGEST_SLIP


def _gives_new_amount(books: Books, each: Sum, entry: LedgerEntry) -> bool:
    if each.has("mistake") or each.replaces == amount_of(entry) or _opens_with_second_thought(each):
        return True
    if is_given_per_person(each, entry):
        return True
    if each.has("booked", "cancel") or (each.has("quote") and entry not in books.pending):
        return False
    is_near = is_close(each, entry)
    if each.plays("stated") and is_near and books.is_recent(entry) and not (each.thing.hit or each.is_paid):
        return True
    if entry in books.pending:
        return each.plays("set", "raise_to", "repriced") or each.has("final") or _prices_it(each, entry)
    is_restated = is_near and not each.is_paid and each.thing.label.lower() in entry.label.lower()
    if is_restated and each.plays("definite") and each.thing.hit and not each.thing.is_everyday:
        return True
    if each.has("final") and is_near and books.is_recent(entry) and not each.thing.is_everyday:
        return each.thing.label == entry.label or each.thing.is_one_off or each.plays("set")
    return (each.plays("set") and not each.has("priced")) or (
        each.thing.is_one_off and (each.has("final") or is_restated)
    )


def _opens_with_second_thought(each: Sum) -> bool:
    """The "oops" of "spent 145, oops" only regrets the purchase."""
    is_before = any(hit.start < each.own.stop for hit in each.message.of("money_note", "correct"))
    return each.has("correct") and not each.has("deposit") and (is_before or not each.says_itself("paid"))


def is_given_per_person(each: Sum, entry: LedgerEntry) -> bool:
    """ "The 700 was each" says what an entry's figure was meant as."""
    is_same = each.value == amount_of(entry) and not entry.quantity
    return is_same and each.per == ["person"] and not each.has("paid", "booked", "again")


def _prices_it(each: Sum, entry: LedgerEntry) -> bool:
    """Whether an amount is the one that a pending entry still lacks."""
    is_about_it = each.thing.hit or each.has("priced", "total") or not each.thing.label
    return bool(is_about_it) and not amount_of(entry) and each.loose <= 1 and not each.has("quote")
