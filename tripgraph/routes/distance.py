"""Distances as the crow flies."""

from functools import lru_cache
from math import asin, cos, radians, sin, sqrt
from typing import Protocol

from tripgraph import atlas

LONG_HAUL_KM = 3000  # a journey this long takes a whole day
_EARTH_KM = 6371


class Located(Protocol):
    @property
    def latitude(self) -> float: ...
    @property
    def longitude(self) -> float: ...


def km_between(a: Located, b: Located) -> float:
    return _great_circle_km(a.latitude, b.latitude, b.longitude - a.longitude)


@lru_cache(maxsize=4096)
def _great_circle_km(from_latitude: float, to_latitude: float, degrees_east: float) -> float:
    start, end = radians(from_latitude), radians(to_latitude)
    chord = sin((end - start) / 2) ** 2 + cos(start) * cos(end) * sin(radians(degrees_east) / 2) ** 2
    return 2 * _EARTH_KM * asin(min(sqrt(chord), 1))


def km_between_places(first_id: str, second_id: str) -> float | None:
    """None where the atlas lacks one of them."""
    first, second = atlas.load().get(first_id), atlas.load().get(second_id)
    return km_between(first, second) if first and second else None
