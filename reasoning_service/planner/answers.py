"""Answers to a traveller's questions that need no model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from reasoning_service.planner.guides import Passage
from reasoning_service.planner.guides.terms import is_practical
from reasoning_service.planner.places import same_thing, sights_at
from reasoning_service.planner.wishes import MODERATE, Objection, Wishes, is_strenuous
from reasoning_service.planner.writing import tag_names
from tripgraph import atlas, wording
from tripgraph.atlas import fold
from tripgraph.atlas.sights import Sight, sight
from tripgraph.money import format_money
from tripgraph.routes.stays import is_area, stays_within
from tripgraph.trip import pick
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_TRAVEL, Itinerary, ItineraryDay
from tripgraph.v1.planner_service_pb2 import AnswerInquiryResponse, Citation
from tripgraph.v1.signal_pb2 import Inquiry
from tripgraph.v1.state_pb2 import TripState

_MOST_SIGHTS = 6
_MOST_GUIDES = 3
_MOST_CITIES, _SIGHTS_A_CITY = 5, 3
_MOST_DAYS_IN_CHAT = 21


def place_asked_about(state: TripState, inquiry: Inquiry) -> Place:
    """The place that the question names, else the focus. A sight stands for its destination."""
    known = (inquiry.place, state.focus, *state.destinations[-1:], state.scope)
    place = next((place for place in known if place.id), Place())
    entry = atlas.load().get(place.id)
    if entry and entry.kind == "venue":
        entry = atlas.load().get(entry.parent_id)
    return Place(id=entry.id, name=entry.name(state.language_code)) if entry else place


def sights_answer(
    state: TripState, place: Place, tags: frozenset[str], guides: Sequence[Passage]
) -> AnswerInquiryResponse:
    language = state.language_code
    if not place.id:
        text = pick(language, "That depends on where you go.", "这要看你去哪里。")
        return AnswerInquiryResponse(text=text)
    # To ask for museums is to want them now, whatever was said before.
    wishes = Wishes.of(state)
    wishes = replace(wishes, disliked=wishes.disliked - tags)
    guides = [passage for passage in guides if _suits(passage, wishes) and not is_practical(passage.title)]
    tour = is_area(place.id)
    lines = list(_area_lines(place, tags, wishes, language) if tour else _town_lines(place, tags, wishes, language))
    sources = [Citation(collection="atlas", title=place.name, place_id=place.id)] if lines else []
    themes = wording.listed(tag_names(tags, language), language)
    if lines:
        opening = pick(language, f"Worth seeing in {place.name}", f"{place.name}值得去的地方")
        lines.insert(
            0, opening + pick(language, f" ({themes}):" if themes else ":", f"（{themes}）：" if themes else "：")
        )
    elif not guides:
        lines = [_nothing_known(place, themes, language)]
    lines += _left_out(place, tags, wishes, language)
    from_guides = guides_answer(guides, language)
    return AnswerInquiryResponse(
        text="\n".join([*lines, from_guides.text]).strip(), sources=[*sources, *from_guides.sources]
    )


def guides_answer(guides: Sequence[Passage], language: str) -> AnswerInquiryResponse:
    guides = guides[:_MOST_GUIDES]
    lines = [
        pick(language, f"• {p.title}: {p.excerpt} ({p.collection})", f"• {p.title}：{p.excerpt}（{p.collection}）")
        for p in guides
    ]
    opening = [pick(language, "From your guides:", "你的攻略里写道：")] if guides else []
    return AnswerInquiryResponse(text="\n".join(opening + lines), sources=[passage.citation() for passage in guides])


def itinerary_answer(itinerary: Itinerary, state: TripState) -> AnswerInquiryResponse:
    language = state.language_code
    if not itinerary.days:
        return AnswerInquiryResponse(
            text=pick(language, "A plan needs a destination first.", "先定下目的地，才能排行程。")
        )
    lines = [_day_line(day, language) for day in itinerary.days[:_MOST_DAYS_IN_CHAT]]
    if more := len(itinerary.days) - len(lines):
        lines.append(
            pick(language, f"The itinerary has the other {wording.days(more, language)}.", f"其余{more}天见完整行程。")
        )
    unknown = dict.fromkeys(day.place_name for day in itinerary.days if not sights_at(day.place_id))
    if names := wording.listed(list(unknown), language):
        lines.append(
            pick(
                language,
                f"I know no sights in {names}, so that time is left open.",
                f"我没有{names}的景点资料，时间先留空。",
            )
        )
    if itinerary.HasField("proposal"):
        lines.insert(0, pick(language, f"Assuming {itinerary.proposal.text}:", f"暂按{itinerary.proposal.text}安排："))
    if Decimal(itinerary.daily_allowance.amount or 0):
        amount = format_money(itinerary.daily_allowance.amount, itinerary.daily_allowance.currency, language)
        lines.append(pick(language, f"That leaves {amount} a day to spend.", f"每天可用{amount}。"))
    return AnswerInquiryResponse(text="\n".join([*lines, *(problem.text for problem in itinerary.problems)]))


def suitable_sights(place_id: str, tags: frozenset[str], wishes: Wishes) -> list[Sight]:
    """A place's sights with any of the tags, best first, and without what the traveller can't or won't see."""
    best: dict[str, Sight] = {}
    for each in sorted(sights_at(place_id), key=wishes.worth, reverse=True):
        if (not tags or tags & each.tags) and not wishes.objection(each):
            best.setdefault(same_thing(each), each)
    return list(best.values())


def _suits(passage: Passage, wishes: Wishes) -> bool:
    titled = (sight(match.entries[0].id) for match in atlas.load().find(passage.title))
    return fold(passage.title) not in wishes.refused and not any(each and wishes.objection(each) for each in titled)


def _town_lines(place: Place, tags: frozenset[str], wishes: Wishes, language: str) -> Iterator[str]:
    for each in suitable_sights(place.id, tags, wishes)[:_MOST_SIGHTS]:
        themes = pick(language, ", ", "、").join(tag_names(each.tags, language))
        effort = ("", "")
        if is_strenuous(each):
            effort = ("; strenuous", "，较费体力")
        elif wishes.easy_only and each.effort == MODERATE:
            effort = ("; much walking or some stairs", "，步行较多或有台阶")
        yield pick(
            language,
            f"• {each.name_en}: {themes}; about {each.hours:g} h{effort[0]}",
            f"• {each.name_zh}：{themes}，约{each.hours:g}小时{effort[1]}",
        )


def _area_lines(area: Place, tags: frozenset[str], wishes: Wishes, language: str) -> list[str]:
    lines = []
    for stay in sorted(stays_within(area.id), key=lambda stay: -stay.appeal):
        names = [each.name(language) for each in suitable_sights(stay.place_id, tags, wishes)[:_SIGHTS_A_CITY]]
        if names and (city := atlas.load().get(stay.place_id)):
            lines.append(f"• {city.name(language)}{pick(language, ': ', '：')}{wording.listed(names, language)}")
    return lines[:_MOST_CITIES]


def _left_out(place: Place, tags: frozenset[str], wishes: Wishes, language: str) -> list[str]:
    asked = [each for each in sights_at(place.id) if not tags or tags & each.tags][:_MOST_SIGHTS]
    names = wording.listed([s.name(language) for s in asked if wishes.objection(s) is Objection.STRENUOUS], language)
    return [pick(language, f"Left out as too strenuous: {names}.", f"因太费体力而没有列出：{names}。")] if names else []


def _nothing_known(place: Place, themes: str, language: str) -> str:
    if sights_at(place.id) or (themes and is_area(place.id)):
        return pick(
            language,
            f"I know of nothing in {place.name}{f' for {themes}' if themes else ''} that suits this trip.",
            f"我的资料里，{place.name}没有适合这次行程的{themes and f'{themes}类'}景点。",
        )
    return pick(
        language,
        f"I know no sights in {place.name}. Import a guide as a collection named “guides”, and I'll use it.",
        f"我没有{place.name}的景点资料。把攻略导入为名叫“攻略”的集合，我就能据此回答。",
    )


def _day_line(day: ItineraryDay, language: str) -> str:
    when = wording.day_of_trip(day.day, language).capitalize()
    if day.date:
        when += pick(language, ", ", " ") + wording.calendar_date(day.date, language, year=False, weekday=True)
    where = "" if any(item.kind == ITEM_KIND_TRAVEL for item in day.items) else day.place_name
    # "上海 → 北京、天坛" would read as a journey to both.
    runs = groupby(day.items, lambda item: item.kind == ITEM_KIND_TRAVEL and item.id)
    parts = (pick(language, "; ", "、").join(item.name for item in run) for _, run in runs)
    what = pick(language, "; ", "；").join(parts) or pick(language, "open", "留空")
    return pick(language, f"{when}{where and f', {where}'}: {what}", f"{when}{where and f' {where}'}：{what}")
