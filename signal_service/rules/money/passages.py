"""The words that tell of one money matter, with an amount or without."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from signal_service.mentions.amounts import Amount
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.money.things import Thing, hits_in, is_beside, unexplained
from signal_service.text.phrases import Hit

# The keys of [money] that say that money has moved or will, and those that settle what an amount is.
DEALINGS = frozenset({"paid", "booked", "unpaid", "owed", "set_aside", "refund", "deposit", "cancel"})
DECISIVE = DEALINGS | {"budget", "quote", "unrelated"}
ABOUT_MONEY = (
    "money",
    "money_note",
    "money_filler",
    "amount_role",
    "item",
    "per",
    "counted",
    "filler",
    "glue",
    "member",
)
_PARTS = {"percent": 100, "tenths": 10}
_SMALLEST_ROUND_SUM = 500
_LARGEST_ROUND_SUM = 500_000


def is_request(reading: Reading) -> bool:
    """Whether this is the message that first lays out the trip."""
    return bool(reading.trip_sentences) and not reading.state.destinations


def whole(clause: Clause) -> range:
    return range(clause.start, clause.end)


def cues_in(message: Message, part: range) -> set[str]:
    hits = hits_in(message, [part], "money")
    cues = {hit.key for hit in hits if not _is_overruled(message, hit, hits)}
    cues.update(hit.key for hit in hits_in(message, [part], "money_note"))
    # "The leaflet I picked up lists a tour for 900" buys nothing.
    return cues - {"booked"} | {"quote"} if "advert" in cues and "paid" not in cues else cues


def _is_overruled(message: Message, hit: Hit, hits: list[Hit]) -> bool:
    """A word for paying that begins inside one for owing tells of no payment: "not taken the money", 待付380."""
    if hit.key != "paid" or message.tokens[hit.end - 1].word == "了":
        return False
    return any(other.key in ("unpaid", "owed") and other.start < hit.start < other.end for other in hits)


def loose_weight(message: Message, part: range, *tables: str) -> float:
    """How much a stretch says, in words, besides what any talk of money holds and the phrases of `tables`."""
    return message.weight(iter(unexplained(message, part, *ABOUT_MONEY, *tables)))


@dataclass(eq=False)
class Passage:
    message: Message
    # The stretches of tokens that it takes in, its own first.
    reach: list[range]
    # The keys of the [money] and [money_note] phrases that bear on it.
    cues: set[str] = field(default_factory=set)
    thing: Thing = field(default_factory=Thing)

    @property
    def own(self) -> range:
        return self.reach[0]

    @property
    def clause(self) -> Clause:
        return self.message.clause_at(self.own.start)

    @cached_property
    def loose(self) -> float:
        return loose_weight(self.message, self.own)

    @cached_property
    def own_cues(self) -> set[str]:
        return cues_in(self.message, self.own)

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def says_itself(self, *cues: str) -> bool:
        return not self.own_cues.isdisjoint(cues)

    def hits(self, table: str) -> list[Hit]:
        return hits_in(self.message, self.reach, table)

    def names(self, *kinds: str) -> bool:
        """Whether its own stretch holds a mention of some kind."""
        return any(kind in self.message.tokens[at].kinds for at in self.own for kind in kinds)

    @property
    def spans_categories(self) -> bool:
        items = hits_in(self.message, [self.own], "item")
        return len({hit.key.partition(".")[0] for hit in items if not is_beside(self.message, hit)}) > 1

    @property
    def is_paid(self) -> bool:
        """Of "paid" and "not paid", the later stands. What is booked is paid, unless the words say otherwise."""
        if self.has("paid") and self.has("unpaid"):
            told = [hit for hit in self.hits("money") if hit.key in ("paid", "unpaid")]
            return bool(told) and max(told, key=lambda hit: (hit.end, -hit.start)).key == "paid"
        return self.has("paid") or (self.has("booked") and not self.has("unpaid", "owed", "set_aside"))

    @property
    def is_unpaid(self) -> bool:
        return self.has("unpaid", "owed", "set_aside") and not self.is_paid

    @property
    def is_struck(self) -> bool:
        """Whether an entry is to go as never the traveller's: "scratch the taxi, the host covered it"."""
        return self.has("strike") or (self.has("cancel", "called_off") and bool(self.message.of("money_note", "treat")))

    @property
    def share(self) -> Decimal | None:
        """The part of a price that the words name: "half", "30%"."""
        for hit in self.hits("share"):
            count = Decimal(self.message.number_in(hit) or 0)
            part = count / _PARTS[hit.key] if hit.key in _PARTS else 1 / Decimal(hit.key)
            return part if 0 < part < 1 else None
        return None


@dataclass(eq=False, kw_only=True)
class Sum(Passage):
    at: int
    amount: Amount
    # The keys of the [amount_role] and [amount_setting] phrases that hold the amount.
    roles: set[str]
    per: list[str] = field(default_factory=list)
    # How many it is the price of, where the words say.
    times: int = 1
    # The amount that it takes the place of: "2500, not 1500".
    replaces: Decimal | None = None
    # Whether it is one of several things and their prices: "coffee 4, pastel 2, lunch 18".
    is_listed: bool = False
    # The whole price, where it is a part payment.
    price: "Sum | None" = None

    @property
    def value(self) -> Decimal:
        return self.amount.value

    @property
    def is_round(self) -> bool:
        """Whether it is of the size and shape of a whole trip's money."""
        return (
            _SMALLEST_ROUND_SUM <= self.value <= _LARGEST_ROUND_SUM and not self.value % 50 and not self.names("year")
        )

    @property
    def is_money(self) -> bool:
        """Whether it is plainly money: it has a currency, is given per something, or is said as "6k" or 两万 is."""
        is_spoken = any(map(str.isalpha, self.message.tokens[self.at].word))
        return bool(self.amount.currency or self.per or (is_spoken and self.is_round))

    @property
    def is_field(self) -> bool:
        """Whether it stands by itself, as a clause or between spaces in Chinese: 2人 500 想去山塘街."""
        before, token = self.message.tokens[self.at - 1 : self.at + 1]
        return len(self.own) == 1 or (before.end < token.start and not self.message.text[before.end - 1].isascii())

    @property
    def is_part(self) -> bool:
        return self.has("deposit", "in_advance") or self.plays("part")

    @property
    def is_rest(self) -> bool:
        if self.plays("rest", "left"):
            return True
        # "We paid 500 and the rest is due in May".
        is_named_after = all(hit.start > self.at for hit in self.clause.of("money_note", "rest"))
        leaves_rest = is_named_after and self.says_itself("paid") and self.says_itself("unpaid", "owed")
        return self.says_itself("rest") and not (leaves_rest or self.says_itself("deposit", "in_advance"))

    @property
    def step(self) -> int:
        """1 or -1 for an amount that another goes up or down by."""
        return self.plays("raise_by", "undercounted") - self.plays("lower_by", "overcounted")

    def plays(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def is_for_item(self) -> bool:
        """Whether it is the price of a known thing, rather than a figure that merely stands near one."""
        hit = self.thing.hit
        if hit is None or self.has("whole_trip"):
            return False
        including = [other.start for other in self.hits("money_note") if other.key == "including"]
        if including and not hit.start < self.at < including[0]:
            return False
        between = range(min(hit.end, self.at), max(hit.start, self.at))
        interrupted = any({"length", "date"} & {*self.message.tokens[at].kinds} for at in between)
        if hit.start not in self.own or (interrupted and self.thing.category == "activities"):
            return False
        is_joined = hit.start < self.at or self.plays("for_item")
        return not between or loose_weight(self.message, between) <= (3 if is_joined and not interrupted else 0)
