"""Turns a text into tokens in which each mention is one token, and each clause is closed by an edge."""

from collections.abc import Iterator

from signal_service.mentions.amounts import find_amounts, mark_free_numbers
from signal_service.mentions.date_finder import find_dates
from signal_service.mentions.lengths import find_lengths
from signal_service.mentions.places import PlaceFinder
from signal_service.mentions.spans import Claim, Words
from signal_service.mentions.words import read_words
from signal_service.text.tokens import EDGE, Token
from signal_service.vocabulary import Vocabulary
from tripgraph.atlas import Atlas

# No clause is longer, which keeps the rules' work linear however a text runs on.
_LONGEST_CLAUSE = 80
_QUANTITIES = frozenset({"n", "money", "length", "date"})


def find_mentions(text: str, vocabulary: Vocabulary, atlas: Atlas, known: frozenset[str], asked: bool) -> list[Token]:
    """`known` holds the ids of the trip's places, and `asked` is whether a place was asked for."""
    names = atlas.find(text)
    words = read_words(text, vocabulary, names)
    dates = list(find_dates(words, vocabulary.topics["festivals"]))
    claims = [
        *dates,
        *find_lengths(words, dates),
        *find_amounts(words),
        *PlaceFinder(atlas, words, known, asked).find(names),
    ]
    mark_free_numbers(words)
    return _with_edges(words, list(_merged(words, claims)))


def _merged(words: Words, claims: list[Claim]) -> Iterator[tuple[int, Token]]:
    """Each token with its old position. Of claims that overlap, the earliest stands, and then the longest."""
    longest: dict[int, Claim] = {}
    for each in claims:
        if each.start not in longest or each.end > longest[each.start].end:
            longest[each.start] = each
    tokens, at = words.tokens, 0
    while at < len(tokens):
        if claim := longest.get(at):
            word = "".join(token.word for token in tokens[at : claim.end])
            yield at, Token(word, tokens[at].start, tokens[claim.end - 1].end, (claim.kind,), value=claim.value)
            at = claim.end
        elif (hedge := words.starting("hedge", at)) and _is_idle(hedge.key, hedge.end, tokens, longest):
            at = hedge.end
        else:
            yield at, tokens[at]
            at += 1


def _is_idle(key: str, end: int, tokens: list[Token], claims: dict[int, Claim]) -> bool:
    """Whether a word such as "about" only softens what follows, so that no phrase need allow for it."""
    kinds = (claims[end].kind,) if end in claims else tokens[end].kinds
    return key == "always" or not _QUANTITIES.isdisjoint(kinds)


def _with_edges(words: Words, merged: list[tuple[int, Token]]) -> list[Token]:
    tokens = [merged[0][1]]
    clause_length = 0
    for at, token in merged[1:]:
        pauses = _pauses(words.text, tokens, token) and not words.ending("unfinished", at)
        opens = pauses or clause_length >= _LONGEST_CLAUSE
        if opens and clause_length and token.kinds != EDGE:
            tokens.append(Token(",", token.start, token.start, EDGE))
            clause_length = 0
        clause_length = 0 if token.kinds == EDGE else clause_length + 1
        tokens.append(token)
    return tokens


def _pauses(text: str, tokens: list[Token], token: Token) -> bool:
    """Whether a space stands for a comma, as it does in Chinese chat, but not around a figure or an English word."""
    before = tokens[-1]
    if not token.is_chinese or text[token.start - 1 : token.start] not in (" ", "\u3000"):
        return False
    if not text[before.end - 1 : before.end].isascii():
        return True
    return "money" in before.kinds and tokens[-2].is_chinese and tokens[-2].end == before.start
