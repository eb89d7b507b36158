"""How much one day can hold."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations

from reasoning_service.planner.days import Day
from reasoning_service.planner.places import base_of
from reasoning_service.planner.wishes import MODERATE, STRENUOUS, Wishes
from tripgraph.atlas.sights import OUTING_HOURS, Sight
from tripgraph.routes.distance import km_between

_WIDEST_DAY_KM = 25
_AROUND_AN_OUTING_KM = 6
_HOURS_BETWEEN_SIGHTS = 0.25
_TOWN_KMH = 20
_LONGEST_DAY_HOURS = 10.5  # of a journey and a must-see together
_HOURS_ON_FOOT_WITH_A_LIMIT = 3.5


class Strain(StrEnum):
    """Why sights make no day together."""

    OVERFULL = "overfull"
    SCATTERED = "scattered"


def width_km(sights: Sequence[Sight]) -> float:
    return max((km_between(a, b) for a, b in combinations(sights, 2)), default=0)


def hours_needed(sights: Sequence[Sight], width: float) -> float:
    return sum(s.hours for s in sights) + _HOURS_BETWEEN_SIGHTS * max(len(sights) - 1, 0) + width / _TOWN_KMH


def strain(day: Day, sights: Sequence[Sight], wishes: Wishes) -> Strain | None:
    """What is wrong with seeing these sights on this day, if anything."""
    return None if is_long_day(day, sights, wishes) else _usual_strain(day, sights, wishes)


def is_long_day(day: Day, sights: Sequence[Sight], wishes: Wishes) -> bool:
    """Whether this is one must-see that a travel day holds only with an early start."""
    if len(sights) != 1 or sights[0].id not in wishes.asked_for or not (day.journeys and day.hours):
        return False
    if day.events or day.first_at_altitude or wishes.gentle:
        return False
    hours = sights[0].hours + sum(journey.hours for journey in day.journeys)
    return hours <= _LONGEST_DAY_HOURS and _usual_strain(day, sights, wishes) is not None


def _usual_strain(day: Day, sights: Sequence[Sight], wishes: Wishes) -> Strain | None:
    if not sights or (len(sights) == 1 and day.is_whole and not day.first_at_altitude):
        return None
    width = width_km(sights)
    widest = _AROUND_AN_OUTING_KM if any(s.hours > OUTING_HOURS for s in sights) else _WIDEST_DAY_KM
    if width > widest or (not day.is_whole and _is_out_of_town(day, sights)):
        return Strain.SCATTERED
    if hours_needed(sights, width) > day.hours or _too_tiring(day, sights, wishes):
        return Strain.OVERFULL
    return None


def _is_out_of_town(day: Day, sights: Sequence[Sight]) -> bool:
    base = base_of(day.place.id)
    return any(km_between(s, base) > _WIDEST_DAY_KM for s in sights)


def _too_tiring(day: Day, sights: Sequence[Sight], wishes: Wishes) -> bool:
    if len(sights) > (4 if wishes.gentle or wishes.children else 5):
        return True
    if sum(s.effort == STRENUOUS for s in sights) > (0 if day.first_at_altitude else 1):
        return True
    tiring = [s.hours for s in sights if s.effort >= MODERATE]
    return wishes.easy_only and len(tiring) > 1 and (wishes.wheelchair or sum(tiring) > _HOURS_ON_FOOT_WITH_A_LIMIT)
