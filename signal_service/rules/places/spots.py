"""A place as a message names it, and what its clause shows of how it is meant."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from signal_service.mentions.amounts import Amount
from signal_service.mentions.name_evidence import OBSCURE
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

_PLANNING_TABLES = ("glue", "planning", "place", "place_verb", "link", "adding", "stay", "negation", "when")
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
        remarks = [hit for hit in self.clause.of("place_remark") if hit.start > self.at]
        if not remarks or not self.is_wished:
            return bool(remarks)
        is_subject = remarks[0].start == self.at + 1 and self.place.said.isascii()
        return is_subject and not any(hit.start > self.at for hit in self.clause.of("place_verb", "wish"))


def strange_words(message: Message, clause: Clause, *known: str) -> float:
    """How much a clause says that no plain statement of a route needs. Chatter has much of it, and orders little."""
    return message.loose_words(clause, *_PLANNING_TABLES, "mood", *known)


def strange_words_before(message: Message, spot: Spot, *known: str) -> float:
    """The part of them that comes before a place, where another subject or object would stand."""
    return strange_words(message, replace(spot.clause, end=min(spot.at, spot.clause.end)), *known)


def is_added(message: Message, spot: Spot) -> bool:
    """Whether an "also" is about the place, and not about something after it as in 去日本还得办签证."""
    return any(
        hit.start <= spot.at or not strange_words(message, replace(spot.clause, start=hit.end), "wish")
        for hit in spot.clause.of("adding")
    )


def is_attribute(message: Message, spot: Spot) -> bool:
    """Whether a place only says which thing is meant: "the Rome hotel", "the Milwaukee Bucks", 西安的城墙."""
    following = message.tokens[spot.at + 1]
    is_longer_name = not following.kinds and len(following.word) > 2 and message.text[following.start].isupper()
    is_explained = any(message.roles(table, spot.at + 1) for table in _PLANNING_TABLES if is_longer_name)
    return "attribute" in message.roles("place_hint", spot.at) or (is_longer_name and not is_explained)


def is_denied(message: Message, spot: Spot) -> bool:
    """Whether a "not" bears on a place, rather than on one before it as in 丽江不去了去腾冲."""
    negations = [hit for hit in spot.clause.of("negation") if hit.end <= spot.at]
    refusals = [hit for hit in spot.clause.of("place", *REFUSED) if hit.end <= spot.at]
    is_spent = bool(negations) and any(hit.start <= negations[-1].start < hit.end for hit in refusals)
    return message.is_denied(spot.at) and not is_spent


def is_denied_outright(message: Message, spot: Spot) -> bool:
    """Whether the "not" is about going at all, and not about a way of going (不坐飞机去) or another word (趁没课去)."""
    start = max((hit.end for hit in spot.clause.of("negation") if hit.end <= spot.at), default=spot.clause.start)
    names_a_way = any(start <= hit.start < spot.at for hit in spot.clause.of("place_verb", "manner"))
    return not names_a_way and not strange_words(message, replace(spot.clause, start=start, end=spot.at))


def is_anothers(clause: Clause) -> bool:
    """A companion who is only named earlier in the sentence, as in "me and my wife, from Leeds", is no subject."""
    return clause.subject == "outsider" or (clause.subject == "companion" and clause.has("subject"))


def is_speakers_own(message: Message, spot: Spot) -> bool:
    """Whether a clause is about the speaker's trip: it says so, or it holds too little else to be about another's."""
    clause = spot.clause
    if is_anothers(clause) and not clause.has("mood", "request"):
        return False
    return clause.has("subject", "speaker") or spot.is_wished or strange_words(message, clause, "member") <= 1.5


def is_in_expense(message: Message, spot: Spot) -> bool:
    clause = spot.clause
    is_priced = clause.has("item") and any(message.mentions(Amount, clause))
    return clause.has("money", "paid", "unpaid", "refund") or (
        is_priced and not clause.has("mood", "intent", "request")
    )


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
