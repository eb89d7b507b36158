"""The places that a route may be made of. stays.tsv is model-written, like the sights."""

import csv
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from tripgraph import atlas
from tripgraph.atlas.sights import sights_in
from tripgraph.routes.distance import km_between

_USUAL_DAYS = 2
_MOST_WITHOUT_SIGHTS = 8
_SAME_BASE_KM = 60


@dataclass(frozen=True, slots=True)
class Stay:
    """How long a first visit to a place usually lasts, and how many would choose it (`appeal`, 1 to 10)."""

    place_id: str
    days: int = _USUAL_DAYS
    appeal: float = 3
    high: bool = False  # above 3,000 m
    hub: bool = False  # easy to reach from afar


@cache
def known_stays() -> dict[str, Stay]:
    with Path(__file__).with_name("stays.tsv").open(encoding="utf-8", newline="") as table:
        return {
            row["place_id"]: Stay(
                row["place_id"], int(row["days"]), int(row["appeal"]), row["high"] == "1", row["hub"] == "1"
            )
            for row in csv.DictReader(table, delimiter="\t")
        }


def stay_at(place_id: str) -> Stay:
    return known_stays().get(place_id) or Stay(place_id)


def is_area(place_id: str) -> bool:
    """Whether a place is toured city by city, as Italy is and Bali is not."""
    entry = atlas.load().get(place_id)
    if entry is None or place_id in known_stays():
        return False
    return entry.kind in ("continent", "country", "region", "island") and bool(stays_within(place_id))


@lru_cache(maxsize=512)
def stays_within(area_id: str) -> tuple[Stay, ...]:
    """The places in an area whose sights are known, and then its other well-known places."""
    places = atlas.load()
    known = [stay for stay in known_stays().values() if places.contains(area_id, stay.place_id)]
    if len(known) >= _MOST_WITHOUT_SIGHTS:
        return tuple(known)
    bases = [entry for stay in known if (entry := places.get(stay.place_id))]
    outings = {each.name_zh for stay in known for each in sights_in(stay.place_id)}
    others: list[Stay] = []
    for entry in places.within(area_id):
        if entry.fame < atlas.WELL_KNOWN or len(known) + len(others) >= _MOST_WITHOUT_SIGHTS:
            break
        is_a_base = entry.kind in ("city", "island", "scenic") and entry.name_zh not in outings
        if is_a_base and all(km_between(entry, b) > _SAME_BASE_KM for b in bases):
            bases.append(entry)
            others.append(Stay(entry.id, appeal=4 * entry.fame))
    # One famous town says nothing of where people stay: few go to the Maldives for Malé.
    return (*known, *others) if known or len(others) > 1 else ()
