"""A turn's changes as one run of phrases, with what belongs together told together."""

from collections.abc import Callable, Sequence
from functools import partial

from slot_service import facts
from slot_service.reply import summary
from slot_service.reply.changes import RULING_PREFIX, with_aside
from slot_service.turn import Turn
from tripgraph import keys, wording
from tripgraph.trip import pick
from tripgraph.v1 import state_pb2
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.state_pb2 import Change, TripState

_MOST_PHRASES = 24
BALANCE_KEYS = (keys.SPENT, keys.PENDING, keys.REMAINING)
CONFLICT_PREFIX = keys.conflict("")


def of_changes(turn: Turn, before: TripState, changes: Sequence[Change]) -> str:
    """Spending, conflicts and places that were ruled out are left out: they get sentences of their own."""
    if not changes:
        return ""
    state = turn.state
    phrases, told = _route_phrases(turn, before)
    grouped, in_groups = _group_phrases(turn, before, changes)
    told |= in_groups
    told |= {change.key for change in changes if change.after and change.key.startswith(RULING_PREFIX)}
    aside = {*map(keys.venue, state.memory.set_aside_venues), *map(keys.key_day, state.memory.set_aside_key_days)}
    for change in changes:
        if change.key in aside and change.kind == state_pb2.CHANGE_KIND_REMOVED:
            phrases.append(turn.say(f"set aside {change.before}", f"{change.before}先搁置"))
        elif change.key not in told and not change.key.startswith((CONFLICT_PREFIX, *BALANCE_KEYS)):
            phrases.append(change.text)
    phrases = list(dict.fromkeys([*phrases, *grouped]))
    if (more := len(phrases) - _MOST_PHRASES) > 0:
        phrases[_MOST_PHRASES:] = [turn.say(f"and {more} more", f"另有{more}项")]
    return turn.say("; " if any(", " in phrase for phrase in phrases) else ", ", "，").join(phrases)


def _group_phrases(turn: Turn, before: TripState, changes: Sequence[Change]) -> tuple[list[str], set[str]]:
    """Limits, likes and venues, each told together, and their keys."""
    state, language = turn.state, turn.language
    values = {
        change.key: change.after for change in changes if change.after and not change.key.startswith(BALANCE_KEYS)
    }
    if not values:
        return [], set()
    was_strenuous = {keys.preference(wish) for wish in before.preferences if wish.strenuous}
    eased = [
        key
        for wish in state.preferences
        if not (wish.avoid or wish.strenuous) and (key := keys.preference(wish)) in was_strenuous
    ]
    groups: list[tuple[Callable[[Sequence[str], str], str], list[str]]] = [
        (partial(facts.limiting, hard=True), [keys.constraint(each) for each in state.constraints if each.hard]),
        (partial(facts.limiting, hard=False), [keys.constraint(each) for each in state.constraints if not each.hard]),
        (facts.visiting, [keys.venue(venue) for venue in state.venues if not venue.refused]),
        (_easing, eased),
        (facts.liking, [keys.preference(wish) for wish in state.preferences if not wish.avoid]),
    ]
    phrases, told = [], set[str]()
    for phrase, members in groups:
        if changed := [key for key in members if key in values and key not in told]:
            phrases.append(phrase(list(dict.fromkeys(values[key] for key in changed)), language))
            told.update(changed)
    return phrases, told


def _easing(names: Sequence[str], language: str) -> str:
    listed = wording.listed(names, language)
    return pick(language, f"keeping {listed} gentle", f"{listed}只选轻松的")


def _route_phrases(turn: Turn, before: TripState) -> tuple[list[str], set[str]]:
    """Places that came and went, told together, and the keys that need no further word."""
    state, language = turn.state, turn.language
    now, earlier = {place.id: place for place in state.destinations}, {place.id: place for place in before.destinations}
    new = [place for id, place in now.items() if id not in earlier]
    gone = [place for id, place in earlier.items() if id not in now]
    told = {key(place.id) for place in (*new, *gone) for key in (keys.destination, keys.stay)}
    # A city that holds the whole trip has no days of its own to speak of.
    told |= {keys.stay(id) for id, place in now.items() if len(now) == 1 and place.days == state.days != before.days}
    told |= {
        keys.stay(id)
        for id, place in earlier.items()
        if len(earlier) == 1 and place.days_inherited and id in now and not now[id].days
    }
    if before.scope.id in now or state.scope.id in earlier or (new and not state.scope.id):
        told.add(keys.SCOPE)
    coming = wording.listed([_newcomer(turn, place, len(now) > 1) for place in new], language)
    going = wording.listed([place.name for place in gone if place.id != state.scope.id], language)
    if coming and going:
        phrase = turn.say(f"going to {coming} instead of {going}", f"{going}换成{coming}")
    elif going:
        phrase = turn.say(f"dropped {going}", f"{going}不去了")
    elif len(now) > len(new):
        phrase = coming and turn.say(f"added {coming}", f"加上{coming}")
    else:
        phrase = coming and turn.say(f"going to {coming}", f"去{coming}")
    return [phrase] if phrase else [], told


def _newcomer(turn: Turn, place: Place, one_of_several: bool) -> str:
    name = facts.clear_name(turn.policy.atlas, place)
    town, _, region = name.partition(", ")
    if one_of_several and region:
        # In a list, the commas of "Naples, Italy" would part one place into two.
        name = with_aside(summary.with_days(town, place, turn.language), region, turn.language)
    elif one_of_several or place.days != turn.state.days:
        name = summary.with_days(name, place, turn.language)
    return (
        name + turn.say(" (not in my atlas, so kept as typed)", "（地名库里没有，按原样记下）")
        if place.unverified
        else name
    )
