"""Keeps each owner's guides indexed, and up to date with their collections."""

import asyncio
import heapq
from collections import OrderedDict

from reasoning_service.engine import Engine
from reasoning_service.planner.guides.index import GuideIndex
from reasoning_service.planner.guides.passages import Passage, passages_of

_GUIDE_PREFIXES = ("guide", "攻略", "指南")
_MOST_INDEXES = 256
_INDEXING_WAIT_SECONDS = 3


class Library:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._indexes: OrderedDict[tuple[str, str], tuple[str, asyncio.Task[GuideIndex]]] = OrderedDict()

    async def search(
        self, owner: str, terms: set[str], place_id: str, *, most: int, answers_only: bool
    ) -> list[Passage]:
        """The owner's best passages on a place. Without `answers_only`, those that match are followed by others."""
        indexes = await self._ready_indexes(owner)
        found = (hit for index in indexes for hit in index.search(terms, place_id) if hit[0] or not answers_only)

        def best() -> list[Passage]:
            ranked = heapq.nlargest(most, found, key=lambda hit: (hit[0], place_id in hit[1].place_ids))
            return [passage for _, passage in ranked]

        return await asyncio.to_thread(best) if indexes else []

    async def _ready_indexes(self, owner: str) -> list[GuideIndex]:
        """A huge guide goes on being indexed after the wait, so that it holds up no turn and serves later ones."""
        tasks = [
            self._indexing(owner, collection.name, collection.stamp)
            for collection in await self._engine.collections(owner)
            if collection.name.lower().startswith(_GUIDE_PREFIXES)
        ]
        if tasks:
            await asyncio.wait(tasks, timeout=_INDEXING_WAIT_SECONDS)
        return [task.result() for task in tasks if task.done() and not task.exception()]

    def _indexing(self, owner: str, name: str, stamp: str) -> asyncio.Task[GuideIndex]:
        known_stamp, task = self._indexes.pop((owner, name), ("", None))
        if task is None or known_stamp != stamp or (task.done() and task.exception()):
            task = asyncio.create_task(self._index(owner, name))
        self._indexes[owner, name] = (stamp, task)
        if len(self._indexes) > _MOST_INDEXES:
            self._indexes.popitem(last=False)
        return task

    async def _index(self, owner: str, name: str) -> GuideIndex:
        records = await self._engine.records(owner, name)
        passages = (passage for record in records for passage in passages_of(name, record))
        return await asyncio.to_thread(GuideIndex, passages)
