import asyncio
from decimal import Decimal
from email.utils import formatdate
from time import time

import pytest

from tests.support.mock_model import API_KEY, Answer, MockModel
from tests.support.programs import free_port
from tripgraph import model
from tripgraph.model import ModelConnection
from tripgraph.settings import Price, Settings

PROMPT = "my private plans"


async def ask(connection, **options):
    client = await model.shared_client(connection)
    try:
        async with asyncio.timeout(60):
            answer = await client.chat.completions.create(
                model=connection.name, messages=[{"role": "user", "content": PROMPT}], **options
            )
            return [chunk async for chunk in answer] if options.get("stream") else answer
    finally:
        await model.close_clients()


def test_a_saved_model_is_picked_up_and_forgotten_without_a_restart(settings):
    saved = ModelConnection("llama", "http://127.0.0.1:1/v1", "saved-key")
    assert model.current_model(settings) is None
    model.save_model(settings, saved)
    assert model.current_model(settings) == saved
    assert (settings.home / "model.json").stat().st_mode & 0o077 == 0
    assert "saved-key" not in repr(saved)
    model.forget_model(settings)
    assert model.current_model(settings) is None


def test_the_settings_stand_over_a_saved_model_and_never_take_its_key(home):
    settings = Settings(home=home, model="named")
    model.save_model(settings, ModelConnection("llama", "http://127.0.0.1:1/v1", "saved-key"))
    assert model.current_model(settings) == ModelConnection("named", settings.openai_base_url, "")


async def test_the_environments_key_never_goes_to_a_saved_address(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    settings = Settings(home=home, openai_api_key=API_KEY)
    with MockModel() as mock:
        model.save_model(settings, ModelConnection("llama", mock.url))
        answer = await ask(model.current_model(settings))
    assert answer.choices[0].message.content == f"Answer to: {PROMPT}"
    assert API_KEY not in str(mock.calls[0].headers)


async def test_a_stream_gives_the_text_and_its_usage():
    with MockModel(Answer("a reply in several pieces", usage=(7, 5))) as mock:
        chunks = await ask(ModelConnection("m", mock.url), stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks[:-1]) == "a reply in several pieces"
    assert chunks[-1].usage.total_tokens == 12


@pytest.mark.parametrize(
    ("answer", "kind", "retriable", "fatal"),
    [
        (Answer(f"Wrong key {API_KEY}", status=401), "bad_key", False, True),
        (Answer(status=429, error={"code": "insufficient_quota"}), "no_quota", False, True),
        (Answer(status=404), "no_model", False, True),
        (Answer(status=307, headers={"location": "/elsewhere"}), "no_model", False, True),
        (Answer(status=429), "rate_limit", True, False),
        (Answer(status=500), "server_error", True, False),
        (Answer(f"Cannot do {PROMPT}", status=400), "bad_request", False, False),
        (Answer(status=400, error={"code": "context_length_exceeded"}), "too_long", False, False),
        (Answer(hang=True), "timeout", True, False),
        (Answer("half", drop=True), "connection", True, False),
        (Answer(raw=b'{"choices": ['), "broken_answer", True, False),
    ],
)
async def test_a_failed_call_is_made_once_and_named_without_secrets(answer, kind, retriable, fatal):
    loop, patience = asyncio.get_running_loop(), asyncio.timeout(None)

    def script(_):
        if answer.hang:
            loop.call_soon_threadsafe(patience.reschedule, loop.time())
        return answer

    with MockModel(script) as mock, pytest.raises(Exception) as raised:
        async with patience:
            await ask(ModelConnection("m", mock.url, API_KEY))
    failure = model.classify(raised.value)
    assert (failure.kind, failure.retriable, failure.fatal, mock.count) == (kind, retriable, fatal, 1)
    assert API_KEY not in failure.reason and PROMPT not in failure.reason


async def test_a_server_that_is_down_has_billed_nothing():
    with pytest.raises(Exception) as raised:
        await ask(ModelConnection("m", f"http://127.0.0.1:{free_port()}/v1"))
    failure = model.classify(raised.value)
    assert (failure.kind, failure.retriable, failure.maybe_billed) == ("unreachable", True, False)


@pytest.mark.parametrize("form", ["seconds", "milliseconds", "date"])
async def test_retry_after_is_read_in_each_of_its_forms(form):
    headers = {
        "seconds": {"Retry-After": "60"},
        "milliseconds": {"retry-after-ms": "60000"},
        "date": {"Retry-After": formatdate(time() + 60, usegmt=True)},
    }[form]
    with MockModel(Answer(status=429, headers=headers)) as mock, pytest.raises(Exception) as raised:
        await ask(ModelConnection("m", mock.url))
    assert 45 < model.classify(raised.value).retry_after <= 60


def test_the_operators_price_stands_over_the_list_price(home):
    own = Price(input_per_million=1, output_per_million=2)
    listed = model.price_of(Settings(home=home), "gpt-4o-mini")
    assert model.cost_of(listed, 1_000_000, 1_000_000) == Decimal("0.75")
    assert model.price_of(Settings(home=home, model_prices={"gpt-4o-mini": own}), "gpt-4o-mini") == own
    assert model.price_of(Settings(home=home), "a-model-of-my-own") is None


def test_token_counts_allow_for_chinese():
    assert model.likely_tokens("去京都 for five days") == 7
    assert model.most_prompt_tokens(["京都" * 100]) > 600
