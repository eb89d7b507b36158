"""Conflicts with the budget."""

from decimal import ROUND_CEILING, Decimal

from slot_service.conflict_rules.finding import MOST_ALIKE_WAYS, Finding, way, without
from slot_service.money import amounts, rates, receipts
from slot_service.money.book import number
from slot_service.turn import RefusedError, Turn
from tripgraph import keys
from tripgraph.money import format_money
from tripgraph.v1 import signal_pb2
from tripgraph.v1.signal_pb2 import (
    BudgetCommand,
    EntryReference,
    ExpenseCommand,
    Signal,
)
from tripgraph.v1.state_pb2 import Choice, TripState

_LUXURY_YUAN_A_DAY = Decimal(1400)


def luxury_on_a_small_budget(turn: Turn, trip: TripState) -> Finding | None:
    luxury = [wish for wish in trip.preferences if wish.topic == "luxury" and not wish.avoid]
    budget = trip.budget
    if not (luxury and budget.total):
        return None
    # An unknown party or length counts as 1, so the conflict holds whatever they turn out to be.
    shares = (trip.people or 1) * (trip.days or 1)
    try:
        needed, _ = rates.convert(turn, _LUXURY_YUAN_A_DAY * shares, "CNY", budget.currency)
    except RefusedError:
        return None
    if number(budget.total) >= needed:
        return None
    has, takes = (
        _money(turn, trip, (amount / shares).to_integral_value()) for amount in (number(budget.total), needed)
    )
    text = turn.say(
        f"Luxury lodging takes about {takes} a person a day, and the budget allows {has}.",
        f"住豪华酒店每人每天大约要{takes}，现在的预算只有{has}。",
    )
    plainer = way(turn, "drop_luxury", "stay somewhere plainer", "不住豪华酒店", *map(without, luxury))
    ways = [_raise_budget(turn, trip, needed.to_integral_value(ROUND_CEILING)), plainer]
    return Finding(text, [keys.BUDGET, *map(keys.preference, luxury)], ways, (budget.total, budget.currency, shares))


def over_budget(turn: Turn, trip: TripState) -> Finding | None:
    budget = trip.budget
    if not budget.total:
        return None
    pending = number(budget.pending)
    committed = number(budget.spent) + pending
    if (excess := committed - Decimal(budget.total)) <= 0:
        return None
    used, over = _money(turn, trip, committed), _money(turn, trip, excess)
    text = turn.say(f"You have spent {used}, which is {over} over budget.", f"已经花了{used}，超出预算{over}。")
    involved = [keys.BUDGET, keys.SPENT] if committed > pending else [keys.BUDGET]
    if pending:
        text = turn.say(
            f"Spent and pending money comes to {used}, which is {over} over budget.",
            f"已花加待付共{used}，超出预算{over}。",
        )
        involved.append(keys.PENDING)
    ways = [_raise_budget(turn, trip, committed)]
    for entry in [each for each in budget.pending_entries if number(each.converted.amount) >= excess][
        -MOST_ALIKE_WAYS:
    ]:
        cancel = ExpenseCommand(operation=signal_pb2.EXPENSE_OPERATION_CANCEL, entry=EntryReference(id=entry.id))
        name = receipts.name(turn, entry)
        ways.append(way(turn, f"release:{entry.id}", f"cancel the {name}", f"取消{name}", Signal(expense=cancel)))
    return Finding(text, involved, ways, (budget.total, committed.normalize()))


def _raise_budget(turn: Turn, trip: TripState, total: Decimal) -> Choice:
    shown = _money(turn, trip, total)
    command = BudgetCommand(
        operation=signal_pb2.BUDGET_OPERATION_SET, amount=amounts.money(total, trip.budget.currency)
    )
    return way(turn, "raise_budget", f"raise the budget to {shown}", f"把预算提到{shown}", Signal(budget=command))


def _money(turn: Turn, trip: TripState, amount: Decimal) -> str:
    return format_money(amount, trip.budget.currency, turn.language)
