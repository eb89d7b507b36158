"""Which of a message's places the speaker means for this trip, rather than names in passing.

The message that opens a trip is about that trip, so nearly any place in it counts. Once there is a destination, half of
what is said is chatter and a wrong switch is costly, so a place needs the speaker's own wish or order.
"""

from dataclasses import dataclass

from signal_service.reading import Reading
from signal_service.rules.places.spots import (
    REFUSED,
    STARTS,
    UNCUED,
    WANTED,
    Role,
    Spot,
    is_added,
    is_anothers,
    is_attribute,
    is_in_expense,
    is_speakers_own,
    lists_of,
    strange_words,
    strange_words_before,
)
from tripgraph.atlas import Entry
from tripgraph.routes.distance import km_between

# What stands even where a companion is the one who wants it.
_DECISIONS = REFUSED | {Role.ADD, Role.REPLACEMENT, Role.KEEP_ONLY, Role.GO_BACK}
_OUTSKIRTS_KM = 50


@dataclass(frozen=True)
class Choice:
    wanted: list[Spot]
    refused: list[Spot]
    compared: list[Spot]


def choose(reading: Reading, spots: list[Spot], origin: str) -> Choice:
    meant = [spot for spot in spots if _is_meant(reading, spot, origin)]
    refused = [spot for spot in meant if spot.role in REFUSED]
    refused_at = {spot.id: spot.at for spot in refused}
    meant = [spot for spot in meant if refused_at.get(spot.id, -1) <= spot.at]
    is_implied = _is_implied_later if reading.places else _is_implied_at_first
    wanted = [
        each for each in meant if each.role in WANTED or (each.role in UNCUED and is_implied(reading, each, meant))
    ]
    wanted = _after_last_change_of_mind(reading, wanted)
    if len({spot.id for spot in wanted}) > 1 or reading.has_signal("origin"):
        wanted = [spot for spot in wanted if spot.id != origin or _tours_home(spot, spots)]
    return Choice(_without_sights(reading, wanted), refused, [spot for spot in meant if spot.role == Role.COMPARE])


def _tours_home(spot: Spot, spots: list[Spot]) -> bool:
    """我在北京，想在北京玩一天: a trip may stay where it starts."""
    return spot.role == Role.VISIT and all(each.id == spot.id for each in spots if each.role in WANTED)


def _is_meant(reading: Reading, spot: Spot, origin: str) -> bool:
    clause, role = spot.clause, spot.role
    if role in (*STARTS, Role.ELSEWHERE) or (spot.id == origin and role not in (Role.VISIT, Role.REPLACEMENT)):
        return False
    if role == Role.WHAT_ABOUT:
        return clause.aside in ("", "hypothetical") and clause.subject != "outsider"
    after = reading.message.beside(clause, 1)
    is_put_off = role == Role.REMOVE and clause.has("place_verb", "put_off")
    is_decided = clause.aside == "hearsay" and clause.has("place_verb", "decided") and not is_anothers(clause)
    if (clause.aside and not is_put_off and not is_decided) or (after and after.has("trip", "refusal")):
        return False
    return not reading.places or _is_meant_later(reading, spot)


def _is_meant_later(reading: Reading, spot: Spot) -> bool:
    message, clause, role = reading.message, spot.clause, spot.role
    if "third_person" in message.roles("place_hint", spot.at) and spot.id not in reading.places:
        return False
    if role == Role.VISIT and clause.has("place_verb", "some_day"):
        return False
    if clause.subject == "companion" and role not in _DECISIONS and not is_added(reading.message, spot):
        return False
    if clause.question:
        return _orders_by_asking(reading, spot)
    if role == Role.ADD:
        return _is_plain_addition(reading, spot)
    if role in _DECISIONS or role == Role.COMPARE:
        return True
    if is_in_expense(message, spot):
        return False
    if role in UNCUED or reading.foreign:
        return True
    return _is_plain_wish(reading, spot)


def _is_plain_addition(reading: Reading, spot: Spot) -> bool:
    """A mere "also" or 然后 opens much chatter, so it needs more than a verb of adding does."""
    message, clause = reading.message, spot.clause
    if clause.has("place_verb", "add"):
        return not clause.has("place_verb", "theirs")
    is_going = spot.is_wished or spot.days_at is not None or clause.has("place_verb", "goal")
    is_brief = strange_words(message, clause, "wish") <= (3 if is_going else 1)
    return is_brief and not spot.is_remarked_on and not is_in_expense(message, spot)


def _is_plain_wish(reading: Reading, spot: Spot) -> bool:
    """Whether "to Oslo" is the speaker's wish for this trip, and no remark, errand or dream."""
    message, clause = reading.message, spot.clause
    if spot.is_remarked_on or clause.has("place_verb", "errand"):
        return False
    is_within = any(reading.atlas.contains(id, spot.id) for id in reading.places)
    if is_attribute(message, spot) and not is_within and (spot.place.said.isascii() or not spot.is_wished):
        return False
    if "gateway" in message.roles("place_hint", spot.at) and not is_within:
        return False
    if spot.is_wished:
        is_direct = is_within or strange_words_before(message, spot, "member", "wish") <= 2
        return is_direct and (is_speakers_own(message, spot) or is_added(message, spot))
    most = 2 if clause.has("subject", "speaker") or clause.has("mood", "correction") else 1
    return clause.subject != "outsider" and strange_words(message, clause, "member") <= most


def _orders_by_asking(reading: Reading, spot: Spot) -> bool:
    """A question may add ("could Pisa fit in too?") or only ask ("is Pisa crowded too?")."""
    clause = spot.clause
    if spot.role == Role.COMPARE:
        return True
    is_plain = strange_words(reading.message, clause) <= 1 and not clause.has("place_verb", "inquiry")
    if spot.role == Role.ADD or (spot.role == Role.VISIT and is_added(reading.message, spot)):
        return is_plain and (clause.has("place_verb", "add") or not clause.has("place_remark", "quality"))
    return is_plain and spot.role in (Role.REPLACEMENT, Role.REPLACED)


def _is_implied_at_first(reading: Reading, spot: Spot, meant: list[Spot]) -> bool:
    """An uncued place counts if it has days, stands alone or lies in a wanted area. Failing all, the first does."""
    peers = next(each for each in lists_of(reading.message, meant) if spot in each)
    has_stop_beside = any(each.role in UNCUED and _is_stop(reading, each) for each in peers)
    if _is_stop(reading, spot) or (has_stop_beside and not spot.is_remarked_on):
        return True
    surer = [each for each in meant if each.role in WANTED or (each.role in UNCUED and _is_stop(reading, each))]
    if surer:
        is_within = any(each.is_area and reading.atlas.contains(each.id, spot.id) for each in surer)
        is_next = len(peers) > 1 and any(each in surer for each in peers)
        return (is_within or is_next) and spot.clause.is_statement and not spot.is_remarked_on
    uncued = [each for each in meant if each.role in UNCUED]
    first = lists_of(reading.message, [each for each in uncued if not each.is_slight] or uncued)[0]
    return spot in first or any(each.is_area and reading.atlas.contains(each.id, spot.id) for each in first)


def _is_implied_later(reading: Reading, spot: Spot, meant: list[Spot]) -> bool:
    if spot.is_remarked_on and spot.days_at is None:
        return False
    makes_way = any(each.role in REFUSED and each.id in reading.places for each in meant)
    return _is_stop(reading, spot) or (makes_way and strange_words(reading.message, spot.clause) <= 1.5)


def _is_stop(reading: Reading, spot: Spot) -> bool:
    """Whether a place is named as a line of an itinerary is: alone, or with its days."""
    message = reading.message
    if spot.days_at is not None:
        return not reading.places or strange_words(message, spot.clause) <= 1
    return not message.loose_words(spot.clause, "link", "stay", "adding")


def _after_last_change_of_mind(reading: Reading, spots: list[Spot]) -> list[Spot]:
    """In "Rome... no wait, make that Milan", only Milan is meant."""
    slips = reading.message.of("place_verb", "slip")
    for index in range(len(spots) - 1, 0, -1):
        before, spot = spots[index - 1 : index + 1]
        is_switch = spot.role in (Role.REPLACEMENT, Role.GO_BACK) and before.role != spot.role
        is_mended = spot.role != Role.ADD and any(before.at < hit.start < spot.at for hit in slips)
        if is_switch or is_mended:
            return spots[index:]
    return spots


def _without_sights(reading: Reading, wanted: list[Spot]) -> list[Spot]:
    """A lake, a district or an unknown name beside a city is a sight of it, unless it is ranked with the cities."""
    ids = {*reading.destinations, *(spot.id for spot in wanted if not spot.is_slight)}
    cities = [entry for id in ids if (entry := reading.atlas.get(id)) and entry.kind in ("city", "island")]

    def is_sight(spot: Spot) -> bool:
        if spot.is_slight and cities and spot.id not in ids:
            return True
        return any(reading.atlas.contains(city.id, spot.id) or _is_on_outskirts(spot, city) for city in cities)

    def is_ranked(spot: Spot, peers: list[Spot]) -> bool:
        is_ordered = spot.role in (Role.REPLACEMENT, Role.KEEP_ONLY) or (spot.role == Role.ADD and bool(reading.places))
        is_timed = any(each.days_at and not is_sight(each) for each in wanted) or bool(reading.places)
        has_days = spot.days_at is not None and is_timed and (len(wanted) > 1 or spot.is_slight)
        return is_ordered or has_days or any(not is_sight(peer) and _is_coupled(reading, peer, spot) for peer in peers)

    lists = lists_of(reading.message, wanted)
    return [spot for peers in lists for spot in peers if not is_sight(spot) or is_ranked(spot, peers)]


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
