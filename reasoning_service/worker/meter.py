"""A run's counts and money while it works, and the pace of its calls."""

from collections import deque
from typing import Any

from reasoning_service.storage.schema import Row, now
from tripgraph.model import Failure
from tripgraph.v1.definition_pb2 import Limits
from tripgraph.v1.run_pb2 import ErrorRecord, Run

_KEPT_ERRORS = 20


class Meter:
    """Money is in billionths of a dollar. `held` is the worst case of the calls in flight."""

    def __init__(self, row: Row) -> None:
        self.total, self.succeeded, self.failed, self.calls = row.total, row.succeeded, row.failed, row.calls
        self.input_tokens, self.output_tokens = row.input_tokens, row.output_tokens
        self.spent, self.unconfirmed, self.allowance, self.held = row.spent, row.unconfirmed, row.allowance, 0
        self._errors = deque(Run.FromString(row.errors).errors, _KEPT_ERRORS)
        self._errors_packed: bytes | None = row.errors

    @property
    def pending(self) -> int:
        return int(self.total - self.succeeded - self.failed)

    @property
    def used(self) -> int:
        return int(self.spent + self.unconfirmed)

    def fits(self, worst: int) -> bool:
        return not worst or self.used + self.held + worst <= self.allowance

    def note(self, failure: Failure, item: int) -> None:
        record = ErrorRecord(type=failure.kind, message=failure.reason, item=item, retriable=failure.retriable)
        record.time.FromMicroseconds(now())
        self._errors.appendleft(record)
        self._errors_packed = None

    def counts(self) -> dict[str, Any]:
        if self._errors_packed is None:
            self._errors_packed = Run(errors=self._errors).SerializeToString()
        names = ("succeeded", "failed", "calls", "input_tokens", "output_tokens", "spent", "unconfirmed")
        return {"errors": self._errors_packed, **{name: getattr(self, name) for name in names}}


class Pace:
    """Spaces calls evenly, so that no minute holds more requests or tokens than the limits allow."""

    def __init__(self, limits: Limits) -> None:
        self._seconds_a_call = 60 / limits.requests_per_minute if limits.requests_per_minute else 0
        self._seconds_a_token = 60 / limits.tokens_per_minute if limits.tokens_per_minute else 0
        self.is_limited = bool(self._seconds_a_call or self._seconds_a_token)
        self._next_start = 0.0

    def wait_for(self, tokens: int, at: float) -> float:
        """Books a call, and returns the seconds until it may start."""
        start = max(self._next_start, at)
        self._next_start = start + max(self._seconds_a_call, tokens * self._seconds_a_token)
        return start - at
