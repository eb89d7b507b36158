"""Takes a model's days into the rules' plan, as far as the checker allows."""

import re
from collections.abc import Mapping

from reasoning_service.planner.checker import check, sights_of
from reasoning_service.planner.days import Day
from reasoning_service.planner.model_days import ProposedDay, ProposedSight, refused_names
from reasoning_service.planner.pace import strain
from reasoning_service.planner.places import km_to_reach, same_thing, sights_at, visit
from reasoning_service.planner.trip import Trip
from reasoning_service.planner.wishes import folded_names
from reasoning_service.planner.writing import write_day
from tripgraph import atlas
from tripgraph.atlas import fold
from tripgraph.atlas.sights import Sight, sight
from tripgraph.trip import pick
from tripgraph.v1.itinerary_pb2 import Itinerary, ItineraryDay

_LONGEST_NAME, _LONGEST_TIP = 80, 240
_SHORTEST_TELLING_NAME = 4  # in bytes, so that two Chinese characters count
_PRICE_OR_TIME = re.compile(r"\d|[$€£¥]|https?:")


def with_model_days(trip: Trip, by_rule: Itinerary, proposals: Mapping[int, ProposedDay]) -> Itinerary:
    """Each day is repaired, and then kept only if the whole plan breaks no rule that it kept before."""
    itinerary = Itinerary()
    itinerary.CopyFrom(by_rule)
    unavoidable = set(check(by_rule, trip))
    for number, proposal in sorted(proposals.items()):
        if written := _repaired(trip, trip.days[number - 1], proposal, itinerary):
            itinerary.days[number - 1].CopyFrom(written)
            if not unavoidable.issuperset(check(itinerary, trip)):
                itinerary.days[number - 1].CopyFrom(by_rule.days[number - 1])
    return itinerary


def _repaired(trip: Trip, day: Day, proposal: ProposedDay, itinerary: Itinerary) -> ItineraryDay | None:
    """What must be there, and then as much of the proposal as is allowed and fits. None if none of it is."""
    demanded = {demand.sight.id for demand in trip.demands}
    kept = [each for each in sights_of(itinerary.days[day.number - 1], trip) if each.id in demanded]
    others = [each for other in itinerary.days if other.day != day.number for each in sights_of(other, trip)]
    taken = {same_thing(each) for each in (*kept, *others)} | trip.seen_on_key_days
    proposed = [each for named in proposal.sights if (each := _resolved(trip, day, named))]
    for each in proposed:
        if (
            same_thing(each) not in taken
            and not trip.wishes.objection(each)
            and not strain(day, [*kept, each], trip.wishes)
        ):
            kept.append(each)
            taken.add(same_thing(each))
    order = list(dict.fromkeys(each.id for each in proposed))
    if not any(each.id in order for each in kept):
        return None
    kept.sort(key=lambda each: order.index(each.id) if each.id in order else -1)
    written = write_day(trip, day, kept)
    written.by_model = True
    # A tip for a day that had to be mended may speak of what was taken out.
    if [each.id for each in kept] == order and len(order) == len(proposal.sights) and _is_safe_tip(trip, proposal.tip):
        written.note = pick(trip.language, " ", "").join(filter(None, [written.note, _one_line(proposal.tip)]))
    return written


def _resolved(trip: Trip, day: Day, named: ProposedSight) -> Sight | None:
    """The sight that a name means, one that the atlas lacks, or None for what can't be on this day."""
    name = _one_line(named.name)
    key = fold(name)
    if not 1 < len(name) <= _LONGEST_NAME or any(_holds(key, fold(refused)) for refused in refused_names(trip)):
        return None
    nearby = [*(demand.sight for demand in trip.demands), *sights_at(day.place.id)]
    # "Sunset at the Colosseum" is the Colosseum, and must not slip past its refusal or be seen twice.
    for matches in (str.__eq__, _holds):
        if known := next((s for s in nearby if any(matches(key, each) for each in folded_names(s))), None):
            return known
    for entry in atlas.load().named(name)[:1]:
        if entry.id == day.place.id or km_to_reach(day.place.id, entry.id) is None:
            if entry.fame >= atlas.WELL_KNOWN or entry.id == day.place.id or sight(entry.id):
                return None
        elif entry.kind == "venue":
            return visit(entry.id, name, day.place.id)
    if named.strenuous and trip.wishes.easy_only:
        return None
    return visit(f"unverified/{key}", name, day.place.id)


def _holds(text: str, name: str) -> bool:
    return text == name or (len(name.encode()) >= _SHORTEST_TELLING_NAME and name in text)


def _is_safe_tip(trip: Trip, tip: str) -> bool:
    """A tip may hold no figure, which nobody has checked, and may not send the traveller where they won't go."""
    mentioned = (sight(match.entries[0].id) for match in atlas.load().find(tip))
    return not (
        len(tip) > _LONGEST_TIP
        or _PRICE_OR_TIME.search(tip)
        or any(each and trip.wishes.objection(each) for each in mentioned)
        or any(_holds(fold(tip), fold(name)) for name in refused_names(trip))
    )


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
