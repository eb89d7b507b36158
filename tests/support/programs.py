"""Programs and ports that tests need."""

import os
import shutil
import socket
from contextlib import suppress

import pytest

_BLOCK = 250


def missing(reason):
    """Skips on a user's machine, and fails in CI, where everything must be installed."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require_program(name, *folders):
    path = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if path is None:
        missing(f"{name} is not installed")
    return path


def free_port():
    """A port that stays free for this process, however late a server starts on it, or starts again."""
    return next(_ports)


def _ports_of_our_own():
    # These lie below the ports that the system hands to outgoing connections and to servers that ask for port 0.
    for first in range(20_000, 32_000, _BLOCK):
        # Holding a block's first number in UDP keeps other test processes out of the block.
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as claim:
            claim.bind(("127.0.0.1", first))
            yield from filter(_is_free, range(first, first + _BLOCK))


def _is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


_ports = _ports_of_our_own()
