"""Conflicts with the travellers' limits."""

from collections.abc import Sequence

from slot_service.conflict_rules.finding import MOST_ALIKE_WAYS, Finding, lengthen, way, without
from slot_service.turn import Turn
from tripgraph import keys, wording
from tripgraph.tags import TAGS
from tripgraph.v1 import facts_pb2
from tripgraph.v1.facts_pb2 import Constraint, Preference
from tripgraph.v1.signal_pb2 import (
    ConstraintCommand,
    PreferenceCommand,
    Signal,
)
from tripgraph.v1.state_pb2 import Choice, TripState

_MANY_HARD_LIMITS = 3
_SHORT_TRIP_DAYS = 5
# It is no way out to be flexible about a wheelchair, a faith or a visa.
_NOT_BY_CHOICE = (
    facts_pb2.CONSTRAINT_KIND_HEALTH,
    facts_pb2.CONSTRAINT_KIND_MOBILITY,
    facts_pb2.CONSTRAINT_KIND_RELIGION,
    facts_pb2.CONSTRAINT_KIND_LEGAL,
)


def strenuous_wish(turn: Turn, trip: TripState) -> Finding | None:
    wishes = [wish for wish in trip.preferences if wish.strenuous and not wish.avoid]
    hindering = [limit for limit in trip.constraints if _bears_on_effort(limit)] if wishes else []
    if not hindering:
        return None
    themes = [wish for wish in wishes if wish.topic in TAGS] or wishes
    wished = wording.listed([wording.wish(wish, turn.language) for wish in themes], turn.language)
    limit = wording.limit(hindering[0], turn.language)
    text = turn.say(f'Strenuous {wished} doesn\'t go with "{limit}".', f"{wished}比较费体力，和“{limit}”有冲突。")
    eased = [Preference(kind=wish.kind, topic=wish.topic, text=wording.wish(wish, turn.language)) for wish in wishes]
    ways = [
        way(
            turn,
            "go_gently",
            f"keep {wished} gentle",
            f"{wished}只选轻松的",
            *(Signal(preference=PreferenceCommand(preference=wish)) for wish in eased),
        ),
        way(turn, "drop_wish", f"leave out {wished}", f"不安排{wished}", *map(without, wishes)),
    ]
    involved = [*map(keys.preference, wishes), *map(keys.constraint, hindering)]
    return Finding(text, involved, ways, sorted(involved))


def _bears_on_effort(limit: Constraint) -> bool:
    """Every mobility limit does, unless it is known to bear on other things only, as a hotel's lift does."""
    if limit.kind == facts_pb2.CONSTRAINT_KIND_MOBILITY and not limit.concerns:
        return True
    is_bodily = limit.kind in (facts_pb2.CONSTRAINT_KIND_HEALTH, facts_pb2.CONSTRAINT_KIND_MOBILITY)
    return is_bodily and facts_pb2.CONCERN_EFFORT in limit.concerns


def too_many_limits(turn: Turn, trip: TripState) -> Finding | None:
    """Words that make limits of two kinds, as "halal only" does, count once."""
    hard: dict[str, list[Constraint]] = {}
    for limit in (limit for limit in trip.constraints if limit.hard):
        hard.setdefault(wording.limit(limit, turn.language), []).append(limit)
    if len(hard) < _MANY_HARD_LIMITS or not 0 < trip.days <= _SHORT_TRIP_DAYS:
        return None
    length = wording.days(trip.days, turn.language)
    text = turn.say(
        f"{len(hard)} hard limits leave little room in {length}.", f"{length}里有{len(hard)}条硬性限制，余地很小。"
    )
    chosen = [words for words, alike in hard.items() if all(limit.kind not in _NOT_BY_CHOICE for limit in alike)]
    ways = [lengthen(turn, _SHORT_TRIP_DAYS + 1)]
    ways += [_soften(turn, words, hard[words]) for words in chosen[-MOST_ALIKE_WAYS:]]
    involved = sorted(keys.constraint(limit) for alike in hard.values() for limit in alike)
    return Finding(text, [keys.DURATION, *involved], ways, (trip.days, involved))


def _soften(turn: Turn, words: str, alike: Sequence[Constraint]) -> Choice:
    signals = [Signal(constraint=ConstraintCommand(constraint=limit)) for limit in alike]
    for signal in signals:
        signal.constraint.constraint.hard = False
        signal.constraint.constraint.ClearField("evidence")
    return way(turn, f"soften:{alike[0].topic}", f'make "{words}" flexible', f"把“{words}”改为尽量满足", *signals)
