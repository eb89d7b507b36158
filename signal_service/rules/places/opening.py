"""Which places a message is about while the trip has none. A rambling one names others on the way to its goal."""

from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.signs import is_anothers, is_attribute, is_said_of, is_stop, starts_a_longer_name
from signal_service.rules.places.spots import STARTS, UNCUED, WANTED, Role, Spot, are_listed, lists_of


def first_goals(reading: Reading, meant: list[Spot], spots: list[Spot]) -> list[Spot]:
    """`meant` are those of `spots` that are neither a start nor in an aside."""
    message = reading.message
    meant = [spot for spot in meant if spot.role in WANTED | UNCUED]
    meant = _without_parts_of_names(message, meant)
    foreground = [spot for spot in meant if not _is_background(message, spot)]
    if not any(spot.role in WANTED or is_stop(reading, spot) for spot in foreground):
        foreground = [spot for spot in meant if spot in foreground or spot.role in WANTED] or meant
    goals = _from_the_settled_one(reading, _with_uncued(reading, foreground))
    if _are_rivals(message, goals):
        return []
    return _with_their_cities(reading, goals, spots)


def _without_parts_of_names(message: Message, meant: list[Spot]) -> list[Spot]:
    """After a real goal, "St Thomas Church" and "Forsyth Park" are sights that the atlas lacks."""
    first, *others = lists_of(message, meant) or [[]]
    later = [spot for peers in others for spot in peers if spot.days_at or not starts_a_longer_name(message, spot)]
    return [*first, *later]


def _is_background(message: Message, spot: Spot) -> bool:
    if spot.days_at is not None or spot.clause.has("standing", "settled"):
        return False
    return spot.clause.has("standing", "background") or is_said_of(message, spot, "done_with")


def _with_uncued(reading: Reading, meant: list[Spot]) -> list[Spot]:
    """An uncued place counts beside or within a sure one. With none sure, the likeliest list counts."""
    message = reading.message
    uncued = [spot for spot in meant if spot.role in UNCUED]
    sure = {spot for spot in meant if spot.role in WANTED or is_stop(reading, spot)}
    if uncued and not sure:
        sure = set(max(lists_of(message, uncued), key=lambda peers: _likelihood(peers[0])))
    sure |= _what_is_added_to(uncued, sure)
    beside = {spot for peers in lists_of(message, meant) if not sure.isdisjoint(peers) for spot in peers}
    areas = {spot.id for spot in sure if spot.is_area}
    within = {spot for spot in uncued if any(reading.atlas.contains(id, spot.id) for id in areas)}
    return [spot for spot in meant if spot in sure or (spot in beside | within and not _is_only_remarked_on(spot))]


def _what_is_added_to(uncued: list[Spot], sure: set[Spot]) -> set[Spot]:
    """A first goal that is only added follows another: "the peonies in Luoyang, and then Kaifeng"."""
    first = min(sure, key=lambda spot: spot.at, default=None)
    if first is None or not (first.role == Role.ADD or first.clause.has("adding")):
        return set()
    earlier = [spot for spot in uncued if spot.at < first.at and spot.role == Role.NEAR and spot.clause.is_statement]
    return {spot for spot in earlier[-1:] if not (spot.is_remarked_on or spot.is_slight or is_anothers(spot.clause))}


def _is_only_remarked_on(spot: Spot) -> bool:
    return spot.is_remarked_on and not spot.clause.has("place_verb", "highlight", "wish")


def _likelihood(spot: Spot) -> tuple[bool, ...]:
    is_plain = not spot.is_slight and not spot.is_remarked_on
    return spot.clause.has("standing", "settled"), is_plain, not is_anothers(spot.clause)


def _from_the_settled_one(reading: Reading, goals: list[Spot]) -> list[Spot]:
    """After "this time" or "what I need is", earlier places go, unless they have days or hold the new one."""
    message, contains = reading.message, reading.atlas.contains
    for index, spot in enumerate(goals):
        if _is_singled_out(message, spot):
            return [each for each in goals if not contains(each.id, spot.id)]
        is_settled = spot.clause.has("standing", "settled") or "sought" in message.roles("standing", spot.at)
        earlier = [each for each in goals[:index] if each.clause is not spot.clause]
        is_new = all(each.id != spot.id and not contains(each.id, spot.id) for each in earlier)
        is_further = spot.role == Role.ADD or spot.clause.has("adding") or any(each.days_at for each in earlier)
        is_further |= index > 0 and are_listed(message, goals[index - 1], spot)
        if is_settled and earlier and is_new and not is_further and not spot.is_slight:
            return goals[len(earlier) :]
    return goals


def _is_singled_out(message: Message, spot: Spot) -> bool:
    return "singled_out" in message.roles("standing", spot.at)


def _are_rivals(message: Message, goals: list[Spot]) -> bool:
    """As in 有点想去贵阳又有点想去南宁，还没定."""
    after = message.beside(goals[-1].clause, 1) if len({spot.id for spot in goals}) > 1 else None
    is_open = after is not None and after.has("standing", "undecided")
    return bool(after and is_open and not message.loose_words(after, "standing", "glue"))


def _with_their_cities(reading: Reading, goals: list[Spot], spots: list[Spot]) -> list[Spot]:
    """A wish for an island or a sight of a city that was named first, however lightly, is a wish for that city."""
    if not goals or any(spot.days_at or _is_singled_out(reading.message, spot) for spot in goals):
        return goals
    starts = {spot.id for spot in spots if spot.role in STARTS}
    for city in (spot for spot in spots if spot.at < goals[0].at and spot.role in UNCUED and spot.id not in starts):
        is_named_for_itself = (
            city.entry is not None and city.entry.kind == "city" and city.clause is not goals[0].clause
        )
        holds_all = all(reading.atlas.contains(city.id, spot.id) for spot in goals)
        if is_named_for_itself and holds_all and not is_attribute(reading.message, city):
            return [city, *goals]
    return goals
