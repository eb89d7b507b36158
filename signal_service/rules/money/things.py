"""What money is for: a thing that the vocabulary knows, or else the words that seem to name one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from signal_service.message import Message
from signal_service.text.phrases import Hit
from tripgraph.enums import values
from tripgraph.v1.ledger_pb2 import Category
from tripgraph.v1.signal_pb2 import ExpenseCommand

# The categories that hardly anybody at home spends on.
OF_TRAVEL = ("transport", "lodging", "activities")
_CATEGORIES = values(Category)
_NOT_IN_A_LABEL = (
    "money",
    "money_note",
    "money_filler",
    "filler",
    "glue",
    "negation",
    "per",
    "mood",
    "member",
    "adding",
)
_NAMES = (("place",), ("venue",))
_LONGEST_LABEL = 8


@dataclass(frozen=True, slots=True)
class Thing:
    label: str = ""
    # Its phrase under [item], if the vocabulary has one.
    hit: Hit | None = None
    # Every run of words nearby that could name it.
    candidates: tuple[str, ...] = ()

    @property
    def category(self) -> str:
        return self.hit.key.partition(".")[0] if self.hit else ""

    @property
    def item(self) -> str:
        return self.hit.key.partition(".")[2] if self.hit else ""

    @property
    def is_one_off(self) -> bool:
        """Whether a trip seldom pays for it twice."""
        return self.category == "lodging" or self.item in ("flight", "insurance", "visa")

    @property
    def is_everyday(self) -> bool:
        """Whether it is bought on the spot, and hardly priced beforehand."""
        return self.category == "food" or self.item in ("taxi", "fuel", "parking", "transit", "shopping")

    def command(self) -> ExpenseCommand:
        category = Category.ValueType(_CATEGORIES.get(self.category, 0))
        return ExpenseCommand(label=self.label, item=self.item, category=category)


def hits_in(message: Message, parts: Sequence[range], table: str) -> list[Hit]:
    return [hit for part in parts for hit in message.clause_at(part.start).of(table) if hit.start in part]


def unexplained(message: Message, part: range, *tables: str) -> list[int]:
    """The positions of the plain words in a stretch that no phrase of `tables` covers."""
    clause, tokens = message.clause_at(part.start), message.tokens
    covered = clause.covered_by(*tables)
    return [at for at in part if at not in covered and not tokens[at].kinds and tokens[at].word.isalpha()]


def name_thing(message: Message, reach: Sequence[range], at: int, *, follows: bool = False) -> Thing:
    """The thing named nearest before the position `at`; or, where it `follows` as after "for", nearest after."""

    def rank(span: range) -> tuple[bool, bool, int]:
        return span.start not in reach[0], (span.start > at) != follows, abs(span.start - at)

    runs = sorted((run for part in _naming(message, reach) for run in _runs(_free(message, part))), key=rank)
    names = tuple(
        message.said(*_with_place(message, max(run.start, run.stop - _LONGEST_LABEL), run.stop)) for run in runs
    )
    if items := _heads(hits_in(message, reach, "item")):
        hit = min(items, key=lambda hit: (is_weak(message, hit), rank(range(hit.start, hit.end))))
        return Thing(_described(message, hit), hit, names)
    sellers = hits_in(message, reach, "seller")
    places = tuple(_places(message, hits_in(message, reach, "stand_in")))
    return Thing("", sellers[0], names) if sellers else Thing(names[0] if names else "", None, names + places)


def _places(message: Message, hits: list[Hit]) -> list[str]:
    return [
        message.said(at, at + 1)
        for hit in hits
        for at in range(hit.start, hit.end)
        if message.tokens[at].kinds in _NAMES
    ]


def _naming(message: Message, reach: Sequence[range]) -> list[range]:
    """The stretches whose unknown words may be a thing's name: those nearest, and those that tell of money."""
    own = reach[0]
    return [part for part in reach if own.start - 1 <= part.stop <= own.stop + 3 or hits_in(message, [part], "money")]


def _free(message: Message, part: range) -> list[int]:
    return unexplained(message, part, *_NOT_IN_A_LABEL)


def _heads(items: list[Hit]) -> list[Hit]:
    """Of a compound such as "hotel breakfast", the last part; but a "museum ticket" is for the museum."""
    inside = {at for hit in items for at in range(hit.start + 1, hit.end)}
    whole = [hit for hit in items if hit.start not in inside]
    nouns = {hit.start for hit in whole if not hit.key.endswith(".ticket")}
    return [hit for hit in whole if hit.end not in nouns]


def is_weak(message: Message, hit: Hit) -> bool:
    return is_beside(message, hit) or hit.key.endswith(".ticket")


def is_beside(message: Message, hit: Hit) -> bool:
    """Whether a thing only tells where, or what else: "a taxi to the hotel", "450 with fuel"."""
    settings = message.clause_at(hit.start).of("setting")
    return any(each.start <= hit.start < each.end and (each.key != "owner" or each.end == hit.end) for each in settings)


def _runs(positions: list[int]) -> list[range]:
    groups = ([at for _, at in group] for _, group in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]))
    return [range(group[0], group[-1] + 1) for group in groups]


def _described(message: Message, hit: Hit) -> str:
    """A thing with the words that tell it from others of its sort: "husky tour"."""
    clause, tokens = message.clause_at(hit.start), message.tokens
    nearby = range(max(clause.start, hit.end - _LONGEST_LABEL), min(clause.end, hit.end + 1))
    free = {*_free(message, nearby), *(at for at in nearby if tokens[at].kinds in _NAMES)}
    start, end = hit.start, hit.end
    while start - 1 in free and not _is_past_form(tokens[start - 1].word):
        start -= 1
    is_compound = end in free and not tokens[end].is_chinese and "money" in tokens[end + 1].kinds
    end = next((other.end for other in clause.of("item") if other.start == end), end + is_compound)
    return message.said(*_with_place(message, start, end))


def _is_past_form(word: str) -> bool:
    return len(word) > 4 and word.endswith("ed") and not word.endswith("eed")


def has_past_form(message: Message, part: range) -> bool:
    return any(_is_past_form(message.tokens[at].word) for at in unexplained(message, part, "money", "money_note"))


def _with_place(message: Message, start: int, end: int) -> tuple[int, int]:
    """Widens a label over the place that tells it from others: "hotel in Rome", 罗马的酒店."""
    tokens = message.tokens
    if tokens[end].word in ("in", "to", "at") and tokens[end + 1].kinds in _NAMES:
        return start, end + 2
    if tokens[start - 1].word == "的" and tokens[start - 2].kinds in _NAMES:
        return start - 2, end
    return start, end
