"""The origin, what happens to the destinations, and the days at each.

`roles` tells what each place is named as, with `denials`, `pairs`, `lists` and `orders`. `positions` and
`pronouns`, with `pointing`, follow orders that name no place. `origin` and `choice` pick the places that are meant for
this trip, with `chatter` and `sights`. `changes` and `stays` turn them into signals, the latter with the figures that
`day_figures` and `amendments` find.
"""

from signal_service.reading import Reading
from signal_service.rules.places.changes import change_destinations
from signal_service.rules.places.choice import choose
from signal_service.rules.places.origin import read_origin
from signal_service.rules.places.positions import name_by_position
from signal_service.rules.places.pronouns import follow_pronouns
from signal_service.rules.places.roles import find_spots
from signal_service.rules.places.spots import Role, Spot
from signal_service.rules.places.stays import read_stays

__all__ = ["Spot", "find_spots", "read_places"]


def read_places(reading: Reading) -> None:
    answered = reading.claimed if reading.has_signal("answer") else ()
    spots = [spot for spot in find_spots(reading) if spot.role != Role.NAMESAKE and spot.at not in answered]
    name_by_position(reading, spots)
    follow_pronouns(reading, spots)
    origin = read_origin(reading, spots)
    change_destinations(reading, spots, choose(reading, spots, origin))
    read_stays(reading, spots)
