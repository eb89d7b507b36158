"""What the last turn's figure was meant as: "that's per person", "in total, not each", 是美元不是人民币."""

from signal_service.mentions.amounts import Amount, Currency
from signal_service.message import Clause
from signal_service.reading import IMPLIED
from signal_service.rules.money.books import Books
from signal_service.rules.money.figures import currency_code, pers
from signal_service.rules.money.passages import Passage, loose_weight, whole
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Money


def read_afterthought(books: Books) -> None:
    reading, message = books.reading, books.reading.message
    if reading.has_signal("budget", "expense", "answer", "rewind", "default_currency", "rate") or any(
        message.mentions(Amount)
    ):
        return
    for clause in message.clauses[:3]:
        is_bare = not loose_weight(message, whole(clause), "negation", "mood") and not clause.has("item")
        if is_bare and clause.is_statement and _restate(books, clause):
            return


def _restate(books: Books, clause: Clause) -> bool:
    reading, message, budget = books.reading, books.reading.message, books.reading.state.budget
    named = (each for at, each in message.mentions(Currency, clause) if message.roles("restated_currency", at))
    currency = next((currency_code(reading, each.key) for each in named), "")
    per = pers(hit.key for hit in clause.of("per", "person", "day") if not message.is_denied(hit.start))
    if (
        books.budget
        and "budget" in reading.state.evidence
        and reading.state.evidence["budget"].turn == reading.turn - 1
    ):
        is_total = bool(budget.each) and not per and clause.has("money_note", "total", "whole_trip")
        is_of_else = any(message.tokens[at].kinds not in ((), ("currency",)) for at in whole(clause))
        if is_of_else or not (currency or is_total or (per and not budget.each)):
            return False
        amount = Money(amount=budget.each or budget.total, currency=currency)
        command = pb.BudgetCommand(
            operation=pb.BUDGET_OPERATION_SET, amount=amount, per=[] if is_total else per or budget.per
        )
        reading.emit("budget: restated", clause.start, clause.end, IMPLIED, budget=command)
        return True
    recent = [entry for entry in (*books.paid, *books.pending) if books.is_recent(entry) and not entry.quantity]
    if len(recent) != 1 or not (currency or per) or not recent[0].original.amount:
        return False
    amount = Money(amount=recent[0].original.amount, currency=currency)
    books.emit(
        "correct", Passage(message, [whole(clause)]), pb.ExpenseCommand(amount=amount, per=per), recent[0], IMPLIED
    )
    return True
