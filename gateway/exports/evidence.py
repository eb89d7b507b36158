"""The appendix: each fact that holds now, beside the words that gave it."""

from collections.abc import Iterator
from dataclasses import dataclass

from gateway.exports.phrases import phrases
from gateway.exports.prose import Said, shorten
from tripgraph import wording
from tripgraph.money import format_money
from tripgraph.v1 import facts_pb2
from tripgraph.v1.conversation_pb2 import TripArchive
from tripgraph.v1.facts_pb2 import Evidence
from tripgraph.v1.state_pb2 import TripState

_LONGEST_FACT = 80
# A message up to this long is quoted whole. Of a longer one, only what is around the evidence.
_LONGEST_QUOTE = 200
_CONTEXT = 24

_Fact = tuple[str, str, Evidence]


@dataclass(frozen=True)
class Source:
    """One quotation and all that was read from it."""

    turn: int
    quote: str
    remark: str
    facts: list[tuple[str, str]]


def sources(archive: TripArchive, state: TripState, language: str, *, brief: bool) -> list[Source]:
    words = phrases(language)
    texts = {turn.version: turn.text for turn in archive.turns}
    facts = [*_main_facts(state, language), *([] if brief else _other_facts(state, language))]
    found: dict[tuple[int, str, str], dict[str, list[str]]] = {}
    for label, value, evidence in sorted(facts, key=lambda fact: (fact[2].turn, fact[2].start)):
        if not evidence.turn:
            continue
        if evidence.source == facts_pb2.SOURCE_MODEL:
            value += words["aside"].format(words["by_model"])
        quote = _quote(evidence, texts.get(evidence.turn, ""))
        source = (evidence.turn, quote and words["quote"].format(quote), _remark(evidence, language))
        found.setdefault(source, {}).setdefault(words[label], []).append(shorten(value, _LONGEST_FACT))
    return [
        Source(*source, [(label, wording.listed(list(Said().new(values)), language)) for label, values in read.items()])
        for source, read in found.items()
    ]


def _quote(evidence: Evidence, message: str) -> str:
    if len(message) <= _LONGEST_QUOTE:
        return shorten(message or evidence.words, _LONGEST_QUOTE)
    start, end = max(evidence.start - _CONTEXT, 0), evidence.end + _CONTEXT
    around = ("…" if start else "") + message[start:end] + ("…" if end < len(message) else "")
    return shorten(around, _LONGEST_QUOTE)


def _remark(evidence: Evidence, language: str) -> str:
    if evidence.proposal:
        return phrases(language)["accepting"].format(shorten(evidence.proposal, _LONGEST_QUOTE))
    return phrases(language)["edited"] if evidence.source == facts_pb2.SOURCE_EDIT else ""


def _main_facts(state: TripState, language: str) -> Iterator[_Fact]:
    def behind(slot: str) -> Evidence:
        return state.evidence.get(slot, Evidence())

    if state.origin.id:
        yield "origin", state.origin.name, state.origin.evidence
    if state.scope.id and all(place.id != state.scope.id for place in state.destinations):
        yield "destination", state.scope.name, state.scope.evidence
    for place in state.destinations:
        has_own_days = place.days and not place.days_inherited and len(state.destinations) > 1
        if not has_own_days or place.days_evidence.turn != place.evidence.turn:
            yield "destination", place.name, place.evidence
        if has_own_days:
            length = phrases(language)["aside"].format(wording.days(place.days, language))
            yield "destination", place.name + length, place.days_evidence
    if state.days:
        yield "length", wording.days(state.days, language), behind("days")
    if state.people:
        yield "party", wording.people(state.people, language), behind("people")
    if dates := wording.date_range(state.start_date, state.end_date, language):
        yield "dates", dates, max(behind("start_date"), behind("end_date"), key=lambda evidence: evidence.turn)
    if state.budget.total:
        yield "budget", format_money(state.budget.total, state.budget.currency, language), behind("budget")
    for limit in state.constraints:
        yield "limit", wording.constraint_kind(limit.kind, language), limit.evidence


def _other_facts(state: TripState, language: str) -> Iterator[_Fact]:
    for day in state.key_days:
        yield "key_days", wording.key_day(day, language), day.evidence
    for venue in state.venues:
        yield "skip" if venue.refused else "must_see", venue.name, venue.evidence
    for wish in state.preferences:
        yield "avoids" if wish.avoid else "likes", wording.wish(wish, language), wish.evidence
