"""What the last turn's figure was meant as: "that's per person", "in total, not each", 是美元不是人民币."""

from signal_service.mentions.amounts import Amount, Currency
from signal_service.message import Clause, Message
from signal_service.reading import IMPLIED, Reading
from signal_service.rules.money.books import Books
from signal_service.rules.money.figures import currency_code, pers
from signal_service.rules.money.passages import Passage, loose_weight, whole
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Money, Per


def read_afterthought(books: Books) -> None:
    reading, message = books.reading, books.reading.message
    if reading.has_signal("budget", "expense", "rate", "default_currency", "rewind", "answer") or any(
        message.mentions(Amount)
    ):
        return
    clause = next((clause for clause in message.clauses[:3] if _only_qualifies(message, clause)), None)
    if clause is None:
        return
    named = (each for at, each in message.mentions(Currency, clause) if message.roles("restated_currency", at))
    currency = next((currency_code(reading, each.key) for each in named), "")
    per = pers(hit.key for hit in clause.of("per", "person", "day") if not message.is_denied(hit.start))
    if books.just_budgeted:
        _restate_budget(reading, clause, currency, per)
    elif currency or per:
        _restate_expense(books, clause, currency, per)


def _only_qualifies(message: Message, clause: Clause) -> bool:
    """Whether a clause names a currency, a unit or "the total", and says nothing else."""
    units = [hit for hit in clause.of("per") if not message.is_denied(hit.start)]
    qualifies = units or clause.has("restated_currency") or clause.has("money_note", "total", "as_budget")
    mentions_else = any(message.tokens[at].kinds not in ((), ("currency",)) for at in whole(clause))
    says_else = mentions_else or clause.has("item") or loose_weight(message, whole(clause), "negation", "mood")
    return bool(qualifies and clause.is_statement and not says_else)


def _restate_budget(reading: Reading, clause: Clause, currency: str, per: list["Per.ValueType"]) -> None:
    budget = reading.state.budget
    is_total = bool(budget.each) and not per and clause.has("money_note", "total", "as_budget")
    if currency or is_total or (per and not budget.each):
        amount = Money(amount=budget.each or budget.total, currency=currency)
        command = pb.BudgetCommand(
            operation=pb.BUDGET_OPERATION_SET, amount=amount, per=[] if is_total else per or budget.per
        )
        reading.emit("budget: restated", clause.start, clause.end, IMPLIED, budget=command)


def _restate_expense(books: Books, clause: Clause, currency: str, per: list["Per.ValueType"]) -> None:
    recent = [entry for entry in (*books.paid, *books.pending) if books.is_recent(entry)]
    if len(recent) == 1 and recent[0].original.amount and not recent[0].quantity:
        command = pb.ExpenseCommand(amount=Money(amount=recent[0].original.amount, currency=currency), per=per)
        books.emit("correct", Passage(books.reading.message, [whole(clause)]), command, recent[0], IMPLIED)
