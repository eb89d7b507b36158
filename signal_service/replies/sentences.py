"""The closing sentences of another assistant's reply, each with the phrases that it holds."""

import re
from typing import NamedTuple

from signal_service.text.phrases import Hit
from signal_service.text.tokens import EDGE, Token, tokenise
from signal_service.vocabulary import Vocabulary

# A reply asks and proposes at its end.
TAIL = 600
_SENTENCE = re.compile(r".+?(?:[。！？!?\n]+|\.\s|$)", re.DOTALL)


class Sentence(NamedTuple):
    text: str
    hits: list[Hit]

    def keys(self, table: str) -> list[str]:
        return [hit.key for hit in self.hits if hit.table == table]


def sentences_of(reply: str, vocabulary: Vocabulary) -> list[Sentence]:
    edge = Token(".", 0, 0, EDGE)
    return [
        Sentence(text, vocabulary.replies.scan([edge, *tokenise(text, vocabulary.spellings), edge]))
        for text in _SENTENCE.findall(reply[-TAIL:])
    ]
