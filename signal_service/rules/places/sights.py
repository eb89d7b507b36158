"""A lake, a district or an unknown name beside a city is a sight of it, unless it is ranked with the cities."""

from signal_service.mentions.name_doubt import OBSCURE
from signal_service.reading import Reading
from signal_service.rules.places.signs import is_stop
from signal_service.rules.places.spots import Role, Spot, lists_of
from tripgraph.atlas import WELL_KNOWN, Entry
from tripgraph.routes.distance import km_between

_QUARTERS_KM, _OUTSKIRTS_KM, _NEXT_STOP_KM = 12, 50, 600


def without_sights(reading: Reading, wanted: list[Spot]) -> list[Spot]:
    ids = {*reading.destinations, *(spot.id for spot in wanted if not spot.is_slight)}
    cities = [entry for id in ids if (entry := reading.atlas.get(id)) and entry.kind in ("city", "island")]
    stops = {
        spot for spot in wanted if not _is_sight(reading, spot, cities) and not _is_detail(reading, spot, wanted[0])
    }
    is_timed = bool(reading.places) or any(spot.days_at for spot in stops)

    def is_ranked(spot: Spot, peers: list[Spot]) -> bool:
        is_ordered = bool(reading.places) and spot.role in (Role.REPLACEMENT, Role.KEEP_ONLY, Role.ADD)
        is_ordered |= bool(reading.places and spot.entry and reading.message.of("mood", "correction"))
        has_days = spot.days_at is not None and is_timed and (len(wanted) > 1 or spot.is_slight)
        is_in_tour = not spot.is_slight and sum(peer in stops for peer in peers) > 1 and is_stop(reading, spot)
        return (
            is_ordered
            or has_days
            or is_in_tour
            or any(_is_coupled(reading, peer, spot) for peer in peers if peer in stops)
        )

    lists = lists_of(reading.message, wanted)
    return [spot for peers in lists for spot in peers if spot in stops or is_ranked(spot, peers)]


def _is_sight(reading: Reading, spot: Spot, cities: list[Entry]) -> bool:
    if spot.is_slight and cities:
        return spot.id not in reading.destinations
    return any(reading.atlas.contains(city.id, spot.id) or _is_on_outskirts(spot, city) for city in cities)


def _is_detail(reading: Reading, spot: Spot, first: Spot) -> bool:
    """In a first message, scenery that a country is seen for (去秘鲁看马丘比丘), or a quarter to sleep in (住玉林)."""
    if reading.places or spot is first or spot.entry is None or first.entry is None:
        return False
    hints = reading.message.roles("place_hint", spot.at)
    if first.entry.kind == "city":
        is_slept_in = "quarter" in hints and spot.entry.fame < WELL_KNOWN and not spot.is_area
        is_included = spot.role == Role.ADD and spot.clause.sentence > first.clause.sentence and spot.days_at is None
        is_a_namesake = spot.entry.fame < WELL_KNOWN and km_between(spot.entry, first.entry) > _NEXT_STOP_KM
        return is_slept_in or (is_included and is_a_namesake) or _is_quarter(spot, spot.entry, first, first.entry)
    is_scenery = first.entry.kind == "country" and spot.entry.kind in ("scenic", "region")
    return is_scenery and reading.atlas.contains(first.id, spot.id) and not hints.isdisjoint({"viewed", "attribute"})


def _is_quarter(spot: Spot, entry: Entry, first: Spot, city: Entry) -> bool:
    """An obscure name after a great city is a part of it (Harlem), whatever far village bears that name too."""
    is_afterthought = spot.clause is not first.clause and spot.days_at is None and spot.role != Role.ADD
    is_lesser = entry.kind == "city" and entry.fame < OBSCURE and city.fame >= WELL_KNOWN
    return is_afterthought and is_lesser and not _QUARTERS_KM < km_between(entry, city) < _NEXT_STOP_KM


def _is_on_outskirts(spot: Spot, city: Entry) -> bool:
    is_scenery = spot.entry is not None and spot.entry.kind == "scenic" and city.kind == "city"
    return is_scenery and spot.entry is not None and km_between(spot.entry, city) <= _OUTSKIRTS_KM


def _is_coupled(reading: Reading, city: Spot, part: Spot) -> bool:
    """成都和都江堰 are two stops, while 杭州千岛湖 and 去成都，看都江堰 have a city and something of it."""
    message = reading.message
    if city.clause is not part.clause:
        return part.place.said.isascii() and not message.loose_words(part.clause, "link")
    start, end = sorted((city.at, part.at))
    is_linked = any(start < hit.start < end for hit in city.clause.of("link", "and", "then"))
    return is_linked or not reading.atlas.contains(city.id, part.id)
