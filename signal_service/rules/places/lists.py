"""A cue holds for a whole list: "skip Rome and Pisa", 大理和丽江都不去了."""

from itertools import pairwise

from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.places.spots import REFUSED, STARTS, UNCUED, WANTED, Role, Spot, are_listed


def spread_over_lists(reading: Reading, spots: list[Spot]) -> None:
    message = reading.message
    neighbours = [(first, second) for first, second in pairwise(spots) if are_listed(message, first, second)]
    for first, second in neighbours:
        if _passes_forward(reading, first, second):
            second.role = first.role
            if second.clause.start == second.at and not message.loose_words(second.clause, "link"):
                # In "Kandy, Ella and Mirissa", Ella is no companion for the clause to be about.
                second.clause.subject = first.clause.subject
    for first, second in reversed(neighbours):
        if _passes_back(message, first, second):
            first.role = second.role


def _passes_forward(reading: Reading, first: Spot, second: Spot) -> bool:
    if second.role not in UNCUED or first.role in (*STARTS, Role.NONE, Role.NAMESAKE):
        return False
    if first.role in REFUSED and _is_offered_instead(reading, first, second):
        return False
    is_bare = not reading.message.loose_words(second.clause, "link", "stay")
    runs_on = first.role in WANTED and (is_bare or not second.is_remarked_on)
    return runs_on or first.clause is second.clause or (is_bare and second.id in reading.places)


def _passes_back(message: Message, first: Spot, second: Spot) -> bool:
    if first.role != Role.NONE or second.role in (*STARTS, Role.REPLACEMENT, Role.ELSEWHERE, Role.NAMESAKE):
        return False
    is_one_breath = first.clause is second.clause or not message.loose_words(first.clause)
    has_cue_behind = any(hit.start == second.at for hit in second.clause.of("place", second.role))
    return is_one_breath and has_cue_behind and _is_one_kind(message, first, second)


def _is_offered_instead(reading: Reading, refused: Spot, following: Spot) -> bool:
    """In "not Boston, Austin" the second place is the wanted one, where "not Boston or Austin" refuses both."""
    is_linked = any(refused.at < hit.start < following.at for hit in following.clause.of("link", "and", "or"))
    is_run_on = following.at == refused.at + 1 and not following.place.said.isascii()
    return not (is_linked or is_run_on or following.id in reading.places)


def _is_one_kind(message: Message, first: Spot, second: Spot) -> bool:
    """In 上海去杭州玩 the verb between the two keeps them apart."""
    return not any(first.at < hit.start < second.at for hit in first.clause.of("place", Role.VISIT))
