"""The sentences that tell the traveller what was booked."""

from decimal import Context, Decimal

from slot_service.turn import Turn
from tripgraph import wording
from tripgraph.money import currency_name, decimal_text, format_money
from tripgraph.trip import pick
from tripgraph.v1 import ledger_pb2
from tripgraph.v1.facts_pb2 import Money
from tripgraph.v1.ledger_pb2 import LedgerEntry, Rate

_SHOWN_DIGITS = Context(prec=6)
# "$300 for the hotel", but "$40 for dinner" and "$20 for gas".
_WITH_ARTICLE = frozenset(
    {
        "hotel",
        "hostel",
        "apartment",
        "campsite",
        "flight",
        "train",
        "bus",
        "taxi",
        "car",
        "ferry",
        "tour",
        "museum",
        "show",
    }
)


def name(turn: Turn, entry: LedgerEntry) -> str:
    """An entry in a few words: "$300 for the car", "租车300元"."""
    if not entry.HasField("original"):
        return entry.label or turn.say("an unknown amount", "一笔金额未定的钱")
    amount = _shown(turn, entry.original)
    if entry.running_total:
        return turn.say(f"a running total of {amount}", f"累计支出{amount}")
    return _with_label(turn, entry, amount)


def exchange(rate: Rate, language: str) -> str:
    """A rate in the direction in which it is at least 1: "1 USD = 150 JPY"."""
    value, one, other = Decimal(rate.value), rate.from_currency, rate.to_currency
    if value < Decimal("0.5"):
        value, one, other = 1 / value, other, one
    figure = decimal_text(_SHOWN_DIGITS.plus(value))
    return pick(
        language, f"1 {one} = {figure} {other}", f"1{currency_name(one, 'zh')}={figure}{currency_name(other, 'zh')}"
    )


def paid(turn: Turn, entry: LedgerEntry, pending: LedgerEntry | None) -> None:
    english, chinese = f"Logged {_in_full(turn, entry)}", f"已记账：{_in_full(turn, entry)}"
    if pending and pending.HasField("original") and pending.original != entry.original:
        held = _shown(turn, pending.original)
        english, chinese = f"{english}, in place of the {held} pending", f"{chinese}，原先待付的{held}已结清"
    elif pending:
        english, chinese = f"{english}, which is no longer pending", f"{chinese}，不再算待付"
    _tell(turn, english, chinese)


def reserved(turn: Turn, entry: LedgerEntry) -> None:
    if entry.HasField("original"):
        _tell(turn, f"Marked {_in_full(turn, entry)} as pending", f"记为待付：{_in_full(turn, entry)}")
    else:
        label = entry.label
        _tell(
            turn,
            f"Marked {label or 'that'} as pending, amount not yet known",
            f"记为待付：{label}{label and '，'}金额未定",
        )


def released(turn: Turn, pending: LedgerEntry) -> None:
    _tell(turn, f"No longer pending: {name(turn, pending)}", f"已取消待付：{name(turn, pending)}")


def refunded(turn: Turn, entry: LedgerEntry) -> None:
    _tell(turn, f"Logged a refund of {_in_full(turn, entry)}", f"已记退款：{_in_full(turn, entry)}")


def removed(turn: Turn, entry: LedgerEntry) -> None:
    _tell(turn, f"Removed {name(turn, entry)} from the ledger", f"已从账本删除：{name(turn, entry)}")


def corrected(turn: Turn, old: LedgerEntry, entry: LedgerEntry) -> None:
    now = _in_full(turn, entry)
    if entry.category != old.category:
        category = wording.category(entry.category, turn.language)
        now += turn.say(f", under {category}", f"，归入{category}")
    if not old.HasField("original"):
        reserved(turn, entry)
    elif old.converted == entry.converted:
        _tell(turn, f"Corrected to {now}", f"已更正为{now}")
    else:
        was = _shown(turn, old.converted if old.original == entry.original else old.original)
        _tell(turn, f"Corrected to {now}; it was {was}", f"已更正为{now}，原为{was}")


def running_total(turn: Turn, entry: LedgerEntry, difference: Decimal) -> None:
    step = format_money(abs(difference), turn.state.budget.currency, turn.language)
    total = _in_full(turn, entry) if entry.HasField("rate") else turn.say("that", "这个数")
    if difference > 0:
        _tell(turn, f"Added {step} to your spending to match {total}", f"按{total}补记了{step}支出")
    else:
        _tell(turn, f"Took {step} off your spending to match {total}", f"按{total}调减了{step}支出")


def _in_full(turn: Turn, entry: LedgerEntry) -> str:
    """An entry with how its amount came about."""
    workings = []
    if entry.quantity:
        unit = format_money(Decimal(entry.original.amount) / entry.quantity, entry.original.currency, turn.language)
        workings.append(f"{entry.quantity} × {unit}")
    if entry.HasField("rate"):
        rate, converted = exchange(entry.rate, turn.language), _shown(turn, entry.converted)
        if entry.rate.source == ledger_pb2.RATE_SOURCE_BUNDLED and not _is_source_told(turn, entry):
            source, day = (
                wording.rate_source(entry.rate.source, turn.language),
                wording.calendar_date(entry.rate.date, turn.language),
            )
            rate += turn.say(f", the {source} of {day}", f"，{day}{source}")
        workings.append(turn.say(f"{converted} at {rate}", f"折合{converted}，按{rate}"))
    if not workings:
        return name(turn, entry)
    return name(turn, entry) + turn.say(f" ({'; '.join(workings)})", f"（{'；'.join(workings)}）")


def _is_source_told(turn: Turn, entry: LedgerEntry) -> bool:
    """Whether a recent entry was converted at the same rate, so that the traveller knows where it comes from."""
    before = turn.before.budget
    earlier = (*before.latest_entries, *before.pending_entries, *turn.entries)
    return any(other.rate == entry.rate and other.id != entry.id for other in earlier)


def _with_label(turn: Turn, entry: LedgerEntry, amount: str) -> str:
    # A plain word such as "Hotel" has its capital only from opening a sentence.
    label = entry.label.lower() if entry.item and entry.label.lower().removesuffix("s") == entry.item else entry.label
    article = (
        "the "
        if entry.item in _WITH_ARTICLE and label.islower() and not label.startswith(("the ", "a ", "our ", "my "))
        else ""
    )
    gap = " " if label[-1:].isascii() else ""
    return turn.say(f"{amount} for {article}{label}", f"{label}{gap}{amount}") if label else amount


def _shown(turn: Turn, money: Money) -> str:
    return format_money(money.amount, money.currency, turn.language)


def _tell(turn: Turn, english: str, chinese: str) -> None:
    turn.bookings += (turn.say(f"{english}.", f"{chinese}。"),)
