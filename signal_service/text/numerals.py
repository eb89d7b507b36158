"""The value of a numeral in digits, Chinese characters, English words, or a mix: 1,240.50, 1万2, "two grand"."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1000, "k": 1000, "万": 10**4, "w": 10**4, "亿": 10**8}
_PIECE = re.compile(
    r"(?P<grouped>[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])(?:\.[0-9]{1,6})?|[0-9]{1,3}(?: 000){1,2}(?![0-9]))"
    r"|(?P<european>[1-9][0-9]{0,2}(?:\.[0-9]{3}){0,3},[0-9]{2}(?= ?(?:€|eur))|(?<=€)[0-9]{1,4},[0-9]{2}(?![0-9])"
    r"|[1-9][0-9]{0,2}(?:\.[0-9]{3}){0,2}\.[0-9]{2}0(?![0-9]))"
    r"|(?P<plain>[0-9]{1,12}(?:\.[0-9]{1,6})?)"
    r"|(?P<digit>[零〇一二两三四五六七八九])"
    r"|(?P<unit>[十百千万亿]|(?<=[0-9]) [千万]|(?<=[0-9])[kw](?![a-z]))"
)
# In 三千两个人 the 两 counts people; in 三千二 it is two hundred.
_COUNTED = re.compile("[个人位天晚夜张间周日号月岁口大共起家定般直样下点]")
_SPOKEN_DECIMAL = re.compile("([一二两三四五六七八九])点([一二三四五六七八九])万")

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())}
CARDINALS |= {word: 20 + 10 * step for step, word in enumerate(_TENS.split())}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000, "lakh": 10**5, "lakhs": 10**5}
SCALES |= {"million": 10**6, "mil": 10**6, "billion": 10**9}


class Numeral(NamedTuple):
    """`end` is where it stops. A rough one, such as 三四千, has the higher of its two values."""

    value: Decimal
    end: int
    rough: bool = False
    ordinal: bool = False


def read_characters(text: str, start: int, stop: int) -> Numeral:
    """The longest numeral at `start`, which holds a digit or 十."""
    if spoken := _SPOKEN_DECIMAL.match(text, start, stop):
        return Numeral(Decimal(_DIGITS[spoken[1]] * 10000 + _DIGITS[spoken[2]] * 1000), spoken.end())
    total = section = Decimal(0)
    digit: Decimal | None = None
    unit, at, digit_start, after_zero, rough = 0, start, start, False, False
    while piece := _PIECE.match(text, at, stop):
        if piece.lastgroup == "unit":
            size = _UNITS[piece[0][-1]]
            if size >= 10**4 and not total:
                total, section = (section + (digit or 0)) * size, Decimal(0)
            elif (not unit or size < unit) and (digit is not None or size == 10):
                section += (1 if digit is None else digit) * size
            else:
                break
            digit, unit, after_zero = None, size, False
        elif digit is not None:
            if piece.lastgroup != "digit" or _DIGITS.get(text[digit_start]) != _DIGITS[piece[0]] - 1:
                break
            digit, rough = digit + 1, True
        elif unit and piece[0] in "零〇":
            after_zero = True
        else:
            digit, digit_start = _value(piece), at
        at = piece.end()
    if digit is not None and unit:
        if digit >= unit or (unit > 10 and not after_zero and _COUNTED.match(text, at)):
            return Numeral(total + section, digit_start)
        if at - digit_start == 1 and not after_zero:
            digit *= unit // 10
    return Numeral(total + section + (digit or 0), at, rough)


def _value(piece: re.Match[str]) -> Decimal:
    if piece.lastgroup == "digit":
        return Decimal(_DIGITS[piece[0]])
    if piece.lastgroup == "european":
        return Decimal(piece[0].replace(".", "").replace(",", "."))
    return Decimal(piece[0].replace(",", "").replace(" ", ""))


def read_words(words: Sequence[str], start: int, figure: Decimal | None) -> Numeral | None:
    """The English numeral at `words[start]`, if any. `figure` is that word's value where it is in digits."""
    opening = _opening(words, start, figure)
    if opening is None or opening.ordinal:
        return opening
    total, current, at, largest = Decimal(0), opening.value, opening.end, 10**10
    while at < len(words):
        word = words[at]
        joined = word in ("and", "-") and at + 1 < len(words)
        following = words[at + 1] if joined else word
        if word in SCALES and current and SCALES[word] < largest and (current < 100 or word != "hundred"):
            current *= SCALES[word]
            if word != "hundred":
                total, current, largest = total + current, Decimal(0), SCALES[word]
            at += 1
        elif list(words[at : at + 3]) == ["and", "a", "half"] and current % 1 == 0:
            current, at = current + (Decimal("0.5") if current else Decimal(largest) / 2), at + 3
        elif figure is None and _continues(current, total, CARDINALS.get(following), word == "and"):
            current, at = current + CARDINALS[following], at + 1 + joined
        elif figure is None and current in (20, 30) and word != "and" and ORDINALS.get(following, 10) < 10:
            return Numeral(current + ORDINALS[following], at + 1 + joined, ordinal=True)
        else:
            break
    return Numeral(total + current, at)


def _opening(words: Sequence[str], start: int, figure: Decimal | None) -> Numeral | None:
    word = words[start]
    if figure is not None:
        return Numeral(figure, start + 1)
    if word in CARDINALS:
        return Numeral(Decimal(CARDINALS[word]), start + 1)
    if word in ORDINALS:
        return Numeral(Decimal(ORDINALS[word]), start + 1, ordinal=True)
    for lead, value in ((["a"], "1"), (["half", "a"], "0.5"), (["half"], "0.5"), (["a", "couple"], "2")):
        end = start + len(lead)
        if end < len(words) and words[end] in SCALES and list(words[start:end]) == lead:
            return Numeral(Decimal(value), end)
    return None


def _continues(current: Decimal, total: Decimal, addition: int | None, after_and: bool) -> bool:
    """Whether a number word belongs to the numeral so far: "twenty five" and "a hundred and six", not "two three"."""
    if not addition:
        return False
    if current % 100 == 0:
        return bool(current or total)
    return not after_and and current % 100 >= 20 and current % 10 == 0 and addition < 10
