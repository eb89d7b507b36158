"""Distances as the crow flies."""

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
    north, east = radians(b.latitude - a.latitude), radians(b.longitude - a.longitude)
    chord = sin(north / 2) ** 2 + cos(radians(a.latitude)) * cos(radians(b.latitude)) * sin(east / 2) ** 2
    return 2 * _EARTH_KM * asin(min(sqrt(chord), 1))


def km_between_places(first_id: str, second_id: str) -> float | None:
    """None where the atlas lacks one of them."""
    first, second = atlas.load().get(first_id), atlas.load().get(second_id)
    return km_between(first, second) if first and second else None
