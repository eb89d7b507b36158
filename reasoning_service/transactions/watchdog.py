"""Bounds the processor time of one evaluation of a user's filter, template or schema."""

import signal
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

SECONDS = 2
_seconds = 0


def enable(*, fatal: bool) -> None:
    """For a child process. Native code can't be interrupted, so there an overrun must end the process."""
    global _seconds
    _seconds = SECONDS
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL if fatal else _interrupt)


def watched(work: Callable[[], T]) -> T:
    signal.setitimer(signal.ITIMER_VIRTUAL, _seconds)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    raise TimeoutError
