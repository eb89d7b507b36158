"""Which of a message's places the speaker means for this trip, rather than names in passing."""

from dataclasses import dataclass

from signal_service.mentions.lengths import Length
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.chatter import is_order
from signal_service.rules.places.opening import first_goals
from signal_service.rules.places.sights import without_sights
from signal_service.rules.places.signs import BRIEF, is_added, is_anothers, is_said_of, is_stop, strange_words
from signal_service.rules.places.spots import REFUSED, STARTS, UNCUED, WANTED, Role, Spot


@dataclass(frozen=True)
class Choice:
    wanted: list[Spot]
    refused: list[Spot]
    compared: list[Spot]


def choose(reading: Reading, spots: list[Spot], origin: str) -> Choice:
    refused = [spot for spot in spots if spot.role in REFUSED and _is_meant(reading, spot, origin)]
    makes_way = any(spot.id in reading.places for spot in refused)
    meant = [
        spot for spot in spots if _is_meant(reading, spot, origin) or (makes_way and _fills_gap(reading, spot, origin))
    ]
    refused_at = {spot.id: spot.at for spot in refused}
    meant = [spot for spot in meant if refused_at.get(spot.id, -1) <= spot.at]
    if reading.places:
        wanted = [spot for spot in meant if spot.role in WANTED or _is_implied(reading, spot, makes_way)]
    else:
        wanted = first_goals(reading, meant, spots)
    wanted = _after_last_change_of_mind(reading, wanted, makes_way)
    if len({spot.id for spot in wanted}) > 1 or reading.has_signal("origin"):
        wanted = [spot for spot in wanted if spot.id != origin or _tours_home(reading, spot, spots)]
    return Choice(without_sights(reading, wanted), refused, [spot for spot in meant if spot.role == Role.COMPARE])


def _tours_home(reading: Reading, spot: Spot, spots: list[Spot]) -> bool:
    """我在北京，想在北京玩一天: a new trip may stay where it starts."""
    is_sole_goal = all(each.id == spot.id for each in spots if each.role in WANTED)
    return spot.role == Role.VISIT and is_sole_goal and not reading.places


def _is_meant(reading: Reading, spot: Spot, origin: str) -> bool:
    clause, role = spot.clause, spot.role
    if role in (*STARTS, Role.ELSEWHERE) or (spot.id == origin and role not in (Role.VISIT, Role.REPLACEMENT)):
        return False
    if role == Role.WHAT_ABOUT:
        return clause.aside in ("", "hypothetical") and clause.subject != "outsider"
    if _is_turned_down(reading.message, spot) or (clause.aside and not _outlasts_aside(reading.message, spot)):
        return False
    return not reading.places or is_order(reading, spot)


def _is_turned_down(message: Message, spot: Spot) -> bool:
    if spot.role == Role.REPLACED:
        return bool(message.of("standing", "unchanged"))
    return spot.role != Role.REMOVE and is_said_of(message, spot, "turned_down")


def _outlasts_aside(message: Message, spot: Spot) -> bool:
    """Whether a clause of hearsay or of another time holds a decision all the same."""
    clause = spot.clause
    if spot.role == Role.REMOVE and (
        clause.has("place_verb", "put_off") or "resolved" in message.roles("place_hint", spot.at)
    ):
        return True
    if clause.aside != "hearsay":
        return False
    if spot.role == Role.ADD and clause.subject == "companion" and clause.has("place_verb", "add"):
        after = message.beside(clause, 1)
        return after is not None and (any(message.mentions(Length, after)) or after.has("place_verb", "whole_trip"))
    return (spot.role == Role.GO_BACK or clause.has("place_verb", "decided")) and not is_anothers(clause)


def _fills_gap(reading: Reading, spot: Spot, origin: str) -> bool:
    """Where a message drops a place, going to another needs no plain order: 三亚取消，去腾冲泡温泉."""
    clause = spot.clause
    is_plan = clause.is_statement and clause.subject != "outsider" and not clause.has("tense", "past")
    is_free = spot.id != origin and not is_said_of(reading.message, spot, "turned_down")
    return spot.role == Role.VISIT and is_plan and is_free and not clause.has("place_verb", "some_day")


def _is_implied(reading: Reading, spot: Spot, makes_way: bool) -> bool:
    """Once the trip stands, an uncued place counts only as a line of the itinerary, or in a refused one's stead."""
    if spot.role not in UNCUED or (spot.days_at is None and spot.is_remarked_on):
        return False
    return is_stop(reading, spot) or (makes_way and strange_words(reading.message, spot.clause) <= BRIEF)


def _after_last_change_of_mind(reading: Reading, spots: list[Spot], makes_way: bool) -> list[Spot]:
    """In "Rome... no wait, make that Milan", only Milan is meant."""
    slips = reading.message.of("place_verb", "slip")
    for index in range(len(spots) - 1, 0, -1):
        before, spot = spots[index - 1 : index + 1]
        is_switch = spot.role in (Role.REPLACEMENT, Role.GO_BACK) and before.role != spot.role
        is_switch &= before.id not in reading.places and not _is_coupled(reading.message, before, spot)
        is_switch = (is_switch or _turns_away(reading, before, spot)) and not makes_way
        is_mended = spot.role != Role.ADD and any(before.at < hit.start < spot.at for hit in slips)
        if is_switch or is_mended:
            return spots[index:]
    return spots


def _is_coupled(message: Message, first: Spot, second: Spot) -> bool:
    """As in "Ljubljana and Bled instead"."""
    return second.at == first.at + 2 and "and" in message.roles("link", first.at + 1)


def _turns_away(reading: Reading, old: Spot, new: Spot) -> bool:
    """Whether the trip's only place is named just to turn from it: 杭州虽然好，但我们决定去苏州."""
    if reading.places != [old.id] or old.id == new.id or old.clause is new.clause or is_added(reading.message, new):
        return False
    is_contrast = (
        new.role in (Role.VISIT, Role.GO_BACK) and new.clause.has("mood", "contrast", "present") and not old.is_wished
    )
    return is_contrast or new.role == Role.REPLACEMENT
