"""`tripgraph chat`."""

import re
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from tripgraph_cli.options import Server

if TYPE_CHECKING:
    from tripgraph.client import Client
    from tripgraph.v1.conversation_pb2 import Turn

_HELP = "Tell me about your trip, in English or 中文. /state shows it, /undo and /redo rewind, /quit ends."
_COMMAND = re.compile(r"/(\?|[a-z]+)", re.IGNORECASE)
_TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a user or a model, without what a terminal would obey."""
    return _TERMINAL_CONTROLS.sub("", text)


def chat(
    conversation_id: Annotated[str, typer.Argument(metavar="ID", help="A trip to go on with.")] = "",
    server: Server = "",
) -> None:
    """Talk about a trip in the terminal."""
    from tripgraph.errors import TripgraphError

    with ExitStack() as stack:
        session = _Session(stack, server, conversation_id)
        with suppress(KeyboardInterrupt):
            for line in _lines():
                try:
                    session.take(line)
                except TripgraphError as refusal:
                    print(f"tripgraph: {refusal.message}", file=sys.stderr)
        if trip := session.conversation_id:
            print(f"Saved as {trip}. Go on with `tripgraph chat {trip}`, or `tripgraph export {trip}` for a PDF.")


def _lines() -> Iterator[str]:
    interactive = sys.stdin.isatty()
    sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401 (it gives input() line editing)
        print(_HELP)
    with suppress(EOFError):
        while (line := input("> " if interactive else "").strip()).lower() not in ("/quit", "/exit", "quit", "exit"):
            if line.lower() in ("/state", "/undo", "/redo"):
                yield line.lower()
            elif _COMMAND.fullmatch(line):
                print(_HELP, end="\n\n")
            elif line:
                yield line


class _Session:
    def __init__(self, stack: ExitStack, server: str, conversation_id: str) -> None:
        self._stack, self._server, self.conversation_id = stack, server, conversation_id
        self._client = self._connect()
        if conversation_id:
            self.take("/state")

    def take(self, line: str) -> None:
        from grpc import StatusCode

        from tripgraph.errors import TripgraphError

        request_id = uuid.uuid4().hex
        try:
            self._send(line, request_id)
        except TripgraphError as failure:
            if failure.code not in (StatusCode.UNAVAILABLE, StatusCode.CANCELLED):
                raise
            # The process that held the data folder may have ended, and then this one takes over.
            self._client = self._connect()
            self._send(line, request_id)

    def _connect(self) -> "Client":
        from tripgraph_cli.connection import connected

        self._stack.close()
        return self._stack.enter_context(connected(self._server))

    def _send(self, line: str, request_id: str) -> None:
        client = self._client
        trip = self.conversation_id = self.conversation_id or client.create().id
        if line == "/state":
            print(printable(client.get(trip).summary))
        elif rewind := {"/undo": client.undo, "/redo": client.redo}.get(line):
            print(printable(rewind(trip, request_id=request_id).reply))
        else:
            _show(client.stream(trip, line, request_id=request_id))
        print(flush=True)


def _show(events: Iterator["Turn | str"]) -> None:
    streamed = False
    for event in events:
        if isinstance(event, str):
            print(printable(event), end="", flush=True)
            streamed = True
        elif not event.reply_pending:
            print(("\n" if streamed else "") + printable("\n".join(_closing_lines(event))))


def _closing_lines(turn: "Turn") -> Iterator[str]:
    use = turn.reply_model_use
    if not use.used:
        yield turn.reply
    elif turn.changes or turn.next_question.choices:
        yield f"[{turn.rules_reply}]"
    if use.reason:
        yield f"[{use.model}: {use.reason}]"
    yield from (f"- {source.title} ({source.collection})" for source in turn.sources if use.used)
