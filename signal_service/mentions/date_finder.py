"""Finds dates and ranges of dates, and lends each the week or month that the text names elsewhere."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from signal_service.mentions.amounts import is_free
from signal_service.mentions.dates import Dates, Day
from signal_service.mentions.day_forms import dotted_day, is_cued, month_in, read_day, read_festival
from signal_service.mentions.spans import Claim, Words
from signal_service.text.phrases import Hit

# Each day by its first token, with the position after its last.
_Days = dict[int, tuple[int, Day]]
# After "May 28", "the 24th" is of May too, and "the 3rd" is not.
_SHORTLY_BEFORE = 10
_MOST_DAYS_SO_SAID = 15


def find_dates(words: Words, festivals: Mapping[str, list[date]]) -> Iterator[Claim]:
    days = _framed(words, _days(words, festivals))
    # First, so that 三天后 counts from the date before it, where there is one, rather than from today.
    yield from _pointers(words, days)
    follows_date = False
    for start, (end, day) in days.items():
        claim = _range_from(words, days, start, end, day)
        if claim or follows_date or not _is_count_of_days(words, start, end):
            follows_date = True
            yield claim or Claim(start, end, "date", Dates(day))
    yield from _ranges_from_figures(words, days)


def _days(words: Words, festivals: Mapping[str, list[date]]) -> _Days:
    found = {hit.start: (hit, read_festival(words, hit, festivals)) for hit in words.of("festival")}
    found |= {hit.start: (hit, day) for hit in words.of("calendar") if (day := read_day(words, hit))}
    days: _Days = {}
    reached = 0
    for _, (hit, named) in sorted(found.items()):
        start, end, day = _with_offset(words, hit, named)
        if hit.start >= reached and (end - start > hit.end - hit.start or _stands_alone(words, hit, bool(days))):
            # The weekday of "the Monday after Easter" is no date of its own.
            while days and next(reversed(days)) >= start:
                days.popitem()
            days[start], reached = (end, day), end
    return days


def _stands_alone(words: Words, hit: Hit, follows_date: bool) -> bool:
    """Whether words are a date as they stand. "Christmas" is a season, and the 16 of 16回 needs a date before it."""
    if hit.key == "bare":
        cue = words.ending("before_day", hit.start)
        return follows_date or "small" not in words.tokens[hit.start].kinds or bool(cue and cue.key == "first")
    season = words.starting("season", hit.start)
    return not (season and season.end == hit.end) or is_cued(words, hit)


def _with_offset(words: Words, hit: Hit, day: Day) -> tuple[int, int, Day]:
    """A date's span with words such as "the day after" or 第二天, and the day that they lead to."""
    phrase = words.ending("offset_before", hit.start) or words.starting("offset_after", hit.end)
    # "A week from Friday" is a day, while "a week from 1 August" is a length and its start.
    if phrase is None or (words.tokens[phrase.end - 1].word == "from" and hit.key == "named_month"):
        return hit.start, hit.end, day
    form, _, step = phrase.key.rpartition(".")
    if form == "weekday":
        day = replace(day, next_weekday=(int(words.key_inside("weekday", phrase)), int(step)))
    else:
        count = next((min(token.count, 31) for token in words.numbers(phrase)), 1)
        day = replace(day, offset=day.offset + (count - 1 if step == "nth" else count * int(step)))
    return min(phrase.start, hit.start), max(phrase.end, hit.end), day


def _framed(words: Words, days: _Days) -> _Days:
    """In "Denver next week, leaving Thursday" the week is named apart; in 5月10号考完，12号走, by another date."""
    frame, framed = _frame(words, days), {}
    for start, (end, day) in days.items():
        if day.lacks_week:
            day = replace(day, weeks_ahead=frame.weeks_ahead, after=frame if frame.day else None)
        elif day.lacks_month and day.day >= frame.day - _SHORTLY_BEFORE:
            day = replace(day, month=frame.month, months_ahead=frame.months_ahead, years_ahead=frame.years_ahead)
        elif day.day and not day.lacks_month and not day.year:
            frame = replace(day, weeks_ahead=frame.weeks_ahead)
        framed[start] = (end, day)
    return framed


def _frame(words: Words, days: _Days) -> Day:
    dated = {at for start, (end, _) in days.items() for at in range(start, end)}
    frames = [hit for hit in words.of("frame") if hit.end - 1 not in dated]
    if len(frames) != 1:
        return Day()
    if frames[0].key == "named":
        return Day(month=month_in(words, frames[0]))
    unit, _, step = frames[0].key.partition(".")
    return Day(weeks_ahead=int(step)) if unit == "week" else Day(months_ahead=int(step))


def _pointers(words: Words, days: _Days) -> Iterator[Claim]:
    """In "exams end on May 9 and we leave the day after", the last words are a date too."""
    starts = list(days)
    for hit in words.of("pointer"):
        earlier = bisect_left(starts, hit.start if hit.key == "counted" else hit.end)
        if earlier and (words.ending("before_pointer", hit.start) or words.starting("after_pointer", hit.end)):
            end, day = days[starts[earlier - 1]]
            if end <= hit.start and (offset := _pointed_offset(words, hit, day)) is not None:
                yield Claim(hit.start, hit.end, "date", Dates(replace(day, offset=day.offset + offset)))


def _pointed_offset(words: Words, hit: Hit, day: Day) -> int | None:
    """The days from a date to the one that points to it, or None where the words more likely move the trip."""
    count = next((token.count for token in words.numbers(hit)), 1)
    match hit.key:
        case "counted":
            return count
        case "early":
            return -count if words.ending("before_early", hit.start) else None
        case "eve":
            return -1 if day.month else None
    return int(hit.key)


def _is_count_of_days(words: Words, start: int, end: int) -> bool:
    """两日 is a length, and so is a 3日 that ends its clause, while 3日出发 is a date."""
    is_hinted = words.ending("before_date", start) or words.ending("before_dotted", start)
    following = words.tokens[end]
    pauses = "edge" in following.kinds or following.word == "、" or following.start > words.tokens[end - 1].end
    closed = (
        pauses
        and not words.starting("after_date", end)
        and words.tokens[start].count <= _MOST_DAYS_SO_SAID
        and not is_hinted
    )
    return end - start == 2 and words.starting("span", start) is not None and (words.tokens[start].is_chinese or closed)


def _joins(words: Words, joint: Hit, start: int) -> bool:
    """An "and" makes a range only after "between"."""
    return joint.key != "and" or any(words.starting("between", at) for at in range(start - 1, joint.start))


def _range_from(words: Words, days: _Days, start: int, end: int, first: Day) -> Claim | None:
    if listed := _day_after(words, days, end, first):
        return Claim(start, listed[0], "date", Dates(first, listed[1]))
    joint = words.starting("until", end)
    if joint is None or not _joins(words, joint, start):
        return None
    closing = words.tokens[joint.end]
    if joint.end in days:
        end, last = days[joint.end]
    elif "small" in closing.kinds and _closes_range(words, joint.end) and (first.day or first.lacks_week):
        if not first.day and not (closing.is_chinese and closing.count <= 6):
            return None
        end, last = joint.end + 1, Day(day=closing.count) if first.day else Day(weekday=closing.count - 1)
    else:
        return None
    if not last.year and (year := words.starting("year_after", end)):
        end, first = year.end, replace(first, year=words.tokens[year.end - 1].count)
    return Claim(start, end, "date", Dates(first, last))


def _day_after(words: Words, days: _Days, end: int, first: Day) -> tuple[int, Day] | None:
    """The last of days that are listed in a row: 21号22号, 周六周日, "the 3rd, 4th and 5th"."""
    last, previous = None, first
    while True:
        link = words.starting("listed", end)
        at = link.end if link else end
        following = days.get(at) or (_bare_day(words, at) if link and link.key == "and" else None)
        if following is None or not _is_next(previous, following[1]):
            return last
        if link and words.tokens[link.start].word == "," and words.starting("new_thought", following[0]):
            return last
        last, (end, previous) = following, following


def _is_next(day: Day, following: Day) -> bool:
    if day.day > 0:
        return following.day == day.day + 1
    return day.weekday is not None and following.lacks_week and following.weekday == day.weekday + 1


def _bare_day(words: Words, at: int) -> tuple[int, Day] | None:
    token = words.tokens[at]
    return (at + 1, Day(day=token.count)) if "small" in token.kinds and is_free(words, at) else None


def _closes_range(words: Words, at: int) -> bool:
    return is_free(words, at) or words.starting("after_date", at + 1) is not None


def _ranges_from_figures(words: Words, days: _Days) -> Iterator[Claim]:
    """Ranges that open with a mere figure: "12-16 May"."""
    for joint in words.of("until"):
        opening = words.tokens[joint.start - 1]
        if joint.end in days and _joins(words, joint, joint.start - 1) and days[joint.end][1].day:
            end, last = days[joint.end]
            if "small" in opening.kinds and opening.word != "one" and not words.ending("numbered", joint.start - 1):
                yield Claim(joint.start - 1, end, "date", Dates(Day(day=opening.count), last))
            elif "dotted" in opening.kinds:
                yield Claim(joint.start - 1, end, "date", Dates(dotted_day(opening.word), last))
