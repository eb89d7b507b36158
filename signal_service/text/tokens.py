"""Cuts a text into English words, single Chinese characters, numerals and marks, each with its span in the text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from signal_service.text import number_words, numerals
from signal_service.text.typos import Speller
from tripgraph.atlas import fold

EDGE = ("edge",)
SENTENCE_ENDS = frozenset(".!?;")

_UNSEEN = r" \r\u200b-\u200f\u20e3\ufeff\ufe0f\u0300-\u036f\U0001f1e6-\U0001f1ff"
_LEXEME = re.compile(
    r"(?P<opaque>[ars]\$|https?://[!-~]+|www\.[!-~]+|[0-9]{13,}|[0-9]{1,2}:[0-9]{2}(?![0-9])"
    r"|(?<![0-9.])1[3-9][0-9]{9}(?![0-9]))"
    r"|(?P<word>w/o?(?![a-z])|w/|[a-z]+(?:['`][a-z]{1,2}(?![a-z]))?)"
    r"|(?P<ordinal>[0-9]{1,2}(?:st|nd|rd|th)(?![a-z]))"
    r"|(?P<year>二[零〇][零〇一二三四五六七八九]{2}(?=年))"
    r"|(?P<part>(?<=[周期拜])[一二三四五六](?![十百千万个天人])|[0-9]{4}(?=\.[0-9]{1,2}\.[0-9])"
    r"|[0-9]{1,2}(?=\.[0-9]{1,2}\.(?:20)?[0-9]{2}(?![0-9.]))|(?<=[0-9]\.)[0-9]{1,2}(?=\.[0-9]))"
    rf"|(?P<numeral>{numerals.OPENING})"
    r"|(?P<character>(?![俩仨])[\u3400-\u9fff])"
    rf"|(?P<mark>[^{_UNSEEN}])"
)
_LETTERS_AND_DIGITS = re.compile(r"(?<![a-z0-9])(?=[a-z]++[0-9]|[0-9]++[a-z])[a-z0-9]++")
_LETTERS = re.compile("[a-z]+")
# What single letters and pairs may do beside figures: x2, to15th, 3d2n, 1w5, 2a1c.
_BEFORE_A_FIGURE = frozenset(["x", "r", "rm", "rs", "rp", "kr", "to", "on", "in", "of", "at", "by", "is", "or"])
_BETWEEN_FIGURES = frozenset(
    ["d", "n", "k", "w", "x", "h", "m", "a", "c", "st", "nd", "rd", "th", "to", "on", "in", "of", "or"]
)
_MARKS = {
    **dict.fromkeys("，…|\t•", ","),
    **dict.fromkeys("。\n", "."),
    **dict.fromkeys("~–—−〜‐‑―", "-"),
    **dict.fromkeys("([【{", "«"),
    **dict.fromkeys(")]】}", "»"),
    **dict.fromkeys("'“”「」『』《》", '"'),
    **dict.fromkeys("→➡>➜➔⇒⟶👉", "→"),
    **dict.fromkeys("×*✖", "x"),
    "➕": "+",
    "❓": "?",
}
_EDGES = SENTENCE_ENDS | {",", "«", "»"}
_EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
# An emoji between a word and its figure only illustrates the word: "lunch 🍜 45".
_ILLUSTRATION = re.compile(r"(?:(?<=[^\W0-9])|(?<=[^\W0-9] )).\ufe0f? ?[$€£¥]?[0-9]")
# A tilde may also be a lilt at the end of a clause, or mean "about".
_LILT = re.compile("(?<=[吧啦呀哦哈呢啊了的哟嘛噢喔])~|(?<![0-9 ])~(?=~|$| [^0-9]|[,，。!])")
_ABOUT = re.compile("(?:^|(?<=[^0-9] )|(?<=[:(]))~(?=[$€£¥]?[0-9])")
_ABBREVIATION = re.compile("jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri|approx|[smf]t|vs|rs")
_MONTH_DOT_DAY = re.compile(r"(0?[1-9]|1[0-2])\.(0?[1-9]|[12][0-9]|3[01])")
_YEAR_DIGITS = str.maketrans("零〇一二三四五六七八九", "00123456789")
# These count people and fill no {n}: 我们仨.
_COUNTING_WORDS = {"俩": 2, "仨": 3}
_WIDE_COMMA = re.compile("，(?![0０]{3})")
_LONGEST_NUMERAL = 40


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


def tokenise(
    text: str,
    spellings: Mapping[str, Sequence[str]],
    names: Sequence[tuple[int, int]] = (),
    speller: Speller | None = None,
) -> list[Token]:
    """`spellings` rewrites contractions and slang, and `speller` typos. Spans in `names` hold no numeral or typo."""
    return _join_number_words(_Cutter(text, spellings, names, speller).cut())


class _Cutter:
    def __init__(
        self,
        text: str,
        spellings: Mapping[str, Sequence[str]],
        names: Sequence[tuple[int, int]],
        speller: Speller | None,
    ) -> None:
        self._text, self._spellings, self._speller = text, spellings, speller
        # The Chinese comma stays, for it never groups digits: 花了200，300是押金.
        self._folded = "，".join(map(fold, _WIDE_COMMA.split(text)))
        self._named = {at for start, end in names for at in range(start, end)}
        self._tokens: list[Token] = []

    def cut(self) -> list[Token]:
        runs = _LETTERS_AND_DIGITS.finditer(self._folded)
        codes = {run.start(): run for run in runs if run[0] in self._spellings or self._is_code(run[0])}
        at = 0
        while lexeme := _LEXEME.search(self._folded, at):
            start, at = lexeme.span()
            if lexeme.lastgroup == "character":
                self._tokens.append(Token(lexeme[0], start, at))
            elif code := codes.get(start):
                at = code.end()
                self._tokens += (Token(word, start, at) for word in self._spellings.get(code[0], [code[0]]))
            elif lexeme.lastgroup == "word":
                self._tokens += (Token(word, *span) for word, span in self._words(lexeme[0], start, at))
            elif lexeme.lastgroup == "opaque" or (start in self._named and lexeme.lastgroup != "mark"):
                self._tokens.append(Token(lexeme[0], start, at))
            elif lexeme.lastgroup == "mark":
                self._tokens += self._marks(lexeme[0], start)
            else:
                self._tokens.append(self._numeral(lexeme))
                at = self._tokens[-1].end
        return self._tokens

    def _is_code(self, run: str) -> bool:
        """Whether letters and digits are a flight's or a booking's number, rather than "usd50" or "3days"."""
        for letters in _LETTERS.finditer(run):
            word, is_first, is_last = letters[0], letters.start() == 0, letters.end() == len(run)
            if len(word) <= 2:
                fits = word in _BEFORE_A_FIGURE if is_first else is_last or word in _BETWEEN_FIGURES
            else:
                fits = is_last or self._speller is None or self._speller.knows(word) or len(word) > 4
            if not fits:
                return True
        return False

    def _words(self, word: str, start: int, end: int) -> Iterator[tuple[str, tuple[int, int]]]:
        word = word.replace("`", "'")
        stem, apostrophe, ending = word.partition("'")
        if word in self._spellings or not apostrophe:
            for meant in self._mended(word, start):
                yield from ((each, (start, end)) for each in self._spellings.get(meant, [meant]))
            return
        split = start + len(stem)
        stems = [stem[:-1]] if ending == "t" else self._spellings.get(stem, [stem]) if ending == "s" else [stem]
        yield from ((each, (start, split)) for each in stems)
        yield "not" if ending == "t" else self._spellings.get("'" + ending, [ending])[0], (split, end)

    def _mended(self, word: str, start: int) -> Sequence[str]:
        """A capital marks a name, unless it opens a sentence."""
        opens = not self._tokens or self._tokens[-1].word in SENTENCE_ENDS
        is_name = start in self._named or (self._text[start].isupper() and not opens)
        return [word] if self._speller is None or is_name or word in self._spellings else self._speller.mend(word)

    def _marks(self, mark: str, at: int) -> list[Token]:
        if mark in self._spellings:
            return [Token(word, at, at + 1, EDGE if word in _EDGES else ()) for word in self._spellings[mark]]
        if mark in _COUNTING_WORDS and at not in self._named:
            return [Token(mark, at, at + 1, (), Decimal(_COUNTING_WORDS[mark]))]
        if self._is_silent(mark, at):
            return []
        word = "," if mark == "~" and _LILT.match(self._folded, at) else _MARKS.get(mark, mark)
        return [Token(word, at, at + 1, EDGE if word in _EDGES or _EMOJI.match(word) else ())]

    def _is_silent(self, mark: str, at: int) -> bool:
        if mark == ".":
            return self._is_abbreviation_dot(at)
        if mark == "~":
            follows_figure = bool(self._tokens) and self._tokens[-1].number is not None
            return not follows_figure and bool(_ABOUT.match(self._folded, at))
        return mark not in _MARKS and bool(_EMOJI.match(mark) and _ILLUSTRATION.match(self._folded, at))

    def _is_abbreviation_dot(self, at: int) -> bool:
        if not self._tokens or self._tokens[-1].end != at:
            return False
        before = self._tokens[-1].word
        is_initial = len(before) == 1 and "a" <= before <= "z" and self._folded[at + 1 : at + 2].isalpha()
        return is_initial or bool(_ABBREVIATION.fullmatch(before))

    def _numeral(self, lexeme: re.Match[str]) -> Token:
        start, end = lexeme.span()
        if lexeme.lastgroup == "ordinal":
            return Token(lexeme[0], start, end, ("nth",), Decimal(lexeme[0][:-2]))
        if lexeme.lastgroup != "numeral":
            return _number(lexeme[0], start, end, Decimal(lexeme[0].translate(_YEAR_DIGITS)))
        numeral = numerals.read(self._folded, start, start + _LONGEST_NUMERAL)
        if (stop := next((at for at in range(start, numeral.end) if at in self._named), None)) is not None:
            numeral = numerals.read(self._folded, start, stop)
        end = max(numeral.end, start + 1)
        token = _number(self._folded[start:end], start, end, numeral.value)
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
        opens = in_digits or token.word in number_words.OPENERS
        numeral = number_words.read(words, at, token.number) if opens else None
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
