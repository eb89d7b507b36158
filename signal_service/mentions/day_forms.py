"""The parts of a date, from each of the forms in which the vocabulary's `calendar` and `festival` find one."""

import re
from collections.abc import Mapping
from datetime import date

from signal_service.mentions.amounts import is_free
from signal_service.mentions.dates import LAST, Day
from signal_service.mentions.spans import Words
from signal_service.text.phrases import Hit

_SATURDAY = 5
_MOST_COUNTED = 4
_COMPACT = re.compile("(?:(20[2-4][0-9])|(?=0))(0[1-9]|1[0-2])([0-3][0-9])")
_DAY_DOT_MONTH = re.compile(r"([0-3]?[0-9])\.(0?[1-9]|1[0-2])")


def read_day(words: Words, hit: Hit) -> Day | None:
    form, _, detail = hit.key.partition(".")
    tokens = words.numbers(hit)
    year = next((token.count for token in tokens if "year" in token.kinds), 0)
    figures = [token.count for token in tokens if "year" not in token.kinds]
    ahead = {unit: int(step) for unit, _, step in (each.key.partition(".") for each in words.inside("ahead", hit))}
    match form:
        case "named_month":
            month = int(words.key_inside("month", hit))
            short_year = 2000 + figures[1] if len(figures) > 1 else 0
            return Day(year or short_year, month, figures[0], years_ahead=ahead.get("year"))
        case "month_day" | "short_year":
            year = 2000 + figures.pop(0) if form == "short_year" else year
            return Day(year, figures[0], figures[1], years_ahead=ahead.get("year")) if figures[0] <= 12 else None
        case "figures" | "cued_figures":
            return _in_figures(words, hit, year, figures) if form == "figures" or is_cued(words, hit) else None
        case "dotted" | "bare":
            return _one_figure(words, hit)
        case "day":
            return _day_of_month(words, hit, figures[0], ahead.get("month"))
        case "cued_day":
            # "The two" and "the one" are people or things.
            is_day = words.tokens[hit.end - 1].word.isdigit() or figures[0] > _MOST_COUNTED
            is_day = is_day and words.tokens[hit.end].word != "/"
            return Day(day=figures[0]) if is_day and is_cued(words, hit) and is_free(words, hit.end - 1) else None
        case "within_month":
            return _within_month(words, hit, ahead.get("month"))
        case "weekday":
            weekday = int(words.key_inside("weekday", hit) or _SATURDAY)
            return Day(weekday=weekday, weeks_ahead=ahead.get("week"), weak=True)
        case "days_ahead":
            return Day(days_ahead=int(detail), weak=True)
        case _:
            return Day(days_ahead=min((figures or [1])[0], 366) * int(detail), weak=True)


def read_festival(words: Words, hit: Hit, festivals: Mapping[str, list[date]]) -> Day:
    """A key is `fixed.MONTH-DAY`, `ranked.MONTH-RANK-WEEKDAY`, `FESTIVAL.OFFSET` or `FESTIVAL.nth`."""
    name, _, detail = hit.key.partition(".")
    if name == "fixed":
        month, day = map(int, detail.split("-"))
        return Day(month=month, day=day, weak=True, is_festival=True)
    if name == "ranked":
        month, rank, weekday = (LAST if part == "last" else int(part) for part in detail.split("-"))
        return Day(month=month, rank=rank, weekday=weekday, weak=True, is_festival=True)
    offset = words.numbers(hit)[-1].count - 1 if detail == "nth" else int(detail)
    return Day(falls_on=tuple(festivals[name]), offset=offset, weak=True, is_festival=True)


def month_in(words: Words, hit: Hit) -> int:
    """The month that a phrase names, or numbers as 5月 does; 0 if there is no such month."""
    month = int(words.key_inside("month", hit) or words.numbers(hit)[0].count)
    return month if month <= 12 else 0


def dotted_day(word: str) -> Day:
    month, day = word.split(".")
    return Day(month=int(month), day=int(day))


def is_cued(words: Words, hit: Hit) -> bool:
    return bool(words.ending("before_date", hit.start) or words.starting("after_date", hit.end))


def _one_figure(words: Words, hit: Hit) -> Day | None:
    """5.12, 0512 and 16 are dates only by the words around them."""
    token = words.tokens[hit.start]
    is_european = words.ending("before_dots", hit.start) and words.tokens[hit.end].word == "."
    if is_european and (found := _DAY_DOT_MONTH.fullmatch(token.word)):
        return Day(month=int(found[2]), day=int(found[1]))
    if "dotted" in token.kinds:
        hinted = words.ending("before_dotted", hit.start) or words.starting("after_dotted", hit.end)
        return dotted_day(token.word) if hinted or hit.key == "dotted" or is_cued(words, hit) else None
    if compact := _COMPACT.fullmatch(token.word):
        year, month, day = map(int, compact.groups("0"))
        is_in_range = words.starting("until", hit.end) or words.ending("until", hit.start)
        return Day(year, month, day) if is_in_range or is_cued(words, hit) else None
    is_day = words.starting("after_day", hit.end) or (
        words.ending("before_day", hit.start) and is_free(words, hit.start)
    )
    return Day(day=token.count) if is_day and "small" in token.kinds and token.word.isascii() else None


def _day_of_month(words: Words, hit: Hit, day: int, months_ahead: int | None) -> Day | None:
    word = words.numbers(hit)[0].word
    # "First" and "the second" mostly order other things.
    orders = word.isascii() and word.isalpha() and day <= 3 and months_ahead is None
    if day > 31 or (orders and not words.ending("before_date", hit.start)):
        return None
    return Day(day=day, months_ahead=months_ahead)


def _within_month(words: Words, hit: Hit, months_ahead: int | None) -> Day:
    """ "The last day of May", "the first Monday of June"."""
    month, rank = 0 if months_ahead is not None else month_in(words, hit), int(words.key_inside("rank", hit))
    if weekday := words.key_inside("weekday", hit):
        return Day(month=month, months_ahead=months_ahead, rank=rank, weekday=int(weekday))
    return Day(month=month, months_ahead=months_ahead, day=LAST)


def _in_figures(words: Words, hit: Hit, year: int, figures: list[int]) -> Day | None:
    """Month first, unless that cannot be or dots follow the European custom."""
    month, day, *short_year = figures
    year_first = "year" in words.tokens[hit.start].kinds
    if not year_first and (month > 12 or words.tokens[hit.start + 1].word == "."):
        month, day = day, month
    counts = not year and words.starting("unit", hit.end) and not words.starting("after_date", hit.end)
    is_range = not year and words.starting("month_after", hit.end)
    if month > 12 or counts or is_range or (short_year and short_year[0] > 99):
        return None
    return Day(year or (2000 + short_year[0] if short_year else 0), month, day, weak=not (year or short_year))
