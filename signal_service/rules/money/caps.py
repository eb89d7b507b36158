"""A limit on the price of one thing, such as a night or a meal, which is no budget."""

from signal_service.reading import Reading
from signal_service.rules.money.figures import money, pers
from signal_service.rules.money.passages import Sum
from tripgraph.v1 import facts_pb2 as facts

OF_ONE_THING = frozenset({"night", "meal", "ticket"})
_CONCERNS = {"lodging": facts.CONCERN_LODGING, "food": facts.CONCERN_FOOD, "transport": facts.CONCERN_TRANSPORT}


def is_cap(each: Sum) -> bool:
    if not each.has("budget", "cap") or each.has("log") or each.plays("raise_by", "lower_by"):
        return False
    if (each.has("quote", "priced") and each.plays("raise_to")) or (each.says_itself("priced") and each.plays("set")):
        return False
    if OF_ONE_THING.intersection(each.per):
        return True
    if each.says_itself("budget") and each.plays("raise_to", "have") and not each.plays("item_budget", "for_item"):
        return False
    if _covers_the_trip(each) or (each.thing.hit and each.thing.hit.start > each.at and each.plays("before_wish")):
        return False
    runs_on = each.plays("budget") and each.thing.hit is not None and each.thing.hit.start == each.at + 1
    if each.plays("item_budget") or (each.plays("for_item") and each.is_for_item and not runs_on):
        return True
    is_meal_price = (
        each.thing.category == "food" and each.per == ["person"] and not (each.is_round or each.has("budget"))
    )
    is_in_plan = each.names("length", "place") and (each.is_round or each.thing.category != "activities")
    return is_meal_price or (each.is_for_item and not (each.plays("budget") or is_in_plan))


def _covers_the_trip(each: Sum) -> bool:
    """The things in "5000 for flights and hotels", or in "5000 including flights", are not what the amount is for."""
    is_total = each.has("total") and each.loose and not each.plays("item_budget", "for_item")
    is_whole = each.has("whole_trip") and not (each.plays("item_budget") and each.thing.hit)
    return bool(each.spans_categories or (each.has("including") and not each.is_for_item) or is_whole or is_total)


def emit_cap(reading: Reading, each: Sum) -> None:
    unit = next((unit for unit in ("night", "meal", "day", "person", "ticket") if unit in each.per), "")
    category = each.thing.category or {"night": "lodging", "meal": "food"}.get(unit, "other")
    limit = facts.Constraint(
        kind=facts.CONSTRAINT_KIND_OTHER,
        topic=f"cap_{category if category in ('lodging', 'food') else each.thing.item or category}",
        text=reading.message.gist(each.clause),
        hard=True,
        concerns=[_CONCERNS[category]] if category in _CONCERNS else [],
        cap=money(reading, each.amount),
        cap_per=pers([unit])[0] if unit else facts.PER_UNSPECIFIED,
    )
    reading.expense_clauses.add(each.clause.index)
    reading.emit("price cap", each.clause.start, each.clause.end, constraint={"constraint": limit})
