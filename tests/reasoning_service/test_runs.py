import json
from decimal import Decimal

import pytest
from grpc import StatusCode

from tests.reasoning_service.harness import definition, wait_until
from tests.support.mock_model import API_KEY, Answer, echo
from tripgraph.errors import TripgraphError
from tripgraph.v1.run_pb2 import RUN_STATE_CANCELLED, RUN_STATE_COMPLETED, RUN_STATE_FAILED, RUN_STATE_PAUSED

SCHEMA = {"type": "object", "properties": {"mood": {"enum": ["calm", "wary"]}}, "required": ["mood"]}
DOUBLING = f"size(['ab']{'.map(x, x + x)' * 45}) > 0"


def billed(mock):
    return Decimal(mock.input_tokens + 2 * mock.output_tokens) / 10**6


def longest(call):
    return Answer("long", usage=(len(call.prompt), call.body["max_tokens"]))


def test_a_run_gives_each_combination_its_output_and_counts_the_cost(owner_on_each, mock):
    mock.latency = 0.01
    owner_on_each.load_things(40)
    with mock.holding():
        run = owner_on_each.start(system="Be brief.", temperature=0, limits={"concurrency": 4})
        mock.wait_for_calls(4)
    run = owner_on_each.finish(run)
    assert (run.state, run.metrics.succeeded, run.metrics.calls, mock.most_in_flight) == (
        RUN_STATE_COMPLETED,
        40,
        40,
        4,
    )
    assert Decimal(run.metrics.cost_usd) == billed(mock) == Decimal(owner_on_each.Charge().spent_usd)
    assert [(line["inputs"], line["text"], line["ok"]) for line in owner_on_each.lines(run)] == [
        ({"thing": {"n": n}}, f"Answer to: Thing {n}", True) for n in range(1, 41)
    ]
    body = mock.calls[0].body
    assert (body["messages"][0]["content"], body["temperature"], body["max_tokens"]) == ("Be brief.", 0, 512)


def test_an_estimate_shows_prompts_and_cost_and_spends_nothing(owner, mock):
    owner.load_things(200)
    crossed = [{"view": view, "collection": "things"} for view in ("thing", "other")]
    estimate = owner.EstimateRun(draft=definition(queries=crossed, limits={"max_cost_usd": "0.1"}))
    assert (estimate.combinations, estimate.sampling) == (1000, "1,000 of 40,000")
    assert 0 < Decimal(estimate.cost_usd) < Decimal(estimate.worst_cost_usd) and estimate.seconds > 0
    assert estimate.samples[0].prompt.startswith("Thing ") and "cost cap" in estimate.warnings[0]
    assert mock.count == 0 and not owner.ListRuns().runs


def test_running_again_pays_only_for_the_row_that_changed(owner_on_each, mock):
    owner = owner_on_each
    owner.load_things(1000)
    sample = owner.run({"sample": 5})
    assert (sample.sampling, mock.count) == ("5 of 1,000", 5)
    assert (owner.run(limits={"concurrency": 32}).metrics.reused, mock.count) == (5, 1000)
    owner.UpdateRecord(name="things", number=500, json='{"n": "changed"}')
    assert owner.EstimateRun(definition="plain").reusable == 999
    assert (owner.run().metrics.reused, mock.calls[-1].prompt, mock.count) == (999, "Thing changed", 1001)


@pytest.mark.parametrize(
    "change",
    [
        {"request": {"fresh": True}},
        {"temperature": 1},
        {"system": "Hi"},
        {"limits": {"max_output_tokens": 99}},
        {"model": "gpt-4o"},
    ],
)
def test_nothing_is_reused_when_asked_not_to_or_across_parameters(owner, mock, change):
    owner.load_things(2)
    owner.run()
    assert (owner.run(**change).metrics.reused, mock.count) == (0, 4)


def test_raising_the_answers_length_pays_only_for_those_that_were_cut_off(owner, mock):
    mock.script = [Answer("Once upon", finish_reason="length"), "whole"]
    owner.load_things(3)
    owner.run()
    run = owner.run(limits={"max_output_tokens": 900})
    assert (run.metrics.succeeded, run.metrics.reused, mock.count) == (3, 2, 4)


def test_failures_that_may_pass_are_retried_and_retry_after_is_honoured(owner, mock):
    faults = {
        "Thing 1": Answer(status=429, headers={"Retry-After": "1"}),
        "Thing 2": Answer(status=500),
        "Thing 3": Answer(raw=b"{}"),
        "Thing 4": Answer(raw=b'{"choices": [{"mess'),
        "Thing 5": Answer("half", drop=True),
    }
    mock.script = lambda call: faults[call.prompt] if call.attempt == 1 else echo(call)
    owner.load_things(5)
    run = owner.run()
    assert (run.state, run.metrics.succeeded, run.metrics.calls) == (RUN_STATE_COMPLETED, 5, 10)
    assert {error.type for error in run.errors} == {"rate_limit", "server_error", "broken_answer", "connection"}
    first, second = (call.time for call in mock.calls if call.prompt == "Thing 1")
    assert second - first >= 1 and Decimal(run.metrics.unconfirmed_cost_usd) > 0


def test_a_call_that_hangs_is_retried_and_counts_as_maybe_billed(owner, mock):
    mock.script = [Answer(hang=True), "fine"]
    owner.load_things(1)
    run = owner.run(limits={"call_timeout_seconds": 0.5, "max_attempts": 20})
    assert (run.metrics.succeeded, {error.type for error in run.errors}) == (1, {"timeout"})
    assert run.metrics.calls == len(run.errors) + 1 and Decimal(run.metrics.unconfirmed_cost_usd) > 0


@pytest.mark.parametrize(
    "answer", [Answer(f"Bad {API_KEY}", status=401), Answer(status=429, error={"code": "insufficient_quota"})]
)
def test_a_bad_key_or_an_empty_quota_stops_the_run_at_once_and_it_can_resume(owner, mock, answer):
    mock.script = answer
    owner.load_things(50)
    run = owner.run()
    assert run.state == RUN_STATE_FAILED and mock.count <= 5 and API_KEY not in str(run)
    mock.script = echo
    assert owner.finish(owner.ResumeRun(id=run.id)).metrics.succeeded == 50


def test_a_server_that_fails_every_call_stops_the_run_early(owner, mock):
    mock.script = Answer(status=503)
    owner.load_things(500)
    run = owner.run(limits={"max_attempts": 1})
    assert run.state == RUN_STATE_FAILED and "in a row" in run.reason and mock.count < 20


def test_a_refusal_an_empty_or_a_cut_off_answer_fails_its_item_until_it_is_retried(owner_on_each, mock):
    owner = owner_on_each
    mock.script = [Answer(refusal="No."), Answer(" "), Answer("Once upon", finish_reason="length"), "fine\0"]
    owner.load_things(4)
    run = owner.run(limits={"concurrency": 1})
    assert (run.state, run.metrics.failed, mock.count) == (RUN_STATE_COMPLETED, 3, 4)
    assert [error.type for error in run.errors] == ["cut_off", "empty", "refusal"]
    assert [line["ok"] for line in owner.lines(run)] == [False, False, False, True]
    run = owner.finish(owner.RetryRun(id=run.id, limits={"max_output_tokens": 900}))
    assert (run.metrics.succeeded, mock.count, mock.calls[-1].body["max_tokens"]) == (4, 7, 900)


def test_regenerating_asks_again_for_one_item(owner, mock):
    owner.load_things(3)
    owner.run()
    run, mock.script = owner.run(), Answer("anew")
    run = owner.finish(owner.RegenerateItem(id=run.id, number=2))
    assert (run.metrics.reused, run.metrics.succeeded, mock.count) == (2, 3, 4)
    assert owner.lines(run)[1]["text"] == owner.lines(owner.run())[1]["text"] == "anew"


@pytest.mark.parametrize("answer", [Answer(refusal="No."), Answer(status=401)], ids=["refusal", "bad key"])
def test_an_item_keeps_its_answer_when_asking_again_fails(owner, mock, answer):
    owner.load_things(1)
    run, mock.script = owner.run(), answer
    run = owner.finish(owner.RegenerateItem(id=run.id, number=1))
    assert (run.state, run.metrics.succeeded, run.metrics.failed) == (RUN_STATE_COMPLETED, 1, 0)
    assert "keeps its earlier answer" in run.reason and "refused" in run.reason
    assert [(line["ok"], line["text"]) for line in owner.lines(run)] == [(True, "Answer to: Thing 1")]


def test_a_paused_run_keeps_its_calls_and_resumes_on_the_data_it_began_with(owner_on_each, mock):
    owner, mock.latency = owner_on_each, 0.2
    owner.load_things(100)
    with mock.holding():
        run = owner.start()
        mock.wait_for_calls(5)
        owner.PauseRun(id=run.id)
    run = owner.finish(run)
    assert run.state == RUN_STATE_PAUSED and run.metrics.succeeded == mock.count < 100
    owner.DeleteCollection(name="things")
    mock.latency = 0
    updates = owner.WatchRun(id=owner.ResumeRun(id=run.id).id)
    assert (updates[-1].metrics.succeeded, mock.count) == (100, 100)


@pytest.mark.parametrize("rpc", ["CancelRun", "DeleteRun"])
def test_cancelling_or_deleting_a_run_drops_its_calls(owner, mock, rpc):
    mock.script = Answer(hang=True)
    owner.load_things(20)
    run = owner.start()
    mock.wait_for_calls(5)
    getattr(owner, rpc)(id=run.id)
    wait_until(lambda: mock.in_flight == 0, seconds=30)
    assert mock.count == 5
    with pytest.raises(TripgraphError):
        owner.ResumeRun(id=run.id)
    assert [each.state for each in owner.ListRuns().runs] == [RUN_STATE_CANCELLED] * (rpc == "CancelRun")


def test_the_cap_pauses_a_run_which_resumes_under_a_higher_one(owner_on_each, mock):
    owner, mock.script = owner_on_each, longest
    owner.load_things(60)
    run = owner.run(limits={"max_cost_usd": "0.02", "concurrency": 16})
    assert run.state == RUN_STATE_PAUSED and "max_cost_usd" in run.reason
    assert Decimal("0.018") < billed(mock) <= Decimal("0.02")
    calls = mock.count
    assert (owner.finish(owner.ResumeRun(id=run.id)).state, mock.count) == (RUN_STATE_PAUSED, calls)
    raised = owner.run({"continue_unfinished": True}, limits={"max_cost_usd": "1"})
    assert (raised.id, raised.state, mock.count) == (run.id, RUN_STATE_COMPLETED, 60)


def test_calls_with_no_usage_count_at_their_worst(owner, mock):
    mock.script = Answer("fine", usage=False)
    owner.load_things(60)
    run = owner.run(limits={"max_cost_usd": "0.01"})
    assert run.state == RUN_STATE_PAUSED and mock.count * Decimal("0.001024") <= Decimal("0.01")


def test_a_definitions_total_cap_holds_over_all_its_runs_even_deleted_ones(owner, mock):
    mock.script = longest
    owner.load_things(10)
    limits = {"total_cost_usd": "0.015"}
    owner.DeleteRun(id=owner.run(limits=limits).id)
    run = owner.run(limits=limits)
    assert "total_cost_usd" in run.reason and mock.count > 10 and billed(mock) <= Decimal("0.015")


def test_a_keys_ceiling_holds_over_runs_side_by_side_whatever_price_they_name(new_owner_on_each, mock):
    owner, mock.script, mock.latency = new_owner_on_each(ceiling=Decimal("0.05")), longest, 0.02
    owner.Charge(amount_usd="0.02")
    owner.load_things(100)
    free = {"input_per_million": 0, "output_per_million": 0}
    started = [owner.start({"fresh": True}, name=name, price=free) for name in "abc"]
    assert all("ceiling" in owner.finish(run).reason for run in started)
    assert 0 < billed(mock) <= Decimal("0.03")
    assert Decimal(owner.EstimateRun(draft=definition(model="gpt-4o", price=free)).cost_usd) > 0


def test_the_time_limit_pauses_a_run(owner, mock):
    mock.latency = 0.1
    owner.load_things(300)
    run = owner.run(limits={"max_minutes": 0.005})
    assert run.state == RUN_STATE_PAUSED and "max_minutes" in run.reason and run.metrics.succeeded == mock.count


@pytest.mark.parametrize("limits", [{"requests_per_minute": 600}, {"tokens_per_minute": 310_000}])
def test_calls_keep_to_the_limits_a_minute(owner, mock, limits):
    owner.load_things(6)
    assert owner.run(limits=limits).metrics.elapsed_seconds >= 0.49


def test_an_answer_that_breaks_the_schema_gets_one_repair(owner, mock):
    mock.script = ['```json\n{"mood": "calm"}\n```', '{"mood": "odd"}', '{"mood": "wary"}', "prose", "more prose"]
    owner.load_things(3)
    run = owner.run(output_schema=SCHEMA, limits={"concurrency": 1})
    assert [line["output"] for line in owner.lines(run)] == [{"mood": "calm"}, {"mood": "wary"}, None]
    assert mock.count == 5 and "$.mood" in mock.calls[2].prompt
    assert mock.calls[0].body["response_format"]["json_schema"]["schema"] == SCHEMA


def test_a_server_that_refuses_schemas_is_asked_for_a_json_object(owner, mock):
    mock.script = lambda call: (
        Answer(status=400) if "json_schema" in call.body["response_format"] else '{"mood": "calm"}'
    )
    owner.load_things(5)
    run = owner.run(output_schema=SCHEMA, limits={"concurrency": 1})
    assert (run.metrics.succeeded, mock.count) == (5, 6) and "wary" in mock.calls[-1].body["messages"][0]["content"]


def test_a_schema_whose_pattern_runs_away_fails_the_item_and_not_the_worker(owner, mock):
    mock.script = [json.dumps("a" * 60 + "b"), '"a"']
    owner.load_things(1)
    run = owner.run(output_schema={"type": "string", "pattern": "^(a+)+$"})
    assert run.state == RUN_STATE_COMPLETED and "without end" in run.errors[0].message


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"model": "other"}, StatusCode.FAILED_PRECONDITION, "price of 'other' is unknown"),
        ({"model": "forbidden"}, StatusCode.PERMISSION_DENIED, "not allowed"),
        ({"template": "{{ 1 // (thing.n - 600) }}"}, StatusCode.INVALID_ARGUMENT, "item 600"),
        (
            {"queries": [{"view": "thing", "collection": "things", "filter": "n < 0"}]},
            StatusCode.INVALID_ARGUMENT,
            "No record of 'things' passes its filter.",
        ),
        (
            {
                "request": {"trip_sources": {"records_json": {"trip.summary": "[]"}}},
                "queries": [{"view": "thing", "collection": "trip.summary"}],
            },
            StatusCode.INVALID_ARGUMENT,
            "from your trips",
        ),
        (
            {"template": "{% set s = namespace(x=1) %}{% for i in range(99) %}{% set s.x = s.x ~ s.x %}{% endfor %}"},
            StatusCode.INVALID_ARGUMENT,
            "was stopped",
        ),
        (
            {"queries": [{"view": "thing", "collection": "things", "filter": DOUBLING}]},
            StatusCode.INVALID_ARGUMENT,
            "was stopped",
        ),
    ],
)
def test_a_run_that_cannot_be_made_is_refused_before_any_call(owner, mock, fields, code, cause):
    owner.load_things(600)
    with pytest.raises(TripgraphError) as refusal:
        owner.start(**fields)
    assert refusal.value.code == code and cause in refusal.value.message
    assert mock.count == 0 and not owner.ListRuns().runs


def test_a_request_sent_again_gives_the_same_run(owner_on_each):
    owner_on_each.load_things(2)
    assert owner_on_each.run({"request_id": "r"}).id == owner_on_each.run({"request_id": "r"}).id
