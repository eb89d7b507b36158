"""Which of the lengths that a message states is the whole trip's."""

from itertools import islice

from signal_service.mentions.dates import Dates
from signal_service.reading import Reading
from signal_service.rules.length_evidence import SURE, CuedLength, corrects
from signal_service.rules.surroundings import surroundings

RESTATING = frozenset({"total", "correct"})


def best_length(reading: Reading, stated: list[tuple[float, CuedLength]]) -> tuple[float, CuedLength | None]:
    """`stated` has each length with the points that it earned."""
    if stated and _gives_both_ends(reading):
        stated = [(earned, each) for earned, each in stated if not _yields_to_dates(reading, each, earned)]
    return max(_wholes(reading, stated), key=_rank, default=(0, None))


def _gives_both_ends(reading: Reading) -> bool:
    """The weekday of "the Sunday market" is no end of the trip."""
    told = (
        dates
        for at, dates in reading.message.mentions(Dates)
        if not dates.first.weak or dates.last or not surroundings(reading, at, "date").after
    )
    return sum(2 if dates.last else 1 for dates in islice(told, 2)) > 1


def _yields_to_dates(reading: Reading, each: CuedLength, earned: float) -> bool:
    """A doubtful length doesn't contest the first and the last day."""
    if each.roles & {"trip", "total"} and each.clause.sentence in reading.trip_sentences:
        return False
    is_detail = _is_detail(reading, each) or each.around.has_other_subject
    return earned < SURE or is_detail or "more" in each.roles or each.length.change > 0


def _is_detail(reading: Reading, each: CuedLength) -> bool:
    """Whether it stands among the wishes that follow a request: "We'd like a guide for 2 days"."""
    is_later = each.clause.sentence > min(reading.trip_sentences, default=each.clause.sentence)
    is_of_a_thing = bool(each.around.before or each.around.after) or each.length.days == 1
    return is_later and is_of_a_thing and each.roles.isdisjoint({"trip", *RESTATING})


def _wholes(reading: Reading, stated: list[tuple[float, CuedLength]]) -> list[tuple[float, CuedLength]]:
    """Without the parts (四天三晚, then 森林公园玩两天), and the standing length where another follows it."""
    first = next((each for _, each in stated if "time_off" not in each.roles), None)

    def is_part(each: CuedLength) -> bool:
        if first is None or first.at >= each.at or each.roles & RESTATING or corrects(reading, each):
            return False
        return _is_detail(reading, each) or (each.around.has_other_subject and each.length.days < first.length.days)

    def is_old(each: CuedLength) -> bool:
        return each.length.days == reading.state.days and each is not stated[-1][1] and not each.roles & RESTATING

    return [(earned, each) for earned, each in stated if not (is_part(each) or is_old(each))]


def _rank(stated: tuple[float, CuedLength]) -> tuple[bool, bool, bool, float, int]:
    """A total; a correction; an exact length over one day; the most points; the last correction or first statement."""
    earned, each = stated
    is_whole = each.length.count > 1 and not each.length.fewest and "time_off" not in each.roles
    is_correction = "correct" in each.roles
    return "total" in each.roles, is_correction, is_whole, each.at if is_correction else earned, -each.at
