"""Child processes that end with their parent, and the messages that pass between the two."""

import asyncio
import os
import pickle
import signal
import sys
import threading
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tripgraph.settings import Settings

_LENGTH_BYTES = 8


def _packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data


class Child:
    """The parent's end."""

    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self.process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls, module: str, settings: Settings, stderr: int | None = None) -> "Child":
        # -P keeps the user's own folder, which may hold a csv.py, off the import path.
        command = (sys.executable, "-P", "-m", module)
        child = cls(await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=stderr))
        child.send(settings)
        return child

    def send(self, message: object) -> None:
        if not self._input.is_closing():
            self._input.write(_packed(message))

    async def receive(self) -> Any:
        """Raises EOFError once the child has ended."""
        length = int.from_bytes(await self._output.readexactly(_LENGTH_BYTES))
        return pickle.loads(await self._output.readexactly(length))

    def signal(self, number: int) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.process.pid, number)

    async def end(self) -> None:
        self.signal(signal.SIGKILL)
        self._input.close()
        await self.process.communicate()


class Parent:
    """The child's end."""

    def __init__(self) -> None:
        # Ctrl-C reaches the whole process group, and it is for the parent to act on.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self.settings: Settings = self._receive()

    def listen(self, on_message: Callable[[Any], object]) -> None:
        """Passes messages on from a thread of its own, which ends this process as soon as the parent is gone."""

        def relay() -> None:
            while True:
                on_message(self._receive())

        threading.Thread(target=relay, daemon=True).start()

    def send(self, message: object) -> None:
        self._output.write(_packed(message))
        self._output.flush()

    def _receive(self) -> Any:
        length = int.from_bytes(self._input.read(_LENGTH_BYTES))
        data = self._input.read(length)
        if not data or len(data) < length:
            os._exit(0)
        return pickle.loads(data)
