"""All the spending up to now: as a figure, as what is left, or as a share of the budget."""

from decimal import Decimal

from signal_service.reading import IMPLIED
from signal_service.rules.money.books import NOTHING, Booking, Books
from signal_service.rules.money.figures import decimal_text, is_trip_currency
from signal_service.rules.money.passages import Passage, Sum, whole
from signal_service.rules.money.things import is_beside
from tripgraph.likeness import Likeness
from tripgraph.v1.facts_pb2 import Money
from tripgraph.v1.signal_pb2 import ExpenseCommand


def what_is_left(books: Books, each: Sum) -> Booking | None:
    if each.plays("overspent"):
        # Where the books are over already, the words only repeat what the last reply said.
        is_news = books.spent <= books.budget and not books.pending and is_trip_currency(books.reading, each.amount)
        is_whole = books.budget and not (each.thing.hit or each.per or books.reading.has_signal("expense"))
        return Booking("running_total", None, books.budget + each.value) if is_news and is_whole else NOTHING
    if not each.plays("left") or each.says_itself("unpaid", "owed"):
        return None
    if each.says_itself("future"):
        return NOTHING
    is_money = each.has("budget") or each.loose <= (3 if each.amount.currency else 1)
    repeats = books.reading.has_signal("expense") and not each.has("budget")
    is_of_item = each.is_for_item and each.thing.hit and not is_beside(each.message, each.thing.hit)
    return Booking("left") if is_money and books.are_kept and not (is_of_item or repeats) else NOTHING


def running_total(books: Books, each: Sum) -> Booking | None:
    is_for_one_thing = each.thing.hit and not (each.has("including") or is_beside(each.message, each.thing.hit))
    if is_for_one_thing or each.has("quote", "deposit") or each.is_unpaid:
        return None
    if each.has("cap") and not each.says_itself("running"):
        return None
    if each.has("running"):
        is_partial = (each.has("one_day") and not each.has("total")) or (each.plays("for_item") and each.loose)
        is_money = each.has("paid", "total") or (books.are_kept and each.loose <= 1 and not each.plays("known", "part"))
        is_more = each.says_itself("again") and not each.says_itself("running")
        return Booking("running_total") if is_money and not (is_partial or is_more) else None
    if each.has("total") and each.has("paid") and books.reading.has_signal("expense") and not each.thing.label:
        return NOTHING
    return Booking("running_total") if _sums_up_trip(books, each) or _counts_in_earlier(books, each) else None


def _sums_up_trip(books: Books, each: Sum) -> bool:
    """ "In total" or "already", where it sums up neither one thing nor one day, and covers all that is booked."""
    is_partial = each.has("booked", "one_day", "again") or each.names("date", "day") or each.thing.label
    if not each.has("paid") or is_partial or books.named(each, books.pending, Likeness.ITEM):
        return False
    covers_all = each.value >= books.spent and is_trip_currency(books.reading, each.amount)
    return covers_all and (each.has("total") or (each.has("by_now") and each.value > books.spent > 0))


def _counts_in_earlier(books: Books, each: Sum) -> bool:
    """ "Including the flights, we have spent 1,500", where the flights are booked."""
    hit = each.thing.hit
    if hit is None or hit.start > each.at or not each.message.clause_at(hit.start).has("money_note", "including"):
        return False
    return each.has("paid") and each.value > books.spent and bool(books.named(each, books.paid, Likeness.ITEM))


def read_share_spent(books: Books) -> bool:
    """ "We have used half of the budget", 预算全花光了. Returns whether the message tells of that."""
    message, budget = books.reading.message, books.reading.state.budget
    for hit in message.of("budget_used")[:1]:
        clause = message.clause_at(hit.start)
        passage = Passage(message, [whole(clause)])
        spent = round(Decimal(budget.total or 0) * (passage.share or 1), 2)
        # A share is a rough figure, so it never lowers what the books hold; and one thing's share is no total.
        is_told = clause.is_statement and not (message.is_denied(hit.start) or clause.has("money_note", "nearly"))
        if is_told and spent > books.spent and not clause.has("item") and clause.subject in ("", "speaker"):
            command = ExpenseCommand(amount=Money(amount=decimal_text(spent), currency=budget.currency))
            books.emit("running_total", passage, command, None, IMPLIED)
        return True
    return False
