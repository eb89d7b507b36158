"""States to plan for, built from the atlas's ids."""

from tripgraph import atlas
from tripgraph.v1.facts_pb2 import (
    CONCERN_EFFORT,
    CONSTRAINT_KIND_MOBILITY,
    PREFERENCE_KIND_SCENIC,
    Constraint,
    Place,
    Preference,
    Venue,
)
from tripgraph.v1.state_pb2 import TripState

KNEE = Constraint(kind=CONSTRAINT_KIND_MOBILITY, topic="knee", text="bad knee", concerns=[CONCERN_EFFORT])
WHEELCHAIR = Constraint(kind=CONSTRAINT_KIND_MOBILITY, topic="wheelchair", concerns=[CONCERN_EFFORT])


def place(spec, language="en"):
    """ "it/rome", or with its days "it/rome:3"."""
    id, _, days = spec.partition(":")
    entry = atlas.load().get(id)
    name = entry.name(language) if entry else id.rpartition("/")[2].title()
    return Place(id=id, name=name, unverified=entry is None, days=int(days) if days else None)


def trip_to(places, days=None, *, language="en", origin=None, scope=None, pins=(), paused=(), **fields):
    state = TripState(
        language_code=language,
        destinations=[place(spec, language) for spec in places.split()],
        days=days,
        origin=origin and place(origin, language),
        scope=scope and place(scope, language),
        **fields,
    )
    state.annotations.pins.extend(pins)
    state.annotations.paused_keys.extend(paused)
    return state


def likes(tag, *, avoid=False):
    return Preference(kind=PREFERENCE_KIND_SCENIC, topic=tag, avoid=avoid)


def venue(id, *, refused=False):
    entry = atlas.load().get(id)
    return Venue(id=id, name=entry.name_en, place_id=entry.parent_id, refused=refused)
