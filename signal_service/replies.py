"""What the assistant's last reply means for a short answer: what it asked for, and what it proposed."""

import re

from signal_service.message import Message
from signal_service.reading import CUED, IMPLIED, MONTH, Reading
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
TAIL = 600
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


def asked_in(reply: str, vocabulary: Vocabulary, start_known: bool) -> list[str]:
    """What another assistant's reply asks for, in order."""
    sentences = [_scan(sentence, vocabulary) for sentence in _SENTENCE.findall(reply[-TAIL:])]
    questions = [hits for hits in sentences if _keys(hits, "asking")]
    asked = [slot for hits in questions for slot in (*_keys(hits, "asks"), *_dates_asked(hits, start_known))]
    if "nights" in asked:
        asked.insert(asked.index("nights"), "days")
    months = [month for hits in questions for month in _keys(hits, "asks_month")]
    asked += [MONTH + month for month in months[:1]]
    if not asked and questions:
        # "Guests?" asks by its topic alone, and "Five people, correct?" invites a bare correction.
        topics = _keys(questions[-1], "touches")
        asked = topics if not {"people", "days"} <= set(topics) else []
    return [slot for slot in dict.fromkeys(asked) if not (slot == "start" and start_known and "end" in asked)]


def _keys(hits: list[Hit], table: str) -> list[str]:
    return [hit.key for hit in hits if hit.table == table]


def _dates_asked(hits: list[Hit], start_known: bool) -> list[str]:
    """Once the start is known, "when do you leave?" is about the end of the stay."""
    keys = _keys(hits, "asks_date")
    if "when" not in keys:
        if start_known:
            return ["end"] if keys[:1] == ["end"] else []
        return ["start"] if keys[:1] == ["start"] else []
    leaving = "end" if (start_known and "end" not in keys) or "start" in keys else "start"
    which = [leaving if key == "leave" else key for key in keys[keys.index("when") :] if key != "when"]
    return which or [key for key in keys if key in ("start", "end")] or ["start"]


def proposals_in(reply: str, vocabulary: Vocabulary) -> list[tuple[str, bool]]:
    """Where a reply's one proposal may stand, likeliest first, and whether it is worded as one or as a mere question."""
    sentences = [(each, set(_keys(_scan(each, vocabulary), "offers"))) for each in _SENTENCE.findall(reply[-TAIL:])]
    proposing = [at for at, (_, cues) in enumerate(sentences) if "proposal" in cues]
    closed = [at for at, (_, cues) in enumerate(sentences) if "question" in cues and "open" not in cues]
    chosen = proposing or closed[-1:]
    # "Ljubljana is lovely. Shall I look at that?" proposes what the sentence before it names.
    candidates = [chosen, [chosen[0] - 1, *chosen]] if chosen and chosen[0] else [chosen]
    return [
        ("".join(sentences[at][0] for at in candidate).strip(), bool(proposing))
        for candidate in candidates
        if candidate and not any(sentences[at][1] & {"choice", "listing"} for at in candidate)
    ]


def picked_position(reading: Reading) -> int:
    """The number in a message that only says "the second one", or 0."""
    message = reading.message
    picks = [
        hit for hit in message.of("answer", "nth", "first", "last") if "bare" not in message.tokens[hit.start].kinds
    ]
    if not picks or reading.signals or message.loose_words(message.clause_at(picks[0].start), "answer", "glue"):
        return 0
    return message.number_in(picks[0]) or (1 if picks[0].key == "first" else 2)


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
        if command == "budget" and signal.evidence.confidence < CUED:
            continue
        if command in _ADOPTABLE and not acceptance.has_signal(command) and operation != pb.DESTINATION_OPERATION_FOCUS:
            signal.evidence.CopyFrom(evidence)
            for place in signal.destination.places:
                place.evidence.CopyFrom(evidence)
            adopted.append(signal)
    return adopted
