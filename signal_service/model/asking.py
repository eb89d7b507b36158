"""Gets a model's proposals: by a function call, or as JSON from a server that ignores or refuses tools."""

import json
from dataclasses import dataclass
from typing import Any

from signal_service.model.proposals import FUNCTION, INSTRUCTIONS, SCHEMA, Proposal, parse
from tripgraph.model import ModelConnection, classify, likely_tokens, shared_client

_MOST_TOKENS = 300
_AS_JSON = f"{INSTRUCTIONS}\nAnswer with JSON alone, of this schema: {json.dumps(SCHEMA, separators=(',', ':'))}"

# The ways to ask, best first: the instructions, and the request's other fields.
_STYLES: list[tuple[str, dict[str, Any]]] = [
    (
        INSTRUCTIONS,
        {
            "tools": [{"type": "function", "function": {"name": FUNCTION, "parameters": SCHEMA}}],
            "tool_choice": {"type": "function", "function": {"name": FUNCTION}},
        },
    ),
    (
        _AS_JSON,
        {"response_format": {"type": "json_schema", "json_schema": {"name": FUNCTION, "schema": SCHEMA}}},
    ),
    (_AS_JSON, {"response_format": {"type": "json_object"}}),
]


@dataclass
class Usage:
    """The tokens of a turn's calls so far, which are owed even if a later call fails."""

    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, input_tokens: int, output_tokens: int) -> None:
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens


class Asker:
    """Remembers for each server and model the best style that it takes."""

    def __init__(self) -> None:
        self._styles: dict[tuple[str, str], int] = {}

    async def ask(self, connection: ModelConnection, question: str, usage: Usage) -> list[Proposal | None]:
        server = (connection.base_url, connection.name)
        style = self._styles.get(server, 0)
        while True:
            try:
                answer = await _call(connection, style, question, usage)
            except Exception as error:
                if style + 1 == len(_STYLES) or not _refuses_style(error):
                    raise
                # Not remembered until another style works, since the message may be what was refused.
                style += 1
                continue
            if answer is not None:
                self._styles[server] = style
                return parse(answer)
            style = self._styles[server] = 1


async def _call(connection: ModelConnection, style: int, question: str, usage: Usage) -> str | None:
    """The answer's JSON, or None where the server passed over the function."""
    instructions, fields = _STYLES[style]
    client = await shared_client(connection)
    asked = likely_tokens(instructions + question + json.dumps(fields))
    try:
        completion = await client.chat.completions.create(
            model=connection.name,
            messages=[{"role": "system", "content": instructions}, {"role": "user", "content": question}],
            **fields,
            **connection.output_limit(_MOST_TOKENS),
        )
        message, billed = completion.choices[0].message, completion.usage
    except BaseException as error:
        # A call that was cut off may be billed in full, and must count against a key's ceiling.
        if not isinstance(error, Exception) or classify(error).maybe_billed:
            usage.add(asked, _MOST_TOKENS)
        raise
    answer: str = message.tool_calls[0].function.arguments if message.tool_calls else message.content or ""
    usage.add(billed.prompt_tokens if billed else asked, billed.completion_tokens if billed else likely_tokens(answer))
    ignored = "tools" in fields and not message.tool_calls and message.content
    return None if ignored else answer


def _refuses_style(error: Exception) -> bool:
    """llama.cpp refuses tools with a 500 that names them, and most servers with a 400."""
    kind = classify(error).kind
    return kind == "bad_request" or (kind == "server_error" and "tool" in str(error).lower())
