"""Holds each of a model's values against the message, and adds those that stand to the rules' reading."""

from collections import Counter
from collections.abc import Callable, Iterable

from signal_service.model.figures import weigh_date, weigh_days, weigh_people
from signal_service.model.places import weigh_destination, weigh_origin
from signal_service.model.proposals import Proposal, Slot
from signal_service.model.quotes import Quote, Verdict
from signal_service.model.wishes import weigh_limit, weigh_wish
from signal_service.reading import Reading

_WEIGHERS: dict[Slot, Callable[[Proposal, Quote], Verdict]] = {
    "origin": weigh_origin,
    "destination": weigh_destination,
    "days": weigh_days,
    "people": weigh_people,
    "start_date": weigh_date,
    "end_date": weigh_date,
    "limit": weigh_limit,
    "like": weigh_wish,
    "dislike": weigh_wish,
}


def ground(reading: Reading, proposals: Iterable[Proposal | None]) -> Counter[Verdict]:
    return Counter(_weigh(reading, proposal) for proposal in proposals)


def _weigh(reading: Reading, proposal: Proposal | None) -> Verdict:
    # Where the rules found words unclear, the user is asked. An undo is the whole of its turn.
    if proposal is None or reading.has_signal("doubt", "rewind"):
        return Verdict.REJECTED
    quote = Quote.find(reading, proposal.quote)
    return _WEIGHERS[proposal.slot](proposal, quote) if quote else Verdict.REJECTED
