import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import grpc
import pytest

from tests.support.deployment import TRIPGRAPH, environment, run_command
from tests.support.mock_model import Answer, MockModel
from tests.support.programs import free_port
from tests.support.trips import trip_after
from tripgraph.v1 import conversation_service_pb2_grpc as trips_grpc
from tripgraph.v1.conversation_pb2 import Conversation


def saved_id(chat_output):
    return re.search(r"Saved as (\w+)", chat_output)[1]


def test_alone_a_trip_is_talked_over_exported_and_imported(home, tmp_path):
    chat = run_command(home, "chat", stdin="去杭州玩3天，预算4000\n\n" + "长" * 20_001 + "\n花了200\n/undo\n/state\n")
    assert (chat.returncode, "杭州" in chat.stdout, "20,000" in chat.stderr) == (0, True, True)
    file = tmp_path / "trip.json"
    assert run_command(home, "export", saved_id(chat.stdout), "-o", file).returncode == 0
    trip = json.loads(file.read_bytes())["conversation"]
    assert (trip["version"], trip["state"]["budget"]["spent"]) == (3, "0")
    copy = run_command(tmp_path / "other", "import", file).stdout.strip()
    assert "杭州" in run_command(tmp_path / "other", "chat", copy, stdin="").stdout


def test_beside_a_server_commands_use_its_data(server, client, home):
    trip = trip_after(client, "3 days in Rome")
    chat = run_command(server.home, "chat", trip, stdin="/help\nSpent $12 on lunch\n", model="other")
    assert ("/undo and /redo" in chat.stdout, client.get(trip).version) == (True, 2)
    assert "TRIPGRAPH_MODEL=other has no effect" in chat.stderr
    assert trip in run_command(server.home, "list", "italy", "rome").stdout
    assert "lunch" in run_command(home, "export", trip, "--format", "csv", "-o", "-", "--server", server.address).stdout


def test_a_terminal_that_lacks_chinese_gets_escapes(server, client, monkeypatch):
    client.create(title="京都 in Latin-1")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert "\\u4eac\\u90fd in Latin-1" in run_command(server.home, "list", "Latin-1").stdout


def test_a_chat_goes_on_when_the_folders_holder_ends(home):
    def start_chat():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        chat = subprocess.Popen([*TRIPGRAPH, "chat"], env=environment(home), text=True, bufsize=1, **pipes)
        chat.stdin.write("3 days in Rome\n")
        assert "Rome" in chat.stdout.readline()
        return chat

    holder, guest = start_chat(), start_chat()
    holder.communicate("", timeout=60)
    assert "$12" in guest.communicate("Spent $12 on lunch\n", timeout=60)[0]
    assert (holder.returncode, guest.returncode) == (0, 0)


def test_a_chat_sends_again_what_a_stopping_gateway_cancelled(home):
    refusals = [grpc.StatusCode.CANCELLED]

    class Stopping(trips_grpc.ConversationServiceServicer):
        def GetConversation(self, request, context):  # noqa: N802
            return context.abort(refusals.pop(), "") if refusals else Conversation(summary="3 days in Rome")

    gateway = grpc.server(ThreadPoolExecutor(1))
    trips_grpc.add_ConversationServiceServicer_to_server(Stopping(), gateway)
    address = f"127.0.0.1:{gateway.add_insecure_port('127.0.0.1:0')}"
    gateway.start()
    chat = run_command(home, "chat", "trip", "--server", address, stdin="")
    gateway.stop(None)
    assert ("3 days in Rome" in chat.stdout, chat.stderr, refusals) == (True, "", [])


def test_a_models_reply_cannot_steer_the_terminal(home):
    with MockModel([Answer("Enjoy \x1b[2JRome.")]) as model:
        chat = run_command(home, "chat", stdin="3 days in Rome\n", **model.settings)
    assert ("Enjoy" in chat.stdout, "\x1b" in chat.stdout) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export", "nope"], "no conversation 'nope'"),
        (["export", "nope", "--format", "docx"], "Use one of: pdf"),
        (["export", "nope", "-o", "trip.docx"], "'docx' is unknown"),
        (["run", "npc-dialogue", "-o", "out.xlsx"], "or as .csv"),
        (["import", __file__], "not a trip's JSON export"),
        (["replay", "missing.jsonl"], "missing.jsonl: No such file"),
        (["replay", __file__], "line 1"),
        (["data", "show", "caf\udce9"], "is not UTF-8 text"),
        (["data", "show", "trip.days"], "only in a definition"),
        (["keys", "revoke", "nobody"], "no key named 'nobody'"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(server, arguments, cause):
    failed = run_command(server.home, *arguments)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert cause in failed.stderr


def test_replay_prints_each_state_and_scores_it_without_touching_the_data_folder(home, tmp_path):
    turns = [
        {"user": "To NYC, budget $900.50", "assistant": "How many days?", "expect": {"destinations": ["nyc"]}},
        {"user": "4", "expect": {"days": 4, "people": 2}},
        {"user": "Thanks", "expect": {"days": 5, "origin": None}},
        {"user": "Bye"},
    ]
    file = tmp_path / "dialogues.jsonl"
    file.write_text(
        json.dumps({"id": "x", "lang": "en", "today": "2026-03-02", "turns": turns}) + "\r\n\r\n", "utf-8-sig"
    )
    replayed = run_command(home, "replay", file, "--score")
    state = json.loads(replayed.stdout)["turns"][1]["state"]
    assert (state["destinations"], state["days"], state["people"], state["budget"]["total"]) == (
        ["NYC"],
        4,
        None,
        900.5,
    )
    assert "turn accuracy 33.3% (1 of 3), wrong-value rate 33.3% (1 of 3)" in replayed.stderr
    assert not home.exists()


def test_doctor_passes_a_sound_machine_and_names_a_misspelt_setting(home):
    checked = run_command(home, "doctor", modle="gpt", fx_eur_to_cny="7.9", log_level="INFO")
    assert "ignored: TRIPGRAPH_MODLE.\n" in checked.stdout
    assert (checked.returncode, "nothing leaves this machine" in checked.stdout) == (0, True)


def test_doctor_says_how_to_mend_each_fault(home):
    with MockModel([Answer(status=401)]) as model:
        url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/trips"
        checked = run_command(home, "doctor", database_url=url, pdf_font_path=__file__, **model.settings)
    assert checked.returncode == 1
    assert re.findall(r"^FAIL ([^:]+):.*\n {5}\w", checked.stdout, re.MULTILINE) == ["Database", "PDF font", "Model"]
    assert "hunter2" not in checked.stdout + checked.stderr


def test_the_version_is_printed(home):
    assert run_command(home, "--version").stdout == f"{version('tripgraph')}\n"


def test_help_loads_nothing_heavy():
    probe = "import sys, tripgraph_cli.main; print({'grpc', 'pydantic', 'sqlalchemy', 'rich'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
