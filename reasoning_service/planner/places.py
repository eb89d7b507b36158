"""What can be seen from a place."""

from dataclasses import dataclass, replace
from functools import lru_cache

from tripgraph import atlas
from tripgraph.atlas.sights import OUTING_HOURS, Sight, all_sights, sight, sights_in
from tripgraph.routes.distance import km_between, km_between_places
from tripgraph.routes.stays import known_stays

DAY_TRIP_KM = 150
_AROUND_KM = 15
_IN_TOWN_KM = 30
_ROAD_KMH = 60
_GUESSED_HOURS = 2
_OF_AN_OLD_TOWER = ("history", "old_town")


@dataclass(frozen=True, slots=True)
class Point:
    latitude: float = 0
    longitude: float = 0


@lru_cache(maxsize=1024)
def sights_at(place_id: str) -> tuple[Sight, ...]:
    """A place's own sights, best first. A town without any has those around it, as Ubud has some of Bali's."""
    entry = atlas.load().get(place_id)
    if sights_in(place_id) or entry is None or entry.kind not in ("city", "scenic", "island"):
        return sights_in(place_id)
    return tuple(sorted((s for s in all_sights() if km_between(s, entry) <= _AROUND_KM), key=lambda s: s.rank))


def namesake(place_id: str) -> Sight | None:
    """The outing that a place is named for and travelled to for, as Huangshan is for its mountain."""
    entry, best = atlas.load().get(place_id), next(iter(sights_at(place_id)), None)
    return best if entry and best and best.hours >= OUTING_HOURS and best.name_zh.startswith(entry.name_zh) else None


@lru_cache(maxsize=1024)
def base_of(place_id: str) -> Point:
    """Where visitors stay: amid the sights, which need not be where the town hall is."""
    sights = sights_at(place_id)
    middle = min(sights, key=lambda a: sum(km_between(a, b) for b in sights), default=None)
    located = middle or atlas.load().get(place_id)
    return Point(located.latitude, located.longitude) if located else Point()


def km_to_reach(base_id: str, target_id: str) -> float | None:
    """How far a venue or a town is from a base, or None where it is more than a day trip away."""
    if target_id == base_id or any(each.id == target_id for each in sights_at(base_id)):
        return 0
    km = km_between_places(base_id, target_id)
    if km is not None and km <= DAY_TRIP_KM:
        return km
    # A country that is not toured city by city may hold the target anywhere.
    return 0 if base_id not in known_stays() and atlas.load().contains(base_id, target_id) else None


def visit(item_id: str, name: str, base_id: str) -> Sight:
    """Anything that a traveller or a model named, as a sight seen from a base. Effort 0 is unknown."""
    known = sight(item_id)
    if known is None:
        entry = atlas.load().get(item_id)
        where = entry or base_of(base_id)
        names = (entry.name_en, entry.name_zh) if entry else (name, name)
        known = Sight(item_id, base_id, *names, (), where.latitude, where.longitude, frozenset(), _GUESSED_HOURS, 0, 0)
    km = km_to_reach(base_id, item_id) or 0
    if km > _IN_TOWN_KM:
        return replace(known, hours=max(known.hours + round(2 * km / _ROAD_KMH), OUTING_HOURS))
    return known


def is_evening_sight(each: Sight) -> bool:
    return "nightlife" in each.tags and each.hours < OUTING_HOURS


def same_thing(each: Sight) -> str:
    """A key that two rows share where seeing one is seeing the other: stretches of the Wall, or towers with a view."""
    if each.name_en.endswith(("Tower", "Skytree")) and "view" in each.tags and each.tags.isdisjoint(_OF_AN_OLD_TOWER):
        return f"{each.place_id}/observation-deck"
    return f"{each.place_id}/great-wall" if each.name_en.endswith("Great Wall") else each.id
