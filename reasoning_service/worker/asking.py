"""Gets one item's output from the model: the calls, their retries, and the one try at a repair."""

import asyncio
import math
import random
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from reasoning_service.transactions.outputs import OutputSchema, instruction
from reasoning_service.worker.answers import Answer, read_answer
from reasoning_service.worker.meter import Meter, Pace
from tripgraph.errors import InvalidArgumentError
from tripgraph.model import Failure, ModelConnection, classify, likely_tokens, most_prompt_tokens
from tripgraph.settings import Price
from tripgraph.v1.definition_pb2 import Definition

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_FIRST_BACKOFF_SECONDS, _LONGEST_BACKOFF_SECONDS = 0.5, 30
_Messages = list[dict[str, str]]


class Gate(Protocol):
    """What lets calls through. Both methods raise when the run is stopping."""

    async def rest(self, seconds: float) -> None: ...
    async def admit(self, worst: int) -> None: ...


@dataclass(slots=True)
class Attempt:
    """One item on its way. `answered` is false when the last call itself failed."""

    number: int
    text: str = ""
    output: str = ""
    failure: Failure | None = None
    answered: bool = False
    cost: int = 0


class Asker:
    def __init__(
        self, client: "AsyncOpenAI", model: ModelConnection, recipe: Definition, price: Price, meter: Meter, gate: Gate
    ) -> None:
        self._client, self._meter, self._gate, self._pace = client, meter, gate, Pace(recipe.limits)
        self._max_output, self._max_attempts = recipe.limits.max_output_tokens, recipe.limits.max_attempts
        self._timeout = recipe.limits.call_timeout_seconds
        # In billionths of a dollar for one token.
        self._input_rate, self._output_rate = price.input_per_million * 1000, price.output_per_million * 1000
        self._options = {"model": model.name, **model.output_limit(self._max_output)}
        if recipe.HasField("temperature"):
            self._options["temperature"] = recipe.temperature
        self._schema = OutputSchema(recipe.output_schema_json) if recipe.output_schema_json else None
        self._instruction = instruction(recipe.output_schema_json)
        self._formats, self._format = _response_formats(self._schema), 0
        # A server that bills more than a call's worst case, say for a hidden prompt, is allowed for from then on.
        self._excess = 0

    async def ask(self, number: int, system: str, prompt: str) -> Attempt:
        system = f"{system}\n\n{self._instruction}".strip()
        messages = [{"role": "system", "content": system}] * bool(system) + [{"role": "user", "content": prompt}]
        attempt = Attempt(number)
        await self._converse(attempt, messages)
        if fault := self._schema_fault(attempt):
            repair = {"role": "user", "content": f"{fault} Answer again, with the corrected JSON alone."}
            await self._converse(attempt, [*messages, {"role": "assistant", "content": attempt.text}, repair])
            self._schema_fault(attempt)
        return attempt

    def _schema_fault(self, attempt: Attempt) -> str:
        if self._schema and not attempt.failure:
            try:
                attempt.output = self._schema.read(attempt.text)
            except InvalidArgumentError as fault:
                attempt.failure = Failure("schema", fault.message)
                self._meter.note(attempt.failure, attempt.number)
                return fault.message
        return ""

    async def _converse(self, attempt: Attempt, messages: _Messages) -> None:
        tries, form = 0, self._format
        while True:
            outcome = await self._call(attempt, messages, self._formats[form])
            if isinstance(outcome, Answer):
                self._format, attempt.text = max(self._format, form), outcome.text
            attempt.answered = isinstance(outcome, Answer)
            failure = attempt.failure = outcome.flaw if isinstance(outcome, Answer) else outcome
            if failure is None:
                return
            self._meter.note(failure, attempt.number)
            if failure.kind == "bad_request" and form + 1 < len(self._formats):
                form += 1
                continue
            tries += 1
            if not failure.retriable or tries >= self._max_attempts:
                return
            await self._gate.rest(_backoff(failure, tries))

    async def _call(self, attempt: Attempt, messages: _Messages, form: dict[str, Any]) -> Answer | Failure:
        texts = [message["content"] for message in messages]
        if self._pace.is_limited:
            tokens = sum(map(likely_tokens, texts)) + self._max_output
            await self._gate.rest(self._pace.wait_for(tokens, time.monotonic()))
        # A server may show the model the schema once more.
        bound = self._cost(most_prompt_tokens([*texts, self._instruction]), self._max_output)
        meter, worst = self._meter, bound + self._excess
        await self._gate.admit(worst)
        meter.held += worst
        meter.calls += 1
        unconfirmed = worst
        try:
            async with asyncio.timeout(self._timeout):
                # The SDK's typed request and response take a third of a call's processor time.
                body = {**self._options, **form, "messages": messages}
                answer = read_answer(await self._client.post("/chat/completions", body=body, cast_to=bytes))
            if answer.tokens:
                unconfirmed = 0
                self._book(attempt, answer.tokens, bound)
            return answer
        except Exception as error:
            failure = classify(error)
            unconfirmed = worst if failure.maybe_billed else 0
            return failure
        finally:
            meter.held -= worst
            meter.unconfirmed += unconfirmed

    def _book(self, attempt: Attempt, tokens: tuple[int, int], bound: int) -> None:
        cost = self._cost(*tokens)
        self._excess = max(self._excess, cost - bound)
        attempt.cost += cost
        self._meter.spent += cost
        self._meter.input_tokens += tokens[0]
        self._meter.output_tokens += tokens[1]

    def _cost(self, input_tokens: int, output_tokens: int) -> int:
        return math.ceil(self._input_rate * input_tokens + self._output_rate * output_tokens)


def _response_formats(output: OutputSchema | None) -> list[dict[str, Any]]:
    """From the strictest down, for servers that refuse the one before."""
    if output is None:
        return [{}]
    forms = [{"type": "json_schema", "json_schema": {"name": "output", "schema": output.schema}}]
    if output.schema.get("type", "object") == "object":
        forms.append({"type": "json_object"})
    return [*({"response_format": form} for form in forms), {}]


def _backoff(failure: Failure, tries: int) -> float:
    if failure.retry_after is not None:
        return failure.retry_after + random.uniform(0, 0.1)
    doublings = tries if failure.kind == "rate_limit" else tries - 1
    return min(_FIRST_BACKOFF_SECONDS * 2.0**doublings, _LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
