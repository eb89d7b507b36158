"""Dates and ranges of dates as they were said, and the days of the calendar that they come to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from signal_service.mentions.amounts import is_free
from signal_service.mentions.spans import Claim, Words
from signal_service.text.phrases import Hit

_SATURDAY = 5


@dataclass(frozen=True, slots=True)
class Day:
    """The parts of a date that were said. `weak` marks words that are often no travel date: "today", "4/5"."""

    year: int = 0
    month: int = 0
    day: int = 0
    weekday: int | None = None
    days_ahead: int | None = None
    weeks_ahead: int | None = None
    months_ahead: int | None = None
    years_ahead: int | None = None
    # For a festival of the lunar calendar: its dates in the years that are known.
    falls_on: tuple[date, ...] = ()
    weak: bool = False

    def resolve(self, today: date, earliest: date) -> date | None:
        """The first day that fits, from `earliest` on. Words such as "next week" count from `today`."""
        if self.falls_on:
            return next((day for day in self.falls_on if day >= earliest), None)
        if self.days_ahead is not None:
            return today + timedelta(self.days_ahead)
        if self.weekday is not None:
            if self.weeks_ahead is None:
                return earliest + timedelta((self.weekday - earliest.weekday()) % 7)
            day = today + timedelta(7 * self.weeks_ahead + self.weekday - today.weekday())
            return day + timedelta(7) if day < earliest else day
        if self.months_ahead is not None:
            return _in_month(today.year, today.month + self.months_ahead, self.day)
        if self.month and (self.year or self.years_ahead is not None):
            return _in_month(self.year or today.year + (self.years_ahead or 0), self.month, self.day)
        if self.month:
            candidates = (_in_month(earliest.year + step, self.month, self.day) for step in range(9))
        else:
            candidates = (_in_month(earliest.year, earliest.month + step, self.day) for step in range(3))
        return next((day for day in candidates if day and day >= earliest), None)


@dataclass(frozen=True, slots=True)
class Dates:
    first: Day
    last: Day | None = None

    def resolve(self, today: date, earliest: date) -> tuple[date | None, date | None]:
        """Each end lends the other what it lacks: "26th to 30th of June", "29 December to 5 January 2027"."""
        first, last = self.first, self.last
        if last is None:
            return first.resolve(today, earliest), None
        lacks_month = first.day and not first.month and first.months_ahead is None
        if (lacks_month and (last.month or last.months_ahead is not None)) or (last.year and not first.year):
            end = last.resolve(today, earliest)
            return end and first.resolve(today, _period_before(end, bool(lacks_month))), end
        start = first.resolve(today, earliest)
        return start, start and last.resolve(today, start + timedelta(last.weekday is not None))


def _in_month(year: int, month: int, day: int) -> date | None:
    try:
        return date(year + (month - 1) // 12, (month - 1) % 12 + 1, day)
    except ValueError:
        return None


def _period_before(end: date, month: bool) -> date:
    """The day after the same date a month or a year earlier."""
    day = _in_month(end.year, end.month - (1 if month else 12), end.day)
    return day + timedelta(1) if day else end - timedelta(end.day - 1 if month else 365)


def find_dates(words: Words, festivals: Mapping[str, list[date]]) -> Iterator[Claim]:
    days = {hit.start: (hit.end, day) for hit in words.of("calendar") if (day := _day(words, hit, festivals))}
    frame = _frame(words, days)
    for start, (end, day) in days.items():
        day = _framed(day, frame)
        if claim := _range_from(words, days, start, end, day):
            yield claim
        elif not _is_count_of_days(words, start, end):
            yield Claim(start, end, "date", Dates(day))
    for joint in words.of("until"):
        opening = words.tokens[joint.start - 1]
        if joint.end in days and _joins(words, joint, joint.start - 1) and days[joint.end][1].day:
            end, last = days[joint.end]
            if "small" in opening.kinds:
                yield Claim(joint.start - 1, end, "date", Dates(Day(day=opening.count), last))
            elif "dotted" in opening.kinds:
                yield Claim(joint.start - 1, end, "date", Dates(_dotted(opening.word), last))


def _frame(words: Words, days: dict[int, tuple[int, Day]]) -> Day:
    """The week or month that a text names apart from any date: "Denver next week, leaving Thursday"."""
    dated = {at for start, (end, _) in days.items() for at in range(start, end)}
    frames = [hit for hit in words.of("frame") if hit.end - 1 not in dated]
    if len(frames) != 1:
        return Day()
    unit, _, step = words.key_inside("ahead", frames[0]).partition(".")
    if unit:
        return Day(weeks_ahead=int(step)) if unit == "week" else Day(months_ahead=int(step))
    month = int(words.key_inside("month", frames[0]) or words.numbers(frames[0])[0].count)
    return Day(month=month if month <= 12 else 0)


def _framed(day: Day, frame: Day) -> Day:
    if day.weekday is not None and day.weeks_ahead is None:
        return replace(day, weeks_ahead=frame.weeks_ahead)
    if day.day and not day.month and day.months_ahead is None:
        return replace(day, month=frame.month, months_ahead=frame.months_ahead)
    return day


def _is_count_of_days(words: Words, start: int, end: int) -> bool:
    """两日 and 三日 alone are lengths, while 3日 is a date."""
    return end - start == 2 and words.tokens[start].is_chinese and words.starting("span", start) is not None


def _joins(words: Words, joint: Hit, start: int) -> bool:
    return joint.key != "and" or words.tokens[start - 1].word == "between"


def _range_from(words: Words, days: dict[int, tuple[int, Day]], start: int, end: int, first: Day) -> Claim | None:
    joint = words.starting("until", end)
    if joint is None or not _joins(words, joint, start):
        return None
    closing = words.tokens[joint.end]
    if joint.end in days:
        end, last = days[joint.end]
    elif first.day and "small" in closing.kinds and is_free(words, joint.end):
        end, last = joint.end + 1, Day(day=closing.count)
    else:
        return None
    if not last.year and (year := words.starting("year_after", end)):
        end, first = year.end, replace(first, year=words.tokens[year.end - 1].count)
    return Claim(start, end, "date", Dates(first, last))


def _day(words: Words, hit: Hit, festivals: Mapping[str, list[date]]) -> Day | None:
    form, _, detail = hit.key.partition(".")
    tokens = words.numbers(hit)
    year = next((token.count for token in tokens if "year" in token.kinds), 0)
    figures = [token.count for token in tokens if "year" not in token.kinds]
    ahead = {key.split(".")[0]: int(key.split(".")[1]) for key in (each.key for each in words.inside("ahead", hit))}
    match form:
        case "named_month":
            month = int(words.key_inside("month", hit))
            return Day(year, month, figures[0], years_ahead=ahead.get("year"))
        case "month_day":
            day = Day(year, figures[0], figures[1], years_ahead=ahead.get("year"))
            return day if day.month <= 12 else None
        case "figures":
            return _in_figures(words, hit, year, figures)
        case "dotted":
            dated = words.starting("after_date", hit.end) or words.ending("before_date", hit.start)
            return _dotted(tokens[0].word) if dated or hit.end - hit.start > 1 else None
        case "festival":
            return Day(falls_on=tuple(festivals[detail]), weak=True)
        case "day" if not tokens[0].word[0].isdigit() and tokens[0].word.isascii() and figures[0] <= 3 and not ahead:
            # "First" and "the second" mostly order other things.
            return Day(day=figures[0]) if words.tokens[hit.start - 1].word in ("on", "from", "until", "to") else None
        case "day":
            return Day(day=figures[0], months_ahead=ahead.get("month")) if figures[0] <= 31 else None
        case "weekday":
            weekday = int(words.key_inside("weekday", hit) or _SATURDAY)
            return Day(weekday=weekday, weeks_ahead=ahead.get("week"), weak=True)
        case "days_ahead":
            return Day(days_ahead=int(detail), weak=True)
        case "in_days" | "in_weeks":
            return Day(days_ahead=(figures or [1])[0] * (7 if form == "in_weeks" else 1), weak=True)
        case _:
            month, day_of_month = detail.split("-")
            return Day(month=int(month), day=int(day_of_month), weak=True)


def _dotted(word: str) -> Day:
    month, day = word.split(".")
    return Day(month=int(month), day=int(day))


def _in_figures(words: Words, hit: Hit, year: int, figures: list[int]) -> Day | None:
    """Month first, unless that cannot be or dots follow the European custom."""
    month, day, *short_year = figures
    year_first = "year" in words.tokens[hit.start].kinds
    if not year_first and (month > 12 or words.tokens[hit.start + 1].word == "."):
        month, day = day, month
    if month > 12 or (not year and words.starting("unit", hit.end)) or (short_year and short_year[0] > 99):
        return None
    return Day(year or (2000 + short_year[0] if short_year else 0), month, day, weak=not (year or short_year))
