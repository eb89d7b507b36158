"""Amounts of money: a numeral with its currency and what it is given for, or a numeral that counts nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from signal_service.mentions.spans import Claim, Words
from signal_service.text.phrases import Hit

_SMALLEST_SPELLED_OUT = 10
_LARGEST = 10**12
_GLUED_BEFORE = re.compile(r"(?:[A-Z]{2,}-|[A-Za-z0-9]*[A-Za-z])$")
_GLUED_AFTER = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_WORD = re.compile(r"(?:[A-Za-z][a-z]{2,}|pp|to|on|[xX][0-9]*|[0-9]+[xX])?")


@dataclass(frozen=True, slots=True)
class Amount:
    """`currency` is a key of the vocabulary's currencies, or empty. A range has its upper end."""

    value: Decimal
    currency: str = ""
    per: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Currency:
    key: str


def find_amounts(words: Words) -> Iterator[Claim]:
    for hit in (*words.of("amount"), *words.of("signed_amount"), *words.of("compound_amount")):
        if claim := _amount(words, _without_pronoun(words, hit)):
            yield claim
    for hit in words.of("letter_sign"):
        first, second = words.tokens[hit.start : hit.end]
        if first.end == second.start and not _is_in_code(words, hit.start, hit.end):
            yield Claim(hit.start, hit.end, "money", Amount(first.number or second.number or Decimal(0), hit.key))
    for hit in words.of("dimes"):
        yield Claim(hit.start, hit.end, "money", Amount(Decimal(words.tokens[hit.start].count) / 10, hit.key))
    for hit in words.of("banknote"):
        yield Claim(hit.start, hit.end, "money", Amount(Decimal(hit.key)))
    for hit in words.of("currency"):
        if _without_pronoun(words, hit) == hit:
            yield Claim(hit.start, hit.end, "currency", Currency(hit.key))


def _without_pronoun(words: Words, hit: Hit) -> Hit:
    """In "it cost us $200" the dollars are whatever the trip's are."""
    is_pronoun = words.said(hit.start, hit.start + 2) == "us $"
    return replace(hit, start=hit.start + 1) if is_pronoun else hit


def _amount(words: Words, hit: Hit) -> Claim | None:
    start, end = hit.start, hit.end
    figures = [token.number for token in words.numbers(hit) if token.number is not None]
    currency = _currency(words, hit)
    if not figures or (currency and _is_in_code(words, start, end)):
        return None
    value = figures[-1]
    if hit.key in ("cents", "tenths"):
        if not _is_fraction(words, hit, value):
            return None
        value = figures[0] + value / (10 if words.tokens[start + 1].is_chinese and value < 10 else 100)
    elif hit.key == "range" and not _is_range(words, hit, figures[0], figures[-1]):
        return None
    per: list[str] = []
    while len(per) < 2 and (after := words.starting("per_after", end)) and not _is_apart(words, end):
        per.append(after.key)
        end = after.end
    if hit.key == "bare" and not (is_free(words, start) or per):
        return None
    if not currency and not _could_be_money(words, hit, value):
        return None
    before = words.ending("per_before", start)
    if before and not (before.key != "person" and words.text[words.tokens[start].start - 1].isspace()):
        start, per = before.start, [before.key, *per]
    if not currency and end - start == 1:
        return None
    return Claim(start, end, "money", Amount(value, currency, tuple(per))) if value < _LARGEST else None


def _is_apart(words: Words, at: int) -> bool:
    """In Chinese a space parts what would else belong together: 预算3000 一个人."""
    return (
        words.tokens[at].word == "一"
        and words.tokens[at].start > words.tokens[at - 1].end
        and words.tokens[at + 1].word in "个人天"
    )


def _is_fraction(words: Words, hit: Hit, part: Decimal) -> bool:
    """The last figure of "15 dollars and 20" or 三十五块五 may belong to what follows instead."""
    closed = words.tokens[hit.end - 1].number is None or "edge" in words.tokens[hit.end].kinds
    is_apart = words.tokens[hit.end - 2].is_chinese and words.tokens[hit.end - 2].end < words.tokens[hit.end - 1].start
    return closed and not is_apart and part < 100 and part % 1 == 0


def _is_range(words: Words, hit: Hit, low: Decimal, high: Decimal) -> bool:
    """Not "from 500 to 800", which may be a change, nor "3 to 5 people"."""
    counts = words.tokens[hit.end - 1].number is not None and not is_free(words, hit.end - 1)
    changes = words.tokens[hit.start - 1].word in ("from", "从")
    return low < high and not counts and not changes and (high >= 100 or bool(_currency(words, hit)))


def _currency(words: Words, hit: Hit) -> str:
    """Of "$500 CAD" or "人民币500元", the more exact name."""
    named = [found.key for found in words.inside("currency", hit)]
    if not named and words.tokens[hit.start].word == "$":
        return "dollar"
    return next((key for key in named if key.isupper()), named[0] if named else "")


def _could_be_money(words: Words, hit: Hit, value: Decimal) -> bool:
    return value >= _SMALLEST_SPELLED_OUT or words.tokens[hit.start].word[0].isdigit()


def _is_in_code(words: Words, start: int, end: int) -> bool:
    """Whether digits are glued to letters that make no word, as in a booking code: 7F3A9C, but not "hotel300"."""
    first, last = words.tokens[start], words.tokens[end - 1]
    before = _GLUED_BEFORE.search(words.text[max(first.start - 12, 0) : first.start]) if first.word.isascii() else None
    after = _GLUED_AFTER.match(words.text, last.end, last.end + 12) if last.word[-1].isascii() else None
    glued = [match[0] for match in (before, after) if match]
    return first.word[0].isalnum() and (len(glued) == 2 or not all(map(_WORD.fullmatch, glued)))


def is_free(words: Words, at: int) -> bool:
    """Whether the numeral at `at` stands alone, rather than counting or numbering something."""
    if words.starting("priced_after", at + 1) or (
        words.ending("priced_before", at) and words.starting("slang", at + 1)
    ):
        return True
    if words.ending("numbered", at) or _is_in_code(words, at, at + 1):
        return False
    token, following = words.tokens[at], words.tokens[at + 1]
    if (
        following.is_chinese
        and following.start > token.end
        and ((token.number or 0) >= 100 or words.tokens[at - 1].word == ":")
    ):
        return True
    if following.is_chinese and token.is_chinese and (token.number or 0) <= 10:
        return words.starting("after_figure", at + 1) is not None
    if words.starting("unit", at + 1):
        return (token.number or 0) >= 100 and words.starting("unit_of_few", at + 1) is not None
    if not (following.word.isascii() and following.word.isalpha()) or words.starting("after_figure", at + 1):
        return True
    # A word that the vocabulary lacks may be what is counted: "7 kinds", "2 lovely hours".
    counts = following.word.endswith("s") or not token.word[0].isdigit() or words.starting("unit", at + 2) is not None
    return not counts or (token.number or 0) >= 20 or "." in token.word


def mark_free_numbers(words: Words) -> None:
    """Lets a numeral that counts nothing fill {bare}, and {money} too unless it is a small one spelled out."""
    for at, token in enumerate(words.tokens):
        if token.number is not None and "n" in token.kinds and is_free(words, at):
            token.kinds += ("bare",)
            if token.number < _LARGEST and (token.number >= _SMALLEST_SPELLED_OUT or token.word[0].isdigit()):
                token.kinds += ("money",)
                token.value = Amount(token.number)
