"""Gathers around each amount the words that tell what it is: its cues, what it is for, and what it is given per."""

from dataclasses import dataclass, field
from decimal import Decimal

from signal_service.mentions.amounts import Amount
from signal_service.mentions.lengths import Length
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.text.phrases import Hit
from tripgraph.enums import values
from tripgraph.v1.facts_pb2 import Money, Per

_MOST_SUMS = 200
_PER = values(Per)
# The keys of [money] that say by themselves what an amount is, and those of them that a later amount carries on.
DECISIVE = frozenset(
    {"budget", "paid", "booked", "unpaid", "set_aside", "refund", "left", "deposit", "quote", "unrelated", "cancel"}
)
_CARRIED = frozenset({"paid", "booked", "unpaid", "set_aside", "quote", "refund"})


@dataclass(slots=True, eq=False)
class Sum:
    at: int
    clause: Clause
    amount: Amount
    # The keys of [amount_role] phrases that hold the amount, and of the [money] phrases around it.
    roles: set[str]
    cues: set[str] = field(default_factory=set)
    per: list[str] = field(default_factory=list)
    # The stretches of tokens that are about this amount, its own first.
    reach: list[range] = field(default_factory=list)
    item: Hit | None = None

    def hits(self, message: Message, table: str) -> list[Hit]:
        return [hit for part in self.reach for hit in message.clause_at(part[0]).of(table) if hit.start in part]


def gather_sums(reading: Reading) -> list[Sum]:
    message = reading.message
    sums = [
        Sum(at, message.clause_at(at), amount, message.roles("amount_role", at))
        for at, amount in message.mentions(Amount)
        if at not in reading.claimed
    ]
    sums = [each for each in sums[:_MOST_SUMS] if each.amount.currency or not _is_count(message, each)]
    for index, each in enumerate(sums):
        each.reach = [_own_stretch(message, sums[max(index - 1, 0) : index + 2], each)]
        each.cues = {hit.key for table in ("money", "money_note") for hit in each.hits(message, table)}
    occupied = {each.clause.index for each in sums}
    for index, each in enumerate(sums):
        _look_further(message, each, occupied)
        before = sums[index - 1] if index and sums[index - 1].clause.sentence == each.clause.sentence else None
        each.item = _item(message, each)
        each.cues |= {"correct"} if "mistake" in each.cues else set()
        if before and each.item and not each.cues & DECISIVE:
            each.cues |= before.cues & _CARRIED
        each.per = list(dict.fromkeys([*each.amount.per, *(hit.key for hit in each.hits(message, "per"))]))
        each.per += _daily(reading, each)
    for each, after in zip(reversed(sums[:-1]), reversed(sums[1:]), strict=True):
        if each.item and not each.cues & DECISIVE and "all" in after.cues:
            each.cues |= after.cues & _CARRIED
    return sums


def _daily(reading: Reading, each: Sum) -> list[str]:
    """In 玩5天，一天预算200 the one day is what the budget is for, and no length."""
    message = reading.message
    days = [at for at in range(max(each.clause.start, each.at - 3), each.at) if message.tokens[at].value == Length(1)]
    if not days or "budget" not in each.cues or "day" in each.per:
        return []
    if reading.state.days > 1 or any(at != days[0] for at, _ in message.mentions(Length)):
        reading.claimed.add(days[0])
        return ["day"]
    return []


def _is_count(message: Message, each: Sum) -> bool:
    """A figure that counts or numbers something, as the 2 of "2 x 38" does."""
    counts = each.clause.of("counted")
    first = next(
        (at for hit in counts[:1] for at in range(hit.start, hit.end) if "small" in message.tokens[at].kinds), None
    )
    return "count" in each.roles or each.at == first


def _own_stretch(message: Message, neighbours: list[Sum], each: Sum) -> range:
    start, end = each.clause.start, each.clause.end
    for other in neighbours:
        if other.clause is each.clause and other.at < each.at:
            start = _border(message, other.at, each.at)
        elif other.clause is each.clause and other.at > each.at:
            end = _border(message, each.at, other.at)
    return range(start, end)


def _border(message: Message, first: int, second: int) -> int:
    """Where the words between two amounts pass from one to the other: after "and", or after what the first is for."""
    clause = message.clause_at(first)
    if links := [hit.start for hit in clause.of("link") if first < hit.start < second and hit.key == "and"]:
        return links[-1]
    return next(
        (hit.end for hit in clause.of("amount_role", "for_item") if hit.start == first and hit.end <= second), first + 1
    )


def _look_further(message: Message, each: Sum, occupied: set[int]) -> None:
    """Clauses without an amount of their own tell of the one beside them: 机票买好了，一共2600; "320, haven't paid"."""
    for step in (-1, 1) if "budget" not in each.cues else ():
        for distance in (1, 2):
            index = each.clause.index + step * distance
            if not 0 <= index < len(message.clauses) or index in occupied:
                break
            other = message.clauses[index]
            cues = other.keys("money") | other.keys("money_note")
            if other.sentence != each.clause.sentence and each.cues & DECISIVE - {"booked"} and "unpaid" not in cues:
                break
            if not other.is_statement or (other.has("item") and each.hits(message, "item") and step == 1):
                break
            has_own = each.cues & DECISIVE
            terse = message.loose_words(each.clause, "money", "money_note", "item", "amount_role", "per", "member") <= 2
            if "budget" in cues and (has_own or not (terse and step == -1 or "as_budget" in cues)):
                cues = cues - {"budget"}
            if "deposit" in has_own or ("paid" in has_own and "rest" in cues):
                cues.discard("unpaid")
                each.cues.add("deposit")
            if has_own:
                cues &= {"unpaid", "all", "correct", "mistake", "running"} | (
                    {"paid", "booked", "set_aside"} if "quote" in has_own else set()
                )
            each.cues |= cues
            if cues & DECISIVE or message.loose_words(other, "item", "glue", "money", "money_note", "counted") <= 3:
                each.reach.append(range(other.start, other.end))


def _item(message: Message, each: Sum) -> Hit | None:
    """What follows "for" or "on", else the nearest thing named before the amount, else any thing in reach."""
    items = each.hits(message, "item")
    own = [hit for hit in items if hit.start in each.reach[0]]
    before = [hit for hit in own if hit.start < each.at]
    after = [hit for hit in own if hit.start > each.at]
    ranked = after + before[::-1] if "for_item" in each.roles else before[::-1] + after
    return next((hit for hit in ranked + items if not hit.key.endswith(".ticket")), (ranked + items + [None])[0])


def quantity(message: Message, each: Sum) -> tuple[int, list[str]]:
    """How many a price is said to be for ("3 nights at 200 a night"), and what it is still to be multiplied by."""
    per, times = list(each.per), 1
    positions = [at for part in each.reach for at in part]
    lengths = [value for at in positions if isinstance(value := message.tokens[at].value, Length)]
    counted = [count for hit in each.hits(message, "counted") if (count := message.number_in(hit))]
    by_time = [unit for unit in per if unit in ("night", "day")]
    if lengths and (by_time or (not per and "unit_price" in each.roles)):
        times *= lengths[0].count
        per = [unit for unit in per if unit not in by_time]
    if counted and (set(per) & {"person", "ticket", "meal"} or by_time or (times == 1 and "unit_price" in each.roles)):
        if (
            not by_time
            or set(per) & {"person", "ticket"}
            or any(hit.key == "rooms" for hit in each.hits(message, "counted"))
        ):
            times *= counted[0]
            per = [unit for unit in per if unit in by_time]
    return (times if times > 1 else 0), per


def pers(units: list[str]) -> list["Per.ValueType"]:
    return [Per.ValueType(_PER[unit]) for unit in units]


def decimal_text(value: Decimal) -> str:
    return format(value.normalize(), "f")


def currency_code(reading: Reading, key: str) -> str:
    """A currency as signals give it. Of a shared name such as "peso": the trip's own, else that of where it goes."""
    family = reading.topics["currency_names"].get(key)
    if family is None:
        return key
    own = reading.state.budget.currency
    if own in family.get("trip", ()) or own in family.get("countries", {}).values():
        return own
    countries = [id.partition("/")[0] for id in reading.places]
    return str(next((family["countries"][id] for id in countries if id in family.get("countries", ())), family["else"]))


def money(reading: Reading, amount: Amount, sign: int = 1) -> Money:
    return Money(amount=decimal_text(amount.value * sign), currency=currency_code(reading, amount.currency))
