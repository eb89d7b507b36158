"""AccountService."""

import asyncio

import sqlalchemy as sa

from reasoning_service.launcher import ceiling_of
from reasoning_service.storage import accounts, runs
from reasoning_service.transactions.money import amount, dollars, nanos
from tripgraph.database import Database
from tripgraph.errors import ResourceExhaustedError
from tripgraph.serving.caller import Caller
from tripgraph.v1 import account_service_pb2 as api


class AccountServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def charge(self, request: api.ChargeRequest, caller: Caller) -> api.ChargeResponse:
        change, ceiling = nanos(amount(request.amount_usd or "0", "amount_usd", signed=True)), ceiling_of(caller)

        def write(connection: sa.Connection) -> int:
            total = accounts.add(connection, caller.owner, accounts.IN_ALL, change)
            if change > 0 and ceiling is not None and total > ceiling:
                raise ResourceExhaustedError(f"This would pass the key's ceiling of ${dollars(ceiling)}.")
            return total if total >= 0 else accounts.add(connection, caller.owner, accounts.IN_ALL, -total)

        return api.ChargeResponse(spent_usd=dollars(await self._database.write(write)))

    async def purge_trips(self, request: api.PurgeTripsRequest, caller: Caller) -> api.PurgeTripsResponse:
        if await self._database.write(lambda c: runs.delete_of_trips(c, caller.owner, list(request.conversation_ids))):
            await asyncio.to_thread(self._database.erase_traces)
        return api.PurgeTripsResponse()

    async def claim(self, request: api.ClaimRequest, caller: Caller) -> api.ClaimResponse:
        if request.previous_owner != caller.owner:
            await self._database.write(lambda c: accounts.hand_over(c, request.previous_owner, caller.owner))
        return api.ClaimResponse()
