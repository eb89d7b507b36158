"""Runs in real processes that are killed, frozen and stopped, against a model that fails now and then."""

import json
import signal
import subprocess
from contextlib import ExitStack, suppress
from decimal import Decimal

import psutil
import pytest

from tests.reasoning_service.harness import Owner, wait_until, write_job
from tests.support.deployment import TRIPGRAPH, Server, environment, run_command
from tests.support.mock_model import Answer, MockModel, echo
from tripgraph.model import ModelConnection, save_model
from tripgraph.v1.run_pb2 import RUN_STATE_COMPLETED

COUNT, CONCURRENCY = 300, 8
# The call that hangs keeps a run going until it is killed. A timeout that a slow call could reach would add repeats.
LIMITS = {"concurrency": CONCURRENCY, "call_timeout_seconds": 30}
FAULTS = {
    "Thing 10": Answer(status=429, headers={"Retry-After": "0.2"}),
    "Thing 20": Answer(status=500),
    "Thing 60": Answer(hang=True),
    "Thing 70": Answer(raw=b'{"choices": '),
    "Thing 200": Answer("half", drop=True),
    "Thing 210": Answer(status=503),
}
SECRET = "shared by the replicas"


@pytest.fixture
def model():
    with MockModel(lambda call: (call.attempt == 1 and FAULTS.get(call.prompt)) or echo(call), latency=0.03) as mock:
        yield mock


@pytest.fixture
def command(home, model):
    """Starts `tripgraph ARGUMENTS`, and ends it after the test."""
    with ExitStack() as stack:

        def start(*arguments):
            options = {"env": environment(home, **model.settings), "stderr": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen([*TRIPGRAPH, *map(str, arguments)], **options))
            stack.callback(process.kill)
            return process

        yield start


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children()]


def signal_all(members, number):
    for member in members:
        with suppress(psutil.NoSuchProcess):
            member.send_signal(number)


def has_ended(member):
    with suppress(psutil.NoSuchProcess):
        return member.status() == psutil.STATUS_ZOMBIE
    return True


def kill_alone(process):
    """kill -9 of the parent, whose children must then end by themselves."""
    members = family(process)
    process.kill()
    process.wait()
    wait_until(lambda: all(map(has_ended, members)))


def assert_one_output_each(lines, model, repeats):
    assert [(line["text"], line["ok"]) for line in lines] == [(f"Answer to: Thing {n + 1}", True) for n in range(COUNT)]
    assert model.count <= COUNT + len(FAULTS) + repeats


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_after_kill_9_the_same_command_goes_on_where_it_was(command, model, tmp_path):
    arguments = ("run", write_job(tmp_path, COUNT, limits=LIMITS), "--fresh", "-o", tmp_path / "out.jsonl")
    first = command(*arguments)
    model.wait_for_calls(100)
    kill_alone(first)
    again = command(*arguments)
    assert again.wait(120) == 0 and "Going on with run" in again.stderr.read()
    assert_one_output_each(lines_of(tmp_path / "out.jsonl"), model, repeats=2 * CONCURRENCY)


def test_the_cap_holds_across_crashes(command, model, tmp_path):
    model.script = lambda call: Answer("long", usage=(len(call.prompt), 512))
    job = write_job(tmp_path, COUNT, limits={"concurrency": CONCURRENCY, "max_cost_usd": "0.15"})
    for calls in (30, 70):
        doomed = command("run", job, "-o", tmp_path / "out.jsonl")
        model.wait_for_calls(calls)
        kill_alone(doomed)
    last = command("run", job, "-o", tmp_path / "out.jsonl")
    assert last.wait(120) == 1
    told = last.stderr.read()
    assert "cost cap" in told and "--max-cost USD" in told
    assert Decimal("0.1") < Decimal(model.input_tokens + 2 * model.output_tokens) / 10**6 <= Decimal("0.15")


def test_commands_beside_a_live_run_repeat_no_call_and_outlive_its_holder(command, model, home, tmp_path):
    job, model.latency = write_job(tmp_path, COUNT, limits={"concurrency": CONCURRENCY}), 0.5
    model.script = echo
    first = command("run", job, "-o", tmp_path / "first.jsonl")
    model.wait_for_calls(2 * CONCURRENCY)
    with model.holding():
        second = command("run", job, "-o", tmp_path / "second.jsonl")
        assert "300 records" in run_command(home, "data", "list").stdout
        assert "Going on with run" in second.stderr.readline()
    first.terminate()
    first.wait(60)
    model.latency = 0
    assert second.wait(120) == 0
    assert_one_output_each(lines_of(tmp_path / "second.jsonl"), model, repeats=0)
    assert model.count == COUNT


def test_ctrl_c_pauses_the_run_and_loses_no_call(command, model, home, tmp_path):
    model.script, model.latency = echo, 0.2
    running = command("run", write_job(tmp_path, COUNT), "-o", tmp_path / "out.jsonl")
    model.wait_for_calls(10)
    signal_all(family(running), signal.SIGINT)
    assert running.wait(60) == 130
    assert f"paused: {model.count} of 300 done" in run_command(home, "runs", "list").stdout


def test_ctrl_c_on_a_command_that_only_watches_leaves_the_run_going(command, model, home, tmp_path):
    model.script = Answer(hang=True)
    run_id = command("run", write_job(tmp_path, 2)).stderr.readline().split()[1].rstrip(":")
    watching = command("runs", "watch", run_id)
    assert f"Watching run {run_id}" in watching.stderr.readline()
    wait_until(lambda: psutil.Process(watching.pid).status() == psutil.STATUS_SLEEPING)
    watching.send_signal(signal.SIGINT)
    assert watching.wait(60) == 130
    assert "generating" in run_command(home, "runs", "list").stdout


def test_an_unforeseen_fault_fails_the_run_instead_of_repeating_for_ever(settings, tmp_path):
    save_model(settings, ModelConnection("local", "http://127.0.0.1:port/v1"))
    job = write_job(tmp_path, 1, price={"input_per_million": 0, "output_per_million": 0})
    failed = run_command(settings.home, "run", job)
    assert (failed.returncode, failed.stderr.count("a run failed")) == (1, 1) and "Internal error" in failed.stderr


def test_a_killed_worker_is_replaced_and_the_service_itself_loads_no_model_client(home, model):
    with Server(home, "reasoning", secret=SECRET, log_level="info", **model.settings) as server:
        owner = Owner(server.address, SECRET)
        assert family(server.process)[1:] == []
        owner.load_things(COUNT)
        run = owner.start(limits=LIMITS)
        model.wait_for_calls(100)
        signal_all(
            [each for each in family(server.process) if "reasoning_service.worker" in each.cmdline()], signal.SIGKILL
        )
        assert_one_output_each(owner.lines(owner.finish(run)), model, repeats=2 * CONCURRENCY)
        assert not any("aiohttp" in region.path for region in family(server.process)[0].memory_maps())
        members = family(server.process)
        assert server.stop() == 0 and all(map(has_ended, members))
    assert "Thing" not in server.output()


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_live_replica_adopts_the_run_of_a_dead_or_frozen_one(tmp_path, postgres, model, fate):
    settings = {"database_url": postgres.create_database(), "secret": SECRET, **model.settings}
    replicas = [Server(tmp_path / name, "reasoning", **settings).launch() for name in ("one", "two")]
    members = []
    try:
        first, second = (Owner(replica.wait_until_ready().address, SECRET, "alice") for replica in replicas)
        first.load_things(COUNT)
        # Held still, so that the first replica is the one that takes the run.
        replicas[1].process.send_signal(signal.SIGSTOP)
        run = first.start(limits=LIMITS)
        model.wait_for_calls(100)
        signal_all(members := family(replicas[0].process), fate)
        replicas[1].process.send_signal(signal.SIGCONT)
        model.wait_for_calls(180)
        signal_all(members, signal.SIGCONT)
        run = second.finish(run)
        assert (run.state, run.metrics.succeeded) == (RUN_STATE_COMPLETED, COUNT)
        assert_one_output_each(second.lines(run), model, repeats=2 * CONCURRENCY)
        counted = Decimal(run.metrics.cost_usd) + Decimal(run.metrics.unconfirmed_cost_usd)
        assert (
            Decimal(second.Charge().spent_usd)
            == counted
            >= Decimal(model.input_tokens + 2 * model.output_tokens) / 10**6
        )
    finally:
        signal_all(members, signal.SIGCONT)
        for replica in replicas:
            replica.kill()
