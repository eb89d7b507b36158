"""What a traveller's limits, likes and refusals mean for a sight."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from tripgraph.atlas import fold
from tripgraph.atlas.sights import Sight
from tripgraph.routes.route import goes_slowly, limits_effort
from tripgraph.routes.seasons import is_out_of_season, months_of
from tripgraph.v1.state_pb2 import TripState

MODERATE, STRENUOUS = 2, 3
_FOR_FANS = frozenset({"sport"})
_BEST_OF_A_PLACE = 6
_NOT_TO_BE_MISSED = 3
# Nobody who dislikes shopping means to skip the Rialto Bridge.
_INCIDENTAL_AT_A_LANDMARK = frozenset({"shopping", "nightlife", "food"})


class Objection(StrEnum):
    """Why a sight may not be in a plan."""

    REFUSED = "refused"
    STRENUOUS = "strenuous"
    DISLIKED = "disliked"
    OUT_OF_SEASON = "out_of_season"


@dataclass(frozen=True, slots=True)
class Wishes:
    easy_only: bool
    gentle: bool
    wheelchair: bool
    children: bool
    liked: frozenset[str]
    disliked: frozenset[str]
    refused: frozenset[str]  # ids, and folded names
    asked_for: frozenset[str]
    pinned: frozenset[str]
    months: frozenset[int]

    @classmethod
    def of(cls, state: TripState) -> Self:
        limits, pins = state.constraints, state.annotations.pins
        liked = {wish.topic for wish in state.preferences if not wish.avoid}
        refused = [(venue.id, venue.name) for venue in state.venues if venue.refused]
        # To drop one day's "Lunch" is not to drop another's.
        kept = {fold(pin.name) for pin in pins if not pin.dropped}
        refused += [(pin.item_id, "" if fold(pin.name) in kept else pin.name) for pin in pins if pin.dropped]
        return cls(
            easy_only=any(map(limits_effort, limits)),
            gentle=goes_slowly(state),
            wheelchair=any("wheelchair" in limit.topic for limit in limits),
            children="family" in liked,
            liked=frozenset(liked),
            disliked=frozenset(wish.topic for wish in state.preferences if wish.avoid),
            refused=frozenset(key for id, name in refused for key in (id, fold(name)) if key),
            asked_for=frozenset(venue.id for venue in state.venues if not venue.refused),
            pinned=frozenset(pin.item_id for pin in pins if not pin.dropped),
            months=months_of(state),
        )

    def objection(self, sight: Sight) -> Objection | None:
        """A refusal outranks a pin, a pin a limit, a limit a must-see, and a must-see a dislike or the season."""
        if self.refused and (sight.id in self.refused or not self.refused.isdisjoint(folded_names(sight))):
            return Objection.REFUSED
        if sight.id in self.pinned:
            return None
        if self.easy_only and is_strenuous(sight):
            return Objection.STRENUOUS
        if sight.id in self.asked_for:
            return None
        themes = sight.tags - _INCIDENTAL_AT_A_LANDMARK if "landmark" in sight.tags else sight.tags
        if themes & self.disliked:
            return Objection.DISLIKED
        return Objection.OUT_OF_SEASON if is_out_of_season(sight.id, self.months) else None

    def worth(self, sight: Sight) -> float:
        """Higher for a place's best sights, and for those that suit this traveller."""
        worth = 1 / (1 + sight.rank / 4) + 0.45 * min(len(sight.tags & self.liked), 1.5)
        if "theme_park" in sight.tags and not sight.tags & self.liked:
            worth *= 0.6
        if self.wheelchair and sight.effort == MODERATE:
            worth *= 0.7
        return worth + 0.3 * (sight.rank < _NOT_TO_BE_MISSED)

    def is_niche(self, sight: Sight) -> bool:
        """A stadium, or a city's zoo on a trip for adults: planned only where a day would else be empty."""
        for_others = sight.tags <= _FOR_FANS or ({"family", "wildlife"} <= sight.tags or "theme_park" in sight.tags)
        return for_others and sight.rank >= _BEST_OF_A_PLACE and not sight.tags & self.liked


def is_strenuous(sight: Sight) -> bool:
    return sight.effort == STRENUOUS or (sight.effort == MODERATE and "hiking" in sight.tags)


def folded_names(sight: Sight) -> set[str]:
    return {fold(name) for name in (sight.name_en, sight.name_zh, *sight.aliases)}
