"""Decides what each amount is: the budget or a change to it, a price cap, an expense, or nothing of the trip's."""

from dataclasses import replace
from decimal import Decimal
from itertools import chain, pairwise

from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.expenses import read_expense, read_expenses_without_amount
from signal_service.rules.rates import read_rates
from signal_service.rules.sums import DECISIVE, Sum, gather_sums, money, pers
from tripgraph.v1 import facts_pb2 as facts
from tripgraph.v1 import signal_pb2 as pb

_SMALLEST_BARE_BUDGET = 50
# A figure under a tenth of the budget is hardly a new one.
_LEAST_SHARE = 10
_AROUND_A_BUDGET = ("money", "money_note", "amount_role", "per", "member", "party", "place", "length")
_SPENDING = DECISIVE - {"budget", "quote", "unrelated"}
_CONCERNS = {"lodging": facts.CONCERN_LODGING, "food": facts.CONCERN_FOOD, "transport": facts.CONCERN_TRANSPORT}


def read_money(reading: Reading) -> None:
    read_rates(reading)
    sums = gather_sums(reading)
    mistaken = [each for each in sums if "mistaken" in each.roles]
    _share_currency(sums)
    _pair_deposit_with_price(reading, sums)
    for each in sums:
        if "mistaken" in each.roles and len(sums) > 1:
            _lend_cues(each, sums)
    for each in sums:
        if each not in mistaken and _is_told(reading, each):
            before = len(reading.signals)
            _read_sum(reading, each, mistaken[0] if mistaken else None)
            if len(reading.signals) > before:
                reading.claimed.add(each.at)
    if not reading.has_signal("budget"):
        _read_budget_without_amount(reading)
    read_expenses_without_amount(reading, sums)
    reading.expense_clauses -= {
        each.index for each in reading.message.clauses if not reading.destinations and each.has("place", "visit")
    }


def _share_currency(sums: list[Sum]) -> None:
    """A clause that names one currency names it for all its amounts: "1,200 euros out of a 2,000 budget"."""
    for each, other in chain(pairwise(sums), pairwise(reversed(sums))):
        if other.clause is each.clause and not other.amount.currency:
            other.amount = replace(other.amount, currency=each.amount.currency)


def _pair_deposit_with_price(reading: Reading, sums: list[Sum]) -> None:
    """The full price that is named with a deposit is owed, and comes first so that the deposit can pay part of it."""
    deposit = next((each for each in sums if "deposit" in each.cues), None)
    if deposit is None or reading.state.budget.pending_entries:
        return
    for each in sums:
        other_thing = each.item and deposit.item and each.item.key != deposit.item.key
        is_rest = "rest" in each.roles or (each.at > deposit.at and each.cues & {"unpaid", "left"})
        own_word = each.cues & {"budget", "refund"} or ("paid" in each.cues and each.clause is not deposit.clause)
        if each.amount.value > deposit.amount.value and not (other_thing or is_rest or own_word):
            each.cues = {"unpaid"}
            each.item = deposit.item = each.item or deposit.item
            sums.remove(each)
            sums.insert(sums.index(deposit), each)
            return


def _lend_cues(mistaken: Sum, sums: list[Sum]) -> None:
    """In 酒店不是1500，是2500 the wrong amount's words tell what the right one is for."""
    right = min((each for each in sums if each is not mistaken), key=lambda each: abs(each.at - mistaken.at))
    right.cues |= mistaken.cues
    right.roles.add("set")
    right.item = right.item or mistaken.item
    right.per = right.per or mistaken.per


def _is_told(reading: Reading, each: Sum) -> bool:
    """A question books nothing, but the one that opens a trip can name its budget: 北京3天2000元够吗."""
    clause = each.clause
    opening = reading.tells_of_trip(clause) and not reading.state.budget.HasField("total") and not each.item
    if clause.aside or (clause.question and not (opening and each.cues & {"budget", "enough"})):
        return False
    return "unrelated" not in each.cues or "budget" in each.cues


def _read_sum(reading: Reading, each: Sum, mistaken: Sum | None) -> None:
    cues, roles = each.cues, each.roles
    if "outlay" in cues and not cues & (DECISIVE | {"planned", "cap"}):
        # "Spend 700" has no tense: it is the budget until there is one.
        cues.add(
            "paid"
            if (each.item and each.item.start in each.reach[0]) or reading.state.budget.HasField("total")
            else "budget"
        )
    spending = cues & _SPENDING
    capping = "budget" in cues or ("cap" in cues and not ("quote" in cues and "raise_to" in roles))
    if capping and not cues & {"paid", "booked", "left", "refund"} and _is_cap(reading, each):
        _emit_cap(reading, each)
    elif "budget" in cues and not (spending - {"set_aside"} and "budget" not in roles) and "left" not in cues:
        _emit_budget(reading, each, "budget", CUED)
    elif not spending and (cue := _implied_budget(reading, each, mistaken)):
        _emit_budget(reading, each, cue, IMPLIED)
    elif spending == {"set_aside"} and "whole_trip" in cues and not each.item:
        _emit_budget(reading, each, "set aside for the trip", IMPLIED)
    else:
        read_expense(reading, each, mistaken)


def _is_cap(reading: Reading, each: Sum) -> bool:
    """A limit on one thing's price. The thing in "budget 5000 including flights" is not what the amount is for."""
    if set(each.per) & {"night", "meal"}:
        return True
    item = each.item
    several = len({hit.key.partition(".")[0] for hit in each.hits(reading.message, "item")}) > 1
    if item is None or several or each.cues & {"whole_trip", "including"} or {"total", "cap"} <= each.cues:
        return False
    return (
        "for_item" in each.roles
        or "item_budget" in each.roles
        or ("budget" not in each.cues and item.start in each.reach[0])
    )


def _implied_budget(reading: Reading, each: Sum, mistaken: Sum | None) -> str:
    """Why an amount with no word for "budget" beside it is the budget all the same, if it is."""
    budget, message = reading.state.budget, reading.message
    own_item = each.item is not None and each.item.start in each.reach[0] and "including" not in each.cues
    own_item &= not {"total", "cap"} <= each.cues
    own_item &= not (each.clause.has("place", "visit") and not reading.destinations)
    if (
        own_item
        or "running" in each.cues
        or ("quote" in each.cues and not {"raise_to", "cap"} & (each.roles | each.cues))
        or set(each.per) & {"night", "meal", "ticket"}
        or "expense" in reading.asked
    ):
        return ""
    if each.amount.value < _SMALLEST_BARE_BUDGET and not (each.amount.currency or each.per):
        return ""
    named = ("item",) if "including" in each.cues else ()
    loose = message.loose_words(each.clause, *_AROUND_A_BUDGET, *named)
    if (
        "budget" in reading.asked
        and not each.item
        and (loose <= 2 if each.amount.currency else reading.is_short_answer(each.clause))
    ):
        return "answer"
    if not budget.HasField("total"):
        if each.cues & {"cap", "enough"} or ("have" in each.roles and loose <= (3 if each.amount.currency else 0.5)):
            return "the most to spend"
        return "amount in a plan" if _is_lone_sum(reading, each, loose) else ""
    if mistaken:
        return "corrected" if mistaken.amount.value in (Decimal(budget.total), Decimal(budget.each or 0)) else ""
    if not (each.per or each.roles & {"raise_by", "lower_by"}) and each.amount.value * _LEAST_SHARE < Decimal(
        budget.each or budget.total
    ):
        return ""
    if each.item or loose > 3 or (_just_spent(reading) and "correct" in each.cues):
        return ""
    changes = each.roles & {"raise_to", "raise_by", "lower_by", "set"} or each.cues & {"cap", "correct"}
    if "set" in each.roles and _just_spent(reading) and not each.per:
        return ""
    return "changed" if changes or (each.per and budget.per and not loose) else ""


def _is_lone_sum(reading: Reading, each: Sum, loose: float) -> bool:
    """Before there is a budget, a round sum that is the price of nothing is likely to be it."""
    in_plan = each.clause.sentence in reading.trip_sentences or not reading.places
    could_be_year = "year" in reading.message.tokens[each.at].kinds
    is_money = each.amount.currency or each.per or (each.amount.value >= 500 and not could_be_year)
    if (
        not is_money
        or (each.item and not each.per and "including" not in each.cues)
        or each.roles & {"was", "for_item"}
        or ("price" in each.roles and not each.per)
    ):
        return False
    ours = each.per or each.clause.subject == "speaker" or "total" in each.cues
    if each.amount.currency or each.per:
        return loose <= 1 + 2 * in_plan + 2 * bool(ours) + 3 * (
            each.amount.value >= 500 and each.clause.subject != "companion"
        )
    return loose <= 3 * in_plan


def _just_spent(reading: Reading) -> bool:
    budget = reading.state.budget
    return any(entry.evidence.turn == reading.turn - 1 for entry in (*budget.latest_entries, *budget.pending_entries))


def _emit_budget(reading: Reading, each: Sum, cue: str, confidence: float) -> None:
    if each.amount.value < 10 and not each.amount.currency:
        return
    sign = 0
    if not each.roles & {"raise_to", "set"}:
        sign = -1 if "lower_by" in each.roles else 1 if "raise_by" in each.roles else 0
    operation = pb.BUDGET_OPERATION_ADJUST if sign else pb.BUDGET_OPERATION_SET
    per = [unit for unit in each.per if unit in ("person", "day")]
    command = pb.BudgetCommand(operation=operation, amount=money(reading, each.amount, sign or 1), per=pers(per))
    if confidence == CUED or not reading.has_signal("budget"):
        reading.emit(f"budget: {cue}", each.reach[0].start, each.reach[0].stop, confidence, budget=command)


def _emit_cap(reading: Reading, each: Sum) -> None:
    unit = next((unit for unit in ("night", "meal", "day", "person", "ticket") if unit in each.per), "")
    implied = {"night": "lodging.hotel", "meal": "food.meal"}.get(unit, "other.other")
    category, _, item = (each.item.key if each.item else implied).partition(".")
    start, end = each.clause.start, each.clause.end
    limit = facts.Constraint(
        kind=facts.CONSTRAINT_KIND_OTHER,
        topic=f"cap_{category if category in ('lodging', 'food') else item}",
        text=reading.message.gist(each.clause),
        hard=True,
        concerns=[_CONCERNS[category]] if category in _CONCERNS else [],
        cap=money(reading, each.amount),
        cap_per=pers([unit])[0] if unit else None,
    )
    reading.expense_clauses.add(each.clause.index)
    reading.emit("price cap", start, end, constraint={"constraint": limit})


def _read_budget_without_amount(reading: Reading) -> None:
    message = reading.message
    for hit in message.of("budget_change")[:1]:
        if not message.clause_at(hit.start).is_statement or not reading.state.budget.HasField("total"):
            return
        share = Decimal(message.number_in(hit) or 0) / 100
        factors = {
            "double": Decimal(2),
            "triple": Decimal(3),
            "halve": Decimal("0.5"),
            "up": 1 + share,
            "down": 1 - share,
        }
        if hit.key == "clear":
            reading.emit("budget: none", hit.start, hit.end, budget={"operation": pb.BUDGET_OPERATION_CLEAR})
        elif factors[hit.key] > 0:
            command = pb.BudgetCommand(operation=pb.BUDGET_OPERATION_SCALE, factor=str(factors[hit.key]))
            reading.emit("budget: scaled", hit.start, hit.end, budget=command)
