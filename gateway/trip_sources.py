"""An owner's trips as records for reasoning transactions. What the user has paused is left out."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from gateway.storage.conversations import ConversationStore
from tripgraph.enums import word
from tripgraph.errors import InvalidArgumentError
from tripgraph.sources import TRIP_PREFIX
from tripgraph.trip import in_force
from tripgraph.v1 import facts_pb2, ledger_pb2
from tripgraph.v1.conversation_pb2 import Conversation
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.run_service_pb2 import TripSources
from tripgraph.v1.state_pb2 import TripState

MAX_TRIPS = 500
_LEDGER = "trip.ledger"
_Row = tuple[Any, ...]


class _Trip(NamedTuple):
    title: str
    state: TripState
    ledger: Sequence[LedgerEntry]


async def trip_sources(store: ConversationStore, owner: str, trip_id: str, collections: Iterable[str]) -> TripSources:
    """Those of the named collections that are trips' sources, for one trip or all of the owner's."""
    names = sorted(name for name in collections if name.startswith(TRIP_PREFIX))
    for name in set(names) - _SOURCES.keys():
        raise InvalidArgumentError(f"The source {name[:60]!r} is unknown. Trips offer: {', '.join(_SOURCES)}.")
    conversations = await _conversations(store, owner, trip_id) if names else []
    trips = {
        each.id: _Trip(each.title, in_force(each.state), await store.ledger(each) if _LEDGER in names else ())
        for each in conversations
    }
    sources = TripSources(conversation_ids=trips)
    for name in names:
        listed, rows = _SOURCES[name]
        fields = ["trip_id", *listed.split()]
        records = [dict(zip(fields, (key, *row), strict=True)) for key, trip in trips.items() for row in rows(trip)]
        sources.records_json[name], sources.fields[name] = json.dumps(records, ensure_ascii=False), ",".join(fields)
    return sources


async def _conversations(store: ConversationStore, owner: str, trip_id: str) -> list[Conversation]:
    if trip_id:
        return [await store.get(owner, trip_id.replace("\0", ""))]
    newest_first = await store.latest(owner, MAX_TRIPS + 1)
    if len(newest_first) > MAX_TRIPS:
        raise InvalidArgumentError(f"A run reads at most {MAX_TRIPS} trips. Name one with trip_id (--trip).")
    return [each for each in reversed(newest_first) if each.version]


def _number(decimal: str) -> int | float | None:
    """As a number, so that filters can compare it."""
    if not decimal:
        return None
    value = Decimal(decimal)
    return int(value) if value == int(value) else float(value)


def _summary(trip: _Trip) -> Iterator[_Row]:
    state, budget = trip.state, trip.state.budget
    yield (
        trip.title,
        state.language_code,
        state.origin.name or None,
        [place.name for place in state.destinations],
        *(value or None for value in (state.days, state.people, state.start_date, state.end_date, budget.currency)),
        *map(_number, (budget.total, budget.spent, budget.pending, budget.available)),
        [limit.text for limit in state.constraints],
        [wish.text for wish in state.preferences if not wish.avoid],
        [wish.text for wish in state.preferences if wish.avoid],
    )


def _destinations(trip: _Trip) -> Iterator[_Row]:
    for place in trip.state.destinations:
        yield place.id, place.name, place.full_name, place.days or None


def _days(trip: _Trip) -> Iterator[_Row]:
    """A day has a destination only as far as the days of each stay before it are known."""
    state = trip.state
    stays: list[str | None] = []
    for place in state.destinations:
        days = state.days if len(state.destinations) == 1 else place.days
        if not days:
            break
        stays += [place.name] * days
    for index in range(state.days):
        day = (date.fromisoformat(state.start_date) + timedelta(index)).isoformat() if state.start_date else None
        yield index + 1, day, stays[index] if index < len(stays) else None


def _limits(trip: _Trip) -> Iterator[_Row]:
    for limit in trip.state.constraints:
        yield word(facts_pb2.ConstraintKind, limit.kind), limit.topic, limit.text, limit.hard


def _ledger(trip: _Trip) -> Iterator[_Row]:
    """The entries that still count."""
    for entry in trip.ledger:
        if entry.standing == ledger_pb2.STANDING_CURRENT:
            kind, category = word(ledger_pb2.EntryKind, entry.kind), word(ledger_pb2.Category, entry.category)
            money = _number(entry.converted.amount), entry.converted.currency
            yield entry.id, entry.date, kind, entry.label, category, *money, entry.running_total


_SOURCES: dict[str, tuple[str, Callable[[_Trip], Iterator[_Row]]]] = {
    "trip.summary": (
        "title language origin destinations days people start_date end_date currency budget spent pending available "
        "limits likes dislikes",
        _summary,
    ),
    "trip.destinations": ("id name full_name days", _destinations),
    "trip.days": ("day date destination", _days),
    "trip.limits": ("kind topic text hard", _limits),
    _LEDGER: ("id date kind label category amount currency running_total", _ledger),
}
