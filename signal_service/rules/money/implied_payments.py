"""An amount that was paid though no word says so: an answer, "gas was 58", or a line such as 打车35."""

from decimal import Decimal

from signal_service.rules.money.books import Books
from signal_service.rules.money.figures import is_trip_currency
from signal_service.rules.money.passages import Sum, is_request, loose_weight, whole
from signal_service.rules.money.things import has_past_form
from signal_service.rules.money.units import quantity
from tripgraph.likeness import Likeness

# Up to a dozen, a bare figure is more often a count.
_SMALLEST_BARE_PRICE = 13
# No more than this share of the budget is taken for spent on the strength of a bare figure.
_LARGEST_UNKNOWN = Decimal("0.3")
_MOST_WORDS = 5.5
_LONGEST_LINE = 10
# In clauses.
_NEARBY = 20


def is_implied_payment(books: Books, each: Sum) -> bool:
    if each.has("log"):
        return each.thing.hit is not None or (books.are_kept and not _is_out_of_place(books, each))
    if each.has("quote", "cap", "no_refund", "refund_awaited", "treat") or each.plays("raise_to", "lower_by"):
        return False
    if "expense" in books.reading.asked and each.loose <= 1:
        return True
    if _is_out_of_place(books, each) or _is_only_named(each):
        return False
    if each.clause.has("mood", "intent") or each.says_itself("priced") or (each.has("enough") and not each.is_for_item):
        return False
    is_past = has_past_form(each.message, each.own) and not (
        each.plays("have") or (each.names("place") and not each.thing.hit)
    )
    if each.says_itself("done") or each.plays("was") or each.has("final") or is_past:
        return _is_price_of_something(books, each)
    if each.replaces or each.clause.has("mood", "request") or _is_asked_about(each):
        return False
    if each.says_itself("future"):
        return False
    if each.has("done", "again") or (not each.loose and any(has_past_form(each.message, part) for part in each.reach)):
        return _is_price_of_something(books, each) and not (each.has("opinion") and each.per)
    return not each.has("opinion", "priced") and _is_ledger_line(books, each)


def _is_out_of_place(books: Books, each: Sum) -> bool:
    """The budget's own figure, too large a one, or one loosely tied to a thing in the request for the trip."""
    if each.value in (books.budget, Decimal(books.reading.state.budget.each or 0)) and not each.thing.hit:
        return True
    if books.budget:
        return each.value > books.budget * 2 and is_trip_currency(books.reading, each.amount)
    return is_request(books.reading) and any(loose_weight(each.message, part) > 2 for part in each.reach[1:])


def _is_only_named(each: Sum) -> bool:
    """Whether a priced thing is the object of a verb that tells of no purchase: "I missed a $200 flight deal"."""
    if not each.plays("object") or each.plays("enjoyed", "known") or each.has("final", "again"):
        return False
    return loose_weight(each.message, range(each.own.start, each.at)) > 0


def _is_asked_about(each: Sum) -> bool:
    """A price that a question goes with is one that the traveller only weighs."""
    beside = (each.message.beside(each.clause, step) for step in (-1, 1, 2))
    return any(other and other.question and not other.has("inquiry", "money") for other in beside)


def _is_price_of_something(books: Books, each: Sum) -> bool:
    if each.thing.hit:
        return each.loose <= (6 if each.amount.currency or each.plays("for_item") else 3)
    if each.plays("for_item"):
        return books.are_kept and bool(each.thing.label or each.has("again"))
    if each.plays("known") and books.named(each, books.pending, Likeness.ITEM):
        return each.loose <= 2 and not each.has("opinion")
    if each.is_rest:
        return bool(books.pending)
    is_named = bool(each.thing.label) or each.has("again")
    return books.are_kept and is_named and each.loose <= 3 and _looks_like_money(books, each)


def _looks_like_money(books: Books, each: Sum) -> bool:
    """A bare figure for an unknown thing is a price at the end of a short line, if it is of a purchase's size."""
    if each.amount.currency:
        return not each.plays("have")
    in_plan = each.names("place", "length") or each.clause.sentence in books.reading.trip_sentences
    is_outsized = books.budget and each.value > books.budget * (1 if each.plays("was") else _LARGEST_UNKNOWN)
    if in_plan or is_outsized or each.plays("have", "price") or (each.plays("stated") and not each.has("done")):
        return False
    is_figure = each.value % 1 or each.value >= _SMALLEST_BARE_PRICE or books.reading.has_signal("expense")
    is_wordy = each.message.weight(each.own) > _MOST_WORDS and not (
        each.plays("was", "raise_by", "for_item") or each.value % 1
    )
    is_one_more = each.plays("for_item") or (each.plays("raise_by") and books.has_entries)
    is_last = each.at == each.own.stop - 1 or is_one_more or (each.has("again") and not each.loose)
    return bool(is_figure and is_last and not is_wordy and each.loose <= (3 if each.value % 1 else 2.5))


def _is_ledger_line(books: Books, each: Sum) -> bool:
    """A thing and its price and no more, on a trip: "pints 27.50"."""
    is_open_ended = each.message.is_hedged(each.at) or (each.per and quantity(each)[1])
    if is_open_ended or each.clause.subject:
        return False
    if not books.are_kept:
        is_bought = each.thing.is_everyday and bool(books.reading.state.destinations) and not each.plays("unit_price")
        nearby = each.message.clauses[max(each.clause.index - _NEARBY, 0) : each.clause.index + _NEARBY]
        return is_bought and not any(loose_weight(each.message, whole(clause)) for clause in nearby)
    if each.is_listed and not books.named(each, books.pending, Likeness.ITEM):
        return True
    if not each.thing.hit:
        words = sum(loose_weight(each.message, part) for part in each.reach)
        is_short = words <= 3 and max(map(len, each.reach)) <= _LONGEST_LINE
        is_line = each.thing.label and is_short and (each.at == each.own.stop - 1 or each.plays("for_item"))
        return bool(is_line) and _looks_like_money(books, each)
    is_slight = not (each.amount.currency or each.value % 1) and each.value < _SMALLEST_BARE_PRICE
    if is_slight or books.named(each, books.pending, Likeness.ITEM):
        return not each.loose
    is_figure_last = each.amount.currency or each.at == each.own.stop - 1 or each.plays("for_item", "at_shop")
    is_habit = books.has_entries or each.thing.is_everyday
    return each.loose <= (2 if is_habit and each.is_for_item and is_figure_last else 0.5)
