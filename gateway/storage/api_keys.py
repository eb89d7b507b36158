"""API keys. Each is an owner; only its hash is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from gateway.storage.schema import api_keys, now
from tripgraph.database import Database
from tripgraph.errors import AlreadyExistsError, NotFoundError

_BY_DIGEST = api_keys.select().where(api_keys.c.digest == sa.bindparam("digest"))
_ANY = sa.select(api_keys.c.owner).limit(1)


@dataclass(frozen=True, slots=True)
class ApiKey:
    owner: str
    name: str
    ceiling_usd: Decimal
    create_time: datetime
    revoked: bool


def _key_of(row: sa.Row[Any]) -> ApiKey:
    created = datetime.fromtimestamp(row.create_time / 1e6, UTC)
    return ApiKey(row.owner, row.name, Decimal(row.ceiling_usd), created, revoked=row.digest is None)


def _digest(secret: str) -> bytes:
    # A key is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()


def _new_secret() -> str:
    return f"tg_{secrets.token_urlsafe(32)}"


class KeyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, secret: str) -> ApiKey | None:
        digest = {"digest": _digest(secret)}
        row = await self._database.look_up(lambda connection: connection.execute(_BY_DIGEST, digest).first())
        return None if row is None else _key_of(row)

    async def any_made(self) -> bool:
        """True once a key was made, even if all are revoked: revoking the last must not open the server."""
        return await self._database.look_up(lambda connection: connection.scalar(_ANY) is not None)

    def create(self, name: str, ceiling_usd: Decimal) -> str:
        secret = _new_secret()
        row = {"name": name, "digest": _digest(secret), "ceiling_usd": str(ceiling_usd), "create_time": now()}
        try:
            with self._database.writing() as connection:
                connection.execute(api_keys.insert().values(owner=f"key-{secrets.token_hex(8)}", **row))
        except IntegrityError:
            raise AlreadyExistsError(f"There is a key named {name!r}. `tripgraph keys rotate` replaces it.") from None
        return secret

    def rotate(self, name: str) -> str:
        """A new secret for the same data. The old one stops working."""
        secret = _new_secret()
        self._update(name, digest=_digest(secret))
        return secret

    def revoke(self, name: str) -> None:
        self._update(name, digest=None)

    def set_ceiling(self, name: str, ceiling_usd: Decimal) -> None:
        self._update(name, ceiling_usd=str(ceiling_usd))

    def all(self) -> list[ApiKey]:
        with self._database.reading() as connection:
            return list(map(_key_of, connection.execute(api_keys.select().order_by(api_keys.c.create_time))))

    def named(self, name: str) -> ApiKey:
        key = next((key for key in self.all() if key.name == name), None)
        if key is None:
            raise NotFoundError(f"There is no key named {name!r}.")
        return key

    def _update(self, name: str, **columns: object) -> None:
        owner = self.named(name).owner
        with self._database.writing() as connection:
            connection.execute(api_keys.update().filter_by(owner=owner).values(columns))
