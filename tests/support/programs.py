"""Programs and ports that tests need."""

import os
import shutil
import socket

import pytest


def missing(reason):
    """Skips on a user's machine, and fails in CI, where everything must be installed."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require_program(name, *folders):
    path = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if path is None:
        missing(f"{name} is not installed")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
