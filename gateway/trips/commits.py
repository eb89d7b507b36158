"""Puts a conversation's turns in a row, and stores each exactly once."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from gateway import checks
from gateway.storage.records import Head, NewTurn
from gateway.storage.schema import now
from gateway.storage.turns import TurnStore
from tripgraph.errors import AbortedError, InvalidArgumentError
from tripgraph.v1.conversation_pb2 import Turn

MAX_ATTEMPTS = 20
_YIELD_SECONDS = 0.004
_MAX_YIELDS = 150


@dataclass(frozen=True, slots=True)
class Submission:
    """What every request for a turn says about how it is to be stored."""

    owner: str
    conversation_id: str
    request_id: str
    content: bytes
    """What is asked for. The same request id with other content is a mistake."""
    version: int | None
    validate_only: bool = False


@dataclass(frozen=True, slots=True)
class Committed:
    before: Head
    turn: Turn
    repeated: bool = False


class Committer:
    """Within one gateway turns queue. Between gateways the version decides, and the loser runs again."""

    def __init__(self, store: TurnStore) -> None:
        self._store = store
        self._queues: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def submit(self, submission: Submission, work_out: Callable[[Head], Awaitable[NewTurn]]) -> Committed:
        checks.name("id", submission.conversation_id)
        checks.name("request_id", submission.request_id)
        digest = hashlib.blake2b(submission.content, digest_size=8).digest() if submission.request_id else None
        reserved = False
        async with self._queues.setdefault((submission.owner, submission.conversation_id), asyncio.Lock()):
            for _ in range(MAX_ATTEMPTS):
                head, earlier = await self._head(submission, reserved=reserved)
                if earlier is not None:
                    return await self._repeat(head, earlier, digest)
                if submission.version not in (None, head.turn.version):
                    raise AbortedError(f"The conversation is at version {head.turn.version}, not {submission.version}.")
                new = replace(await work_out(head), request_digest=digest)
                new.turn.request_id = submission.request_id
                if submission.validate_only or await self._store.commit(head, new, reserved=reserved):
                    return Committed(head, new.turn)
                # A loser starts each race behind the winner, so it would never win unless the winner held back.
                reserved = await self._store.reserve(head) or reserved
        raise AbortedError("Other turns kept coming first. Send this one again.")

    async def _head(self, submission: Submission, *, reserved: bool) -> tuple[Head, int | None]:
        for _ in range(_MAX_YIELDS):
            head, earlier = await self._store.head(submission.owner, submission.conversation_id, submission.request_id)
            if reserved or head.reserved_until < now():
                break
            await asyncio.sleep(_YIELD_SECONDS)
        return head, earlier

    async def _repeat(self, head: Head, version: int, digest: bytes | None) -> Committed:
        stored = await self._store.stored(head, version)
        if stored.request_digest != digest:
            raise InvalidArgumentError(f"This request_id was used for turn {version}, which said something else.")
        return Committed(head, stored.turn, repeated=True)
