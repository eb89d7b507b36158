"""Enters the sights into the atlas, as venues under their destinations."""

from collections import defaultdict
from collections.abc import Iterable

from tripgraph.atlas.entry import Entry
from tripgraph.atlas.index import NameIndex
from tripgraph.atlas.places import PlaceTable
from tripgraph.atlas.sights import Sight
from tripgraph.atlas.spelling import Trust, name_keys

# A place this famous is travelled to in its own right, and comes before a venue of the same name.
_DESTINATION_FAME = 0.5


def add_venues(sights: Iterable[Sight], places: PlaceTable, index: NameIndex) -> None:
    bearers: dict[str, list[Entry]] = defaultdict(list)
    for sight in (sight for sight in sights if sight.place_id in places):
        fame = round(places.entry(sight.place_id).fame * max(0.8 - 0.02 * sight.rank, 0.4), 3)
        venue = Entry(
            sight.id, "venue", sight.name_en, sight.name_zh, sight.place_id, sight.latitude, sight.longitude, fame
        )
        places.add_venue(venue)
        for key in {key for name in (sight.name_en, sight.name_zh, *sight.aliases) for key in name_keys(name)}:
            bearers[key].append(venue)
    for key, venues in bearers.items():
        venues.sort(key=lambda venue: -venue.fame)
        namesakes = [places.entry(id) for id in index.ids(key)]
        if namesakes and namesakes[0].fame >= _DESTINATION_FAME:
            ranked = sorted([*namesakes, *venues], key=lambda e: e.kind == "venue" or e.fame < _DESTINATION_FAME)
            index.put(key, index.trust(key), [entry.id for entry in ranked])
        else:
            index.put(key, _trust(key, venues), [entry.id for entry in (*venues, *namesakes)])


def _trust(key: str, venues: list[Entry]) -> Trust:
    """Short names and shared ones are often plain words: "the Met", "old town", 银座, 人民公园."""
    if not key.isascii():
        return Trust.ALWAYS if len(venues) == 1 and (len(key) > 2 or venues[0].fame >= 0.6) else Trust.WITH_CUE
    if len(key) <= 4:
        return Trust.CAPITAL_WITH_CUE
    return Trust.UNLESS_LOWER if len(venues) == 1 else Trust.WITH_CUE
