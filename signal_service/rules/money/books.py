"""The trip's accounts as one message finds them, and the entry that its words speak of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from signal_service.reading import Reading
from signal_service.rules.money.passages import Passage, Sum
from tripgraph.enums import values
from tripgraph.likeness import Likeness, likeness
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.ledger_pb2 import ENTRY_KIND_EXPENSE_COMMIT, LedgerEntry

_OPERATIONS = values(pb.ExpenseOperation)
# Two things of one sort are taken for the same where their prices are within this share.
_NEAR = Decimal("0.1")
_SHORTEST_NAME = 4


@dataclass(frozen=True, slots=True)
class Booking:
    """What to do with an amount, and to which entry. `value` is given where it differs from the one said."""

    operation: str
    entry: LedgerEntry | None = None
    value: Decimal | None = None


NOTHING = Booking("")


def amount_of(entry: LedgerEntry) -> Decimal:
    return Decimal(entry.original.amount or 0)


@dataclass
class Books:
    reading: Reading
    # The open entries that the message has not dealt with yet, and the latest purchases. Both run from old to new.
    pending: list[LedgerEntry] = field(init=False)
    paid: list[LedgerEntry] = field(init=False)

    def __post_init__(self) -> None:
        budget = self.reading.state.budget
        self.pending = list(budget.pending_entries)
        self.paid = [entry for entry in budget.latest_entries if entry.kind == ENTRY_KIND_EXPENSE_COMMIT]

    @property
    def budget(self) -> Decimal:
        """The budget's total, or its figure for each while the party is unknown; 0 where there is none."""
        budget = self.reading.state.budget
        return Decimal(budget.total or budget.each or 0)

    @property
    def spent(self) -> Decimal:
        return Decimal(self.reading.state.budget.spent or 0)

    @property
    def has_entries(self) -> bool:
        return bool(self.pending or self.paid or self.reading.has_signal("expense"))

    @property
    def has_older_entries(self) -> bool:
        """Whether the ledger has entries that the state no longer holds, which only the fold can look through."""
        state = self.reading.state
        return state.memory.spending_entries > len(state.budget.latest_entries)

    @property
    def are_kept(self) -> bool:
        return bool(self.budget or self.has_entries)

    @property
    def awaiting_refund(self) -> LedgerEntry | None:
        """The cancelled purchase of which the last reply asked whether its money came back."""
        offered = (signal.expense for choice in self.reading.state.asked.choices for signal in choice.signals)
        ids = {expense.entry.id for expense in offered if expense.operation == pb.EXPENSE_OPERATION_REFUND}
        return next((entry for entry in self.paid if entry.id in ids), None)

    @property
    def deposits(self) -> list[tuple[LedgerEntry, LedgerEntry]]:
        """Each part payment with the rest that it left pending."""
        rests = {(entry.evidence.turn, entry.label): entry for entry in self.reading.state.budget.pending_entries}
        return [(entry, rests[key]) for entry in self.paid if (key := (entry.evidence.turn, entry.label)) in rests]

    def is_recent(self, entry: LedgerEntry) -> bool:
        return entry.evidence.turn == self.reading.turn - 1

    @property
    def just_budgeted(self) -> bool:
        cited = self.reading.state.evidence.get("budget")
        return bool(self.budget and cited and cited.turn == self.reading.turn - 1)

    @property
    def just_booked(self) -> bool:
        return any(map(self.is_recent, (*self.pending, *self.reading.state.budget.latest_entries)))

    def named(self, passage: Passage, entries: Sequence[LedgerEntry], least: Likeness) -> LedgerEntry | None:
        """The entry that a passage names by its words, or by its amount where the words don't speak against it."""
        best = max(reversed(entries), key=lambda entry: _closeness(passage, entry), default=None)
        return best if best and _closeness(passage, best)[0] >= least else None

    def emit(
        self, operation: str, passage: Passage, command: pb.ExpenseCommand, entry: LedgerEntry | None, confidence: float
    ) -> None:
        """Adds an expense signal, for the `entry` that it deals with if there is one."""
        command.operation = pb.ExpenseOperation.ValueType(_OPERATIONS[operation])
        if entry and not self.reading.has_signal("rewind"):
            command.entry.id = entry.id
            command.ClearField("label")
            command.ClearField("item")
            command.ClearField("category")
        if entry in self.pending and operation not in ("reserve", "refund"):
            self.pending.remove(entry)
        self.reading.emit(f"expense: {operation}", passage.own.start, passage.own.stop, confidence, expense=command)

    def take_clauses(self, passage: Passage) -> None:
        """Keeps later rules from reading an expense's nights, dates and heads as the trip's."""
        clauses = (passage.message.clause_at(part.start) for part in passage.reach)
        self.reading.expense_clauses |= {
            clause.index
            for clause in clauses
            if clause is passage.clause or clause.has("item") or clause.has("money", "paid", "booked", "unpaid")
        }


def _closeness(passage: Passage, entry: LedgerEntry) -> tuple[Likeness, bool]:
    """How well the words fit an entry, and whether the amount is the same."""
    thing = passage.thing
    both_known = thing.label and entry.item and thing.item not in ("", "ticket")
    names = (thing.command(), *(pb.ExpenseCommand(label=name) for name in thing.candidates if not both_known))
    close = max(likeness(name, entry) for name in names)
    if close < Likeness.RELATED and _was_told_with(passage, entry):
        close = Likeness.RELATED
    if not isinstance(passage, Sum):
        return close, False
    figure, booked = passage.replaces or passage.value, amount_of(entry)
    is_same = figure in (booked, booked / max(entry.quantity, 1))
    is_near = (close == Likeness.SORT or (close and is_same)) and abs(figure - booked) < booked * _NEAR
    return max(close, Likeness.ITEM) if (is_same and not _names_another(passage, entry)) or is_near else close, is_same


def _was_told_with(passage: Passage, entry: LedgerEntry) -> bool:
    """Whether a name stood among the words that made an entry, though not in its label: "the pub has a room"."""
    label, words = passage.thing.label.lower(), entry.evidence.words.lower()
    if passage.thing.hit:
        is_dropped = passage.has("cancel") and entry.kind != ENTRY_KIND_EXPENSE_COMMIT
        return is_dropped and bool(label) and words.removeprefix("the ").startswith(label)
    return len(label) >= (_SHORTEST_NAME if label.isascii() else 2) and label in words


def _names_another(each: Sum, entry: LedgerEntry) -> bool:
    """ "Paid 400 for a rug" has nothing to do with another 400."""
    if each.plays("known"):
        return False
    is_new_thing = each.plays("for_item") and not each.replaces
    return bool(is_new_thing or (each.is_for_item and each.thing.label and entry.item))
