"""Weighs the lengths, head counts and dates that a model proposes. A figure that the rules read stands."""

from datetime import date

from signal_service.mentions.dates import Dates
from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.model.proposals import Proposal
from signal_service.model.quotes import Quote, Verdict, cues
from tripgraph.v1 import signal_pb2 as pb

_LARGEST_PARTY = 99


def weigh_days(proposal: Proposal, quote: Quote) -> Verdict:
    reading, message = quote.reading, quote.reading.message
    if reading.has_signal("duration"):
        return _against(proposal, [signal.duration.days for signal in reading.signals if signal.HasField("duration")])
    for at, length in quote.mentions(Length):
        clause = message.clause_at(at)
        exact = str(length.days) == proposal.value and length.count > 1 and not (length.fewest or length.change)
        of_a_place = len(reading.places) > 1 and any(message.mentions(Named, clause))
        if exact and not of_a_place and _is_open(quote, at, "length") and quote.affirms(clause, "figures.days"):
            return _accept(proposal, quote, at, duration={"operation": pb.DURATION_OPERATION_SET, "days": length.days})
    return Verdict.REJECTED


def weigh_people(proposal: Proposal, quote: Quote) -> Verdict:
    reading, message = quote.reading, quote.reading.message
    if reading.has_signal("party"):
        return _against(proposal, [signal.party.people for signal in reading.signals if signal.party.people])
    for at, token in enumerate(message.tokens):
        if "n" not in token.kinds or str(token.number) != proposal.value or not quote.covers(at):
            continue
        counts_heads = "bare" in token.kinds or cues("figures.people").match(message.text[token.end :].lstrip())
        exact = 0 < token.count <= _LARGEST_PARTY and token.count == token.number and "rough" not in token.kinds
        is_open = _is_open(quote, at, "party") and not message.roles("member", at)
        if counts_heads and exact and is_open and quote.affirms(message.clause_at(at), "figures.people"):
            return _accept(proposal, quote, at, party={"people": token.count})
    return Verdict.REJECTED


def weigh_date(proposal: Proposal, quote: Quote) -> Verdict:
    reading, message = quote.reading, quote.reading.message
    commands = [signal.dates for signal in reading.signals if signal.HasField("dates")]
    if read := [day for command in commands if (day := getattr(command, proposal.slot))]:
        return _against(proposal, read)
    given = {day for command in commands for day in (command.start_date, command.end_date)}
    start = max(given | {reading.state.start_date})
    earliest = date.fromisoformat(start) if start and proposal.slot == "end_date" else reading.today
    for at, dates in quote.mentions(Dates):
        clause = message.clause_at(at)
        day, last = dates.resolve(reading.today, earliest)
        exact = day and not last and day >= earliest and day.isoformat() == proposal.value
        of_a_day_out = clause.has("event") or (dates.first.weak and reading.state.start_date)
        is_open = _is_open(quote, at, "date") and proposal.value not in given
        if exact and is_open and not of_a_day_out and quote.affirms(clause, f"figures.{proposal.slot}"):
            return _accept(proposal, quote, at, dates={proposal.slot: proposal.value})
    return Verdict.REJECTED


def _against(proposal: Proposal, read: list[int] | list[str]) -> Verdict:
    return Verdict.KNOWN if proposal.value in map(str, read) else Verdict.REJECTED


def _is_open(quote: Quote, at: int, table: str) -> bool:
    """Whether no rule used a figure, and no phrase of the vocabulary ties it to something else, as to a visa."""
    reading, clause = quote.reading, quote.reading.message.clause_at(at)
    spoken_for = at in reading.claimed or reading.message.roles(table, at) or clause.has(table, "other_matter")
    return not spoken_for


def _accept(proposal: Proposal, quote: Quote, at: int, **command: dict[str, object]) -> Verdict:
    quote.reading.claimed.add(at)
    evidence = quote.evidence(quote.reading.message.clause_at(at), proposal.slot)
    quote.reading.signals.append(pb.Signal(evidence=evidence, **command))  # type: ignore[arg-type]
    return Verdict.ACCEPTED
