"""The places and sights that are worth the journey for only part of the year. seasons.tsv is model-written."""

import csv
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from tripgraph.v1.state_pb2 import TripState

_DAYS_IN_A_YEAR = 366


@cache
def seasons() -> dict[str, frozenset[int]]:
    """The months of each, by its id. A season may run over the new year."""
    with Path(__file__).with_name("seasons.tsv").open(encoding="utf-8", newline="") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["id"]: _months_from(int(row["first_month"]), int(row["last_month"])) for row in rows}


def is_out_of_season(id: str, months: frozenset[int]) -> bool:
    """Without dates, nothing is."""
    return bool(months) and id in seasons() and months.isdisjoint(seasons()[id])


def months_of(state: TripState) -> frozenset[int]:
    """The months that a trip touches."""
    if not (known := state.start_date or state.end_date):
        return frozenset()
    first = date.fromisoformat(known)
    if state.start_date and state.end_date:
        length = (date.fromisoformat(state.end_date) - first).days + 1
    else:
        length = state.days
    # Any leap year will do, and this one is far from the ends of the calendar.
    first, step = date(2000, first.month, first.day), 1 if state.start_date else -1
    return frozenset((first + timedelta(step * n)).month for n in range(min(max(length, 1), _DAYS_IN_A_YEAR)))


def _months_from(first: int, last: int) -> frozenset[int]:
    return frozenset((first + n - 1) % 12 + 1 for n in range((last - first) % 12 + 1))
