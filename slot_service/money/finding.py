"""Finds the ledger entry that a command speaks of: by id, by amount, by its words, by the thing, or by category."""

from collections.abc import Sequence
from decimal import Decimal

from slot_service import sanitiser
from slot_service.lists import first
from slot_service.money.book import number
from slot_service.turn import OlderEntriesNeededError, Turn, UnknownError
from tripgraph import keys
from tripgraph.likeness import Likeness, likeness
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.signal_pb2 import ExpenseCommand

_SPENDING = (ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT, ledger_pb2.ENTRY_KIND_EXPENSE_REFUND)


def names_an_entry(command: ExpenseCommand) -> bool:
    return bool(command.entry.id or command.entry.amount or command.label or command.item or _category(command))


def pending(turn: Turn, command: ExpenseCommand, least: Likeness) -> LedgerEntry | None:
    """The open pending entry that a command names."""
    return _best(command, turn.state.budget.pending_entries, least)


def paid(turn: Turn, command: ExpenseCommand, *, purchases_only: bool = False) -> LedgerEntry | None:
    """The entry that a command names, or the latest. Unless `purchases_only`, it may be pending or a refund."""

    def among(entries: Sequence[LedgerEntry], least: Likeness) -> LedgerEntry | None:
        if purchases_only:
            entries = [each for each in entries if each.kind == _SPENDING[0] and not each.running_total]
        return _best(command, entries, least) if names_an_entry(command) else next(reversed(entries), None)

    budget = turn.state.budget
    recent = sorted([*budget.latest_entries, *budget.pending_entries], key=position)
    found = among(recent, Likeness.ITEM) or among(sorted([*_older(turn), *recent], key=position), Likeness.RELATED)
    if found is None and command.entry.id:
        raise no_such_entry(command)
    return found


def refunded(turn: Turn, purchase: LedgerEntry) -> list[LedgerEntry]:
    """The refunds of a purchase. They come after it, so they are at hand whenever it is."""
    older = _older(turn) if turn.older_entries else []
    return [entry for entry in (*older, *turn.state.budget.latest_entries) if entry.refunds == first_id(purchase)]


def position(entry: LedgerEntry) -> tuple[int, ...]:
    return tuple(int(part) for part in entry.id.split("-") if part.isdecimal())


def no_such_entry(command: ExpenseCommand) -> UnknownError:
    if command.entry.id:
        english = f"The ledger has no such open entry with the id {sanitiser.shown(command.entry.id)}."
        return UnknownError(keys.SPENT, english, "账本里没有这一笔。")
    name = (command.label or command.entry.amount)[:40]
    english = f"I found no entry for {name} in the ledger." if name else "I found no such entry in the ledger."
    return UnknownError(keys.SPENT, english, f"账本里没有找到{name}这一笔。")


def first_id(entry: LedgerEntry) -> str:
    return entry.first_id or entry.id


def _older(turn: Turn) -> list[LedgerEntry]:
    latest = turn.state.budget.latest_entries
    if turn.state.memory.spending_entries <= len(latest):
        return []
    if turn.older_entries is None:
        raise OlderEntriesNeededError
    known = {entry.id for entry in latest} | {
        name for entry in turn.entries for name in (entry.supersedes, entry.reverses)
    }
    return [entry for entry in turn.older_entries if entry.kind in _SPENDING and entry.id not in known]


def _best(command: ExpenseCommand, entries: Sequence[LedgerEntry], least: Likeness) -> LedgerEntry | None:
    if command.entry.id:
        return first(entries, lambda entry: entry.id == command.entry.id)
    if command.entry.amount:
        booked_at = sanitiser.decimal(command.entry.amount, keys.SPENT)
        if matching := [entry for entry in entries if booked_at in _amounts(entry)]:
            entries, least = matching, Likeness.NONE
        elif not (command.label or command.item):
            return None
    # A refund carries the label of its purchase, which is what the same words more likely mean.
    ranked = [
        (likeness(command, entry), entry.kind != ledger_pb2.ENTRY_KIND_EXPENSE_REFUND, order)
        for order, entry in enumerate(entries)
    ]
    closest, _, order = max(ranked, default=(-1, False, 0))
    return entries[order] if closest >= least else None


def _amounts(entry: LedgerEntry) -> set[Decimal]:
    original = number(entry.original.amount)
    return {original, original / max(entry.quantity, 1), number(entry.converted.amount)}


def _category(command: ExpenseCommand) -> int:
    return 0 if command.category == ledger_pb2.CATEGORY_OTHER else command.category
