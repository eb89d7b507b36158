"""Why an amount with no word for "budget" beside it is the budget all the same."""

from decimal import Decimal

from signal_service.reading import Reading
from signal_service.rules.money.books import Books, amount_of
from signal_service.rules.money.caps import OF_ONE_THING
from signal_service.rules.money.figures import is_trip_currency
from signal_service.rules.money.passages import Sum, is_request, loose_weight
from tripgraph.likeness import Likeness

# The weakest of the reasons: nothing speaks against it.
IN_A_PLAN = "amount in a plan"
# In tokens, with the two edges.
_LONGEST_BARE_ANSWER = 5
_SMALLEST_DAILY_BUDGET = 10
_SMALLEST_BARE_BUDGET = 50
_SMALLEST_UNCUED_BUDGET = 200
# Beside the budget that stands, a figure under this share of it is a change or a price, and hardly a new total.
_LEAST_NEW_TOTAL = Decimal("0.35")
# Right after a purchase, "another 20" that is under this share of the budget is one more.
_LARGEST_AFTERTHOUGHT = Decimal("0.05")


def why_budget(books: Books, each: Sum) -> str:
    """The reason, or "" if the amount is no budget."""
    reading = books.reading
    if _is_something_else(reading, each) or _mends_entry(books, each):
        return ""
    if "budget" in reading.asked and _is_answer(reading, each):
        return "answer"
    return _why_changed(books, each) if books.budget else _why_first(reading, each)


def could_be_total(books: Books, each: Sum) -> bool:
    if each.per or not is_trip_currency(books.reading, each.amount):
        return True
    return each.value >= Decimal(books.reading.state.budget.each or books.budget) * _LEAST_NEW_TOTAL


def _loose(each: Sum) -> float:
    return loose_weight(each.message, each.own, "party", "place", "length")


def _is_something_else(reading: Reading, each: Sum) -> bool:
    is_tiny = each.value < _SMALLEST_BARE_BUDGET and not (each.is_money or each.plays("lower_by"))
    was_asked_for = "expense" in reading.asked and not each.has("cap", "whole_trip") and not each.plays("have")
    is_tiny |= each.value < _SMALLEST_DAILY_BUDGET
    is_tally = each.has("log") or (
        each.has("running") and bool(reading.state.budget.total or reading.state.budget.latest_entries)
    )
    is_tally |= each.plays("rest") and bool(reading.state.budget.latest_entries)
    is_accounted = (is_tally and not each.has("cap")) or (
        each.says_itself("unrelated") and not _is_for_the_trip(reading, each)
    )
    return is_tiny or was_asked_for or is_accounted or _is_price(reading, each) or _is_quoted(reading, each)


def _mends_entry(books: Books, each: Sum) -> bool:
    """A slip that is owned up to right after a purchase of about that price is about the purchase."""
    if not each.has("mistake") or each.has("cap", "whole_trip") or books.just_budgeted:
        return False
    recent = filter(books.is_recent, (*books.paid, *books.pending))
    prices = (amount_of(entry) / (max(entry.quantity, 1) if each.per else 1) for entry in recent)
    return any(price / 2 <= each.value <= price * 2 for price in prices)


def _is_for_the_trip(reading: Reading, each: Sum) -> bool:
    """Money from home that goes to the trip: a bonus that is named in the request, or that raises the budget."""
    is_windfall = each.has("windfall") and (each.plays("raise_by", "set") or is_request(reading))
    return is_windfall or each.has("for_trip") or each.plays("can_do", "contributed")


def _is_price(reading: Reading, each: Sum) -> bool:
    if OF_ONE_THING.intersection(each.per) or (each.plays("attribute") and not each.is_round):
        return True
    opens_trip = each.clause.has("place", "visit") and not reading.destinations and not each.plays("for_item")
    caps_all = each.has("cap", "enough") + each.has("total") + each.spans_categories > 1
    return each.is_for_item and not (opens_trip or caps_all or each.has("for_trip"))


def _is_quoted(reading: Reading, each: Sum) -> bool:
    is_quote = each.says_itself("quote") or (each.has("quote") and each.clause.sentence not in reading.trip_sentences)
    return is_quote and not (each.has("cap", "for_trip", "whole_trip", "enough") or each.plays("raise_to"))


def _is_answer(reading: Reading, each: Sum) -> bool:
    if (each.thing.hit and not each.has("including")) or each.has("unrelated", "planned") or _is_queried(each):
        return False
    if _is_others(each) and (each.loose or not each.is_money):
        return False
    is_small = each.value < _SMALLEST_UNCUED_BUDGET
    is_elsewhere = each.plays("somewhere") and not each.is_money
    if each.is_round and not (each.plays("was") or is_elsewhere) and _loose(each) <= 1 + 2 * _is_ours(each):
        return not each.says_itself("priced", "opinion", "done") or not each.loose
    if not each.is_money or each.plays("was"):
        may_be_age = is_small and (len(each.message.tokens) > _LONGEST_BARE_ANSWER or each.has("done"))
        return reading.is_short_answer(each.clause) and not may_be_age
    return each.loose <= (0 if is_small or each.says_itself("priced", "opinion") else 2)


def _is_queried(each: Sum) -> bool:
    """Whether an amount is a price that a question goes with: "the Eye, 40 pounds, is that right?"."""
    is_fare = each.per and each.thing.label and not (each.has("cap") or each.plays("set"))
    is_odd = not (each.is_round or each.per)
    is_price = each.has("priced", "opinion") or is_fare or is_odd or (each.plays("price") and each.loose)
    return bool(is_price) and any(other.question for other in each.message.clauses)


def _why_first(reading: Reading, each: Sum) -> str:
    loose = _loose(each)
    if each.says_itself("priced") and each.plays("unit_price"):
        return ""
    is_past = each.plays("was") and loose > 1
    is_past |= _is_others(each) and each.says_itself("done") and bool(each.hits("acquaintance"))
    if each.has("for_trip") or (each.has("cap", "enough", "whole_trip") and not is_past):
        is_limit = each.is_money or loose <= 4 or (each.is_round and each.names("place"))
        is_price = each.value < _SMALLEST_UNCUED_BUDGET and "day" not in each.per and loose > 1
        return "the most to spend" if is_limit and not is_price else ""
    if each.plays("have", "can_do", "contributed") and loose <= (3 if each.is_money else 1):
        return "money at hand"
    if each.plays("set", "upshot") and (each.per or each.is_round) and loose <= 2 and not each.has("priced"):
        return "" if reading.state.budget.latest_entries or reading.state.budget.pending_entries else "settled on"
    is_for_something = each.plays("for_item") and not each.plays("for_party")
    if (
        each.plays("was")
        or is_for_something
        or (each.is_for_item and not (each.names("place") or each.spans_categories))
    ):
        return ""
    is_field = each.is_field or (each.plays("after_plan") and not loose and each.at == each.own.stop - 1)
    stands_apart = is_request(reading) and is_field and each.value >= _SMALLEST_UNCUED_BUDGET and not each.value % 50
    is_likely = _fits_plan if stands_apart or each.clause.sentence in reading.trip_sentences else _is_lone_sum
    return IN_A_PLAN if (each.is_money or each.is_round or stands_apart) and is_likely(reading, each) else ""


def _fits_plan(reading: Reading, each: Sum) -> bool:
    """In the sentence that lays out the trip, a sum is its budget unless it is a price."""
    if each.thing.hit and not each.is_round:
        return _is_lone_sum(reading, each)
    is_price = each.says_itself("opinion") or (each.says_itself("priced") and _loose(each))
    return not is_price and (_loose(each) <= (6 if each.is_money else 4) or each.plays("after_plan"))


def _is_lone_sum(reading: Reading, each: Sum) -> bool:
    """Before there is a budget, a sum that is the price of nothing is likely to be it."""
    loose = _loose(each)
    if (
        len(each.message.clauses) == 1
        and each.at == each.own.start
        and each.is_round
        and each.is_money
        and not each.thing.hit
    ):
        return loose <= 3 and not each.has("unrelated", "opinion", "priced", "done")
    is_others = _is_others(each) or each.has("unrelated", "opinion")
    if is_others or _is_queried(each) or (each.thing.hit and not each.has("including")):
        return False
    if each.has("priced") or each.says_itself("done") or (each.plays("price") and loose > 1):
        return bool(each.per) and not loose
    return loose <= (not reading.places) + each.is_money * (_is_ours(each) + 2 * each.is_round)


def _is_ours(each: Sum) -> bool:
    return each.clause.subject == "speaker" or each.has("total")


def _is_others(each: Sum) -> bool:
    speaks_for_us = each.plays("can_do") and each.clause.subject == "companion" and each.clause.aside == "hearsay"
    is_for_each = each.per and each.plays("set", "can_do")
    return each.clause.subject in ("companion", "outsider") and not (is_for_each or speaks_for_us)


def _why_changed(books: Books, each: Sum) -> str:
    if each.value == books.budget and not is_trip_currency(books.reading, each.amount) and not each.loose:
        return "in another currency"
    if books.just_budgeted and each.has("mistake") and not (each.loose or each.thing.hit or books.just_booked):
        return "corrected"
    if each.replaces:
        was_budget = each.replaces in (books.budget, Decimal(books.reading.state.budget.each or 0))
        return "corrected" if was_budget else ""
    names_entry = books.named(each, [*books.pending, *books.paid], Likeness.RELATED) and each.thing.label
    if _loose(each) > 3 or names_entry or (each.plays("undercounted", "overcounted") and not each.plays("have")):
        return ""
    if each.plays("raise_by", "lower_by", "contributed", "undercounted"):
        follows_purchase = not each.per and (each.loose or (books.just_booked and each.has("again")))
        is_afterthought = bool(follows_purchase) and each.value < books.budget * _LARGEST_AFTERTHOUGHT
        is_afterthought |= _adds_to_purchase(books, each)
        return "" if is_afterthought or each.plays("for_item") or each.has("priced") else "adjusted"
    return "changed" if could_be_total(books, each) and _is_new_total(books, each) else ""


def _adds_to_purchase(books: Books, each: Sum) -> bool:
    """ "Flights were 156 and board bags another 120"."""
    follows = books.just_booked or books.reading.has_signal("expense")
    return follows and bool(each.thing.label) and each.says_itself("again") and not (each.has("up") or each.per)


def _is_new_total(books: Books, each: Sum) -> bool:
    loose = _loose(each)
    if (each.thing.hit and not (each.has("including", "whole_trip") or each.plays("suffices"))) or (
        each.says_itself("priced") and loose
    ):
        return False
    if each.has("cap", "whole_trip") or each.plays("raise_to") or (each.plays("suffices") and each.is_round):
        return True
    corrects_expense = books.just_booked and not each.per and each.has("correct", "mistake")
    if corrects_expense or each.plays("was", "known") or _is_others(each) or _is_queried(each):
        return False
    if each.plays("set"):
        return bool(each.per) or not books.just_booked or each.value > books.budget / 2
    if each.per:
        return loose <= bool(books.reading.state.budget.per) and not each.has("opinion")
    if not is_trip_currency(books.reading, each.amount):
        return False
    if each.plays("have", "can_do") and each.is_round:
        return loose <= 1
    is_moved = each.has("up", "down") and not each.says_itself("done")
    return not loose and (is_moved or each.has("correct", "mistake") or _stands_alone(books, each))


def _stands_alone(books: Books, each: Sum) -> bool:
    """A round sum and no more, with no expense in view: "ok, 7k then"."""
    may_be_spending = books.just_booked or (each.has("total") and books.has_entries)
    return each.is_round and not (may_be_spending or each.has("opinion", "unrelated", "priced"))
