"""What the parts of a trip are called in English and Chinese. Each function takes the language last."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from tripgraph.enums import word
from tripgraph.money import format_money
from tripgraph.tags import TAGS
from tripgraph.trip import pick
from tripgraph.v1.facts_pb2 import Constraint, ConstraintKind, KeyDay, Per, Preference, PreferenceKind
from tripgraph.v1.ledger_pb2 import Category, EntryKind, RateSource, Standing

_OTHER = ("other", "其他")
_CONSTRAINT_KINDS = {
    "health": ("health", "健康"),
    "mobility": ("mobility", "行动"),
    "diet": ("diet", "饮食"),
    "religion": ("religion", "宗教"),
    "language": ("language", "语言"),
    "safety": ("safety", "安全"),
    "legal": ("legal", "证件法规"),
    "logistics": ("logistics", "行程安排"),
}
_PREFERENCE_KINDS = {
    "scenic": ("sights", "景点"),
    "activity": ("activities", "活动"),
    "food": ("food", "饮食"),
    "lodging": ("lodging", "住宿"),
}
_CATEGORIES = {
    "transport": ("transport", "交通"),
    "lodging": ("lodging", "住宿"),
    "food": ("food", "餐饮"),
    "activities": ("activities", "游玩"),
}
_ENTRY_KINDS = {
    "budget_set": ("budget set", "设定预算"),
    "budget_adjust": ("budget adjusted", "调整预算"),
    "expense_commit": ("paid", "已支付"),
    "expense_refund": ("refund", "退款"),
    "expense_pending": ("pending", "待支付"),
}
_STANDINGS = {
    "current": ("current", "有效"),
    "settled": ("settled", "已结清"),
    "superseded": ("corrected", "已更正"),
    "undone": ("undone", "已撤销"),
    "bookkeeping": ("bookkeeping", "冲账"),
}
_RATE_SOURCES = {
    "user": ("your rate", "你给的汇率"),
    "setting": ("the configured rate", "设置的汇率"),
    "bundled": ("reference rate", "参考汇率"),
}
_PERS = {
    "person": ("a person", "每人"),
    "day": ("a day", "每天"),
    "night": ("a night", "每晚"),
    "meal": ("a meal", "每餐"),
    "ticket": ("a ticket", "每张"),
}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def constraint_kind(kind: int, language: str) -> str:
    return pick(language, *_CONSTRAINT_KINDS.get(word(ConstraintKind, kind), _OTHER))


def preference_kind(kind: int, language: str) -> str:
    return pick(language, *_PREFERENCE_KINDS.get(word(PreferenceKind, kind), _OTHER))


def category(value: int, language: str) -> str:
    return pick(language, *_CATEGORIES.get(word(Category, value), _OTHER))


def entry_kind(kind: int, language: str) -> str:
    return pick(language, *_ENTRY_KINDS.get(word(EntryKind, kind), _OTHER))


def standing(value: int, language: str) -> str:
    return pick(language, *_STANDINGS.get(word(Standing, value), _STANDINGS["current"]))


def rate_source(source: int, language: str) -> str:
    return pick(language, *_RATE_SOURCES.get(word(RateSource, source), _OTHER))


def priced_per(amount: str, pers: Sequence[int], language: str) -> str:
    """A formatted amount with what it is given for: "$45 a person a day", "每人每天300元"."""
    units = [pick(language, *_PERS[name]) for per in pers if (name := word(Per, per)) in _PERS]
    return pick(language, " ".join([amount, *units]), "".join([*units, amount]))


def days(count: int, language: str) -> str:
    return pick(language, "1 day" if count == 1 else f"{count} days", f"{count}天")


def people(count: int, language: str) -> str:
    return pick(language, "1 person" if count == 1 else f"{count} people", f"{count}人")


def day_of_trip(day: int, language: str) -> str:
    """Day 1 is the first, and -1 the last."""
    return pick(language, "the last day", "最后一天") if day == -1 else pick(language, f"day {day}", f"第{day}天")


def calendar_date(iso: str, language: str, *, year: bool = True, weekday: bool = False) -> str:
    """A YYYY-MM-DD date as "10 Apr 2026" or "2026年4月10日"; with `weekday`, "Fri 10 Apr 2026"."""
    day = date.fromisoformat(iso)
    if language == "zh":
        tail = f"（周{'一二三四五六日'[day.weekday()]}）" if weekday else ""
        return f"{f'{day.year}年' if year else ''}{day.month}月{day.day}日{tail}"
    head = f"{_WEEKDAYS[day.weekday()]} " if weekday else ""
    return f"{head}{day.day} {_MONTHS[day.month - 1]}{f' {day.year}' if year else ''}"


@lru_cache(maxsize=256)
def date_range(start: str, end: str, language: str) -> str:
    """The trip's dates, of which either may be empty: "10 Apr to 14 Apr 2026", "from 10 Apr 2026"."""
    if not (start and end):
        if not (start or end):
            return ""
        known = calendar_date(start or end, language)
        return (
            pick(language, f"from {known}", f"{known}出发")
            if start
            else pick(language, f"until {known}", f"{known}返程")
        )
    if start == end:
        return calendar_date(start, language)
    two_years = start[:4] != end[:4]
    if language == "zh":
        return f"{calendar_date(start, language)}至{calendar_date(end, language, year=two_years)}"
    return f"{calendar_date(start, language, year=two_years)} to {calendar_date(end, language)}"


def listed(items: Sequence[str], language: str) -> str:
    """Items as in a sentence: "Rome, Florence and Venice", "罗马、佛罗伦萨、威尼斯"."""
    if language == "zh":
        return "、".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def limit(constraint: Constraint, language: str) -> str:
    """A limit in the user's words, or where there are none, by its cap or topic."""
    if not constraint.text and constraint.cap.amount:
        amount = format_money(constraint.cap.amount, constraint.cap.currency, language)
        return pick(language, "at most ", "最多") + priced_per(amount, [constraint.cap_per], language)
    return constraint.text or constraint.topic.replace("_", " ")


def wish(preference: Preference, language: str) -> str:
    """What a wish is about, without saying whether it is liked or avoided."""
    if preference.topic in TAGS:
        return pick(language, *TAGS[preference.topic])
    return preference.text or preference.topic.replace("_", " ")


def key_day(day: KeyDay, language: str) -> str:
    """A key day with its date or its day of the trip, where one is known."""
    event = day.text or day.topic.replace("_", " ")
    if not (day.date or day.day):
        return event
    when = calendar_date(day.date, language) if day.date else day_of_trip(day.day, language)
    return pick(language, f"{event} ({when})", f"{event}（{when}）")
