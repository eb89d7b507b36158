"""Tries a model with one short fixed prompt."""

import asyncio

from tripgraph.model.client import new_client
from tripgraph.model.connection import ModelConnection
from tripgraph.model.failures import classify


async def why_not_answering(connection: ModelConnection, seconds: float) -> str:
    """Empty when the model answers."""
    try:
        async with await asyncio.to_thread(new_client, connection) as client, asyncio.timeout(seconds):
            answer = await client.chat.completions.create(
                model=connection.name,
                messages=[{"role": "user", "content": "Answer with the one word OK."}],
                **connection.output_limit(16),
            )
            return "" if answer.choices else "The model's answer was empty."
    except Exception as failure:
        return classify(failure).reason
