"""A state as facts by graph key. Changes are the difference between two such readings, and locks guard them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from slot_service.money import budget, rates, receipts
from slot_service.money.book import number
from tripgraph import keys, wording
from tripgraph.atlas import WELL_KNOWN, Atlas
from tripgraph.money import currency_name, format_money
from tripgraph.trip import pick
from tripgraph.v1.annotations_pb2 import Pin
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.state_pb2 import TripState

CURRENCY_KEY = "slot:default_currency"

_RIVAL_FAME = 0.45
NOUNS = {
    keys.GOAL: ("the trip's goal", "旅行目标"),
    keys.ORIGIN: ("the origin", "出发地"),
    keys.DESTINATIONS: ("the list of destinations", "目的地"),
    keys.DURATION: ("the length", "总天数"),
    keys.DATES: ("the dates", "日期"),
    keys.PEOPLE: ("the head count", "人数"),
    keys.BUDGET: ("the budget", "预算"),
    keys.SPENT: ("what is spent", "已花金额"),
    keys.PENDING: ("what is pending", "待付金额"),
    keys.REMAINING: ("what is left", "剩余金额"),
}


class Fact(NamedTuple):
    """`phrase` tells of the value and `gone` of its removal. A change of `detail` is a change too."""

    value: str
    phrase: str
    gone: str
    detail: object = None


Facts = Iterator[tuple[str, Fact]]


def pin_key(pin: Pin) -> str:
    return f"pin:{pin.item_id}"


def clear_name(atlas: Atlas, place: Place) -> str:
    """A place's name, in full where it is little known or has a namesake that a traveller might mean."""
    entry = atlas.get(place.id)
    if entry is None:
        return place.name
    namesakes = atlas.named(place.said) or atlas.named(place.name)
    rivals = (other for other in namesakes if other.id != entry.id and other.fame >= _RIVAL_FAME)
    elsewhere = any(not (atlas.contains(other.id, entry.id) or atlas.contains(entry.id, other.id)) for other in rivals)
    if not elsewhere and entry.fame >= WELL_KNOWN:
        return place.name
    # In Chinese, a province says enough.
    within_china = place.full_name.removeprefix("中国")
    return within_china if len(within_china) > len(place.name) else place.full_name


class Reader:
    """Reads one state, a section at a time."""

    def __init__(self, state: TripState, atlas: Atlas) -> None:
        self.state, self.atlas, self.language = state, atlas, state.language_code

    def say(self, english: str, chinese: str) -> str:
        return pick(self.language, english, chinese)

    def dropped(self, name: str) -> str:
        return self.say(f"dropped {name}", f"去掉{name}")

    def places(self) -> Facts:
        state, say = self.state, self.say
        for place in state.destinations:
            name = clear_name(self.atlas, place)
            phrase = say(f"going to {name}", f"去{name}")
            yield keys.destination(place.id), Fact(place.name, phrase, self.dropped(place.name))
            if place.days:
                days = wording.days(place.days, self.language)
                gone = say(f"days in {place.name} left open", f"{place.name}的天数待定")
                yield keys.stay(place.id), Fact(days, say(f"{days} in {place.name}", f"{place.name}{days}"), gone)
        if route := " → ".join(place.name for place in state.destinations):
            yield keys.DESTINATIONS, Fact(route, say(f"in the order {route}", f"顺序为{route}"), "")
        if area := state.scope.name:
            gone = say(f"no longer limited to {area}", f"不再限于{area}")
            yield keys.SCOPE, Fact(area, say(f"within {area}", f"范围是{area}"), gone, state.scope.id)

    def origin(self) -> Facts:
        if (origin := self.state.origin).id:
            name = clear_name(self.atlas, origin)
            phrase, gone = self.say(f"leaving from {name}", f"从{name}出发"), self.say("no origin", "出发地待定")
            yield keys.ORIGIN, Fact(origin.name, phrase, gone, origin.id)

    def time_and_party(self) -> Facts:
        state, say = self.state, self.say
        if state.days:
            days = wording.days(state.days, self.language)
            phrase = say(f"{days} in all" if len(state.destinations) > 1 or state.scope.id else days, f"共{days}")
            yield keys.DURATION, Fact(days, phrase, say("length left open", "天数待定"))
        if dates := wording.date_range(state.start_date, state.end_date, self.language):
            phrase = dates.replace("from", "starting", 1)
            yield keys.DATES, Fact(dates, phrase, say("dates left open", "日期待定"))
        if state.people:
            people = wording.people(state.people, self.language)
            yield keys.PEOPLE, Fact(people, people, say("head count left open", "人数待定"))

    def money(self) -> Facts:
        totals, say = self.state.budget, self.say

        def shown(amount: str) -> str:
            return format_money(amount, totals.currency, self.language)

        if totals.total or totals.each:
            basis = budget.basis(totals, self.language)
            value = shown(totals.total) if totals.total else basis
            full = say(f"{value} ({basis})", f"{value}（{basis}）") if totals.total and basis else value
            yield (
                keys.BUDGET,
                Fact(value, say(f"a budget of {full}", f"预算{full}"), say("no budget", "不设预算"), basis),
            )
        if count := self.state.memory.spending_entries:
            spent = shown(totals.spent)
            yield (
                keys.SPENT,
                Fact(spent, say(f"{spent} spent", f"已花{spent}"), say("nothing spent", "没有支出"), count),
            )
        if held := [entry.id for entry in totals.pending_entries]:
            pending = shown(totals.pending) if number(totals.pending) else say("an unknown amount", "金额未定")
            phrase, gone = say(f"{pending} pending", f"待付{pending}"), say("nothing pending", "没有待付")
            yield keys.PENDING, Fact(pending, phrase, gone, held)
        if totals.total:
            left = shown(totals.remaining)
            yield keys.REMAINING, Fact(left, say(f"{left} left", f"还剩{left}"), say("no balance", "没有余额"))

    def exchange(self) -> Facts:
        memory, say = self.state.memory, self.say
        for rate in memory.rates:
            value = receipts.exchange(rate, self.language)
            fact = Fact(value, say(f"using {value}", f"汇率按{value}"), self.dropped(value), rate.value)
            yield rates.key(*sorted((rate.from_currency, rate.to_currency))), fact
        if memory.default_currency:
            name = currency_name(memory.default_currency, self.language)
            phrase = say(f"amounts with no currency are in {name}", f"没说币种的金额按{name}算")
            yield CURRENCY_KEY, Fact(name, phrase, say("no default currency", "不再默认币种"))

    def limits(self) -> Facts:
        say = self.say
        for limit in self.state.constraints:
            words = wording.limit(limit, self.language)
            phrase = limiting([words], self.language, hard=limit.hard)
            gone = say(f'lifted "{words}"', f"取消限制“{words}”")
            detail = (limit.hard, limit.cap.amount, limit.cap.currency, limit.cap_per, list(limit.concerns))
            yield keys.constraint(limit), Fact(words, phrase, gone, detail)

    def wishes(self) -> Facts:
        say = self.say
        for wish in self.state.preferences:
            name = wording.wish(wish, self.language)
            phrase = say(f"avoiding {name}", f"避开{name}") if wish.avoid else liking([name], self.language)
            yield keys.preference(wish), Fact(name, phrase, self.dropped(name), (wish.avoid, wish.strenuous, wish.text))
        for venue in self.state.venues:
            name = venue.name
            phrase = say(f"skipping {name}", f"不去{name}") if venue.refused else visiting([name], self.language)
            yield keys.venue(venue), Fact(name, phrase, self.dropped(name), (venue.refused, venue.place_id))
        for day in self.state.key_days:
            name = wording.key_day(day, self.language)
            phrase = say(f"a key day: {name}", f"关键日：{name}")
            yield keys.key_day(day), Fact(name, phrase, self.dropped(name), (day.day, day.place_id, day.venue_id))

    def notes(self) -> Facts:
        for note in self.state.annotations.notes:
            phrase = self.say(f'the note "{note.text}"', f"备注“{note.text}”")
            yield note.key, Fact(note.text, phrase, self.dropped(phrase), (note.type, note.importance, note.confidence))

    def conflicts(self) -> Facts:
        for conflict in self.state.conflicts:
            gone = self.say("that conflict is settled", "这个冲突已解决")
            yield keys.conflict(conflict.id), Fact(conflict.text, conflict.text, gone)

    def marks(self) -> Facts:
        """Locks, pauses, edges and pins. They are no nodes of the graph, so their keys have prefixes of their own."""
        marks, say = self.state.annotations, self.say
        marked = marks.locked_keys or marks.paused_keys or marks.links
        known = of_trip(self.state, self.atlas) if marked else {}

        def name_of(key: str) -> str:
            return called(key, known.get(key), self.language)

        for key in marks.locked_keys:
            name = name_of(key)
            yield f"lock:{key}", Fact(key, say(f"locked {name}", f"锁定{name}"), say(f"unlocked {name}", f"解锁{name}"))
        for key in marks.paused_keys:
            name = name_of(key)
            yield f"pause:{key}", Fact(key, say(f"paused {name}", f"暂停{name}"), say(f"resumed {name}", f"恢复{name}"))
        for link in marks.links:
            ends, ids = (
                f"{name_of(link.source_key)} → {name_of(link.target_key)}",
                f"{link.source_key}>{link.target_key}",
            )
            phrase = say(f"cut the edge {ends}", f"断开{ends}") if link.cut else say(f"linked {ends}", f"连接{ends}")
            gone = say(f"reset the edge {ends}", f"还原连线{ends}")
            yield f"link:{ids}", Fact(ids, phrase, gone, (link.type, link.cut, link.confidence))
        for pin in marks.pins:
            yield pin_key(pin), self._pin(pin)

    def _pin(self, pin: Pin) -> Fact:
        entry, say = self.atlas.get(pin.item_id), self.say
        name = entry.name(self.language) if entry else pin.name or pin.item_id
        phrase = say(f"pinned {name}", f"固定{name}")
        if pin.dropped:
            phrase = say(f"left {name} out of the itinerary", f"行程里不排{name}")
        elif pin.day:
            day = wording.day_of_trip(pin.day, self.language)
            phrase = say(f"pinned {name} to {day}", f"{name}固定在{day}")
        gone = say(f"unpinned {name}", f"不再固定{name}")
        return Fact(name, phrase, gone, (pin.day, pin.dropped, pin.place_id))


def liking(names: Sequence[str], language: str) -> str:
    if language != "zh" and len(names) > 1 and any(" and " in name for name in names):
        return f"keen on {', '.join(names[:-1])}, and {names[-1]}"
    return pick(language, "keen on ", "偏好") + wording.listed(names, language)


def visiting(names: Sequence[str], language: str) -> str:
    return pick(language, "visiting ", "想去") + wording.listed(names, language)


def limiting(words: Sequence[str], language: str, *, hard: bool) -> str:
    quoted = wording.listed([pick(language, f'"{each}"', f"“{each}”") for each in words], language)
    firmness = "hard" if hard else "soft"
    english = f"{quoted} as {firmness} limits" if len(words) > 1 else f"{quoted} as a {firmness} limit"
    return pick(language, english, ("硬性限制" if hard else "尽量照顾") + quoted)


def called(key: str, fact: Fact | None, language: str) -> str:
    """What to call a fact when speaking about it, as in "locked the budget"."""
    if key in NOUNS or fact is None:
        return pick(language, *NOUNS.get(key, NOUNS[keys.GOAL]))
    return fact.phrase if key.startswith(keys.stay("")) else fact.value


# Each section with the fields that it reads, so that one whose fields are untouched need not be read.
SECTIONS: tuple[tuple[Callable[[Reader], Facts], tuple[str, ...]], ...] = (
    (Reader.places, ("destinations", "scope")),
    (Reader.origin, ("origin",)),
    (Reader.time_and_party, ("days", "start_date", "end_date", "people")),
    (Reader.money, ("budget", "memory.spending_entries")),
    (Reader.exchange, ("memory.rates", "memory.default_currency")),
    (Reader.limits, ("constraints",)),
    (Reader.wishes, ("preferences", "venues", "key_days")),
    (Reader.notes, ("annotations.notes",)),
    (Reader.conflicts, ("conflicts",)),
    (Reader.marks, ("annotations",)),
)


def of_trip(state: TripState, atlas: Atlas) -> dict[str, Fact]:
    """Everything that can be locked, paused or linked."""
    reader = Reader(state, atlas)
    return {key: fact for section, _ in SECTIONS if section is not Reader.marks for key, fact in section(reader)}


def differ(old: Fact | None, new: Fact | None) -> bool:
    if old is None or new is None:
        return old is not new
    return (old.value, old.detail) != (new.value, new.detail)
