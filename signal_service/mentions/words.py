"""A text's words as they were meant, with the phrases from which mentions are built."""

from collections.abc import Iterator, Sequence

from signal_service.mentions.spans import Words
from signal_service.text.tokens import EDGE, Token, tokenise
from signal_service.vocabulary import Vocabulary
from tripgraph.atlas import NameMatch


def read_words(text: str, vocabulary: Vocabulary, names: Sequence[NameMatch]) -> Words:
    # A doubtful Chinese name may yet be a numeral, as 三明 is in 周三明天; a doubtful English one is still no typo.
    named = [(name.start, name.end) for name in names if not name.needs_cue or text[name.start].isascii()]
    tokens = [
        Token(".", 0, 0, EDGE),
        *tokenise(text, vocabulary.spellings, named, vocabulary.speller),
        Token(".", len(text), len(text), EDGE),
    ]
    words = Words(text, tokens, vocabulary.mentions.scan(tokens))
    if not words.of("meant"):
        return words
    tokens = list(_respelt(words))
    return Words(text, tokens, vocabulary.mentions.scan(tokens))


def _respelt(words: Words) -> Iterator[Token]:
    """Rewrites the words that only their neighbours show to be others: "were going", "off 2 Rome"."""
    meant = {}
    for hit in words.of("meant"):
        typed, _, plain = hit.key.partition(".")
        meant[next(at for at in range(hit.start, hit.end) if words.tokens[at].word == typed)] = plain.split()
    for at, token in enumerate(words.tokens):
        yield from (Token(word, token.start, token.end) for word in meant[at]) if at in meant else [token]
