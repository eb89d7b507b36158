"""An OpenAI-compatible server on loopback, whose every answer a test can script.

    with MockModel(lambda call: Answer(status=429) if call.attempt == 1 else f"About {call.prompt}") as model:
        Server(home, **model.settings)            # or Settings(home=home, **model.settings)
        ...
        assert model.calls[0].body["model"] == "mock"

A script is a function from a Call to an Answer or a text, or a list of those whose last one repeats. It may be replaced
at any time (`model.script = ...`). A request with `stream: true` is answered as a stream.
"""

import asyncio
import json
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

MODEL = "mock"
API_KEY = "sk-mock-secret"
PRICES = json.dumps({MODEL: {"input_per_million": "1", "output_per_million": "2"}})


@dataclass(frozen=True)
class Call:
    """A request. `number` counts all calls from 1, and `attempt` those with this last user message."""

    number: int
    attempt: int
    path: str
    headers: dict
    body: dict
    prompt: str
    time: float


@dataclass(frozen=True)
class Answer:
    text: str | None = None
    tool_calls: tuple = ()  # Pairs of a name and its arguments: a dict, or text sent as it is.
    refusal: str | None = None
    finish_reason: str | None = None
    usage: tuple | bool = True  # Tokens of prompt and of answer; True counts them, False leaves them out.
    status: int = 200
    error: dict = field(default_factory=dict)  # For another status than 200: fields of the error, such as its code.
    headers: dict = field(default_factory=dict)
    latency: float = 0
    piece_latency: float = 0  # Between the pieces of a stream.
    hang: bool = False  # Never answers; a stream sends its text first.
    drop: bool = False  # Closes the connection halfway through the body.
    raw: bytes | None = None  # The whole body, such as one that is not JSON.


def echo(call):
    return f"Answer to: {call.prompt}"


class MockModel:
    def __init__(self, script=echo, *, latency=0, record=True):
        self.script, self.latency, self._record = script, latency, record
        self.in_flight, self._holding = 0, False
        self.forget()

    def forget(self):
        self.calls, self.attempts = [], Counter()
        self.count = self.most_in_flight = 0
        self.input_tokens = self.output_tokens = 0  # What a provider would bill, lost answers included.

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(started)), daemon=True)
        self._thread.start()
        started.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join()

    @property
    def settings(self):
        """Settings that point Tripgraph here, at $1 and $2 for a million tokens."""
        return {"model": MODEL, "openai_base_url": self.url, "openai_api_key": API_KEY, "model_prices": PRICES}

    @contextmanager
    def holding(self):
        """Calls that come within the block are answered after it, so a slow test finds them still in flight."""
        self._holding = True
        try:
            yield
        finally:
            self._holding = False

    def wait_for_calls(self, count, seconds=120):
        deadline = time.monotonic() + seconds
        while self.count < count:
            assert time.monotonic() < deadline, f"Only {self.count} of {count} calls came."
            time.sleep(0.005)

    async def _serve(self, started):
        self._loop, self._stopped = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        started.set()
        await self._stopped.wait()
        server.close()

    async def _converse(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
                body = json.loads(await reader.readexactly(int(headers.get("content-length", 0))) or "{}")
                call = self._noted(first.split()[1], headers, body)
                self.in_flight += 1
                self.most_in_flight = max(self.most_in_flight, self.in_flight)
                try:
                    await self._answer(call, reader, writer)
                finally:
                    self.in_flight -= 1
        writer.close()

    def _noted(self, path, headers, body):
        prompt = next((each["content"] for each in reversed(body.get("messages", [])) if each["role"] == "user"), "")
        self.count += 1
        if self._record:
            self.attempts[str(prompt)] += 1
        call = Call(self.count, self.attempts[str(prompt)], path, headers, body, prompt, time.monotonic())
        if self._record:
            self.calls.append(call)
        return call

    async def _answer(self, call, reader, writer):
        script = self.script
        answer = script[min(call.number, len(script)) - 1] if isinstance(script, list) else script
        answer = answer(call) if callable(answer) else answer
        answer = Answer(answer) if isinstance(answer, str) else answer
        usage = self._billed(call, answer) if answer.status == 200 else None
        while self._holding:  # noqa: ASYNC110 (another thread ends it)
            await asyncio.sleep(0.005)
        if self.latency or answer.latency:
            await asyncio.sleep(self.latency + answer.latency)
        if call.body.get("stream") and answer.status == 200 and answer.raw is None:
            await _stream(call, answer, usage, writer)
        elif not answer.hang:
            body = _body(call, answer, usage)
            head = _head(answer, {"content-type": "application/json", "content-length": len(body)})
            writer.write(head + (body[: len(body) // 2] if answer.drop else body))
        if answer.hang:
            await reader.read()
        if answer.hang or answer.drop:
            raise ConnectionAbortedError

    def _billed(self, call, answer):
        asked = sum(len(str(message.get("content")).encode()) for message in call.body.get("messages", []))
        longest = call.body.get("max_tokens") or call.body.get("max_completion_tokens") or sys.maxsize
        counted = (asked // 4 + 1, min(len((answer.text or "").encode()) // 4 + 1, longest))
        prompt, completion = counted if isinstance(answer.usage, bool) else answer.usage
        self.input_tokens += prompt
        self.output_tokens += completion
        usage = {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
        return usage if answer.usage else None


def _head(answer, headers):
    lines = [f"{name}: {value}\r\n" for name, value in {**headers, **answer.headers}.items()]
    return f"HTTP/1.1 {answer.status} Mock\r\n{''.join(lines)}\r\n".encode()


def _completion(call, kind, choices, usage):
    fields = {"id": f"chatcmpl-{call.number}", "object": kind, "created": 1, "model": call.body.get("model")}
    return json.dumps({**fields, "choices": choices, "usage": usage}).encode()


def _tool_calls(answer):
    return [
        {
            "index": index,
            "id": f"call_{index}",
            "type": "function",
            "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
        }
        for index, (name, arguments) in enumerate(answer.tool_calls)
    ]


def _finish_reason(answer):
    return answer.finish_reason or ("tool_calls" if answer.tool_calls else "stop")


def _body(call, answer, usage):
    if answer.raw is not None:
        return answer.raw
    if answer.status != 200:
        return json.dumps({"error": {"message": answer.text or "Scripted failure", **answer.error}}).encode()
    message = {"role": "assistant", "content": answer.text, "refusal": answer.refusal}
    if answer.tool_calls:
        message["tool_calls"] = _tool_calls(answer)
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(answer)}
    return _completion(call, "chat.completion", [choice], usage)


async def _stream(call, answer, usage, writer):
    def send(data):
        writer.write(b"%x\r\ndata: %s\n\n\r\n" % (len(data) + 8, data))

    def send_delta(delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        send(_completion(call, "chat.completion.chunk", [choice], None))

    writer.write(_head(answer, {"content-type": "text/event-stream", "transfer-encoding": "chunked"}))
    text = answer.text or ""
    size = max(8, len(text) // 50)
    for start in range(0, len(text), size):
        send_delta({"role": "assistant", "content": text[start : start + size]})
        await asyncio.sleep(answer.piece_latency)
    if answer.refusal:
        send_delta({"refusal": answer.refusal})
    if answer.tool_calls:
        send_delta({"tool_calls": _tool_calls(answer)})
    if not (answer.hang or answer.drop):
        send_delta({}, _finish_reason(answer))
        if usage and call.body.get("stream_options", {}).get("include_usage"):
            send(_completion(call, "chat.completion.chunk", [], usage))
        send(b"[DONE]")
        writer.write(b"0\r\n\r\n")


if __name__ == "__main__":
    # For benchmarks: `python -m tests.support.mock_model SECONDS` prints its address, and serves until its input ends.
    with MockModel(latency=float(sys.argv[1]), record=False) as served:
        print(served.url, flush=True)
        sys.stdin.read()
