"""The budget and its changes, and caps on one thing's price, which are no budget."""

from decimal import Decimal

from signal_service.reading import CUED, IMPLIED, LIKELY, Reading
from signal_service.rules.money.books import Books
from signal_service.rules.money.figures import is_trip_currency, money, pers
from signal_service.rules.money.passages import DEALINGS, Sum, loose_weight
from tripgraph.likeness import Likeness
from tripgraph.v1 import facts_pb2 as facts
from tripgraph.v1 import signal_pb2 as pb

_SMALLEST_BARE_BUDGET = 50
_SMALLEST_UNCUED_BUDGET = 500
# Beside the budget that stands, a figure under this share of it is a change or a price, and hardly a new total.
_LEAST_NEW_TOTAL = Decimal("0.35")
_IN_A_PLAN = "amount in a plan"
_OF_ONE_THING = frozenset({"night", "meal", "ticket"})
_CONCERNS = {"lodging": facts.CONCERN_LODGING, "food": facts.CONCERN_FOOD, "transport": facts.CONCERN_TRANSPORT}


def read_budget(books: Books, each: Sum) -> bool:
    """Reads an amount as the budget or a cap. Returns whether it is spoken for, and so is no expense."""
    if each.has("outlay") and not each.cues & (DEALINGS | {"planned", "cap", "budget"}):
        # "Spend 700" has no tense: it is the budget until there is one.
        each.cues.add("paid" if books.budget or each.is_for_item else "budget")
    if (
        _is_dealing(each)
        or each.plays("left")
        or (
            each.says_itself("running")
            and books.budget
            and each.has("whole_trip")
            and books.has_entries
            and not each.plays("raise_to", "set")
            and not each.plays("budget")
        )
    ):
        return False
    if _is_cap(each):
        _emit_cap(books.reading, each)
        return True
    if each.plays("beside_budget"):
        return True
    if each.has("budget"):
        if each.plays("budget") or not books.budget or _direction(books, each) or _could_be_total(books, each):
            _emit_budget(books, each, "budget", CUED)
        return True
    if why := _why_implied(books, each):
        _emit_budget(books, each, why, LIKELY if why == _IN_A_PLAN else IMPLIED)
    return bool(why)


def _is_dealing(each: Sum) -> bool:
    """Money that is put by for the trip as a whole is its budget."""
    dealings = each.cues & DEALINGS
    if each.has("as_budget") and not each.is_for_item:
        return False
    if (
        each.has("budget")
        and each.plays("budget", "raise_by", "lower_by", "raise_to")
        and not (each.is_for_item and each.has("set_aside"))
    ):
        return False
    return bool(dealings) and not (
        dealings == {"set_aside"} and each.has("whole_trip", "for_trip", "budget") and not each.thing.hit
    )


def _is_cap(each: Sum) -> bool:
    """A limit on one thing's price. The thing in "budget 5000 including flights" is not what the amount is for."""
    if (
        not each.has("budget", "cap")
        or each.plays("raise_by", "lower_by")
        or (each.has("quote") and each.plays("raise_to"))
    ):
        return False
    if _OF_ONE_THING.intersection(each.per):
        return True
    several = len({hit.key.partition(".")[0] for hit in each.hits("item") if hit.start in each.own}) > 1
    if several or each.has("whole_trip", "including") or (each.has("total") and each.has("cap")):
        return False
    if each.plays("item_budget") or (each.plays("for_item") and each.is_for_item):
        return True
    is_meal_price = each.thing.category == "food" and each.per == ["person"] and each.value < _SMALLEST_UNCUED_BUDGET
    return not each.plays("budget") and (
        (each.is_for_item and not each.names("length")) or (is_meal_price and not each.has("budget"))
    )


def _why_implied(books: Books, each: Sum) -> str:
    """Why an amount with no word for "budget" beside it is the budget all the same, if it is."""
    is_price = each.is_for_item and not (each.has("total") and each.has("cap")) and not _opens_trip(books.reading, each)
    if is_price or _OF_ONE_THING.intersection(each.per) or each.says_itself("unrelated") or each.has("running", "log"):
        return ""
    if each.has("quote") and not (each.has("cap", "for_trip") or each.plays("raise_to")):
        return ""
    if each.value < _SMALLEST_BARE_BUDGET and not (each.amount.currency or each.per):
        return ""
    reading = books.reading
    if "expense" in reading.asked and not each.has("cap", "whole_trip") and not each.plays("have"):
        return ""
    is_short = each.loose <= 2 if each.amount.currency or each.per else reading.is_short_answer(each.clause)
    if (
        "budget" in reading.asked
        and is_short
        and not (each.thing.hit and not each.has("including"))
        and not each.has("unrelated")
    ):
        return "answer"
    return _why_changed(books, each) if books.budget else _why_first(reading, each)


def _opens_trip(reading: Reading, each: Sum) -> bool:
    return each.clause.has("place", "visit") and not reading.destinations and not each.plays("for_item")


def _loose(each: Sum) -> float:
    return loose_weight(each.message, each.own, "party", "place", "length")


def _why_first(reading: Reading, each: Sum) -> str:
    loose, is_money = _loose(each), bool(each.amount.currency or each.per)
    if each.has("cap", "enough", "whole_trip", "for_trip") and not (each.plays("was") and each.loose > 1):
        return "the most to spend" if is_money or loose <= 4 else ""
    if each.plays("have") and loose <= (3 if is_money else 1):
        return "money at hand"
    return _IN_A_PLAN if _is_lone_sum(reading, each) else ""


def _is_lone_sum(reading: Reading, each: Sum) -> bool:
    """Before there is a budget, a round sum that is the price of nothing is likely to be it."""
    loose, is_money = _loose(each), bool(each.amount.currency or each.per)
    is_round = each.value >= _SMALLEST_UNCUED_BUDGET and not each.names("year")
    if not (is_money or is_round) or each.plays("was", "for_item") or each.is_for_item and not each.names("place"):
        return False
    if each.clause.sentence in reading.trip_sentences and (is_round or not each.thing.hit):
        return loose <= (3 + 3 * is_money) and not (each.says_itself("opinion") or each.says_itself("priced") and loose)
    if each.has("unrelated", "opinion") or (each.thing.hit and not each.has("including")) or each.clause.subject == "companion":
        return False
    if each.has("priced", "done") or each.plays("price"):
        return bool(each.per) and not loose
    is_ours = each.clause.subject == "speaker" or each.has("total")
    return loose <= (not reading.places) + (1 + is_ours + is_round) * is_money


def _why_changed(books: Books, each: Sum) -> str:
    budget = books.reading.state.budget
    if each.replaces:
        return "corrected" if each.replaces in (books.budget, Decimal(budget.each or 0)) else ""
    if (
        _loose(each) > 3
        or each.plays("undercounted", "overcounted")
        or books.named(each, [*books.pending, *books.paid], Likeness.RELATED)
    ):
        return ""
    if each.plays("raise_by", "lower_by"):
        is_purchase = each.plays("for_item") or (
            books.just_booked and each.has("again") and each.value < books.budget / 20
        )
        return "" if is_purchase or each.has("priced") else "changed"
    if (
        (each.thing.hit
        and not each.has("including", "whole_trip"))
        or not _could_be_total(books, each)
        or each.says_itself("priced")
    ):
        return ""
    if each.has("cap", "whole_trip") or each.plays("raise_to"):
        return "changed"
    if (books.just_booked and not each.per and each.has("correct", "mistake")) or each.plays("was"):
        return ""
    is_bare = not _loose(each) and (each.per or each.plays("have") or each.has("correct", "mistake", "up", "down"))
    return (
        "changed"
        if is_bare or (each.plays("set") and (each.per or not books.just_booked or each.value > books.budget / 2))
        else ""
    )


def _could_be_total(books: Books, each: Sum) -> bool:
    if each.per or not is_trip_currency(books.reading, each.amount):
        return True
    return each.value >= Decimal(books.reading.state.budget.each or books.budget) * _LEAST_NEW_TOTAL


def _direction(books: Books, each: Sum) -> int:
    """1 or -1 for an amount that the budget moves by, and 0 for one that it is set to."""
    if each.plays("raise_to", "set"):
        return 0
    if each.plays("raise_by", "lower_by"):
        return -1 if each.plays("lower_by") else 1
    if books.budget and not each.plays("budget") and not each.per and each.value <= books.budget / 2:
        return each.says_itself("up") - each.says_itself("down") or each.has("up") - each.has("down")
    return 0


def _emit_budget(books: Books, each: Sum, why: str, confidence: float) -> None:
    reading, sign = books.reading, _direction(books, each)
    surest = max((signal.evidence.confidence for signal in reading.signals if signal.HasField("budget")), default=0)
    is_outweighed = confidence != CUED and confidence <= surest and not (sign or each.plays("set") or each.has("correct"))
    if is_outweighed or (each.value < 10 and not each.amount.currency):
        return
    command = pb.BudgetCommand(
        operation=pb.BUDGET_OPERATION_ADJUST if sign else pb.BUDGET_OPERATION_SET,
        amount=money(reading, each.amount, sign or 1),
        per=pers(unit for unit in each.per if unit in ("person", "day")),
    )
    reading.emit(f"budget: {why}", each.own.start, each.own.stop, confidence, budget=command)


def _emit_cap(reading: Reading, each: Sum) -> None:
    unit = next((unit for unit in ("night", "meal", "day", "person", "ticket") if unit in each.per), "")
    category = each.thing.category or {"night": "lodging", "meal": "food"}.get(unit, "other")
    limit = facts.Constraint(
        kind=facts.CONSTRAINT_KIND_OTHER,
        topic=f"cap_{category if category in ('lodging', 'food') else each.thing.item or category}",
        text=reading.message.gist(each.clause),
        hard=True,
        concerns=[_CONCERNS[category]] if category in _CONCERNS else [],
        cap=money(reading, each.amount),
        cap_per=pers([unit])[0] if unit else None,
    )
    reading.expense_clauses.add(each.clause.index)
    reading.emit("price cap", each.clause.start, each.clause.end, constraint={"constraint": limit})


def read_budget_without_amount(books: Books) -> None:
    """ "Double the budget", 预算砍两成, "money is no object"."""
    reading, message = books.reading, books.reading.message
    for hit in message.of("budget_change")[:1]:
        if not books.budget or not message.clause_at(hit.start).is_statement or message.is_denied(hit.start):
            return
        if hit.key == "clear":
            reading.emit("budget: none", hit.start, hit.end, budget={"operation": pb.BUDGET_OPERATION_CLEAR})
            return
        share = Decimal(message.number_in(hit) or 0) / 100
        factor = {"up": 1 + share, "down": 1 - share}.get(hit.key) if hit.key.isalpha() else Decimal(hit.key)
        if factor and factor > 0:
            command = pb.BudgetCommand(operation=pb.BUDGET_OPERATION_SCALE, factor=str(factor))
            reading.emit("budget: scaled", hit.start, hit.end, budget=command)
