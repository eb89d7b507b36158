"""Who may call the gateway, and how often."""

import time

from gateway.storage.api_keys import KeyStore
from tripgraph.errors import ResourceExhaustedError, UnauthenticatedError
from tripgraph.serving.caller import REQUEST_ID, Caller
from tripgraph.serving.methods import Metadata

_MINUTE = 60


class RateLimit:
    """At most so many calls for each name in each minute, counted in this process."""

    def __init__(self, per_minute: int, what: str) -> None:
        self._per_minute, self._what = per_minute, what
        self._minute = 0
        self._counts: dict[tuple[str, ...], int] = {}

    def count(self, *name: str) -> None:
        minute, second = divmod(int(time.monotonic()), _MINUTE)
        if minute != self._minute:
            self._minute, self._counts = minute, {}
        self._counts[name] = calls = self._counts.get(name, 0) + 1
        if calls > self._per_minute:
            raise ResourceExhaustedError(
                f"Over the limit of {self._per_minute:,} {self._what} a minute. Try again in {_MINUTE - second} s."
            )


class Access:
    """With no keys, every caller is the local owner. Once a key exists, every call needs one."""

    def __init__(self, keys: KeyStore, calls_per_minute: int) -> None:
        self._keys = keys
        self._rate = RateLimit(calls_per_minute, "calls for a key")

    async def authenticate(self, metadata: Metadata) -> Caller:
        scheme, _, secret = metadata.get("authorization", "").partition(" ")
        secret = secret.strip() if scheme.lower() == "bearer" else ""
        if secret and (key := await self._keys.find(secret)):
            self._rate.count(key.owner)
            return Caller(key.owner, key.ceiling_usd, metadata[REQUEST_ID])
        if not await self._keys.any_made():
            return Caller(request_id=metadata[REQUEST_ID])
        if secret:
            raise UnauthenticatedError("The API key is unknown or revoked.")
        raise UnauthenticatedError("This server needs an API key, sent as `Authorization: Bearer KEY`.")
