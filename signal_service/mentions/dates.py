"""Dates and ranges of dates as they were said, and the days of the calendar that they come to."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

# As a day of the month, or as the rank of a weekday in it.
LAST = -1


@dataclass(frozen=True, slots=True)
class Day:
    """The parts of a date that were said. `weak` marks words that are often no travel date: "today", "4/5"."""

    year: int = 0
    month: int = 0
    day: int = 0
    weekday: int | None = None
    # Which of its month's such weekdays it is: "the first Monday of June".
    rank: int = 0
    days_ahead: int | None = None
    weeks_ahead: int | None = None
    months_ahead: int | None = None
    years_ahead: int | None = None
    # For a movable festival: its dates in the years that are known.
    falls_on: tuple[date, ...] = ()
    # How many days after all that it is: "the day after Thanksgiving".
    offset: int = 0
    # The nearest such weekday after it (1) or before it (-1): "the Monday after Easter".
    next_weekday: tuple[int, int] | None = None
    # The full date that a mere weekday follows: "arriving on April 7th and leaving that Saturday".
    after: "Day | None" = None
    weak: bool = False
    is_festival: bool = False

    @property
    def lacks_month(self) -> bool:
        return bool(self.day) and not self.month and self.months_ahead is None

    @property
    def is_in_figures(self) -> bool:
        """Whether it is a pair such as 4/5."""
        return self.weak and bool(self.month and self.day) and not self.is_festival

    @property
    def lacks_week(self) -> bool:
        return self.weekday is not None and self.weeks_ahead is None and not (self.rank or self.offset)

    def resolve(self, today: date, earliest: date) -> date | None:
        """The first day that fits, from `earliest` on. Words such as "next week" count from `today`."""
        day = self._anchor(today, earliest)
        if day is None or self.next_weekday is None:
            return day
        weekday, direction = self.next_weekday
        return day + timedelta(direction * ((direction * (weekday - day.weekday())) % 7 or 7))

    def _anchor(self, today: date, earliest: date) -> date | None:
        offset = timedelta(self.offset)
        if self.days_ahead is not None:
            return today + timedelta(self.days_ahead) + offset
        if self.weekday is not None and not self.rank:
            earliest = (self.after and self.after.resolve(today, today)) or earliest
            return self._in_week(self.weekday, today, earliest) + offset
        day = self._in_calendar(today, earliest - offset)
        return day and day + offset

    def _in_week(self, weekday: int, today: date, earliest: date) -> date:
        first = earliest + timedelta((weekday - earliest.weekday()) % 7)
        if self.weeks_ahead is None:
            return first
        return max(first, today + timedelta(7 * self.weeks_ahead + weekday - today.weekday()))

    def _in_calendar(self, today: date, earliest: date) -> date | None:
        if self.falls_on:
            return next((day for day in self.falls_on if day >= earliest), None)
        if self.months_ahead is not None:
            return self._in_month(today.year, today.month + self.months_ahead)
        if self.month and (self.year or self.years_ahead is not None):
            return self._in_month(self.year or today.year + (self.years_ahead or 0), self.month)
        if self.month:
            candidates = (self._in_month(earliest.year + step, self.month) for step in range(9))
        else:
            candidates = (self._in_month(earliest.year, earliest.month + step) for step in range(3))
        return next((day for day in candidates if day and day >= earliest), None)

    def _in_month(self, year: int, month: int) -> date | None:
        year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
        opening, length = monthrange(year, month)
        if self.weekday is None:
            day = length if self.day == LAST else self.day
        else:
            days = range((self.weekday - opening) % 7 + 1, length + 1, 7)
            day = days[-1] if self.rank == LAST else days[0] + 7 * (self.rank - 1)
        return date(year, month, day) if 0 < day <= length else None


@dataclass(frozen=True, slots=True)
class Dates:
    first: Day
    last: Day | None = None

    def resolve(self, today: date, earliest: date) -> tuple[date | None, date | None]:
        """Each end lends the other what it lacks: "26th to 30th of June", "29 December to 5 January 2027"."""
        first, last = self.first, self.last
        if last is None:
            return first.resolve(today, earliest), None
        if (first.lacks_month and last.day and not last.lacks_month) or (last.year and not first.year):
            end = last.resolve(today, earliest)
            return end and first.resolve(today, months_on(end, -1 if first.lacks_month else -12) + timedelta(1)), end
        start = first.resolve(today, earliest)
        return start, start and last.resolve(today, start + timedelta(last.weekday == start.weekday()))


def months_on(day: date, months: int) -> date:
    """The same day of a later or earlier month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
