"""Which figure of a message is the days of which place."""

from signal_service.mentions.lengths import Length
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.spots import REFUSED, STARTS, Role, Spot, lists_of
from signal_service.text.phrases import Hit

FIGURES = frozenset({"length", "bare"})
_MOST_STAYS = 120


def attach_days(reading: Reading, spots: list[Spot]) -> None:
    """Pairs places with lengths from left to right."""
    message = reading.message
    stops = [spot for spot in spots if spot.role not in (*STARTS, Role.NAMESAKE)]
    used: set[int] = set()
    for hit in message.of("stay", "days")[:_MOST_STAYS]:
        spot = next((spot for spot in stops if hit.start <= spot.at < hit.end), None)
        at = figure_in(message, hit)
        if spot and spot.days_at is None and at not in used and _counts_days(reading, at, spot, stops):
            spot.days_at = at
            used.add(at)
    for peers in lists_of(message, [spot for spot in stops if spot.role not in (*REFUSED, Role.ELSEWHERE)]):
        if len(peers) > 1:
            _share_days(reading, peers, len(used))


def figure_in(message: Message, hit: Hit) -> int:
    return next(at for at in range(hit.start, hit.end) if FIGURES.intersection(message.tokens[at].kinds))


def _counts_days(reading: Reading, at: int, spot: Spot, stops: list[Spot]) -> bool:
    """A bare figure counts days beside others that say "days", or on a trip whose days are being shared out."""
    message, state = reading.message, reading.state
    if isinstance(message.tokens[at].value, Length):
        return True
    is_shared_out = sum(place.HasField("days") for place in state.destinations) > 1
    is_of_total = state.HasField("days") and any(
        hit.start <= at < hit.end for hit in message.of("place_hint", "of_those")
    )
    is_split = state.HasField("days") and all(stop.id in reading.destinations for stop in stops)
    is_beside_days = len(stops) > 1 and (is_split or any(message.mentions(Length)))
    if spot.entry is None and not spot.place.said.isascii():
        return False
    if message.tokens[at - 1].word == "for" and _has_other_length(message, spot, stops):
        return False
    following = message.tokens[at + 1]
    counts_another_thing = following.is_chinese and not following.kinds
    return (
        "small" in message.tokens[at].kinds
        and not counts_another_thing
        and (is_shared_out or is_of_total or is_beside_days)
    )


def _has_other_length(message: Message, spot: Spot, stops: list[Spot]) -> bool:
    """In "an eight-day stay in Santorini for two", the figure counts people."""
    is_alone = all(each is spot or each.clause is not spot.clause for each in stops)
    return is_alone and any(message.mentions(Length, spot.clause))


def _share_days(reading: Reading, peers: list[Spot], lengths: int) -> None:
    """One length for a list is the whole list's, unless it is said to be for each."""
    message = reading.message
    cities = [spot for spot in peers if not _only_encloses(reading, spot, peers)]
    for hit in message.of("stay", "each"):
        clause = message.clause_at(hit.start)
        if peers[0].clause.index - 1 <= clause.index <= peers[-1].clause.index + 1:
            at = figure_in(message, hit)
            sharing = [spot for spot in cities if spot.days_at in (None, at)]
            for spot in sharing if len(sharing) > 1 else ():
                spot.days_at = at
            return
    if lengths == 1 and len(cities) > 1:
        for spot in (cities[0], cities[-1]):
            spot.days_at = spot.days_at if _has_own_clause(spot, cities) else None


def _only_encloses(reading: Reading, spot: Spot, peers: list[Spot]) -> bool:
    """Whether a place is named as where the others lie, unlike the city in 桂林和阳朔."""
    is_stop = not spot.is_area and "and" in reading.message.roles("link", spot.at + 1)
    return not is_stop and any(reading.atlas.contains(spot.id, other.id) for other in peers)


def _has_own_clause(spot: Spot, cities: list[Spot]) -> bool:
    """In "Rome, then Pisa for a day" the day is Pisa's."""
    return spot.role == Role.ADD and cities[0].role != Role.ADD
