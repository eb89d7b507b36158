"""A state as the planner and the checker both read it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from reasoning_service.planner.days import FIXED_ITEMS, Day, lay_out_days
from reasoning_service.planner.places import km_to_reach, namesake, same_thing, sights_at, visit
from reasoning_service.planner.wishes import Objection, Wishes, folded_names
from tripgraph import atlas
from tripgraph.atlas.sights import Sight, sight, sights_in
from tripgraph.money import decimal_text
from tripgraph.routes import Route, route_of
from tripgraph.routes.day_trips import outing_at
from tripgraph.trip import in_force, pick
from tripgraph.v1.facts_pb2 import Money, Place
from tripgraph.v1.state_pb2 import TripState


@dataclass(frozen=True, slots=True)
class Demand:
    """A must-see, a day trip, a pinned item, or the sight that a named place is named for."""

    sight: Sight
    base_id: str  # the stop that it is seen from; empty where none is near enough
    day: int = 0  # the day that it is pinned to
    day_is_possible: bool = False
    day_trip_to: str = ""  # the named place that it stands for

    def name(self, language: str) -> str:
        """A day trip stands under the name of the city that it starts from, so it says where it goes."""
        name, town = self.sight.name(language), self.day_trip_to
        return name if town in name else pick(language, f"{name} ({town})", f"{name}（{town}）")


@dataclass(frozen=True)
class Trip:
    state: TripState  # without what is paused
    route: Route
    wishes: Wishes
    days: tuple[Day, ...]
    demands: tuple[Demand, ...]

    @classmethod
    def of(cls, whole_state: TripState) -> Self:
        state = in_force(whole_state)
        route, wishes = route_of(state), Wishes.of(state)
        days = tuple(lay_out_days(state, route, wishes))
        demands = _demands(state, route, days, wishes) if days else ()
        # To name a place is to ask for the sight that stands for it.
        wishes = replace(wishes, asked_for=wishes.asked_for | {d.sight.id for d in demands if not d.day})
        return cls(state, route, wishes, days, demands)

    @property
    def language(self) -> str:
        return self.state.language_code

    @property
    def seen_on_key_days(self) -> set[str]:
        """The venues of the key days, as `same_thing` names them."""
        return {same_thing(venue) for event in self.state.key_days if (venue := sight(event.venue_id))}

    def is_seen(self, place_id: str, planned: Mapping[int, Sequence[Sight]]) -> bool:
        """Whether a stop has a key day or a sight of its own: a day trip from it is time spent elsewhere."""
        away = {demand.sight.id for demand in self.demands if demand.day_trip_to}
        sights = (each for sights in planned.values() for each in sights if each.id not in away)
        has_event = any(day.events for day in self.days if day.place.id == place_id)
        return has_event or any(each.place_id == place_id or each in sights_at(place_id) for each in sights)

    def unused_sights(self, place_id: str, used: Iterable[Sight]) -> list[Sight]:
        """What the planner may still choose at a place, most worthwhile first."""
        taken = {same_thing(each) for each in used} | self.seen_on_key_days
        taken |= {same_thing(d.sight) for d in self.demands if not self.wishes.objection(d.sight)}
        # An item of the traveller's own may be one of the atlas's under another id.
        own = {atlas.fold(d.sight.name_en) for d in self.demands if d.base_id == place_id and not sight(d.sight.id)}
        taken |= {same_thing(each) for each in sights_at(place_id) if own and own & folded_names(each)}
        free = []
        for each in sorted(sights_at(place_id), key=self.wishes.worth, reverse=True):
            if same_thing(each) not in taken and not self.wishes.objection(each):
                taken.add(same_thing(each))
                free.append(each)
        return free

    def daily_allowance(self) -> Money | None:
        """Rounded down to whole units, so that the days never add up to more than there is."""
        budget = self.state.budget
        if not (budget.available and self.days):
            return None
        return Money(
            amount=decimal_text(Decimal(int(Decimal(budget.available)) // len(self.days))), currency=budget.currency
        )


def _demands(state: TripState, route: Route, days: tuple[Day, ...], wishes: Wishes) -> tuple[Demand, ...]:
    bases = list(dict.fromkeys(day.place.id for day in days))
    day_trips = (_day_trip(place, bases, wishes) for place in state.destinations if place.id in route.day_trips)
    named = (place.id for place in state.destinations if place.id in bases)
    namesakes = (Demand(each, id) for id in named if (each := namesake(id)))
    demands = {demand.sight.id: demand for demand in (*namesakes, *day_trips)}
    for venue in state.venues:
        base_id = _base_for(venue.id, venue.place_id, bases)
        demands[venue.id] = Demand(visit(venue.id, venue.name, base_id), base_id)
    for pin in state.annotations.pins:
        name = pin.name or (demands[pin.item_id].sight.name_en if pin.item_id in demands else "")
        if pin.item_id.startswith(FIXED_ITEMS) or not (name or atlas.load().get(pin.item_id)):
            continue
        day = days[pin.day - 1] if 0 < pin.day <= len(days) else None
        that_day = _base_for(pin.item_id, pin.place_id, _bases_on(day)) if day else ""
        # A pin in a city that has left the trip is set aside, and returns with it.
        if base_id := that_day or _base_for(pin.item_id, pin.place_id, bases):
            demands[pin.item_id] = Demand(visit(pin.item_id, name, base_id), base_id, pin.day, bool(that_day))
    held_there = {event.venue_id for event in state.key_days}
    return tuple(
        demand
        for id, demand in demands.items()
        if (id not in held_there or demand.day) and wishes.objection(demand.sight) is not Objection.REFUSED
    )


def _day_trip(place: Place, bases: list[str], wishes: Wishes) -> Demand:
    """A day trip is to a place's best sight for this traveller, or to the place itself where none is known."""
    outing = outing_at(place.id)
    by_worth = [outing] if outing else sorted(sights_in(place.id), key=wishes.worth, reverse=True)
    suitable = [each for each in by_worth if not wishes.objection(each)] or by_worth
    item_id = suitable[0].id if suitable else place.id
    base_id = _base_for(item_id, place.id, bases)
    return Demand(visit(item_id, place.name, base_id), base_id, day_trip_to=place.name)


def _bases_on(day: Day) -> list[str]:
    """On the day of a move, the morning may still be spent in the last city."""
    return [day.place.id, day.arrival.start.id] if day.arrival and day.number > 1 else [day.place.id]


def _base_for(item_id: str, place_id: str, bases: list[str]) -> str:
    target = item_id if atlas.load().get(item_id) else place_id
    if not target:
        return bases[0]
    reachable = {base: km for base in bases if (km := km_to_reach(base, target)) is not None}
    # A venue that is only known to be somewhere in Italy is seen from the first city there.
    within = (base for base in bases if atlas.load().contains(target, base))
    return next(within, "") or min(reachable, key=reachable.__getitem__, default="")
