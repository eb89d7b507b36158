"""The budget and its changes."""

from decimal import Decimal

from signal_service.reading import CUED, IMPLIED, LIKELY, Reading
from signal_service.rules.money.books import Books
from signal_service.rules.money.caps import emit_cap, is_cap
from signal_service.rules.money.figures import is_trip_currency, money, pers
from signal_service.rules.money.implied_budgets import IN_A_PLAN, could_be_total, why_budget
from signal_service.rules.money.passages import DEALINGS, Passage, Sum, is_request
from signal_service.rules.money.things import Thing
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Per

_ONE = "一"
_SMALLEST_BUDGET = 10
_CHANGES = ("raise_to", "raise_by", "lower_by")


def read_budget(books: Books, each: Sum) -> bool:
    """Reads an amount as the budget or a cap. Returns whether it is spoken for, and so is no expense."""
    if each.has("outlay") and not each.cues & (DEALINGS | {"planned", "cap", "budget"}):
        # "Spend 700" has no tense: it is the budget until there is one.
        opens_trip = each.clause.sentence in books.reading.trip_sentences and not each.plays("for_item")
        is_spent = (books.budget and not each.plays(*_CHANGES)) or (each.is_for_item and not opens_trip)
        each.cues.add("paid" if is_spent else "budget")
    if role := _step_referred_to(books, each):
        each.roles, each.cues = {role}, {"budget"}
        each.thing = Thing()
    if each.has("windfall") and each.has("for_trip") and not each.plays("set", "budget", "raise_to"):
        each.roles.add("contributed")
    if _mends_last_budget(books, each):
        each.cues, each.thing = each.cues - DEALINGS, Thing()
    if _is_dealing(books, each) or _tells_how_it_stands(books, each):
        return False
    if is_cap(each):
        # What is meant to be spent on one day is a plan, and no limit.
        if each.has("cap") or each.per or not each.names("date", "day"):
            emit_cap(books.reading, each)
    elif _is_called_budget(each):
        is_figure = each.plays("budget", "raise_to", "set") or _direction(books, each) or could_be_total(books, each)
        if is_figure and not each.plays("beside_budget"):
            _emit(books, each, "budget", CUED)
    elif why := why_budget(books, each):
        _emit(books, each, why, LIKELY if why == IN_A_PLAN else IMPLIED)
    else:
        return False
    return True


def _step_referred_to(books: Books, each: Sum) -> str:
    """The role of an amount that later words move the budget by: "the vet was 500, so cut the budget by that much"."""
    message = each.message
    hit = next((hit for hit in message.of("budget_step") if hit.start > each.at), None)
    if hit is None or not books.budget or not message.clause_at(hit.start).is_statement or message.is_denied(hit.start):
        return ""
    if any("money" in token.kinds for token in message.tokens[each.at + 1 : message.clause_at(hit.start).end]):
        return ""
    if hit.key == "out":
        # What the trip itself costs comes out of the budget too, but as an expense.
        return "lower_by" if each.has("unrelated") else ""
    return hit.key


def _mends_last_budget(books: Books, each: Sum) -> bool:
    """In "no wait, it's 500, I owed my brother some", right after a budget, the debt is only the reason."""
    is_reason = each.thing.hit is None or (each.thing.hit.start >= each.own.stop and each.plays("set") and not each.per)
    is_bare = is_reason and not (each.loose or each.says_itself(*DEALINGS))
    is_mended = (each.has("correct", "mistake") or each.plays("set")) and books.just_budgeted and not books.just_booked
    return is_bare and is_mended and could_be_total(books, each)


def _is_dealing(books: Books, each: Sum) -> bool:
    """Whether an amount changed hands or is to, rather than being given or put by for the trip as a whole."""
    dealings = each.cues & DEALINGS
    if not dealings or (each.is_for_item and each.has("set_aside")):
        return bool(dealings)
    is_called_budget = each.has("budget") and each.plays("budget", *_CHANGES)
    if each.is_for_item and (each.says_itself("paid") or not is_called_budget):
        return not each.plays("budget")
    if is_called_budget or each.has("as_budget", "into_budget"):
        return False
    if dealings == {"cancel"} and each.plays("set", "budget") and not each.thing.hit:
        return False
    if dealings == {"set_aside"}:
        is_first_money = (each.is_round or each.per) and not (
            books.are_kept or each.thing.hit or each.plays("for_item")
        )
        return not (is_first_money or each.has("whole_trip", "for_trip", "budget"))
    if each.says_itself("whole_trip") and not (each.says_itself(*DEALINGS) or books.budget):
        return False
    is_ceiling = each.says_itself("cap") and not (books.are_kept or each.has("done"))
    return not (is_ceiling or (dealings == {"booked"} and each.says_itself("budget")))


def _tells_how_it_stands(books: Books, each: Sum) -> bool:
    """What is left of the budget, or all that is spent of it."""
    is_tally = each.has("outgoings") and not (each.per or each.has("cap", "one_day") or each.plays("raise_to", "set"))
    if is_tally and books.has_entries:
        each.cues |= {"running", "total"}
    return (is_tally and books.has_entries) or (each.plays("left", "overspent", "used") and bool(books.budget))


def _is_called_budget(each: Sum) -> bool:
    is_plain = each.plays("budget", *_CHANGES) or each.has("as_budget", "into_budget")
    is_plain |= any(hit.start < each.at < hit.end for hit in each.clause.of("money", "budget"))
    return each.has("budget") and (is_plain or not each.says_itself("unrelated"))


def _direction(books: Books, each: Sum) -> int:
    """1 or -1 for an amount that the budget moves by, and 0 for one that it is set to."""
    if each.plays("raise_to", "set") or (each.has("as_budget") and not books.budget):
        return 0
    if each.plays("undercounted", "overcounted"):
        return -1 if each.plays("overcounted") else 1
    if each.plays("raise_by", "lower_by") or (books.budget and (each.has("into_budget") or each.plays("contributed"))):
        return -1 if each.plays("lower_by") else 1
    if not each.plays("budget") and not each.per and each.value <= books.budget / 2:
        return each.says_itself("up") - each.says_itself("down") or each.has("up") - each.has("down")
    return 0


def _kept_basis(books: Books, each: Sum) -> list["Per.ValueType"]:
    """After "900 each", "make it 1000" is for each too: the figure is nearer to that one than to the total."""
    budget = books.reading.state.budget
    if not budget.each or each.has("total", "whole_trip") or not is_trip_currency(books.reading, each.amount):
        return []
    is_nearer = each.value**2 < Decimal(budget.each) * books.budget
    return list(budget.per) if is_nearer and (not each.has("budget") or each.value < books.budget / 2) else []


def _is_for_one_alone(reading: Reading, each: Sum) -> bool:
    """In a request that tells of nobody else, 一个人四千 gives the party as well as its money."""
    says_one = "person" in each.amount.per and each.message.tokens[each.at].word.startswith(_ONE)
    is_first_word = is_request(reading) and not reading.state.people
    has_company = each.message.of("company") or any(hit.key != "speaker" for hit in each.message.of("member"))
    return says_one and is_first_word and not has_company


def _is_outweighed(reading: Reading, each: Sum, confidence: float) -> bool:
    """Of two budgets in one message the later stands, unless it is less sure, or only caps a part of the first."""
    earlier = [signal for signal in reading.signals if signal.HasField("budget")]
    if (
        not earlier
        or each.plays("set")
        or each.has("correct")
        or (each.says_itself("whole_trip", "for_trip", "total") and not each.per)
    ):
        return False
    is_part = each.per and each.has("cap") and not earlier[-1].budget.per
    return bool(is_part) or (confidence != CUED and round(earlier[-1].evidence.confidence, 2) >= confidence)


def _drop_accepted_offer(reading: Reading) -> None:
    """ "Fine, add 200" gives its own figure in place of the budget that the last reply offered."""
    choices = reading.state.asked.choices
    offers = {choice.id for choice in choices if any(signal.HasField("budget") for signal in choice.signals)}
    reading.signals[:] = [signal for signal in reading.signals if signal.answer.choice_id not in offers]


def _emit(books: Books, each: Sum, why: str, confidence: float) -> None:
    reading, sign = books.reading, _direction(books, each)
    is_no_money = each.value < _SMALLEST_BUDGET and not each.amount.currency
    if is_no_money or (not sign and _is_outweighed(reading, each, confidence)):
        return
    _drop_accepted_offer(reading)
    if _is_for_one_alone(reading, each):
        reading.emit("party: alone", each.at, each.at + 1, LIKELY, party={"people": 1})
    command = pb.BudgetCommand(
        operation=pb.BUDGET_OPERATION_ADJUST if sign else pb.BUDGET_OPERATION_SET,
        amount=money(reading, each.amount, sign or 1),
        per=pers(unit for unit in each.per if unit in ("person", "day")) or ([] if sign else _kept_basis(books, each)),
    )
    reading.emit(f"budget: {why}", each.own.start, each.own.stop, confidence, budget=command)


def read_budget_without_amount(books: Books) -> None:
    """ "Double the budget", 预算砍两成, "money is no object"."""
    reading, message = books.reading, books.reading.message
    for hit in message.of("budget_change")[:1]:
        if not books.budget or not message.clause_at(hit.start).is_statement or message.is_denied(hit.start):
            return
        if not (message.clause_at(hit.start).has("money", "budget") or books.just_budgeted or hit.key.isalpha()):
            return
        if hit.key == "clear":
            reading.emit("budget: none", hit.start, hit.end, budget={"operation": pb.BUDGET_OPERATION_CLEAR})
            return
        share = Passage(message, [range(hit.start, hit.end)]).share or Decimal(0)
        factor = {"up": 1 + share, "down": 1 - share, "to": share}[hit.key] if hit.key.isalpha() else Decimal(hit.key)
        if factor != 1 and factor > 0:
            command = pb.BudgetCommand(operation=pb.BUDGET_OPERATION_SCALE, factor=str(factor))
            reading.emit("budget: scaled", hit.start, hit.end, budget=command)
