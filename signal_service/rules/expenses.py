"""Money that was paid, set aside, refunded or corrected, and what it was for."""

from collections.abc import Sequence

from signal_service.mentions.amounts import Amount
from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.sums import Sum, decimal_text, money, pers, quantity
from signal_service.text.phrases import Hit
from tripgraph.atlas import fold
from tripgraph.enums import values
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.ledger_pb2 import Category, LedgerEntry

_OPERATIONS = values(pb.ExpenseOperation)
_CATEGORIES = values(Category)
_NOT_IN_A_LABEL = ("money", "money_note", "filler", "glue", "negation", "per", "mood", "member", "adding")
_LONGEST_LABEL = 8


def read_expense(reading: Reading, each: Sum, mistaken: Sum | None) -> None:
    message = reading.message
    operation = _cued_operation(reading, each, mistaken)
    confidence = CUED if operation else IMPLIED
    operation = operation or _implied_operation(reading, each)
    if not operation or _is_other_news(reading, each):
        return
    times, per = quantity(message, each)
    command = _command(message, operation, each.item, each.reach)
    budget = reading.state.budget
    earlier = [*budget.pending_entries, *budget.latest_entries]
    if operation in ("part_pay", "correct", "refund") and not _matching(reading, earlier, each.item, each.reach):
        # Words that name no entry, such as who was paid, would keep the latest from being found.
        command.label = command.label if each.item or not earlier else ""
    command.amount.CopyFrom(money(reading, each.amount))
    command.quantity = times
    command.per.extend(pers(per))
    if mistaken:
        command.entry.amount = decimal_text(mistaken.amount.value)
    if operation in ("running_total", "left"):
        command = pb.ExpenseCommand(operation=command.operation, amount=command.amount, per=command.per)
    reading.expense_clauses |= {
        message.clause_at(part.start).index for part in each.reach if _is_part(reading, each, part)
    }
    if operation == "reserve" and _follows_deposit(reading, command):
        reading.signals[-1].expense.operation = pb.EXPENSE_OPERATION_SPEND
        command.label, command.item, command.category = _what(reading.signals[-1].expense)
    reading.emit(f"expense: {operation}", each.reach[0].start, each.reach[0].stop, confidence, expense=command)


def _is_other_news(reading: Reading, each: Sum) -> bool:
    """Money for nothing that a trip buys, spent before there is a trip or by somebody in another place."""
    message = reading.message
    if each.item:
        return False
    if "long_ago" in each.cues:
        return True
    if not (
        reading.destinations or reading.state.budget.HasField("total") or each.clause.sentence in reading.trip_sentences
    ):
        return bool(_label(message, None, each.reach))
    places = (
        reading.place(named).id
        for at, named in message.mentions(Named, each.clause)
        if "place" in message.tokens[at].kinds
    )
    return each.clause.subject == "companion" and any(id not in reading.places for id in places)


def _what(command: pb.ExpenseCommand) -> tuple[str, str, "Category.ValueType"]:
    return command.label, command.item, command.category


def _follows_deposit(reading: Reading, command: pb.ExpenseCommand) -> bool:
    """ "Paid a 200 deposit, 600 still due" names the rest itself, where nothing was pending before."""
    last = reading.signals[-1].expense if reading.signals else None
    deposit = last is not None and last.operation == pb.EXPENSE_OPERATION_PART_PAY
    return deposit and not command.item and not reading.state.budget.pending_entries


def _is_part(reading: Reading, each: Sum, part: range) -> bool:
    clause = reading.message.clause_at(part.start)
    return clause is each.clause or clause.has("item") or clause.has("money", "paid", "booked")


def _cued_operation(reading: Reading, each: Sum, mistaken: Sum | None) -> str:
    cues, budget = each.cues, reading.state.budget
    has_entries = bool(budget.latest_entries or budget.pending_entries)
    paid = bool(cues & {"paid", "booked"})
    if "rest" in each.roles and reading.has_signal("expense") and budget.pending_entries:
        return ""
    if "planned" in cues and not cues & {"set_aside", "unpaid"}:
        return ""
    if "refund" in cues:
        return "refund" if "unpaid" not in cues and "no_refund" not in cues else ""
    if "unpaid" in cues and not ("deposit" in cues and "paid" in cues):
        return "correct" if has_entries and (mistaken or "correct" in cues) else "reserve"
    if "left" in cues and not each.item:
        return (
            "left"
            if "budget" in cues or each.amount.currency or not _label(reading.message, None, each.reach[:1])
            else ""
        )
    if mistaken and has_entries and not (paid and _is_pending(reading, each.item, each.reach)):
        return "correct"
    if "correct" in cues and has_entries and not _is_fresh_payment(reading, each, paid):
        return "correct"
    if "cancel" in cues and not paid:
        return "cancel" if _is_pending(reading, each.item, each.reach) else ""
    if "deposit" in cues and "set_aside" not in cues:
        return "part_pay"
    if "set_aside" in cues and "paid" not in cues:
        return "reserve"
    if paid and not each.item and cues & {"running", "total"} and "again" not in cues:
        return _total_operation(reading, each)
    if "running" in cues and not each.item and not cues & {"quote", "cap"} and (has_entries or "total" in cues):
        return "running_total"
    return "spend" if paid else ""


def _total_operation(reading: Reading, each: Sum) -> str:
    """ "In total" without "so far" sums up the trip, unless it sums up this message's purchases or one day."""
    if "running" in each.cues:
        return "running_total"
    if reading.has_signal("expense"):
        return ""
    one_day = any(
        "date" in reading.message.tokens[at].kinds or "day" in reading.message.tokens[at].kinds for at in each.reach[0]
    )
    labelled = bool(_label(reading.message, None, each.reach))
    return "spend" if one_day or labelled else "running_total"


def _is_fresh_payment(reading: Reading, each: Sum, paid: bool) -> bool:
    """ "Actually paid 340" settles what was pending, and is a new purchase where nothing like it was booked."""
    if _is_pending(reading, each.item, each.reach):
        return paid
    known = _matching(reading, reading.state.budget.latest_entries, each.item, each.reach)
    return (paid and "again" in each.cues) or (each.item is not None and not known and "mistake" not in each.cues)


def _implied_operation(reading: Reading, each: Sum) -> str:
    """An amount without a word for paying: an answer, "gas was 58", or a line such as 打车35."""
    message, budget = reading.message, reading.state.budget
    if "expense" in reading.asked:
        return "spend"
    if each.cues & {"quote", "planned", "cap", "refund", "unpaid", "cancel", "running"} or "rest" in each.roles:
        return ""
    loose = message.loose_words(
        each.clause, "item", "money", "money_note", "amount_role", "per", "counted", "glue", "member"
    )
    if each.roles & {"set", "raise_to", "was"} and (budget.latest_entries or budget.pending_entries):
        pending = _is_pending(reading, each.item, each.reach)
        named = each.item and _matching(reading, budget.latest_entries, each.item, each.reach)
        if "was" not in each.roles and (pending or named or not each.item) and loose <= 2:
            return "correct"
    if "part" in each.roles and budget.pending_entries and _is_done(message, each):
        return "part_pay"
    if each.item is None and _is_ledger_line(reading, each, loose):
        return "spend"
    if each.item is None:
        bought = "for_item" in each.roles and ("again" in each.cues or _is_done(message, each))
        return "spend" if bought and budget.HasField("total") and each.clause.subject != "companion" else ""
    after = message.beside(each.clause, 1)
    if each.clause.has("mood", "intent", "request") or (after and after.question and not _is_done(message, each)):
        return ""
    if "was" in each.roles or "again" in each.cues or _is_done(message, each):
        return "spend"
    keeping_books = (budget.HasField("total") or bool(budget.latest_entries)) and not message.is_hedged(each.at)
    return "spend" if keeping_books and loose <= 0.5 and not each.per and each.item.start in each.reach[0] else ""


def _is_ledger_line(reading: Reading, each: Sum, loose: float) -> bool:
    """A word that the vocabulary lacks and then a price, in a chat that keeps accounts: "pints 27.50"."""
    budget = reading.state.budget
    priced = each.amount.currency or each.amount.value % 1 or reading.has_signal("expense")
    kept = budget.latest_entries or budget.pending_entries or reading.has_signal("expense")
    terse = 0 < loose <= 2 and each.at == each.clause.end - 1 and not (each.roles or each.per or each.clause.subject)
    return bool(priced and kept and terse)


def _is_done(message: Message, each: Sum) -> bool:
    """Whether the words around an amount are in the past tense, or say that the matter is settled."""
    words = (message.tokens[at].word for at in each.reach[0])
    return "done" in each.cues or any(len(word) > 4 and word.endswith("ed") for word in words)


def _command(message: Message, operation: str, item: Hit | None, reach: Sequence[range]) -> pb.ExpenseCommand:
    category, _, name = item.key.partition(".") if item else ("", "", "")
    return pb.ExpenseCommand(
        operation=pb.ExpenseOperation.ValueType(_OPERATIONS[operation]),
        label=_label(message, item, reach),
        item=name,
        category=Category.ValueType(_CATEGORIES.get(category, 0)),
    )


def _label(message: Message, item: Hit | None, reach: Sequence[range]) -> str:
    """The thing bought with the words that describe it ("husky tour"), or else the first words that carry meaning."""
    part = reach[0] if item is None else next((part for part in reach if item.start in part), range(*item[2:]))
    clause = message.clause_at(part.start)
    idle = {at for table in _NOT_IN_A_LABEL for hit in clause.of(table) for at in range(hit.start, hit.end)}
    tokens = message.tokens
    free = [
        at
        for at in part
        if at not in idle and tokens[at].word.isalpha() and tokens[at].kinds in ((), ("place",), ("venue",))
    ]
    if item is None and not free:
        return _label(message, None, reach[1:]) if reach[1:] else ""
    start, end = (item.start, item.end) if item else (free[0], free[0] + 1)
    while start - 1 in free and end - start < _LONGEST_LABEL:
        start -= 1
    while end in free and end - start < _LONGEST_LABEL and (item is None or not tokens[end].is_chinese):
        end += 1
    return message.said(*_with_place(message, start, end))


def _with_place(message: Message, start: int, end: int) -> tuple[int, int]:
    """Widens a label over the place that tells it from others: "hotel in Rome", 罗马的酒店."""
    tokens = message.tokens
    if tokens[end].word in ("in", "to", "at") and tokens[end + 1].kinds in (("place",), ("venue",)):
        return start, end + 2
    if tokens[start - 1].word == "的" and tokens[start - 2].kinds in (("place",), ("venue",)):
        return start - 2, end
    return start, end


def _matching(reading: Reading, entries: Sequence[LedgerEntry], item: Hit | None, reach: Sequence[range]) -> bool:
    """Whether one of some entries can be the thing that the words name. Words that name nothing fit any."""
    label = fold(_label(reading.message, item, reach))
    if item is None and not label:
        return bool(entries)
    category, _, name = item.key.partition(".") if item else ("", "", "")
    words = set(label.split())
    for entry in entries:
        other = fold(entry.label)
        if other and (other in label or label in other or words & set(other.split())):
            return True
        if item and (name == entry.item or (name == "ticket" and entry.category != _CATEGORIES["lodging"])):
            return True
        if category == "lodging" and entry.category == _CATEGORIES[category]:
            return True
    return False


def _is_pending(reading: Reading, item: Hit | None, reach: Sequence[range]) -> bool:
    return _matching(reading, reading.state.budget.pending_entries, item, reach)


def read_expenses_without_amount(reading: Reading, sums: list[Sum]) -> None:
    """ "Paid for the jeep", 餐厅取消了, "they refunded it all"."""
    message = reading.message
    if reading.has_signal("rewind"):
        return
    taken = reading.expense_clauses | {each.clause.index for each in sums if each.at in reading.claimed}
    for clause in list(dict.fromkeys(message.clause_at(hit.start) for hit in message.of("money")))[:20]:
        if clause.index in taken or not clause.is_statement:
            continue
        before = message.beside(clause, -1)
        about = clause if clause.has("item") or not (before and before.has("item")) else before
        items = about.of("item")
        reach = [range(about.start, about.end)]
        item = next((hit for hit in items if not hit.key.endswith(".ticket")), items[0] if items else None)
        operation = _operation_without_amount(reading, clause, item, reach)
        if operation and about.index not in taken:
            taken |= {clause.index, about.index}
            reading.expense_clauses |= {clause.index, about.index}
            command = _command(message, operation, item, reach)
            reading.emit(f"expense: {operation}", about.start, clause.end, IMPLIED, expense=command)


def _operation_without_amount(reading: Reading, clause: Clause, item: Hit | None, reach: list[range]) -> str:
    cues = {hit.key for hit in clause.of("money") if not reading.message.is_denied(hit.start)}
    paid_before = _matching(reading, reading.state.budget.latest_entries, item, reach)
    pending = _is_pending(reading, item, reach)
    if cues & {"planned", "no_refund", "budget"}:
        return ""
    if "unpaid" in cues:
        return "reserve" if item and not pending and not paid_before and "refund" not in cues else ""
    if "strike" in cues and (paid_before or pending):
        return "remove"
    if "refund" in cues and paid_before and not pending and not any(reading.message.mentions(Amount)):
        return "refund"
    if cues & {"cancel", "refund"} and pending and not (reading.has_signal("destination") and item is None):
        return "cancel"
    if (
        "paid" in cues
        and "deposit" not in cues
        and (pending or (clause.has("money_note", "rest") and reading.state.budget.pending_entries))
    ):
        return "settle"
    return "reserve" if "earmark" in cues and item and not pending else ""
