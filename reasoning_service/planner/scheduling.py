"""Shares the sights out among the days of each stay."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, product
from math import inf, log1p

from reasoning_service.planner.days import MONDAY, SUNDAY, Day
from reasoning_service.planner.pace import hours_needed, is_long_day, strain
from reasoning_service.planner.places import base_of, is_evening_sight, namesake
from reasoning_service.planner.trip import Trip
from reasoning_service.planner.wishes import MODERATE, Wishes
from tripgraph.atlas.sights import OUTING_HOURS, Sight
from tripgraph.routes.distance import km_between

Schedule = dict[int, list[Sight]]  # by the day's number

_A_WALK_KM = 1
_HALF_A_DAY_HOURS = 3.5
_MOST_MUSEUM_HOURS = 4.5
_MUSEUM_RISK = {MONDAY: 3, SUNDAY: 1}  # the days on which museums most often close
_FIRST_FILL = 0.72  # of each day, which leaves room to trade sights between days
_LAST_RESORT = 30
_MOST_ROUNDS = 10
_MOST_DAYS_TRADED = 30


def schedule(trip: Trip) -> Schedule:
    planned: Schedule = {day.number: [] for day in trip.days}
    demands = [demand for demand in trip.demands if not trip.wishes.objection(demand.sight)]
    for demand in demands:
        if demand.day_is_possible:
            planned[demand.day].append(demand.sight)
    for place_id, days in groupby(trip.days, key=lambda day: day.place.id):
        used = [each for sights in planned.values() for each in sights]
        must_see = [d.sight for d in demands if d.base_id == place_id and d.sight not in used]
        stay, optional = _Stay(list(days), planned, trip.wishes), trip.unused_sights(place_id, used)
        # The place itself comes before any trip out of it, and then whatever is hardest to fit.
        must_see.sort(key=lambda each: (each != namesake(place_id), -each.hours))
        must_see += [each for each in optional if each == namesake(place_id)]
        stay.fill(must_see, [each for each in optional if each not in must_see])
        if not trip.is_seen(place_id, planned):
            stay.place_one_of(optional)
    return planned


def awkwardness(day: Day, sights: Sequence[Sight], wishes: Wishes) -> float:
    """What a travel agent would hold against a day. Squaring its load makes even days the cheapest."""
    if not sights:
        return 4.5 if day.is_whole else 0
    gaps = [km_between(a, b) for a, b in combinations(sights, 2)]
    hours = hours_needed(sights, max(gaps, default=0))
    cost = 0.35 * hours**2 / max(day.hours, 1) + day.is_whole * max(_HALF_A_DAY_HOURS - hours, 0)
    cost += 3 * sum(map(log1p, gaps)) / len(sights)
    cost -= 2.5 * min(sum(min(2 - 2 * km / _A_WALK_KM, 1) ** 2 for km in gaps if km < _A_WALK_KM), len(sights) - 1)
    evenings = sum(map(is_evening_sight, sights))
    cost += 0.7 * max(evenings - 1, 0) + (3 * evenings if day.departure else -0.3 * min(evenings, 1))
    museums = [each.hours for each in sights if "museum" in each.tags]
    cost += 0.8 * max(sum(museums) - _MOST_MUSEUM_HOURS, 0) + _MUSEUM_RISK.get(day.weekday, 0) * len(museums)
    if day.arrival:
        cost += 0.5 * sum("market" in each.tags and not is_evening_sight(each) for each in sights)
    if day.at_an_end:
        cost += 1.5 * sum(each.hours >= OUTING_HOURS for each in sights)
    if not day.is_whole:
        cost += _LAST_RESORT * is_long_day(day, sights, wishes)
        cost += 4 * sum(each.hours >= OUTING_HOURS for each in sights)
        base = base_of(day.place.id)
        cost += sum(
            0.4 * (s.effort >= MODERATE) + 0.4 * ("museum" in s.tags) + km_between(s, base) / 15 for s in sights
        )
    # Other things being equal, the best comes early, where bad weather still leaves a second chance.
    return cost + 0.06 * day.number * sum(map(wishes.worth, sights))


class _Stay:
    """The days in one place. It fills them in `planned`, around what is pinned there already."""

    def __init__(self, days: list[Day], planned: Schedule, wishes: Wishes) -> None:
        self._days, self._planned, self._wishes = days, planned, wishes
        self._pinned = {each.id for day in days for each in planned[day.number]}
        self._needed = set(self._pinned)
        self._costs: dict[tuple[int, frozenset[str]], float] = {}
        self._settled: set[tuple[object, ...]] = set()

    def fill(self, must_see: list[Sight], optional: list[Sight]) -> None:
        self._needed |= {each.id for each in must_see}
        for each in must_see:
            self._place(each)
        wanted = [each for each in optional if not self._wishes.is_niche(each)]
        for each in sorted(self._best_that_fit(wanted), key=lambda each: -each.hours):
            self._place(each)
        self._improve()
        for each in self._unplaced(wanted):
            if not self._top_up(each):
                self._displace(each)
        for each in self._unplaced(must_see):
            self._place(each)
        self._improve()
        for each in self._unplaced(wanted):
            self._top_up(each)
        for day in self._days:
            if day.is_whole and not self._planned[day.number]:
                self._planned[day.number] = [s for s in self._unplaced(optional) if self._cost(day, [s]) < inf][:1]

    def place_one_of(self, sights: list[Sight]) -> None:
        """Adds the first sight that fits any day, however awkwardly."""
        for each in self._unplaced(sights):
            if self._place(each):
                return

    def _best_that_fit(self, sights: list[Sight]) -> Iterator[Sight]:
        hours = sum(_FIRST_FILL * day.hours - hours_needed(self._planned[day.number], 0) for day in self._days)
        longest = _FIRST_FILL * max(day.hours for day in self._days)
        outings = (sum(day.is_whole for day in self._days) + 1) // 2
        for each in sights:
            is_outing, needed = each.hours >= OUTING_HOURS, min(each.hours, longest)
            if needed <= hours and outings >= is_outing:
                hours, outings = hours - needed, outings - is_outing
                yield each

    def _unplaced(self, sights: list[Sight]) -> list[Sight]:
        placed = {each.id for day in self._days for each in self._planned[day.number]}
        return [each for each in sights if each.id not in placed]

    def _cost(self, day: Day, sights: list[Sight]) -> float:
        """Infinite for a day that cannot be, unless the traveller pinned all of it."""
        if len(sights) > 1 and sum(s.hours for s in sights) > day.hours and not self._pinned:
            return inf
        ids = frozenset(each.id for each in sights)
        if (day.number, ids) not in self._costs:
            chosen = ids - self._pinned
            impossible = chosen and ((day.events and chosen - self._needed) or strain(day, sights, self._wishes))
            self._costs[day.number, ids] = inf if impossible else awkwardness(day, sights, self._wishes)
        return self._costs[day.number, ids]

    def _extra_cost(self, day: Day, sights: list[Sight]) -> float:
        return self._cost(day, sights) - self._cost(day, self._planned[day.number])

    def _top_up(self, sight: Sight) -> bool:
        """Adds a sight unless it is more of a detour than it is worth."""
        return self._place(sight, at_most=1.7 + 5 * self._wishes.worth(sight))

    def _place(self, sight: Sight, at_most: float = inf) -> bool:
        cost, number = min((self._extra_cost(d, [*self._planned[d.number], sight]), d.number) for d in self._days)
        if cost < at_most:
            self._planned[number].append(sight)
        return cost < at_most

    def _displace(self, sight: Sight) -> None:
        """Makes room for a sight by giving up ones that are worth less together."""
        worth = self._wishes.worth
        options = []
        for day in self._days:
            kept, lost = sorted(self._planned[day.number], key=lambda s: (s.id not in self._needed, -worth(s))), 0.0
            while kept and kept[-1].id not in self._needed and self._cost(day, [*kept, sight]) == inf:
                lost += worth(kept.pop())
            if 0 < lost < worth(sight) and self._cost(day, [*kept, sight]) < inf:
                options.append((lost, day.number, [*kept, sight]))
        if options:
            _, number, self._planned[number] = min(options, key=lambda option: option[:2])

    def _improve(self) -> None:
        """Trades sights between pairs of days for as long as that makes the stay better."""
        # On a very long stay, the later days stay empty whatever is traded.
        days = self._days[:_MOST_DAYS_TRADED]
        for _ in range(_MOST_ROUNDS):
            if not sum(self._trade(a, b) for a, b in combinations(days, 2)):
                return

    def _trade(self, first: Day, second: Day) -> bool:
        ours, theirs = self._planned[first.number], self._planned[second.number]
        pairing = (first.number, second.number, *(each.id for each in ours), "", *(each.id for each in theirs))
        if pairing in self._settled:
            return False
        now = self._cost(first, ours) + self._cost(second, theirs)
        for (give, we_keep), (take, they_keep) in product(self._splits(ours), self._splits(theirs)):
            cost = self._cost(first, we_keep + take)
            if cost < inf and cost + self._cost(second, they_keep + give) < now - 1e-6:
                self._planned[first.number], self._planned[second.number] = we_keep + take, they_keep + give
                return True
        self._settled.add(pairing)
        return False

    def _splits(self, sights: list[Sight]) -> list[tuple[list[Sight], list[Sight]]]:
        """What may leave a day, and what then stays: nothing, one sight, one with those a walk from it, or all."""
        movable = [each for each in sights if each.id not in self._pinned]
        walks = [[other for other in movable if km_between(each, other) < _A_WALK_KM] for each in movable]
        bundles = {frozenset(s.id for s in bundle): bundle for bundle in ([], *([s] for s in movable), *walks, movable)}
        return [(bundle, [each for each in sights if each.id not in ids]) for ids, bundle in bundles.items()]
