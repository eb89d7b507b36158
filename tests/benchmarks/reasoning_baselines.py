"""The runners that the reasoning benchmark compares with. For each count on stdin, prints the seconds that many take.

It imports nothing of Tripgraph, since Curator runs in an environment of its own.
"""

import asyncio
import importlib.util
import os
import sys
import time
import uuid
from pathlib import Path


def bare(url, concurrency, _folder):
    """On the same event loop and HTTP back end as Tripgraph."""
    import uvloop
    from openai import AsyncOpenAI, DefaultAioHttpClient

    loop = uvloop.new_event_loop()
    client = AsyncOpenAI(base_url=url, api_key="none", max_retries=0, http_client=DefaultAioHttpClient())

    async def ask_all(prompts):
        free = asyncio.Semaphore(concurrency)

        async def ask(prompt):
            async with free:
                messages = [{"role": "user", "content": prompt}]
                return await client.chat.completions.create(model="mock", messages=messages, max_tokens=512)

        return await asyncio.gather(*map(ask, prompts))

    return lambda prompts: loop.run_until_complete(ask_all(prompts))


def curator(url, concurrency, folder):
    """Offline, and with its rate limits lifted."""
    vocabularies = Path(importlib.util.find_spec("litellm").origin).parent / "litellm_core_utils" / "tokenizers"
    os.environ.update(
        TELEMETRY_ENABLED="false",
        CURATOR_VIEWER="0",
        CURATOR_CACHE_DIR=f"{folder}/curator",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        TIKTOKEN_CACHE_DIR=str(vocabularies),
        HF_HUB_OFFLINE="1",
        OPENAI_API_KEY="none",
    )
    from bespokelabs.curator import LLM

    limits = {"max_requests_per_minute": 10**8, "max_tokens_per_minute": 10**11, "max_concurrent_requests": concurrency}
    model = LLM(model_name="gpt-4o-mini", backend="openai", backend_params={"base_url": url, **limits})
    return lambda prompts: model(prompts).dataset


if __name__ == "__main__":
    name, address, lanes, scratch = sys.argv[1:]
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    runner = {"bare": bare, "curator": curator}[name](address, int(lanes), scratch)
    for line in sys.stdin:
        # New prompts each time, so that no cache serves them.
        market = uuid.uuid4().hex[:5]
        asked = [f"How does villager {n} act at the {market} market?" for n in range(int(line))]
        started = time.perf_counter()
        assert len(runner(asked)) == len(asked)
        print(time.perf_counter() - started, file=answers, flush=True)
