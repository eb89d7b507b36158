"""The body of a chat completion, as far as a run needs it."""

import json
from dataclasses import dataclass
from typing import Any

from reasoning_service.records.values import storable
from tripgraph.model import Failure

_MAX_ANSWER_LENGTH = 500_000
_MOST_TOKENS = 10**8


@dataclass(frozen=True, slots=True)
class Answer:
    """`tokens` are those of prompt and answer, if the server told. With a `flaw`, the text is no output."""

    text: str
    tokens: tuple[int, int] | None
    flaw: Failure | None


def read_answer(body: bytes) -> Answer:
    """Raises on a body that is no completion."""
    completion = json.loads(body)
    choice = completion["choices"][0]
    message, ending = choice["message"], choice.get("finish_reason")
    text = storable(message.get("content") or message.get("refusal") or "")
    flaw = None
    if message.get("refusal") or ending == "content_filter":
        flaw = Failure("refusal", "The model refused to answer.")
    elif ending == "length" or len(text) > _MAX_ANSWER_LENGTH:
        flaw = Failure("cut_off", "The answer was cut off. Raise limits.max_output_tokens.")
    elif ending in ("error", "insufficient_system_resource"):
        flaw = Failure("server_error", "The model's server broke off the answer.", retriable=True)
    elif not text.strip():
        flaw = Failure("empty", "The model's answer was empty.")
    return Answer(text[:_MAX_ANSWER_LENGTH], _tokens(completion.get("usage")), flaw)


def _tokens(usage: Any) -> tuple[int, int] | None:
    if not isinstance(usage, dict):
        return None
    prompt, answer, total = (usage.get(f"{part}_tokens") or 0 for part in ("prompt", "completion", "total"))
    if not prompt or not all(isinstance(count, int) and 0 <= count < _MOST_TOKENS for count in (prompt, answer, total)):
        return None
    # Some servers bill a model's thinking, and count it only in the total.
    return prompt, max(answer, total - prompt)
