"""The value of a numeral in digits, Chinese characters or a mix: 1,240.50, 三千五, 1万2, 3k5."""

import re
from decimal import Decimal
from typing import NamedTuple

_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")}
_DIGITS |= {character: value for value, character in enumerate("〇壹贰叁肆伍陆柒捌玖")}
_DIGITS |= {"两": 2, "俩": 2, "仨": 3}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_UNITS |= {"拾": 10, "佰": 100, "仟": 1000, "k": 1000, "w": 10**4}
# Bankers' digits are also parts of words, and 俩 mostly counts people: they are digits only before a unit.
_DIGIT = (
    "[一二两三四五六七八九]|[壹贰叁肆伍陆柒捌玖](?=[拾佰仟百千万])|(?<![我们咱你他她口妻])[俩仨](?=[百千万天晚周月])"
)
# A unit stands for one of itself in 千把块, 万五 and 百来块.
_LONE_UNIT = "[百千万](?=[把来]块|把元|[二三四五六七八九][蚊块元])|(?<=[算花了就])[千万](?=[把二三四五六七八九])"
OPENING = f"[0-9十廿卅]|{_DIGIT}|{_LONE_UNIT}"
# Only here do "7 900" and "43,50" need no currency to be one figure.
_AFTER_PAYING = "(?:(?<=was )|(?<=paid )|(?<=cost )|(?<=costed )|(?<=spent )|(?<=budget )|(?<=budget is ))"
_PIECE = re.compile(
    r"(?P<grouped>[0-9]{1,3}(?:[,'][0-9]{3}){1,4}(?![0-9])(?:\.[0-9]{1,6})?|[0-9]{1,3}(?: 000){1,2}(?![0-9])"
    r"|[0-9]{1,2}(?:,[0-9]{2}){1,2},[0-9]{3}(?![0-9])"
    rf"|{_AFTER_PAYING}[0-9]{{1,2}} [0-9]{{3}}(?![0-9])"
    r"|[0-9]{1,3} [0-9]{3}(?= ?(?:€|eur|kr|sek|nok|dkk|isk|zl|pln|chf|czk|huf|rub|r\b)))"
    r"|(?P<european>[1-9][0-9]{0,2}(?:\.[0-9]{3}){0,3},[0-9]{2}(?= ?(?:€|eur))|(?<=€)[0-9]{1,4},[0-9]{2}(?![0-9])"
    rf"|{_AFTER_PAYING}[0-9]{{1,3}},[0-9]{{2}}(?![0-9,])"
    r"|[0-9],[0-9](?=k(?![a-z]))|[1-9][0-9]{0,2}(?:\.[0-9]{3}){0,2}\.[0-9]{2}0(?![0-9]))"
    r"|(?P<plain>[0-9]{1,12}(?:\.[0-9]{1,6})?)"
    rf"|(?P<digit>[零〇]|{_DIGIT}|(?<=[拾佰仟])[壹贰叁肆伍陆柒捌玖])"
    r"|(?P<unit>[十百千万亿拾佰仟]|(?<=[0-9]) [千万]|个?[kw](?![a-z/歌])|(?<=[0-9十])[多来]万)"
)
# In 三千两个人 the 两 counts people; in 三千二 it is two hundred.
_COUNTED = re.compile("人(?!民币|均)|定(?!金)|[个位天晚夜张间周日号月岁口大共起家般直样下点]")
_SPOKEN_DECIMAL = re.compile("([一二两三四五六七八九0-9])点([一二三四五六七八九0-9])([万千kw])")
_SCORES = re.compile("([廿卅])([一二三四五六七八九]?)")
# Besides neighbours such as 三四, these pairs are rough figures.
_ROUGH_PAIRS = ("三五", "三两")


class Numeral(NamedTuple):
    """`end` is where it stops. A rough one, such as 三四千, has the higher of its two values."""

    value: Decimal
    end: int
    rough: bool = False
    ordinal: bool = False


def read(text: str, start: int, stop: int) -> Numeral:
    """The longest numeral at `start`, where OPENING matches."""
    if spoken := _SPOKEN_DECIMAL.match(text, start, stop):
        whole, tenths = (Decimal(_DIGITS.get(digit, digit)) for digit in spoken.group(1, 2))
        return Numeral((whole * 10 + tenths) * (_UNITS[spoken[3]] // 10), spoken.end())
    if scores := _SCORES.match(text, start, stop):
        return Numeral(Decimal((20 if scores[1] == "廿" else 30) + _DIGITS.get(scores[2], 0)), scores.end())
    return _positional(text, start, stop)


def _positional(text: str, start: int, stop: int) -> Numeral:
    total = section = Decimal(0)
    digit = Decimal(1) if text[start] in "百千万" else None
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
            if piece.lastgroup != "digit" or not _is_rough(text[digit_start], piece[0]):
                break
            digit, rough = max(digit, _value(piece)), True
        elif unit and piece[0] in "零〇":
            after_zero = True
        else:
            digit, digit_start = _value(piece), at
        at = piece.end()
    if digit is not None and unit:
        if digit >= unit or (unit > 10 and not after_zero and _COUNTED.match(text, at)):
            return Numeral(total + section, digit_start)
        if at - digit_start == 1 + rough and not after_zero:
            digit *= unit // 10
    return Numeral(total + section + (digit or 0), at, rough)


def _is_rough(first: str, second: str) -> bool:
    return _DIGITS.get(first) == _DIGITS[second] - 1 or first + second in _ROUGH_PAIRS


def _value(piece: re.Match[str]) -> Decimal:
    if piece.lastgroup == "digit":
        return Decimal(_DIGITS[piece[0]])
    if piece.lastgroup == "european":
        return Decimal(piece[0].replace(".", "").replace(",", "."))
    return Decimal(re.sub("[, ']", "", piece[0]))
