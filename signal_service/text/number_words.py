"""The value of a numeral in English words, or in digits and words: "twenty-five hundred", "2 grand", "two fifty"."""

from collections.abc import Sequence
from decimal import Decimal

from signal_service.text.numerals import Numeral

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_CARDINALS = {word: value for value, word in enumerate(_SMALL.split())}
_CARDINALS |= {word: 20 + 10 * step for step, word in enumerate(_TENS.split())}
_ORDINALS = {word: value for value, word in enumerate(_ORDINAL_WORDS.split(), 1)} | {"thirtieth": 30}
_SCALES = {
    word: size
    for size, words in (
        (12, "dozen"),
        (100, "hundred hundo"),
        (1000, "thousand grand k thou"),
        (10**5, "lakh lakhs lac lacs"),
        (10**6, "million mil mn mio"),
        (10**7, "crore crores"),
        (10**9, "billion"),
    )
    for word in words.split()
}
# What stands for a figure before a scale, as in "a couple of grand".
_LEADS = {"a": "1", "half a": "0.5", "half": "0.5", "a couple": "2", "a couple of": "2", "couple": "2"}
# After "a grand" these make "grand" an adjective.
_GRAND_THINGS = frozenset(
    ["total", "tour", "time", "trip", "old", "hotel", "adventure", "day", "finale", "plan", "canyon", "view", "idea"]
)
# Before "two thirty" these make it a time of day.
_CLOCK_WORDS = frozenset(["at", "by", "until", "till", "before", "after", "am", "pm"])
_ONE_MORE = ("another", "extra", "additional")
OPENERS = frozenset({"a", "half", "couple", "grand", "hundred", "thousand", *_CARDINALS, *_ORDINALS})
WORDS = frozenset({*OPENERS, *_SCALES})


def read(words: Sequence[str], start: int, figure: Decimal | None) -> Numeral | None:
    """The numeral at `words[start]`, if any. `figure` is that word's value where it is in digits."""
    opening = _opening(words, start, figure)
    if opening is None or opening.ordinal:
        return opening
    total, current, at, largest = Decimal(0), opening.value, opening.end, 10**10
    while at < len(words):
        word = words[at]
        joined = word in ("and", "-") and at + 1 < len(words)
        following = words[at + 1] if joined else word
        if word in _SCALES and current and _SCALES[word] < largest and (current < 100 or _SCALES[word] > 100):
            current *= _SCALES[word]
            if _SCALES[word] > 100:
                total, current, largest = total + current, Decimal(0), _SCALES[word]
            at += 1
        elif half := _half_at(words, at) if current % 1 == 0 else 0:
            current, at = current + (Decimal("0.5") if current or not total else Decimal(largest) / 2), at + half
        elif figure is None and _continues(current, total, _CARDINALS.get(following), word == "and"):
            current, at = current + _CARDINALS[following], at + 1 + joined
        elif figure is None and current in (20, 30) and word != "and" and _ORDINALS.get(following, 10) < 10:
            return Numeral(current + _ORDINALS[following], at + 1 + joined, ordinal=True)
        else:
            break
    return Numeral(total + current, at)


def _opening(words: Sequence[str], start: int, figure: Decimal | None) -> Numeral | None:
    word = words[start]
    if figure is not None:
        return Numeral(figure, start + 1)
    if word in _CARDINALS:
        return _spoken(words, start) or Numeral(Decimal(_CARDINALS[word]), start + 1)
    if word in _ORDINALS:
        return Numeral(Decimal(_ORDINALS[word]), start + 1, ordinal=True)
    if word in _SCALES:
        return Numeral(Decimal(1), start) if start and words[start - 1] in _ONE_MORE else None
    for end in range(start + 1, min(start + 4, len(words))):
        if words[end] in _SCALES and _GRAND_THINGS.isdisjoint(
            words[end + 1 : end + 2] if words[end] == "grand" else ()
        ):
            lead = _LEADS.get(" ".join(words[start:end]))
            return Numeral(Decimal(lead), end) if lead else None
    return None


def _spoken(words: Sequence[str], start: int) -> Numeral | None:
    """The forms of speech: "two point five", and "two fifty" for 250."""
    first, second, third = (*words[start : start + 3], "", "")[:3]
    if second == "point" and _CARDINALS.get(third, 10) < 10:
        return Numeral(_CARDINALS[first] + Decimal(_CARDINALS[third]) / 10, start + 3)
    is_time = third in _CLOCK_WORDS or (start > 0 and words[start - 1] in _CLOCK_WORDS)
    if 0 < _CARDINALS[first] < 10 and _CARDINALS.get(second, 0) >= 20 and not is_time and third != "-":
        return Numeral(Decimal(100 * _CARDINALS[first] + _CARDINALS[second]), start + 2)
    return None


def _half_at(words: Sequence[str], at: int) -> int:
    """How many words "and a half" takes here, or 0."""
    forms = (["and", "a", "half"], ["and", "half"], ["&", "a", "half"])
    return next((len(form) for form in forms if list(words[at : at + len(form)]) == form), 0)


def _continues(current: Decimal, total: Decimal, addition: int | None, after_and: bool) -> bool:
    """Whether a number word belongs to the numeral so far: "twenty five" and "a hundred and six", not "two three"."""
    if not addition:
        return False
    if current % 100 == 0:
        return bool(current or total)
    return not after_and and current % 100 >= 20 and current % 10 == 0 and addition < 10
