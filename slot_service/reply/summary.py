"""The trip in a few lines, for a prompt or for a traveller who asks; and where the money stands."""

from collections.abc import Iterator

from slot_service.money.book import number
from slot_service.money.budget import basis
from tripgraph import wording
from tripgraph.money import format_money
from tripgraph.trip import in_force, pick
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.ledger_pb2 import Budget
from tripgraph.v1.state_pb2 import TripState

_LATEST_NOTES = 20


def summary(state: TripState) -> str:
    """What is known and not paused, one matter a line."""
    language = state.language_code
    lines = [
        pick(language, f"{english}: {text}", f"{chinese}：{text}")
        for english, chinese, text in _lines(in_force(state))
        if text
    ]
    return "\n".join(lines) or pick(language, "Nothing is known about the trip yet.", "还没有记下任何行程信息。")


def balance(budget: Budget, language: str) -> str:
    """What is spent, pending and left, as a sentence without its full stop."""

    def shown(amount: str) -> str:
        return format_money(amount, budget.currency, language)

    spent = shown(budget.spent)
    parts = [(f"{spent} spent", f"已花{spent}")] if number(budget.spent) or not number(budget.pending) else []
    if number(budget.overspent):
        parts.append((f"{shown(budget.overspent)} over", f"超支{shown(budget.overspent)}"))
    elif budget.total:
        parts.append((f"{shown(budget.remaining)} left", f"还剩{shown(budget.remaining)}"))
    if number(budget.pending):
        parts.append((f"{shown(budget.pending)} pending", f"待付{shown(budget.pending)}"))
        if number(budget.available):
            parts.append((f"so {shown(budget.available)} free to use", f"可用{shown(budget.available)}"))
    return pick(language, ", ", "，").join(pick(language, *part) for part in parts)


def with_days(name: str, place: Place, language: str) -> str:
    if not place.days:
        return name
    days = wording.days(place.days, language)
    return pick(language, f"{name} ({days})", f"{name}{days}" if not name[-1:].isascii() else f"{name} {days}")


def _lines(trip: TripState) -> Iterator[tuple[str, str, str]]:
    language, budget = trip.language_code, trip.budget
    comma, semicolon = pick(language, ", ", "、"), pick(language, "; ", "；")
    places = trip.destinations
    several = len(places) > 1 or trip.scope.id
    names = [place.name if trip.scope.id else place.full_name for place in places]
    route = [with_days(name, place, language) for name, place in zip(names, places, strict=True)] if several else names
    yield "Destinations", "目的地", " → ".join(route)
    yield "Within", "范围", trip.scope.name
    yield "From", "出发地", trip.origin.full_name
    yield "Length", "天数", wording.days(trip.days, language) if trip.days else ""
    yield "Dates", "日期", wording.date_range(trip.start_date, trip.end_date, language)
    yield "Party", "人数", wording.people(trip.people, language) if trip.people else ""
    total = budget.total and format_money(budget.total, budget.currency, language)
    yield "Budget", "预算", semicolon.join(filter(None, (total, basis(budget, language))))
    if budget.categories:
        yield "Money", "收支", balance(budget, language)
    # Limits that came in one clause share its words, which are told once, and as hard if either is.
    by_firmness = sorted(trip.constraints, key=lambda each: each.hard)
    limits = {wording.limit(each, language): each.hard for each in by_firmness}
    for hard, english, chinese in ((True, "Hard limits", "硬性限制"), (False, "Soft limits", "尽量满足")):
        texts = [text for text, is_hard in limits.items() if is_hard == hard]
        yield english, chinese, semicolon.join(texts)
    wishes = [(wording.wish(wish, language), wish.avoid) for wish in trip.preferences]
    venues = [(venue.name, venue.refused) for venue in trip.venues]
    yield "Likes", "偏好", comma.join(name for name, avoided in wishes if not avoided)
    yield "Must see", "想去", comma.join(name for name, avoided in venues if not avoided)
    yield "Avoid", "避开", comma.join(name for name, avoided in wishes + venues if avoided)
    yield "Key days", "关键日", semicolon.join(wording.key_day(day, language) for day in trip.key_days)
    yield "Notes", "备注", semicolon.join(note.text for note in trip.annotations.notes[-_LATEST_NOTES:])
    yield "Open conflicts", "待解决的冲突", pick(language, " ", "").join(conflict.text for conflict in trip.conflicts)
