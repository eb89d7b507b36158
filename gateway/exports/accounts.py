"""The money of a trip as a reader sees it: totals, a chart, and the ledger's events."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from gateway.exports.phrases import phrases
from gateway.exports.prose import capital, shorten
from tripgraph import wording
from tripgraph.money import currency_name, format_money
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.facts_pb2 import Money
from tripgraph.v1.ledger_pb2 import Budget, LedgerEntry, Rate

# The latest events that each form lists. The CSV has them all.
FULL_EVENTS = 500
BRIEF_EVENTS = 10
_LONGEST_LABEL = 120
# A rate this short, such as 0.048, is as someone typed it.
_SHORT_RATE_DIGITS = 3
_BUDGET_KINDS = (ledger_pb2.ENTRY_KIND_BUDGET_SET, ledger_pb2.ENTRY_KIND_BUDGET_ADJUST)


@dataclass(frozen=True)
class Total:
    """One of the ledger's totals. `percent` is its share of the chart's bar."""

    key: str
    label: str
    value: str
    percent: float


@dataclass(frozen=True)
class CategoryBar:
    label: str
    value: str
    spent_percent: float
    pending_percent: float


@dataclass(frozen=True)
class Event:
    """One row. `ended` says why it no longer counts, and is empty while it does."""

    date: str
    kind: str
    label: str
    original: str
    converted: str
    rate: str
    ended: str


@dataclass(frozen=True)
class Accounts:
    totals: list[Total]
    categories: list[CategoryBar]
    events: list[Event]
    converted_heading: str
    footnotes: list[str]


def accounts(budget: Budget, ledger: Sequence[LedgerEntry], language: str, *, brief: bool) -> Accounts | None:
    """None when no money was ever spoken of."""
    if not (ledger or budget.total):
        return None
    words = phrases(language)
    ended = _endings(ledger, language)
    entries = [
        entry
        for entry in ledger
        if entry.standing != ledger_pb2.STANDING_BOOKKEEPING and not (brief and entry.id in ended)
    ]
    shown = entries[-(BRIEF_EVENTS if brief else FULL_EVENTS) :]
    events = [_event(entry, ended.get(entry.id, ""), language) for entry in shown]
    footnotes = list(dict.fromkeys(_rate_note(entry.rate, language) for entry in shown if entry.rate.value))
    if any(event.ended for event in events):
        footnotes.append(words["struck"])
    if len(entries) > len(shown):
        footnotes.append(words["earlier"].format(f"{len(entries) - len(shown):,}"))
    heading = words["converted"].format(currency_name(budget.currency, language))
    if any(entry.converted.currency not in ("", budget.currency) for entry in shown):
        heading = words["counted"]
    return Accounts(
        totals=_totals(budget, language),
        categories=_categories(budget, language),
        events=events,
        converted_heading=heading if any(event.converted for event in events) else "",
        footnotes=footnotes,
    )


def _totals(budget: Budget, language: str) -> list[Total]:
    spent, pending, over = (Decimal(amount or 0) for amount in (budget.spent, budget.pending, budget.overspent))
    amounts = {
        "budget": budget.total,
        "spent": str(spent),
        "overspent": budget.overspent if over else "",
        "remaining": budget.remaining if pending and not over else "",
        "pending": budget.pending if pending else "",
        "available": "" if over else budget.available,
    }
    drawn = {**amounts, "spent": str(spent - over)}
    whole = max(Decimal(budget.total or 0), spent + pending)
    return [
        Total(key, phrases(language)[key], format_money(amount, budget.currency, language), _percent(drawn[key], whole))
        for key, amount in amounts.items()
        if amount
    ]


def _categories(budget: Budget, language: str) -> list[CategoryBar]:
    sums = [(Decimal(each.spent or 0) + Decimal(each.pending or 0), each) for each in budget.categories]
    sums = sorted((pair for pair in sums if pair[0] > 0), key=lambda pair: -pair[0])
    return [
        CategoryBar(
            label=capital(wording.category(each.category, language)),
            value=format_money(amount, budget.currency, language),
            spent_percent=_percent(each.spent, sums[0][0]),
            pending_percent=_percent(each.pending, sums[0][0]),
        )
        for amount, each in sums
    ]


def _percent(amount: str, whole: Decimal) -> float:
    return min(max(round(float(Decimal(amount or 0) / whole) * 100, 2), 0), 100) if whole > 0 else 0


def _endings(ledger: Sequence[LedgerEntry], language: str) -> dict[str, str]:
    """Why each entry that no longer counts has ended, by its id."""
    words = phrases(language)
    gone = (ledger_pb2.STANDING_UNDONE, ledger_pb2.STANDING_SUPERSEDED)
    paid = {
        entry.settles
        for entry in ledger
        if entry.kind == ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT
        and entry.standing not in (ledger_pb2.STANDING_UNDONE, ledger_pb2.STANDING_BOOKKEEPING)
    }
    ended = dict.fromkeys(replaced_budgets(ledger), words["replaced"])
    for entry in ledger:
        if entry.standing in gone:
            ended[entry.id] = wording.standing(entry.standing, language)
        elif entry.standing == ledger_pb2.STANDING_SETTLED:
            ended[entry.id] = words["paid_since" if entry.id in paid else "released"]
    return ended


def replaced_budgets(ledger: Sequence[LedgerEntry]) -> set[str]:
    """The ids of the budgets and adjustments that came before the budget was last set."""
    budgets = [each for each in ledger if each.kind in _BUDGET_KINDS and each.standing == ledger_pb2.STANDING_CURRENT]
    last_set = max((at for at, each in enumerate(budgets) if each.kind == ledger_pb2.ENTRY_KIND_BUDGET_SET), default=0)
    return {entry.id for entry in budgets[:last_set]}


def _event(entry: LedgerEntry, ended: str, language: str) -> Event:
    words = phrases(language)
    label = words["so_far"] if entry.running_total else entry.label
    if not label and entry.kind not in _BUDGET_KINDS:
        label = wording.category(entry.category, language)
    foreign = entry.converted.amount and entry.converted.currency != entry.original.currency
    return Event(
        date=wording.calendar_date(entry.date, language, year=False) if entry.date else "",
        kind=words["running_total"] if entry.running_total else capital(wording.entry_kind(entry.kind, language)),
        label=capital(shorten(label, _LONGEST_LABEL)),
        original=_signed(entry.original, entry.kind, language) or words["unknown_amount"],
        converted=_signed(entry.converted, entry.kind, language) if foreign else "",
        rate=_conversion(entry.rate) if foreign and entry.rate.value else "",
        ended=ended,
    )


def _signed(money: Money, kind: int, language: str) -> str:
    """A refund shows as a minus, and a change to the budget with its sign."""
    if not money.amount:
        return ""
    amount = Decimal(money.amount)
    if kind == ledger_pb2.ENTRY_KIND_EXPENSE_REFUND:
        amount = -abs(amount)
    sign = "−" if amount < 0 else "+" if kind == ledger_pb2.ENTRY_KIND_BUDGET_ADJUST else ""
    return sign + format_money(abs(amount), money.currency, language)


def _quoted(rate: Rate) -> tuple[bool, str]:
    """A rate the way that people quote it, as 159 yen and not 0.0063 dollars, and whether that inverts it."""
    value = Decimal(rate.value)
    inverted = 0 < value < 1 and len(value.as_tuple().digits) > _SHORT_RATE_DIGITS
    return inverted, f"{Decimal(f'{1 / value if inverted else value:.6g}').normalize():f}"


def _conversion(rate: Rate) -> str:
    inverted, figure = _quoted(rate)
    return f"{'÷' if inverted else '×'} {figure}"


def _rate_note(rate: Rate, language: str) -> str:
    source = [wording.rate_source(rate.source, language)]
    if rate.date:
        source.append(wording.calendar_date(rate.date, language))
    aside = phrases(language)["aside"].format(" · ".join(source))
    inverted, figure = _quoted(rate)
    one, many = (rate.to_currency, rate.from_currency) if inverted else (rate.from_currency, rate.to_currency)
    return f"1 {one} = {figure} {many}{aside}"
