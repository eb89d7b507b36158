"""The people that a message names, each with how many they are."""

from dataclasses import dataclass, replace
from math import prod

from signal_service.message import Message
from signal_service.text.phrases import Hit

# Keys of the vocabulary's [member] and [party] tables.
_SIZES = {"speaker": 1, "one": 1, "pronoun": 1, "child": 1, "friend": 1, "alone": 1, "two": 2, "couple": 2, "pair": 2}
_SIZES |= {"trio": 3, "four": 4, "quartet": 4}
_UNCOUNTED = frozenset({"several", "them"})
_TOTALS = ("ours", "total", "outcome", "tickets", "others", "alone", "pair", "trio", "quartet")
_WHOLE = frozenset({"people", "tally", "couple", "families", *_TOTALS})
_GUESSED = frozenset({"child", "friend"})
# These give way to any other reading of the same words.
_VAGUENESS = {"one": 1, "friend": 2, "role": 3}
_PARTS = frozenset({"role", "dependants", "counted", "one"})
_FIGURED_PARTS = ("dependants", "counted", "adults")
NAME = "name"


@dataclass(frozen=True, slots=True)
class Member:
    """The tokens from `start` up to `end` name `size` people, or with a size of 0 an unknown number."""

    key: str
    start: int
    end: int
    size: int
    generation: str = ""

    @property
    def is_speaker(self) -> bool:
        return self.key == "speaker"

    @property
    def is_whole(self) -> bool:
        """Whether it counts a group that the speaker is in, as "four of us" does."""
        return self.key in _WHOLE

    @property
    def is_pronoun(self) -> bool:
        return self.key in ("pronoun", "them")

    @property
    def is_guess(self) -> bool:
        """Chinese has no plural, so a bare 孩子 or 朋友 may be several."""
        return self.key in _GUESSED


def find_members(message: Message) -> list[Member]:
    """In order, and without overlaps. Of two phrases that overlap, the one that ends later has the noun."""
    hits = [*message.of("party", *_TOTALS), *message.of("member")]
    hits += [hit for hit in message.of("unlisted") if not _names_a_member(message, hit)]
    if tallied := message.of("tallied"):
        hits += tallied if len(tallied) + len(message.of("member", *_FIGURED_PARTS)) > 1 else []
    hits = [hit for hit in hits if hit.key not in _PARTS or not _is_ours(message, hit)]
    hits = [hit for hit in hits if hit.key in _UNCOUNTED or _size(message, hit)]
    hits.sort(key=lambda hit: (hit.start, -hit.end, _VAGUENESS.get(hit.key, 0)))
    kept: list[Hit] = []
    for hit in hits:
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
        elif hit.end > kept[-1].end and kept[-1].key != "adults" and _shares_figure(message, kept[-1], hit):
            is_total = kept[-1].key in _TOTALS and hit.key != "adults"
            kept[-1] = replace(kept[-1], end=hit.end) if is_total else hit
        elif hit.end > kept[-1].end and (kept[-1].key in ("speaker", "pronoun") or hit.key in ("ours", "pair")):
            kept[-1] = hit
    ends = {hit.end for hit in kept if hit.key != "speaker"}
    members = [_member(message, hit) for hit in kept]
    return [member for member in members if member.key != "tally" or (member.start in ends and member.size > 1)]


def _names_a_member(message: Message, hit: Hit) -> bool:
    inside = range(hit.start, hit.end)
    is_pair = any("pair" in message.roles("party", at) for at in inside)
    return is_pair or any(message.roles("member", at) - {"tally", "friend"} for at in inside)


def _is_ours(message: Message, hit: Hit) -> bool:
    """Whether a count of people is the party itself: 我们五个阿姨."""
    return any(total.start == hit.start for total in message.clause_at(hit.start).of("party", "ours", "total", "alone"))


def _shares_figure(message: Message, first: Hit, second: Hit) -> bool:
    return any(message.tokens[at].number is not None for at in range(second.start, first.end))


def _member(message: Message, hit: Hit) -> Member:
    inside = [each for each in message.clause_at(hit.start).of("generation") if hit.start < each.end <= hit.end]
    return Member(hit.key, hit.start, hit.end, _size(message, hit), inside[-1].key if inside else "")


def _size(message: Message, hit: Hit) -> int:
    if hit.key in _UNCOUNTED:
        return 0
    figures = [token.count for token in message.tokens[hit.start : hit.end] if token.number is not None]
    if hit.key == "families":
        return prod(figures)
    if hit.key == "aged":
        ages = sum(hit.start <= age.start < hit.end for age in message.clause_at(hit.start).of("no_count", "age"))
        return ages if message.tokens[hit.start].is_chinese else len(figures)
    figure = figure_in(message, hit.start, hit.end)
    if hit.key in _SIZES:
        return max(_SIZES[hit.key], figure if hit.key == "couple" else 0)
    return figure * (2 if hit.key == "couples" else 1) + (hit.key == "others")


def figure_in(message: Message, start: int, end: int) -> int:
    """The first whole figure among some tokens that is no age and no part of a word, or 0."""
    for at in range(start, end):
        token = message.tokens[at]
        if token.count == token.number and "nth" not in token.kinds and not message.roles("no_count", at):
            return token.count
    return 0
