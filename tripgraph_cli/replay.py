"""`tripgraph replay`."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tripgraph_cli.options import Server

if TYPE_CHECKING:
    from tripgraph.client import Client
    from tripgraph_cli.dialogues import Dialogue


def replay(
    file: Annotated[Path, typer.Argument(help="Dialogues, one JSON object a line.")],
    score: Annotated[bool, typer.Option("--score", help="Also print the misses and the score, on stderr.")] = False,
    server: Server = "",
) -> None:
    """Run dialogues through the real services on a throw-away database, and print each turn's state."""
    from tripgraph_cli.dialogues import read_dialogues
    from tripgraph_cli.scoring import Score, misses

    dialogues, total = read_dialogues(file), Score()
    if score:
        _check_labels(dialogues)
    with _throw_away_client(server) as client:
        for dialogue in dialogues:
            played = _play(client, dialogue, forget=bool(server))
            print(json.dumps({"id": dialogue.id, "turns": played}, ensure_ascii=False), flush=True)
            for number, (turn, outcome) in enumerate(zip(dialogue.turns, played, strict=True), 1):
                if score and turn.expect:
                    total.add(found := misses(turn.expect, outcome["state"]))
                    for miss in found:
                        print(f"{dialogue.id}, turn {number}: {miss}", file=sys.stderr)
    if score:
        print(f"{file.name}: {total}", file=sys.stderr)


def _check_labels(dialogues: list["Dialogue"]) -> None:
    from pydantic import ValidationError

    from tripgraph.errors import InvalidArgumentError
    from tripgraph_cli.dialogues import Labels, first_error

    for dialogue in dialogues:
        for turn in dialogue.turns:
            try:
                turn.expect = Labels.model_validate(turn.expect or {}).model_dump(exclude_unset=True)
            except ValidationError as invalid:
                raise InvalidArgumentError(f"Dialogue {dialogue.id} has a bad label: {first_error(invalid)}") from None


@contextmanager
def _throw_away_client(server: str) -> Iterator["Client"]:
    from tripgraph.model import current_model, save_model
    from tripgraph.settings import load_settings
    from tripgraph_cli.connection import connected

    settings = load_settings()
    with tempfile.TemporaryDirectory(prefix="tripgraph-replay-") as home:
        kept = settings.model_dump(exclude_unset=True, exclude={"database_url", "api_key", "reasoning_address"})
        scratch = settings.model_validate({**kept, "home": home})
        if not settings.model and (saved := current_model(settings)):
            save_model(scratch, saved)
        with connected(server, settings if server else scratch) as client:
            yield client


def _play(client: "Client", dialogue: "Dialogue", *, forget: bool) -> list[dict[str, Any]]:
    from grpc import StatusCode

    from tripgraph.errors import TripgraphError
    from tripgraph.v1.conversation_service_pb2 import REPLY_MODE_RULES
    from tripgraph_cli.dialogues import flat_state

    trip = client.create(language_code=dialogue.lang if dialogue.lang in ("zh", "en") else "")
    state, said, played = trip.state, None, []
    for turn in dialogue.turns:
        started, refused = time.perf_counter(), {}
        try:
            state = client.say(
                trip.id, turn.user, previous_reply=said, today=dialogue.today, reply_mode=REPLY_MODE_RULES
            ).state
        except TripgraphError as refusal:
            if refusal.code != StatusCode.INVALID_ARGUMENT:
                raise
            refused = {"error": refusal.message}
        played.append({"ms": round((time.perf_counter() - started) * 1000, 2), "state": flat_state(state), **refused})
        said = turn.assistant
    if forget:
        client.delete(trip.id)
    return played
