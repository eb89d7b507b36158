"""Lengths of time in days ("a week", 3天2晚), and days of the trip by their number ("day 4", 最后一天)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from signal_service.mentions.dates import Dates
from signal_service.mentions.spans import Claim, Words
from signal_service.text.phrases import Hit

_DAYS_IN = {"days": 1, "nights": 1, "weeks": 7, "months": 30}


@dataclass(frozen=True, slots=True)
class Length:
    count: int
    nights: bool = False
    # The lower end of a rough length, such as "3 or 4 days".
    fewest: int = 0
    # 1 for "two more days", and -1 for fewer.
    change: int = 0
    # Set where it was given in whole months, which move a date by the calendar.
    months: int = 0
    # Whether the words themselves name a trip: 一日游, "there and back in a day".
    is_trip: bool = False
    # Whether no figure was given: "a weekend", "for the week".
    is_vague: bool = False
    # Whether its unit is singular, as before a noun: "a 2 day cruise".
    is_attribute: bool = False

    @property
    def days(self) -> int:
        return self.count + self.nights


@dataclass(frozen=True, slots=True)
class TripDay:
    """A day of the trip from 1, or -1 for the last."""

    number: int


def find_lengths(words: Words, dates: Sequence[Claim]) -> Iterator[Claim]:
    spans = words.of("span")
    # "A weekend" gives way to anything more exact.
    has_range = any(isinstance(claim.value, Dates) and claim.value.last for claim in dates)
    is_exact = has_range or len(dates) > 1 or any(not hit.key.startswith("vague") for hit in spans)
    for hit in spans:
        if not (is_exact and hit.key.startswith("vague")) and (length := _length(words, hit)):
            yield Claim(hit.start, hit.end, "length", length)
    yield from _bare_counts(words)
    for hit in words.of("trip_day"):
        numbers = words.numbers(hit)
        yield Claim(hit.start, hit.end, "day", TripDay(numbers[0].count if numbers and hit.key == "nth" else -1))


def _bare_counts(words: Words) -> Iterator[Claim]:
    cued = {hit.end: hit.key for hit in words.of("before_count")}
    cued |= {hit.start - 1: hit.key for hit in words.of("after_count")}
    for at, key in cued.items():
        token = words.tokens[at]
        if "small" in token.kinds and (key != "verb" or "edge" in words.tokens[at + 1].kinds):
            yield Claim(at, at + 1, "length", Length(token.count))


def _length(words: Words, hit: Hit) -> Length | None:
    """A key is a unit of time, a fixed number of days, or one of the compound forms."""
    if (fixed := hit.key.removeprefix("vague.")).isdigit():
        return Length(int(fixed), is_trip=fixed == "1", is_vague=fixed != hit.key)
    first = words.tokens[hit.start]
    match hit.key:
        case "tour":
            return Length(first.count, is_trip=True)
        case "short_weeks":
            return Length(7 * int(first.word[0])) if words.ending("before_span", hit.start) else None
        case "short_nights":
            # Set apart from its figure, "n" is "and".
            return Length(first.count, nights=True) if words.tokens[hit.start + 1].start == first.end else None
        case "spare_days":
            return Length(first.count or 1) if words.ending("before_spare_days", hit.start) else None
        case "one_more":
            return Length(1, change=1) if words.numbers(hit)[0].count > 1 else None
    return _counted(words, hit)


def _counted(words: Words, hit: Hit) -> Length | None:
    numbers = words.numbers(hit)
    parts = {part.key for part in words.inside("span_part", hit)}
    figures = [token.number or Decimal(0) for token in numbers] or [Decimal(2 if "couple" in parts else 1)]
    if hit.key == "days_and_nights":
        return Length(int(figures[0]))
    if hit.key == "nights_and_days":
        return Length(int(figures[-1]))
    if hit.key == "weeks_and_days":
        return Length(7 * (int(figures[0]) if len(figures) > 1 else 1) + int(figures[-1]))
    size = _DAYS_IN[hit.key]
    half = Decimal("0.5") if "half" in parts else 0
    count = (figures[-1] + half) * size
    fewest = figures[0] if len(figures) > 1 else figures[0] - 1 if numbers and "rough" in numbers[0].kinds else 0
    if not 0 < count <= 366:
        return None
    change = ("more" in parts) - ("fewer" in parts)
    whole = math.ceil(count) if size == 1 else int(count)
    months = whole // size if hit.key == "months" and whole % size == 0 else 0
    lower = int(fewest * size) if fewest * size < count else 0
    is_attribute = figures[-1] > 1 and words.tokens[hit.end - 1].word + "s" == hit.key
    return Length(whole, hit.key == "nights", lower, change, months, is_attribute=is_attribute)
