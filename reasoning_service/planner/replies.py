"""Streams a model's reply, within bounds of time and length."""

import asyncio
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING

from tripgraph.model import ModelConnection, classify, cost_of, likely_tokens, price_of, shared_client
from tripgraph.money import decimal_text
from tripgraph.settings import Settings
from tripgraph.v1.state_pb2 import ModelUse

if TYPE_CHECKING:
    from openai.types import CompletionUsage
    from openai.types.chat import ChatCompletionMessageParam

_MOST_TOKENS = 1000
_MOST_CHARACTERS = 6 * _MOST_TOKENS  # for servers that ignore the limit


class StreamedReply:
    """One call. Read `pieces()` to its end, and then ask `model_use()` whether the text stands."""

    def __init__(
        self, settings: Settings, model: ModelConnection, messages: list["ChatCompletionMessageParam"]
    ) -> None:
        self._settings, self._model, self._messages = settings, model, messages
        self._text = self._finish = self._failure = ""
        self._usage: CompletionUsage | None = None
        self._billed = True

    async def pieces(self) -> AsyncGenerator[str, None]:
        client = await shared_client(self._model)
        # One deadline, applied to each wait: a timeout that spanned a `yield` would cancel the reader instead.
        deadline = asyncio.get_running_loop().time() + self._settings.model_timeout_seconds
        try:
            async with asyncio.timeout_at(deadline):
                stream = await client.chat.completions.create(
                    model=self._model.name,
                    messages=self._messages,
                    stream=True,
                    stream_options={"include_usage": True},
                    extra_body=self._model.output_limit(_MOST_TOKENS),
                )
            async with stream:
                while len(self._text) <= _MOST_CHARACTERS:
                    async with asyncio.timeout_at(deadline):
                        chunk = await anext(stream, None)
                    if chunk is None:
                        return
                    self._usage = chunk.usage or self._usage
                    for choice in (chunk.choices or [])[:1]:
                        self._finish = choice.finish_reason or self._finish
                        if piece := _storable(choice.delta.content if choice.delta else None):
                            self._text += piece
                            yield piece[:_MOST_CHARACTERS]
        except Exception as error:
            failure = classify(error)
            self._failure, self._billed = failure.reason, failure.maybe_billed or bool(self._text)

    async def model_use(self) -> ModelUse:
        reason = self._failure or self._fault()
        return ModelUse(used=not reason, model=self._model.name, reason=reason, cost_usd=await self._cost())

    def _fault(self) -> str:
        if self._finish == "content_filter":
            return "The model's server filtered the answer."
        if self._finish == "length" or len(self._text) > _MOST_CHARACTERS:
            return "The model's answer was too long, and was cut off."
        if not self._text.strip():
            return "The model's answer was empty."
        return "" if self._finish else "The model's answer was cut off."

    async def _cost(self) -> str:
        price = await asyncio.to_thread(price_of, self._settings, self._model.name)
        if price is None:
            return ""
        if not self._billed:
            return "0"
        prompt = "".join(str(message.get("content")) for message in self._messages)
        tokens_in = _reported(self._usage, "prompt_tokens") or likely_tokens(prompt)
        tokens_out = _reported(self._usage, "completion_tokens") or likely_tokens(self._text)
        return decimal_text(cost_of(price, tokens_in, tokens_out))


def _reported(usage: object, field: str) -> int:
    count = getattr(usage, field, 0)
    return max(count, 0) if isinstance(count, int) else 0


def _storable(piece: str | None) -> str:
    """JSON can carry half a surrogate pair, and protobuf can't."""
    return (piece or "").encode(errors="ignore").decode()
