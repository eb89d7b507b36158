"""What each place in a message is named as: the origin, a destination that is wanted or refused, or neither."""

from dataclasses import dataclass
from itertools import pairwise

from signal_service.mentions.lengths import Length
from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.reading import Reading
from tripgraph.v1.facts_pb2 import Place

# The keys of the vocabulary's [place] table. Where several fit one place, the first stands.
_ROLES = (
    "namesake", "elsewhere", "replaced", "remove", "origin", "home", "here", "around", "from", "keep_only", "go_back", "what_about",
    "replacement", "add", "visit", "near",
)  # fmt: skip
WANTED = frozenset({"keep_only", "go_back", "what_about", "replacement", "add", "visit"})
_PAIRS = {
    "route": ("origin", "visit"),
    "swap": ("replaced", "replacement"),
    "swap_reversed": ("replacement", "replaced"),
    "either": ("compare", "compare"),
}
_MOST_PLACES = 60


@dataclass(slots=True)
class Spot:
    """A place in the message. `role` is empty where no cue gives one."""

    at: int
    clause: Clause
    place: Place
    kind: str
    role: str
    doubtful: bool
    # The position of the length that is given as its own.
    days_at: int | None = None


def find_spots(reading: Reading) -> list[Spot]:
    message = reading.message
    mentions = [(at, named) for at, named in message.mentions(Named) if message.tokens[at].kinds == ("place",)]
    context = [named.entries[0].id for _, named in mentions[:_MOST_PLACES] if len(named.entries) == 1]
    spots = []
    for at, named in mentions[:_MOST_PLACES]:
        roles = message.roles("place", at)
        role = next((role for role in _ROLES if role in roles), "")
        if role == "from":
            role = "origin" if _speaks_of_travel(reading, message.clause_at(at), len(mentions)) else "elsewhere"
        hints = message.roles("place_hint", at)
        if role in ("", "near", "visit") and "what_about" in hints:
            role = "what_about"
        elif role in ("", "near") and hints and not _was_asked_origin(reading):
            role = "visit"
        if role in ("visit", "add", "near") and message.is_denied(at):
            role = "remove" if role != "near" else "elsewhere"
        elif role in ("remove", "origin") and _cue_is_denied(message, at, role):
            role = "elsewhere"
        entry = reading.entry(named, context)
        place = reading.place(named, context)
        spots.append(Spot(at, message.clause_at(at), place, entry.kind if entry else "city", role, named.doubtful))
    _read_whereabouts(reading, spots)
    _read_pairs(message, spots)
    _spread_over_lists(reading, spots)
    _attach_days(reading, spots)
    return spots


def _speaks_of_travel(reading: Reading, clause: Clause, places: int) -> bool:
    """Whether "from Memphis" can be where the trip starts, rather than where a band or a gift is from."""
    travel = (
        clause.has("when")
        or clause.has("pair", "route")
        or clause.has("mood", "intent", "request")
        or clause.has("place", "visit")
    )
    return (
        travel or "origin" in reading.asked or reading.message.loose_words(clause, "glue", "member") <= min(places, 2)
    )


def _was_asked_origin(reading: Reading) -> bool:
    return "origin" in reading.asked and "destination" not in reading.asked


def _cue_is_denied(message: Message, at: int, role: str) -> bool:
    """As in "don't drop Rome"."""
    cues = [hit for hit in message.clause_at(at).of("place", role) if hit.start <= at < hit.end]
    reach = 1 if message.tokens[at].is_chinese else 3
    return bool(cues) and any(0 <= cues[0].start - hit.end <= reach for hit in message.clause_at(at).of("negation"))


def _read_whereabouts(reading: Reading, spots: list[Spot]) -> None:
    """ "I'm in Lyon" names the origin when the trip goes elsewhere, and else the place of the trip itself."""
    for spot in spots:
        if spot.role in ("here", "around"):
            others = [
                each for each in spots if each.place.id != spot.place.id and each.role in ("", "near", "visit", "add")
            ]
            away = any(not reading.atlas.contains(spot.place.id, each.place.id) for each in others)
            if spot.role == "around":
                spot.role = "elsewhere" if others else "near"
            elif away or "origin" in reading.asked or (reading.places and spot.place.id not in reading.places):
                spot.role = "home"
            else:
                spot.role = "visit"


def _read_pairs(message: Message, spots: list[Spot]) -> None:
    for hit in message.of("pair")[:_MOST_PLACES]:
        inside = [spot for spot in spots if hit.start <= spot.at < hit.end]
        if len(inside) != 2 or "namesake" in (inside[0].role, inside[1].role):
            continue
        first, second = inside
        if hit.key == "route":
            if first.role in ("", "near", "home", "origin", "visit") and second.role in ("", "near", "visit"):
                first.role, second.role = _PAIRS["route"]
        elif hit.key == "swap_reversed" and first.role in ("origin", "home"):
            second.role = "elsewhere"
        elif hit.key != "either" or first.role not in ("origin", "remove", "elsewhere", "home"):
            first.role, second.role = _PAIRS[hit.key]
        else:
            second.role = first.role = first.role if first.role == "remove" else "elsewhere"


def are_listed(message: Message, first: Spot, second: Spot) -> bool:
    """Whether only commas, words such as "and", and lengths stand between two places."""
    if second.at - first.at > 12:
        return False
    if first.clause.sentence != second.clause.sentence and first.clause.closer not in ".;":
        return False
    links = {at for clause in {first.clause, second.clause} for hit in clause.of("link") for at in range(*hit[2:])}
    between = range(first.at + 1, second.at)
    return all(at in links or not {"edge", "length", "bare"}.isdisjoint(message.tokens[at].kinds) for at in between)


def _spread_over_lists(reading: Reading, spots: list[Spot]) -> None:
    """A cue holds for a whole list: "skip Rome and Pisa", 大理和丽江都不去了."""
    message = reading.message
    lists = [(first, second) for first, second in pairwise(spots) if are_listed(message, first, second)]
    for first, second in lists:
        one_breath = first.clause is second.clause
        if second.role in ("", "near") and first.role not in ("", "near", "origin", "home", "namesake"):
            if first.role in WANTED or one_breath or second.place.id in reading.places:
                second.role = first.role
        elif not second.role and first.role == "near":
            second.role = "near"
    for first, second in reversed(lists):
        same_breath = first.clause is second.clause or not message.loose_words(first.clause)
        follows = second.role not in ("origin", "home", "replacement", "elsewhere") and _has_cue_behind(message, second)
        if not first.role and same_breath and follows:
            first.role = second.role


def _has_cue_behind(message: Message, spot: Spot) -> bool:
    return any(hit.start == spot.at for hit in spot.clause.of("place", spot.role))


def _attach_days(reading: Reading, spots: list[Spot]) -> None:
    """Pairs places with lengths from left to right. A bare figure counts beside others that say "days"."""
    message = reading.message
    counts_days = (
        any(message.mentions(Length)) or sum(place.HasField("days") for place in reading.state.destinations) > 1
    )
    used: set[int] = set()
    for hit in message.of("stay")[: 2 * _MOST_PLACES]:
        spot = next((spot for spot in spots if hit.start <= spot.at < hit.end), None)
        at = next(at for at in range(hit.start, hit.end) if {"length", "bare"} & set(message.tokens[at].kinds))
        if spot is None or spot.days_at is not None or at in used or spot.role in ("origin", "home"):
            continue
        figure = message.tokens[at]
        if isinstance(figure.value, Length) or (counts_days and "small" in figure.kinds and len(spots) > 1):
            spot.days_at = at
            used.add(at)
    for first, second in pairwise(spots):
        shared = (first.days_at is None) != (second.days_at is None) and are_listed(message, first, second)
        if shared and len(used) == 1 and first.role not in ("origin", "home", "remove", "replaced"):
            if not reading.atlas.contains(first.place.id, second.place.id):
                first.days_at = second.days_at = None
