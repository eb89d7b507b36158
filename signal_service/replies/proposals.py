"""What another assistant proposed or offered, and what of it the user takes."""

from collections.abc import Sequence
from typing import NamedTuple

from signal_service.message import Message
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.replies.sentences import Sentence
from tripgraph.v1 import signal_pb2 as pb

_ADOPTABLE = frozenset({"origin", "destination", "duration", "dates", "party", "budget"})


class Proposal(NamedTuple):
    """`outright` is whether it is worded as a proposal, and not as a mere question that a yes can answer."""

    text: str
    outright: bool = True
    of_budget: bool = False
    of_lodging: bool = False

    def slots(self, asked: Sequence[str]) -> list[str]:
        """What a value without a cue is proposed as."""
        implied = {"destination": self.outright, "budget": self.of_budget, "start": "end" not in asked}
        return [*asked, *(slot for slot, holds in implied.items() if holds)]


def proposals_in(reply: Sequence[Sentence]) -> list[Proposal]:
    """Where a reply's one proposal may stand, likeliest first."""
    cues = [set(sentence.keys("offers")) for sentence in reply]
    proposing = [at for at, each in enumerate(cues) if "proposal" in each]
    closed = [at for at, each in enumerate(cues) if "question" in each and "open" not in each]
    chosen = proposing or closed[-1:]
    # "Ljubljana is lovely. Shall I look at that?" proposes what the sentence before it names.
    candidates = [chosen, [chosen[0] - 1, *chosen]] if chosen and chosen[0] else [chosen]
    of_budget, of_lodging = (any(topic in cues[at] for at in chosen) for topic in ("budget", "lodging"))
    return [
        Proposal("".join(reply[at].text for at in candidate).strip(), bool(proposing), of_budget, of_lodging)
        for candidate in candidates
        if candidate and not any(cues[at] & {"choice", "listing"} for at in candidate)
    ]


def picked_position(reading: Reading) -> int:
    """The number in a message that only says "the second one", or 0."""
    message = reading.message
    picks = [
        hit for hit in message.of("answer", "nth", "first", "last") if "bare" not in message.tokens[hit.start].kinds
    ]
    if not picks or reading.signals or message.loose_words(message.clause_at(picks[0].start), "answer", "glue"):
        return 0
    return {"first": 1, "last": 2}.get(picks[0].key) or message.number_in(picks[0]) or 1


def option_in(reply: Message, position: int) -> str:
    """The words of one of the dates, places or lengths that a reply offers with "or"."""
    for kind in ("date", "place", "length"):
        for clause in reversed(reply.clauses):
            sentence = [each for each in reply.clauses if each.sentence == clause.sentence]
            tokens = reply.tokens[sentence[0].start : clause.end]
            options = [token for token in tokens if kind in token.kinds]
            if len(options) >= max(position, 2) and clause.has("link", "or"):
                return reply.text[options[position - 1].start : options[position - 1].end]
    return ""


def adopt(proposed: list[pb.Signal], acceptance: Reading, proposal: Proposal) -> list[pb.Signal]:
    """The proposal's signals, credited to the user's yes. Spending is never adopted, nor what the user restates."""
    if any(signal.destination.operation == pb.DESTINATION_OPERATION_COMPARE for signal in proposed):
        return []
    clause = acceptance.message.clauses[0]
    evidence = acceptance.evidence("accepted proposal", clause.start, clause.end, IMPLIED)
    evidence.proposal = proposal.text
    adopted = []
    for signal in proposed:
        command = signal.WhichOneof("command") or ""
        if command in _ADOPTABLE and not acceptance.has_signal(command) and _is_proposed(signal, acceptance, proposal):
            signal.evidence.CopyFrom(evidence)
            for place in signal.destination.places:
                place.evidence.CopyFrom(evidence)
            adopted.append(signal)
    return adopted


def _is_proposed(signal: pb.Signal, acceptance: Reading, proposal: Proposal) -> bool:
    """Whether a value is on offer, unlike a price, the origin's airport, or a town in a hotel's name."""
    match signal.WhichOneof("command"):
        case "budget":
            return proposal.of_budget or signal.evidence.confidence >= CUED
        case "origin":
            return signal.origin.place.id != acceptance.state.origin.id
        case "destination" if proposal.of_lodging and acceptance.destinations:
            return False
    return signal.destination.operation != pb.DESTINATION_OPERATION_FOCUS
