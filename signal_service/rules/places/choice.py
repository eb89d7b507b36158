"""Which of a message's places the speaker means for this trip, rather than names in passing."""

from dataclasses import dataclass

from signal_service.reading import Reading
from signal_service.rules.places.chatter import is_order
from signal_service.rules.places.sights import without_sights
from signal_service.rules.places.signs import BARE, BRIEF, is_anothers, strange_words
from signal_service.rules.places.spots import REFUSED, STARTS, UNCUED, WANTED, Role, Spot, lists_of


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
    implied = _implied_later(reading, meant) if reading.places else _implied_at_first(reading, meant)
    wanted = [spot for spot in meant if spot.role in WANTED or spot in implied]
    wanted = _after_last_change_of_mind(reading, wanted)
    if len({spot.id for spot in wanted}) > 1 or reading.has_signal("origin"):
        wanted = [spot for spot in wanted if spot.id != origin or _tours_home(spot, spots)]
    return Choice(without_sights(reading, wanted), refused, [spot for spot in meant if spot.role == Role.COMPARE])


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
    return not reading.places or is_order(reading, spot)


def _implied_at_first(reading: Reading, meant: list[Spot]) -> set[Spot]:
    """In a first message, an uncued place counts beside or within a sure one. With none sure, the first counts."""
    uncued = [spot for spot in meant if spot.role in UNCUED]
    sure = {spot for spot in meant if spot.role in WANTED} | {spot for spot in uncued if _is_stop(reading, spot)}
    if uncued and not sure:
        likely = [spot for spot in uncued if not spot.is_slight and not spot.is_remarked_on]
        sure = set(lists_of(reading.message, likely or uncued)[0])
    beside = {spot for peers in lists_of(reading.message, meant) if not sure.isdisjoint(peers) for spot in peers}
    areas = {spot.id for spot in sure if spot.is_area}
    within = {spot for spot in uncued if any(reading.atlas.contains(id, spot.id) for id in areas)}
    return sure | {spot for spot in (beside | within).intersection(uncued) if not spot.is_remarked_on}


def _implied_later(reading: Reading, meant: list[Spot]) -> set[Spot]:
    """Later, it counts only as a line of the itinerary, or as what a refused place makes way for."""
    makes_way = any(spot.role in REFUSED and spot.id in reading.places for spot in meant)
    return {
        spot
        for spot in meant
        if spot.role in UNCUED
        and (spot.days_at is not None or not spot.is_remarked_on)
        and (_is_stop(reading, spot) or (makes_way and strange_words(reading.message, spot.clause) <= BRIEF))
    }


def _is_stop(reading: Reading, spot: Spot) -> bool:
    """Whether a place is named as a line of an itinerary is: alone, or with its days."""
    message = reading.message
    if spot.days_at is not None:
        return not reading.places or strange_words(message, spot.clause) <= BARE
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
