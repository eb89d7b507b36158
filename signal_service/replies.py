"""What the assistant's last reply means for a short answer: what it asked for, and what it proposed."""

import re

from signal_service.reading import IMPLIED, Reading
from signal_service.text.phrases import Hit
from signal_service.text.tokens import EDGE, Token, tokenise
from signal_service.vocabulary import Vocabulary
from tripgraph import keys
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.state_pb2 import Question

_ASKED = {
    keys.ORIGIN: ["origin"],
    keys.DESTINATIONS: ["destination"],
    keys.DURATION: ["days"],
    keys.PEOPLE: ["people"],
    keys.BUDGET: ["budget"],
    keys.DATES: ["start"],
    keys.SPENT: ["expense"],
    keys.PENDING: ["expense"],
}
# A reply asks and proposes at its end.
_TAIL = 600
_SENTENCE = re.compile(r".+?(?:[。！？!?\n]+|\.\s|$)", re.DOTALL)
_ADOPTABLE = frozenset({"origin", "destination", "duration", "dates", "party", "budget"})


def asked_by(question: Question) -> list[str]:
    """What one of our own open questions asks for."""
    if question.choices:
        return []
    return ["days"] if question.key.startswith(keys.stay("")) else _ASKED.get(question.key, [])


def _scan(text: str, vocabulary: Vocabulary) -> list[Hit]:
    edge = Token(".", 0, 0, EDGE)
    return vocabulary.replies.scan([edge, *tokenise(text, vocabulary.spellings), edge])


def asked_in(reply: str, vocabulary: Vocabulary) -> list[str]:
    """What another assistant's reply asks for, in order."""
    return list(dict.fromkeys(hit.key for hit in _scan(reply[-_TAIL:], vocabulary) if hit.table == "asks"))


def proposal_in(reply: str, vocabulary: Vocabulary) -> str:
    """The sentences of a reply that propose something, unless they offer a choice."""
    proposing = []
    for sentence in _SENTENCE.findall(reply[-_TAIL:]):
        cues = {hit.key for hit in _scan(sentence, vocabulary) if hit.table == "offers"}
        if "proposal" in cues:
            if "choice" in cues:
                return ""
            proposing.append(sentence)
    return "".join(proposing).strip()


def accepts(reading: Reading) -> bool:
    """Whether a message opens with a clear yes. A mere "ok," before other content is none."""
    message = reading.message
    agreeing = [
        clause
        for clause in message.clauses[:4]
        if clause.has("answer", "yes", "accept")
        and clause.is_statement
        and not clause.has("negation")
        and not message.loose_words(clause, "answer")
    ]
    if not agreeing or agreeing[0].index > 1 or message.of("answer", "but", "no"):
        return False
    rest = [clause for clause in message.clauses[:12] if clause not in agreeing]
    only_yes = not reading.signals and not any(message.loose_words(clause, "answer") for clause in rest)
    return only_yes or any(clause.has("answer", "accept") for clause in agreeing)


def adopt(proposed: list[pb.Signal], acceptance: Reading, proposal: str) -> list[pb.Signal]:
    """The proposal's signals, credited to the user's yes. Spending is never adopted, nor what the user restates."""
    operations = [signal.destination.operation for signal in proposed]
    if pb.DESTINATION_OPERATION_COMPARE in operations:
        return []
    clause = acceptance.message.clauses[0]
    evidence = acceptance.evidence("accepted proposal", clause.start, clause.end, IMPLIED)
    evidence.proposal = proposal
    adopted = []
    for signal, operation in zip(proposed, operations, strict=True):
        command = signal.WhichOneof("command") or ""
        if command in _ADOPTABLE and not acceptance.has_signal(command) and operation != pb.DESTINATION_OPERATION_FOCUS:
            signal.evidence.CopyFrom(evidence)
            for place in signal.destination.places:
                place.evidence.CopyFrom(evidence)
            adopted.append(signal)
    return adopted
