"""Weighs the limits, likes and dislikes that a model proposes."""

from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.model.proposals import Proposal
from signal_service.model.quotes import Quote, Verdict, cues
from tripgraph.atlas import fold
from tripgraph.enums import values
from tripgraph.v1 import facts_pb2 as facts
from tripgraph.v1.signal_pb2 import ConstraintCommand, PreferenceCommand, Signal

_KINDS = values(facts.ConstraintKind)
_CONCERNS = {"mobility": [facts.CONCERN_EFFORT], "diet": [facts.CONCERN_FOOD]}
_HARD = ("health", "mobility", "religion", "legal")
_LONGEST_WISH = 40


def weigh_limit(proposal: Proposal, quote: Quote) -> Verdict:
    reading, kind = quote.reading, proposal.value.lower()
    if kind not in _KINDS:
        return Verdict.REJECTED
    for clause in quote.clauses():
        if any(signal.constraint.constraint.kind == _KINDS[kind] for signal in _signals_in(quote, clause)):
            return Verdict.KNOWN
        if _is_open(quote, clause) and (topic := _limit_topic(quote, clause, kind)):
            limit = facts.Constraint(
                kind=facts.ConstraintKind.ValueType(_KINDS[kind]),
                topic=topic,
                text=reading.message.said(clause.start, clause.end),
                hard=kind in _HARD,
                concerns=_CONCERNS.get(kind, []),
            )
            command = ConstraintCommand(constraint=limit)
            reading.signals.append(Signal(evidence=quote.evidence(clause, proposal.slot), constraint=command))
            return Verdict.ACCEPTED
    return Verdict.REJECTED


def weigh_wish(proposal: Proposal, quote: Quote) -> Verdict:
    thing, cue = fold(proposal.value), f"stance.{proposal.slot}"
    if not 1 < len(thing) <= _LONGEST_WISH or cues("stance.pointing").match(thing) or cues(cue).search(thing):
        return Verdict.REJECTED
    for clause in quote.clauses():
        said = quote.within(clause)
        if (at := fold(said).rfind(thing)) < 0:
            continue
        if any(signal.HasField("preference") for signal in _signals_in(quote, clause)):
            return Verdict.KNOWN
        stance = quote.cue(clause, cue)
        names_a_place = any(quote.reading.message.mentions(Named, clause))
        if stance and stance.end() <= at and not names_a_place and _is_open(quote, clause):
            if clause.has("negation") or cues("stance.pointing").search(fold(said[stance.end() : at])):
                continue
            wish = facts.Preference(
                kind=facts.PREFERENCE_KIND_ACTIVITY,
                topic="_".join(thing.split()),
                text=said[at : at + len(thing)],
                avoid=proposal.slot == "dislike",
            )
            evidence = quote.evidence(clause, proposal.slot)
            quote.reading.signals.append(Signal(evidence=evidence, preference=PreferenceCommand(preference=wish)))
            return Verdict.ACCEPTED
    return Verdict.REJECTED


def _limit_topic(quote: Quote, clause: Clause, kind: str) -> str:
    """The word that shows a limit: one that someone has ("tendinitis"), or a thing that they avoid ("no garlic")."""
    denied = clause.has("negation")
    found = None if denied else quote.cue(clause, f"has.{kind}")
    if not found and denied != bool(quote.cue(clause, "stance.avoiding")):
        found = quote.cue(clause, f"avoids.{kind}")
    if not found:
        return ""
    # One Chinese character, as 炎, would make all inflammations one limit.
    start = found.start() if found[0].isascii() else max(found.end() - 3, 0)
    return found.string[start : found.end()].strip().replace(" ", "_")


def _is_open(quote: Quote, clause: Clause) -> bool:
    """Whether the rules made nothing of a clause, and met no limit or wish in it that they then passed over."""
    known_words = clause.has("limit") or clause.has("wish") or clause.has("stance", "lifted")
    return quote.states(clause) and not known_words and not _signals_in(quote, clause)


def _signals_in(quote: Quote, clause: Clause) -> list[Signal]:
    tokens = quote.reading.message.tokens
    start, end = tokens[clause.start].start, tokens[clause.end - 1].end
    return [signal for signal in quote.reading.signals if signal.evidence.start < end and start < signal.evidence.end]
