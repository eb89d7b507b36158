import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.deployment import Server, run_command
from tests.support.programs import require_program
from tests.support.trips import ledger_adds_up, trip_after
from tripgraph import Client


def test_a_backup_taken_under_load_restores(request, home, tmp_path, database_url):
    copy, stop = tmp_path / "copy", threading.Event()
    with Server(home, database_url=database_url) as server, Client(server.address) as client:
        trip = trip_after(client, "3 days in Rome", "Spent $1 on tea")
        server.http.post("/v1/examples/npc-dialogue:install").raise_for_status()

        def keep_spending():
            while not stop.is_set():
                client.say(trip, "Spent $1 on tea")

        with ThreadPoolExecutor(1) as pool:
            spending = pool.submit(keep_spending)
            backed_up = run_command(home, "backup", copy, database_url=database_url)
            stop.set()
            spending.result()
    assert backed_up.returncode == 0, backed_up.stderr

    restored_url = database_url and request.getfixturevalue("postgres").create_database()
    if restored_url:
        subprocess.run([require_program("pg_restore"), "--dbname", restored_url, copy / "tripgraph.dump"], check=True)
    with Server(copy, database_url=restored_url) as server, Client(server.address) as client:
        turn = client.say(trip, "Spent $1 on tea")
        assert int(turn.state.budget.spent) == turn.version - 1 >= 2
        assert ledger_adds_up(client, trip)
        assert server.http.get("/v1/definitions/npc-dialogue").is_success


def test_a_backup_overwrites_nothing(server, tmp_path):
    (tmp_path / "photo.jpg").touch()
    assert "already there" in run_command(server.home, "backup", tmp_path).stderr
