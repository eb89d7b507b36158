"""Where the trip starts."""

from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.rules.places.signs import (
    BARE,
    TERSE,
    is_anothers,
    is_in_expense,
    is_speakers_own,
    is_within_trip,
    strange_words,
    strange_words_before,
)
from signal_service.rules.places.spots import REFUSED, STARTS, WANTED, Role, Spot

_SUREST_FIRST = (Role.DEPARTURE_FIELD, Role.ORIGIN, Role.FROM, Role.HOME)


def read_origin(reading: Reading, spots: list[Spot]) -> str:
    """Emits the origin if one is named, and returns the id of the one that now stands."""
    _read_correction(reading, spots)
    _read_bare_opening(reading, spots)
    starts = [spot for spot in spots if spot.role in STARTS and _is_start(reading, spot, spots)]
    if reading.message.of("mood", "correction"):
        starts.reverse()
    if not starts:
        return reading.state.origin.id
    spot = min(starts, key=_doubt)
    confidence = IMPLIED if spot.role == Role.HOME else CUED
    reading.emit(f"origin: {spot.role}", spot.at, spot.at + 1, confidence, origin={"place": spot.place})
    reading.trip_sentences.add(spot.clause.sentence)
    return spot.id


def _doubt(spot: Spot) -> tuple[bool, bool, int]:
    """Of several starts, the speaker's own comes first, then a town, then the one with the plainest cue."""
    return is_anothers(spot.clause), spot.is_area, _SUREST_FIRST.index(spot.role)


def _read_correction(reading: Reading, spots: list[Spot]) -> None:
    """What replaces the origin is the origin: "not Nanjing, Nanning", or "I meant Leeds" just after it was given."""
    state = reading.state
    origin = state.origin
    is_refused = any(spot.id == origin.id and spot.role in REFUSED for spot in spots)
    was_just_given = origin.evidence.turn == reading.turn - 1 and all(
        place.evidence.turn < origin.evidence.turn for place in state.destinations
    )
    is_at_issue = was_just_given or bool(reading.message.of("place_verb", "departure"))
    is_about_goal = any(spot.id in reading.places and spot.role in REFUSED for spot in spots)
    if not origin.id or origin.id in reading.places or (is_about_goal and not is_refused):
        return
    for spot in spots:
        is_new = spot.id != origin.id and spot.id not in reading.places
        is_slip = is_at_issue and spot.role in (Role.REPLACEMENT, Role.NONE) and _mends_a_slip(reading, spot)
        if is_new and (is_slip or (is_refused and spot.role in (Role.REPLACEMENT, Role.NONE, Role.NEAR))):
            spot.role = Role.ORIGIN


def _mends_a_slip(reading: Reading, spot: Spot) -> bool:
    message = reading.message
    names_a_goal = spot.clause.has("place_verb", "wish") or spot.clause.has("place_verb", "goal")
    return bool(message.of("place_verb", "slip")) and not names_a_goal and not strange_words(message, spot.clause)


def _read_bare_opening(reading: Reading, spots: list[Spot]) -> None:
    """A town on its own, before the wish to go to another, is where the traveller is: 上海，想去杭州玩两天."""
    if reading.places or len(spots) < 2 or any(spot.role in STARTS for spot in spots):
        return
    first, second = spots[:2]
    is_bare = first.role == Role.NONE and first.days_at is None and not strange_words(reading.message, first.clause)
    is_town = first.entry is not None and first.entry.kind == "city"
    is_apart = not reading.atlas.contains(first.id, second.id) and all(spot.id != first.id for spot in spots[1:])
    goes_on = second.role == Role.VISIT and any(hit.start < second.at for hit in second.clause.of("place", Role.VISIT))
    is_sequence = reading.message.of("place_verb", "sequence") or second.clause.has("adding")
    if is_bare and is_town and is_apart and goes_on and not is_sequence and not first.is_wished:
        first.role = Role.HOME


def _is_start(reading: Reading, spot: Spot, spots: list[Spot]) -> bool:
    if reading.foreign and spot.role != Role.HOME and reading.message.of("place_verb", "trial"):
        return True
    if _is_idle(reading, spot):
        return False
    if spot.role == Role.DEPARTURE_FIELD:
        return True
    if spot.role == Role.HOME:
        return _is_home(reading, spot)
    if _is_a_leg(reading, spot, spots):
        return False
    if reading.foreign:
        return not (reading.state.origin.id and is_anothers(spot.clause))
    if not reading.places:
        return spot.role == Role.ORIGIN or _speaks_of_travel(reading, spot, spots)
    return _is_told_later(reading, spot)


def _is_idle(reading: Reading, spot: Spot) -> bool:
    """An aside or another's journey sets no origin, and a question only one that is still being sought."""
    is_sought = not reading.state.origin.id and (reading.foreign or not reading.places)
    is_theirs = bool(reading.places) and "third_person" in reading.message.roles("place_hint", spot.at)
    return bool(spot.clause.aside) or (spot.clause.question and not is_sought) or is_theirs


def _was_asked(reading: Reading) -> bool:
    return reading.foreign and "origin" in reading.asked


def _is_home(reading: Reading, spot: Spot) -> bool:
    """Where the speaker lives stands in for an origin that is not given."""
    is_country = spot.entry is not None and spot.entry.kind in ("continent", "country")
    is_free = _was_asked(reading) or not reading.state.origin.id
    is_plain = not reading.places or reading.foreign or strange_words(reading.message, spot.clause, "member") <= TERSE
    is_own = not is_anothers(spot.clause) and spot.id not in reading.places
    return is_free and is_plain and is_own and not is_country


def _is_a_leg(reading: Reading, spot: Spot, spots: list[Spot]) -> bool:
    """Leaving a place that the trip goes to is the way on or home, unless the whole trip is turned round."""
    is_goal = any(each.role in WANTED and each.id == spot.id and each.at < spot.at for each in spots)
    if is_goal and any(each.role in (*STARTS, Role.ELSEWHERE) and each.id != spot.id for each in spots):
        return True
    is_turned_round = any(each.role in WANTED and each.id == reading.state.origin.id for each in spots)
    return _is_on_the_way(reading, spot) and not _was_asked(reading) and not is_turned_round


def _is_on_the_way(reading: Reading, spot: Spot) -> bool:
    """Whether a place is one of the trip's or lies in one of its cities."""
    cities = [id for id in reading.places if (entry := reading.atlas.get(id)) and entry.kind == "city"]
    return spot.id in reading.places or any(reading.atlas.contains(id, spot.id) for id in cities)


def _speaks_of_travel(reading: Reading, spot: Spot, spots: list[Spot]) -> bool:
    """Whether "from Memphis" can be where the trip starts, rather than where a band or a gift is from."""
    clause = spot.clause
    has_goal = any(each.role in (*WANTED, Role.NEAR) and each.clause is clause for each in spots)
    is_boarding = clause.has("place", Role.BOARDING)
    is_party = "party_from" in reading.message.roles("place_hint", spot.at)
    return has_goal or is_boarding or is_party or clause.has("when") or is_speakers_own(reading.message, spot)


def _is_told_later(reading: Reading, spot: Spot) -> bool:
    """Once the trip stands, places come up in chatter, and the words must be plainly about setting out."""
    message, is_first = reading.message, not reading.state.origin.id
    if is_in_expense(message, spot):
        return is_first and not is_within_trip(reading, spot.id) and spot.clause.has("place_verb", "long_haul")
    if not is_speakers_own(message, spot):
        return False
    before = strange_words_before(message, spot, "member")
    if spot.role == Role.ORIGIN:
        has_no_other_subject = spot.clause.has("subject", "speaker") or spot.is_wished or before <= TERSE
        return has_no_other_subject and (is_first or not spot.is_remarked_on)
    is_of_a_thing = spot.clause.has("place_verb", "thing") or not is_first or not spot.place.said.isascii()
    is_travel = spot.clause.has("when") or spot.clause.has("place", Role.BOARDING)
    return before <= (TERSE if is_travel or not is_of_a_thing else BARE) and not spot.is_remarked_on
