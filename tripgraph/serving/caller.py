"""Who a call is made for."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from tripgraph.errors import UnauthenticatedError

LOCAL_OWNER = "local"
REQUEST_ID = "x-request-id"
_OWNER = "tripgraph-owner"
_CEILING = "tripgraph-ceiling-usd"
_SECRET = "tripgraph-secret"


@dataclass(frozen=True, slots=True)
class Caller:
    """The owner of whatever the call touches, and the most that they may spend on models (None: no ceiling)."""

    owner: str = LOCAL_OWNER
    ceiling_usd: Decimal | None = None
    request_id: str = ""

    @property
    def is_local(self) -> bool:
        return self.owner == LOCAL_OWNER

    def metadata(self, secret: str) -> list[tuple[str, str]]:
        """What the gateway sends to an inner service."""
        pairs = [(_SECRET, secret), (_OWNER, self.owner), (REQUEST_ID, self.request_id)]
        if self.ceiling_usd is not None:
            pairs.append((_CEILING, str(self.ceiling_usd)))
        return pairs

    @classmethod
    def vouched_for(cls, metadata: Mapping[str, str], secret: str) -> Self:
        """The caller that the gateway names, if the call holds the shared secret."""
        if not secrets.compare_digest(metadata.get(_SECRET, "").encode(), secret.encode()):
            raise UnauthenticatedError("Inner services answer only callers that hold the shared secret.")
        ceiling = metadata.get(_CEILING)
        return cls(metadata.get(_OWNER, LOCAL_OWNER), Decimal(ceiling) if ceiling else None, metadata[REQUEST_ID])
