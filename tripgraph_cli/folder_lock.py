"""Locks on the data folder. A lock's holder writes into it how to reach the service that it runs."""

import fcntl
import json
import os
import time
from dataclasses import asdict, dataclass
from typing import Self

from tripgraph.errors import UnavailableError
from tripgraph.settings import Settings

_WAIT_SECONDS = 120


@dataclass(frozen=True)
class Holder:
    pid: int
    address: str
    key: str = ""


class FolderLock:
    """The system releases it when its process ends, however that happens."""

    def __init__(self, settings: Settings, service: str) -> None:
        self._path = settings.data_folder() / f"{service}.lock"
        self._path.touch(mode=0o600)
        self._file = self._path.open("r+")
        self.held = False

    def try_to_take(self) -> bool:
        if not self.held:
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            self.held = True
            self.withdraw()
        return True

    def take_or_find_holder(self) -> Holder | None:
        """Takes the lock and returns None, or waits until its holder is ready and returns that."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self.try_to_take():
            if holder := self._holder():
                return holder
            if time.monotonic() > deadline:
                raise UnavailableError(f"Another process holds {self._path}, and does not serve.")
            time.sleep(0.05)
        return None

    def publish(self, address: str, key: str = "") -> None:
        if self.held:
            self._path.write_text(json.dumps(asdict(Holder(os.getpid(), address, key))))

    def withdraw(self) -> None:
        """Makes others wait, while the holder starts or stops."""
        if self.held:
            self._file.truncate(0)

    def _holder(self) -> Holder | None:
        try:
            holder = Holder(**json.loads(self._path.read_bytes()))
            # For an instant after a crash, the file still names the dead holder.
            os.kill(holder.pid, 0)
        except (ValueError, ProcessLookupError):
            return None
        return holder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.withdraw()
        self._file.close()
