"""Keeps each owner's guides indexed, and up to date with their collections."""

import asyncio
import heapq
from collections import OrderedDict
from typing import Any

from reasoning_service.engine import Engine
from reasoning_service.planner.guides.index import GuideIndex
from reasoning_service.planner.guides.passages import Passage, passages_of
from tripgraph.errors import NotFoundError

GUIDE_PREFIXES = ("guide", "攻略", "指南")
_MOST_INDEXES = 256


class Library:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._indexes: OrderedDict[tuple[str, str], tuple[str, GuideIndex]] = OrderedDict()

    async def search(
        self, owner: str, terms: set[str], place_id: str, *, most: int, answers_only: bool
    ) -> list[Passage]:
        """The owner's best passages on a place. Without `answers_only`, those that match are followed by others."""
        indexes = [
            await self._index(owner, collection.name, collection.stamp)
            for collection in await self._engine.collections(owner)
            if collection.name.lower().startswith(GUIDE_PREFIXES)
        ]
        found = (hit for index in indexes for hit in index.search(terms, place_id) if hit[0] or not answers_only)
        best = heapq.nlargest(most, found, key=lambda hit: (hit[0], place_id in hit[1].place_ids))
        return [passage for _, passage in best]

    async def _index(self, owner: str, name: str, stamp: str) -> GuideIndex:
        key = (owner, name)
        known = self._indexes.get(key)
        if known is None or known[0] != stamp:
            try:
                records = await self._engine.records(owner, name)
            except NotFoundError:  # deleted since it was listed
                records = []
            known = (stamp, await asyncio.to_thread(_indexed, name, records))
        self._indexes[key] = known
        self._indexes.move_to_end(key)
        if len(self._indexes) > _MOST_INDEXES:
            self._indexes.popitem(last=False)
        return known[1]


def _indexed(name: str, records: list[dict[str, Any]]) -> GuideIndex:
    return GuideIndex(passage for record in records for passage in passages_of(name, record))
