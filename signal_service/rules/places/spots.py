"""A place as a message names it, and the lists that places stand in."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from signal_service.mentions.name_doubt import OBSCURE
from signal_service.mentions.places import AREAS
from signal_service.message import Clause, Message
from tripgraph.atlas import Entry
from tripgraph.v1.facts_pb2 import Place


class Role(StrEnum):
    """The keys of the vocabulary's [place] table. Where several fit one place, the first stands."""

    DEPARTURE_FIELD = "departure_field"
    NAMESAKE = "namesake"
    ELSEWHERE = "elsewhere"
    REPLACED = "replaced"
    REMOVE = "remove"
    GREETING = "greeting"
    ORIGIN = "origin"
    HOME = "home"
    HERE = "here"
    AROUND = "around"
    FROM = "from"
    KEEP_ONLY = "keep_only"
    GO_BACK = "go_back"
    WHAT_ABOUT = "what_about"
    REPLACEMENT = "replacement"
    OUTING = "outing"
    ADD = "add"
    RETURN = "return"
    VISIT = "visit"
    BOARDING = "boarding"
    NEAR = "near"
    COMPARE = "compare"
    NONE = ""


UNCUED = frozenset({Role.NONE, Role.NEAR})
WANTED = frozenset({Role.KEEP_ONLY, Role.GO_BACK, Role.WHAT_ABOUT, Role.REPLACEMENT, Role.ADD, Role.VISIT})
REFUSED = frozenset({Role.REMOVE, Role.REPLACED})
STARTS = frozenset({Role.DEPARTURE_FIELD, Role.ORIGIN, Role.FROM, Role.HOME})

_WIDEST_LIST_GAP = 12


@dataclass(slots=True, eq=False)
class Spot:
    at: int
    clause: Clause
    place: Place
    entry: Entry | None
    role: Role
    doubtful: bool
    # The position of the length that is given as its own.
    days_at: int | None = None
    # Whether a later clause takes it up outright, as "do that" does.
    is_decided: bool = False

    @property
    def id(self) -> str:
        return self.place.id

    @property
    def is_area(self) -> bool:
        return self.entry is not None and self.entry.kind in AREAS

    @property
    def is_slight(self) -> bool:
        """Whether the name may as well be a street's or a sight's that the atlas lacks."""
        return self.entry is None or (self.doubtful and self.entry.fame < OBSCURE and not self.place.said.isascii())

    @property
    def is_wished(self) -> bool:
        return self.clause.has("mood", "intent", "request") or self.clause.has("place_verb", "wish")

    @property
    def is_remarked_on(self) -> bool:
        """Whether the clause goes on to say what the place or the way there is like: "flights to Oslo are dear"."""
        cues = (hit for hit in self.clause.of("place", Role.ADD, Role.GO_BACK, Role.VISIT) if hit.start <= self.at)
        start = max([self.at + 1, *(hit.end for hit in cues)])
        remarks = [hit for hit in self.clause.of("place_remark") if hit.start >= start]
        if not remarks or not self.is_wished:
            return bool(remarks)
        is_subject = remarks[0].start == self.at + 1 and self.place.said.isascii()
        return is_subject and not any(hit.start > self.at for hit in self.clause.of("place_verb", "wish"))


def are_listed(message: Message, first: Spot, second: Spot) -> bool:
    """Whether only commas, words such as "and", and lengths stand between two places."""
    if second.at - first.at > _WIDEST_LIST_GAP:
        return False
    if first.clause.sentence != second.clause.sentence and first.clause.closer not in ".;":
        return False
    links = {
        at for each in (first.clause, second.clause) for hit in each.of("link") for at in range(hit.start, hit.end)
    }
    between = range(first.at + 1, second.at)
    return all(at in links or not {"edge", "length", "bare"}.isdisjoint(message.tokens[at].kinds) for at in between)


def lists_of(message: Message, spots: list[Spot]) -> list[list[Spot]]:
    """The places in runs that each make one list. A place on its own is a list of one."""
    lists = [spots[:1]] if spots else []
    for first, second in pairwise(spots):
        if are_listed(message, first, second):
            lists[-1].append(second)
        else:
            lists.append([second])
    return lists
