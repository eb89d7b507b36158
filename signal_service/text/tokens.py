"""Cuts a text into English words, single Chinese characters, numerals and marks, each with its span in the text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from signal_service.text import numerals
from tripgraph.atlas import fold

EDGE = ("edge",)
SENTENCE_ENDS = frozenset(".!?;")

_LEXEME = re.compile(
    r"(?P<opaque>[ars]\$|https?://[!-~]+|[0-9]{13,}|[0-9]{1,2}:[0-9]{2}(?![0-9])|(?!rm|rs|x)[a-z]{1,2}[0-9]{2,}[a-z]?)"
    r"|(?P<word>w/(?!o)|[a-z]+(?:'[a-z]{1,2}(?![a-z]))?)"
    r"|(?P<ordinal>[0-9]{1,2}(?:st|nd|rd|th)(?![a-z]))"
    r"|(?P<year>二[零〇][零〇一二三四五六七八九]{2}(?=年))"
    r"|(?P<part>(?<=[周期拜])[一二三四五六](?![十百千万个天人])|[0-9]{4}(?=\.[0-9]{1,2}\.[0-9])"
    r"|[0-9]{1,2}(?=\.[0-9]{1,2}\.[0-9]{4})|(?<=[0-9]\.)[0-9]{1,2}(?=\.[0-9]))"
    r"|(?P<numeral>[0-9一二两三四五六七八九十])"
    r"|(?P<mark>[^ \t\r\u200b-\u200f\ufeff\ufe0f\u0300-\u036f])"
)
_MARKS = {
    **dict.fromkeys("，…", ","),
    **dict.fromkeys("。\n", "."),
    **dict.fromkeys("~–—−〜", "-"),
    **dict.fromkeys("([【{", "«"),
    **dict.fromkeys(")]】}", "»"),
    **dict.fromkeys("'“”「」『』《》", '"'),
    **dict.fromkeys("→➡>", "→"),
    "×": "x",
    "*": "x",
    "|": ",",
}
_EDGES = SENTENCE_ENDS | {",", "«", "»"}
_ABBREVIATIONS = frozenset(
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri approx st mt ft vs rs".split()
)
_NUMBER_OPENERS = frozenset({"a", "half", *numerals.CARDINALS, *numerals.ORDINALS})
_MONTH_DOT_DAY = re.compile(r"(0?[1-9]|1[0-2])\.(0?[1-9]|[12][0-9]|3[01])")
_YEAR_DIGITS = str.maketrans("零〇一二三四五六七八九", "00123456789")
# These count people and fill no {n}: 我们仨.
_COUNTING_WORDS = {"俩": 2, "仨": 3}
_WIDE_COMMA = re.compile("，(?![0０]{3})")


@dataclass(slots=True)
class Token:
    """A word as the vocabulary spells it. `kinds` are the placeholders, such as {n} or {place}, that it fills."""

    word: str
    start: int
    end: int
    kinds: tuple[str, ...] = ()
    number: Decimal | None = None
    value: object = None

    @property
    def count(self) -> int:
        return int(self.number or 0)

    @property
    def is_chinese(self) -> bool:
        return "\u3400" <= self.word[:1] <= "\u9fff"


def tokenise(text: str, spellings: Mapping[str, Sequence[str]], names: Sequence[tuple[int, int]] = ()) -> list[Token]:
    """`spellings` rewrites contractions and slang. No numeral is read inside the spans of `names`, such as 三亚."""
    folded = _fold(text)
    named = {at for start, end in names for at in range(start, end)}
    tokens: list[Token] = []
    at = 0
    while lexeme := _LEXEME.search(folded, at):
        start, at = lexeme.span()
        word, group = lexeme[0], lexeme.lastgroup
        if group == "mark" and word not in _COUNTING_WORDS:
            word = _MARKS.get(word, word)
            if word != "." or not _is_abbreviation_dot(folded, start, tokens):
                tokens.append(Token(word, start, at, EDGE if word in _EDGES or word >= "\U0001f000" else ()))
        elif group == "word":
            tokens += _words(word, start, at, spellings)
        elif word in _COUNTING_WORDS and start not in named:
            tokens.append(Token(word, start, at, (), Decimal(_COUNTING_WORDS[word])))
        elif group == "opaque" or start in named:
            tokens.append(Token(word, start, at))
        else:
            tokens.append(_numeral(lexeme, folded, named))
            at = tokens[-1].end
    return _join_number_words(tokens)


def _fold(text: str) -> str:
    """Keeps the Chinese comma, which never groups digits: 花了200，300是押金."""
    return "，".join(map(fold, _WIDE_COMMA.split(text)))


def _is_abbreviation_dot(folded: str, at: int, tokens: list[Token]) -> bool:
    if folded[at] != "." or not tokens or tokens[-1].end != at:
        return False
    before = tokens[-1].word
    return before in _ABBREVIATIONS or (len(before) == 1 and folded[at + 1 : at + 2].isalpha() and "a" <= before <= "z")


def _words(word: str, start: int, end: int, spellings: Mapping[str, Sequence[str]]) -> list[Token]:
    if word in spellings:
        return [Token(each, start, end) for each in spellings[word]]
    stem, apostrophe, ending = word.partition("'")
    if not apostrophe:
        return [Token(word, start, end)]
    split = start + len(stem)
    if ending == "t":
        return [Token(stem[:-1], start, split), Token("not", split, end)]
    return [Token(stem, start, split), Token(spellings.get("'" + ending, [ending])[0], split, end)]


def _numeral(lexeme: re.Match[str], folded: str, named: set[int]) -> Token:
    start, end = lexeme.span()
    if lexeme.lastgroup == "ordinal":
        return Token(lexeme[0], start, end, ("nth",), Decimal(lexeme[0][:-2]))
    if lexeme.lastgroup != "numeral":
        return _number(lexeme[0], start, end, Decimal(lexeme[0].translate(_YEAR_DIGITS)))
    numeral = numerals.read_characters(folded, start, min(len(folded), start + 40))
    if (stop := next((at for at in range(start, numeral.end) if at in named), None)) is not None:
        numeral = numerals.read_characters(folded, start, stop)
    token = _number(folded[start : numeral.end], start, numeral.end, numeral.value)
    if numeral.rough:
        token.kinds = ("n", "rough")
    return token


def _number(word: str, start: int, end: int, value: Decimal) -> Token:
    kinds: tuple[str, ...] = ("n",)
    if _MONTH_DOT_DAY.fullmatch(word):
        kinds = ("n", "dotted")
    elif value % 1 == 0 and 1 <= value <= 31:
        kinds = ("n", "small")
    elif len(word) == 4 and 2010 <= value <= 2049:
        kinds = ("n", "year")
    return Token(word, start, end, kinds, value)


def _join_number_words(tokens: list[Token]) -> list[Token]:
    words = [token.word for token in tokens]
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        in_digits = "n" in token.kinds and token.word.isascii()
        numeral = numerals.read_words(words, at, token.number) if in_digits or token.word in _NUMBER_OPENERS else None
        if numeral is None or (in_digits and numeral.end == at + 1):
            joined.append(token)
            at += 1
            continue
        number = _number(" ".join(words[at : numeral.end]), token.start, tokens[numeral.end - 1].end, numeral.value)
        if numeral.ordinal:
            number.kinds = ("nth",)
        joined.append(number)
        at = numeral.end
    return joined
