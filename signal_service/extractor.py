"""Reads one message into signals, in layers: tokens, mentions, clauses and their moods, then the rules."""

import re
from collections.abc import Sequence
from datetime import date

from signal_service import vocabulary
from signal_service.assent import Assent, assent_in
from signal_service.clauses import cut_clauses
from signal_service.mentions.finder import find_mentions
from signal_service.message import Message
from signal_service.moods import mark_moods
from signal_service.reading import Reading
from signal_service.replies import proposals
from signal_service.replies.asked import asked_by, asked_in
from signal_service.replies.sentences import TAIL, Sentence, sentences_of
from signal_service.rules.answers import read_answer
from signal_service.rules.commands import read_courtesy, read_default_currency, read_inquiry, read_marks, read_rewind
from signal_service.rules.dates import read_dates
from signal_service.rules.length_echoes import read_length_echo
from signal_service.rules.lengths import read_length
from signal_service.rules.limits import read_limits
from signal_service.rules.money import read_money
from signal_service.rules.party import read_party
from signal_service.rules.places import read_places
from signal_service.rules.wishes import read_key_days, read_preferences, read_venues
from tripgraph.atlas import Atlas
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.signal_service_pb2 import ExtractRequest, ExtractResponse

# A rule may rely on what those before it found, and leaves alone the tokens that they claimed.
_RULES = (
    read_rewind,
    read_answer,
    read_places,
    read_default_currency,
    read_money,
    read_venues,
    read_length_echo,
    read_party,
    read_length,
    read_key_days,
    read_dates,
    read_limits,
    read_preferences,
    read_marks,
    read_inquiry,
    read_courtesy,
)
_PROPOSAL_RULES = (read_places, read_money, read_party, read_length, read_dates)
_CHINESE, _LATIN = re.compile("[\u3400-\u9fff]"), re.compile("[A-Za-zＡ-Ｚａ-ｚ]")
_TELLS_THE_LANGUAGE = 400


class Extractor:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._vocabulary = vocabulary.load()

    def read(self, request: ExtractRequest, today: date) -> Reading:
        state = request.state
        reply = sentences_of(request.previous_reply, self._vocabulary) if request.foreign_reply else []
        asked = asked_in(reply, start_known=state.HasField("start_date")) if reply else asked_by(state.asked)
        reading = self._reading(request.text, request, today, asked)
        mark_moods(reading)
        for rule in _RULES:
            rule(reading)
        if reply:
            reading.signals[:0] = self._adopted(reading, request, reply)
        return reading

    def _reading(self, text: str, request: ExtractRequest, today: date, asked: Sequence[str]) -> Reading:
        state = request.state
        known = frozenset(place.id for place in (*state.destinations, *state.memory.previous_destinations))
        place_asked = "destination" in asked or "origin" in asked
        tokens = find_mentions(text, self._vocabulary, self._atlas, known, place_asked)
        tokens = cut_clauses(tokens, self._vocabulary.clauses)
        message = Message(text, tokens, self._vocabulary.cues.scan(tokens))
        return Reading(
            message, state, self._atlas, self._vocabulary.topics, today, request.turn, asked, request.foreign_reply
        )

    def _adopted(self, answer: Reading, request: ExtractRequest, reply: Sequence[Sentence]) -> list[Signal]:
        """What the user accepts or picks of the last reply, read as if they had said it."""
        for proposal in self._taken(answer, request, reply):
            reading = self._reading(proposal.text, request, answer.today, proposal.slots(answer.asked))
            for rule in _PROPOSAL_RULES:
                rule(reading)
            if adopted := proposals.adopt(reading.signals, answer, proposal):
                return adopted
        return []

    def _taken(self, answer: Reading, request: ExtractRequest, reply: Sequence[Sentence]) -> list[proposals.Proposal]:
        if position := proposals.picked_position(answer):
            offer = self._reading(request.previous_reply[-TAIL:], request, answer.today, ())
            return [proposals.Proposal(proposals.option_in(offer.message, position))]
        assent = assent_in(answer.message)
        offered = proposals.proposals_in(reply) if assent else []
        return [each for each in offered if each.outright or assent == Assent.CLEAR]


def respond(reading: Reading) -> ExtractResponse:
    # An unlock must come before the change that it allows.
    signals = sorted(reading.signals, key=lambda each: not (each.HasField("rewind") or each.evidence.rule == "unlock"))
    return ExtractResponse(signals=signals, language_code=_language(reading.message))


def _language(message: Message) -> str:
    """Chinese where it has at least as many characters as there are English words outside of names."""
    opening = message.text[:_TELLS_THE_LANGUAGE]
    if chinese := len(_CHINESE.findall(opening)):
        words = (token.word for token in message.tokens[:_TELLS_THE_LANGUAGE] if not token.kinds)
        if chinese >= sum(word.isascii() and word.isalpha() for word in words):
            return "zh"
    return "en" if _LATIN.search(opening) else ""
