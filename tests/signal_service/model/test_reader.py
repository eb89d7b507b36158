import json
from contextlib import AsyncExitStack
from decimal import Decimal

import pytest
from prometheus_client import REGISTRY

from signal_service.app import open_service
from tests.signal_service.model.scripts import LISBON, calling
from tests.support.mock_model import Answer, MockModel
from tests.support.programs import free_port
from tripgraph.model import ModelConnection, close_clients, shared_client
from tripgraph.settings import Settings
from tripgraph.v1.signal_service_pb2 import ExtractRequest

TEXT = "My heart is set on Lisbon. The budget is $3000."
TRIP = {"destinations": [{"id": "it/rome", "name": "Rome"}]}
AS_JSON = json.dumps({"values": [LISBON]})


@pytest.fixture
def model():
    with MockModel([calling(LISBON, usage=(1000, 500))]) as running:
        yield running


@pytest.fixture
async def service(home, model):
    """Opens the signal service with some settings, and gives a function that has it read TEXT."""

    async def opened(**changes):
        [binding] = await stack.enter_async_context(open_service(Settings(home=home, **{**model.settings, **changes})))
        return lambda allow_model=True: binding.servicer.extract(
            ExtractRequest(text=TEXT, state=TRIP, today="2026-03-02", turn=1, allow_model=allow_model), None
        )

    async with AsyncExitStack() as stack:
        stack.push_async_callback(close_clients)
        yield opened


def commands(response):
    return sorted(signal.WhichOneof("command") for signal in response.signals)


def style(call):
    return "tools" if "tools" in call.body else call.body["response_format"]["type"]


def counted(name, **labels):
    return REGISTRY.get_sample_value(f"tripgraph_extraction_{name}_total", labels) or 0


async def test_values_and_cost_are_counted_in_the_answer_and_in_the_metrics(service, model):
    def metrics():
        return [counted("values", verdict="accepted"), counted("values", verdict="rejected"), counted("cost_usd")]

    model.script = [calling(LISBON, {**LISBON, "value": "Porto"}, {"slot": "budget"}, usage=(1000, 500))]
    before = metrics()
    response = await (await service())()
    use = response.model_use
    assert commands(response) == ["budget", "destination"]
    assert (use.used, use.model, use.values_accepted, use.values_rejected, use.cost_usd) == (
        True,
        "mock",
        1,
        2,
        "0.002",
    )
    assert [now - then for now, then in zip(metrics(), before, strict=True)] == pytest.approx([1, 2, 0.002])


async def test_the_message_goes_in_as_data_to_the_extraction_model(service, model):
    await (await service(graph_model="small"))()
    [call] = model.calls
    assert call.body["model"] == "small"
    assert json.loads(call.prompt)["message"] == TEXT and "Lisbon" not in call.body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("changes", "allowed"), [({"model": ""}, True), ({"graph_use_function_slots": False}, True), ({}, False)]
)
async def test_nothing_is_sent_without_a_model_the_switch_and_leave(service, model, changes, allowed):
    response = await (await service(**changes))(allowed)
    assert commands(response) == ["budget"] and not response.HasField("model_use") and not model.calls


@pytest.mark.parametrize(
    ("answers", "styles"),
    [
        (["Lisbon is lovely."], ["tools", "json_schema", "json_schema"]),
        ([Answer("No tools", status=400)], ["tools", "json_schema", "json_schema"]),
        ([Answer("tools param requires --jinja", status=500)], ["tools", "json_schema", "json_schema"]),
        ([Answer(status=400), Answer(status=400)], ["tools", "json_schema", "json_object", "json_object"]),
    ],
)
async def test_a_server_that_ignores_or_refuses_tools_is_asked_for_json_from_then_on(service, model, answers, styles):
    model.script = [*answers, f"```json\n{AS_JSON}\n```"]
    read = await service()
    assert [(await read()).model_use.values_accepted for _ in range(2)] == [1, 1]
    assert [style(call) for call in model.calls] == styles


async def test_one_refused_message_does_not_end_the_use_of_tools(service, model):
    model.script = [*[Answer(status=400)] * 3, calling(LISBON)]
    read = await service()
    assert "HTTP 400" in (await read()).model_use.reason
    assert (await read()).model_use.used and style(model.calls[-1]) == "tools"


async def test_an_answer_cut_short_keeps_its_whole_values(service, model):
    model.script = [Answer(tool_calls=(("f", AS_JSON[:-2] + ', {"quote": "My he'),), finish_reason="length")]
    assert (await (await service())()).model_use.values_accepted == 1


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Answer(status=500), "failed"),
        (Answer(status=401), "API key"),
        (Answer(status=429), "rate"),
        (Answer("cut", drop=True), "broke"),
        (Answer(raw=b"<html>"), "could not be read"),
        (Answer(raw=b'{"choices": []}'), "could not be read"),
        (Answer(refusal="No."), "could not be read"),
        (Answer("I have no idea."), "could not be read"),
        (Answer(tool_calls=(("f", {"values": 3}),)), "could not be read"),
        (calling({**LISBON, "quote": "I adore Lisbon"}), "did not bear out"),
    ],
)
async def test_a_model_that_fails_or_is_wrong_leaves_the_rules_reading(service, model, answer, reason):
    model.script = [answer]
    response = await (await service())()
    assert commands(response) == ["budget"]
    assert not response.model_use.used and reason in response.model_use.reason


async def test_a_model_that_is_down_costs_nothing(service):
    response = await (await service(openai_base_url=f"http://127.0.0.1:{free_port()}/v1"))()
    assert commands(response) == ["budget"]
    assert "could not be reached" in response.model_use.reason and response.model_use.cost_usd == "0"


async def test_the_time_limit_covers_all_calls_and_a_call_cut_off_is_charged(service, model):
    await shared_client(ModelConnection("mock", model.url, model.settings["openai_api_key"]))
    model.script = [Answer("Prose", latency=0.3, usage=(0, 0)), Answer(AS_JSON, latency=0.3)]
    response = await (await service(model_timeout_seconds=0.5))()
    assert commands(response) == ["budget"]
    assert "in time" in response.model_use.reason and Decimal(response.model_use.cost_usd) > 0
