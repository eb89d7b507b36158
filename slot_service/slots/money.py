"""The four slots of the ledger: budget, spent, pending and remaining."""

from decimal import Decimal

from slot_service.slots.builder import Role, SlotBuilder
from tripgraph import keys
from tripgraph.money import format_money
from tripgraph.v1.annotations_pb2 import (
    EDGE_TYPE_CONSTRAINT,
    EDGE_TYPE_DETERMINE,
    NODE_TYPE_CONSTRAINT,
    NODE_TYPE_FACT,
)
from tripgraph.v1.facts_pb2 import Evidence
from tripgraph.v1.graph_pb2 import FAMILY_MONEY, LAYER_REQUIREMENT
from tripgraph.v1.state_pb2 import TripState
from tripgraph.wording import priced_per

_BUDGET = Role(NODE_TYPE_CONSTRAINT, LAYER_REQUIREMENT, 0.85, [FAMILY_MONEY])
_SPENT = Role(NODE_TYPE_FACT, LAYER_REQUIREMENT, 0.7)
_PENDING = Role(NODE_TYPE_FACT, LAYER_REQUIREMENT, 0.65, computed=True)
_REMAINING = Role(NODE_TYPE_CONSTRAINT, LAYER_REQUIREMENT, 0.8, computed=True)


def add_money(builder: SlotBuilder, state: TripState) -> None:
    budget = state.budget
    currency, has_total = budget.currency, budget.HasField("total")

    def shown(amount: str) -> str:
        return format_money(amount, currency, builder.language)

    def add(key: str, role: Role, label: str, amount: str, evidence: Evidence | None = None) -> None:
        money = builder.node(key, role, label, evidence).value.money
        money.amount, money.currency = amount, currency
        if key == keys.REMAINING:
            builder.prescribe(key, keys.GOAL, EDGE_TYPE_CONSTRAINT)
        elif has_total:
            builder.prescribe(key, keys.REMAINING, EDGE_TYPE_DETERMINE)
        elif key != keys.BUDGET:
            builder.suggest(key, keys.GOAL, EDGE_TYPE_DETERMINE)

    if has_total or budget.each:
        # A budget for each person or day has no total until the party or the length is known.
        amount = shown(budget.total) if has_total else priced_per(shown(budget.each), budget.per, builder.language)
        label = builder.say("Budget: ", "预算：") + amount
        add(keys.BUDGET, _BUDGET, label, budget.total or budget.each, state.evidence.get("budget"))
    if _is_positive(spent := budget.spent):
        latest = budget.latest_entries[-1].evidence if budget.latest_entries else None
        add(keys.SPENT, _SPENT, builder.say("Spent: ", "已花：") + shown(spent), spent, latest)
    if (entries := budget.pending_entries) or _is_positive(budget.pending):
        pending = budget.pending or "0"
        amount = shown(pending) if _is_positive(pending) else builder.say("amount unknown", "金额待定")
        label = builder.say("Pending: ", "待付：") + amount
        add(keys.PENDING, _PENDING, label, pending, entries[-1].evidence if entries else None)
    if has_total:
        remaining = budget.remaining or "0"
        label = builder.say("Left: ", "剩余：") + shown(remaining)
        if _is_positive(over := budget.overspent):
            label += builder.say(f" ({shown(over)} over)", f"（超支{shown(over)}）")
        add(keys.REMAINING, _REMAINING, label, remaining)


def _is_positive(amount: str) -> bool:
    return bool(amount) and Decimal(amount) > 0
