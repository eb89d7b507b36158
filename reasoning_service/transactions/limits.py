"""A run's limits: their ranges and defaults."""

from reasoning_service.transactions.money import amount
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.definition_pb2 import Limits

_DEFAULTS = Limits(max_cost_usd="10", max_minutes=30, concurrency=5, max_output_tokens=512, max_attempts=5)
_MOST = {
    "max_minutes": 525_600,
    "concurrency": 256,
    "max_output_tokens": 200_000,
    "batch_size": 10_000,
    "requests_per_minute": 10**9,
    "tokens_per_minute": 2 * 10**9,
    "max_attempts": 20,
    "call_timeout_seconds": 3600,
}


def check_limits(limits: Limits) -> None:
    for field, value in limits.ListFields():
        if field.name not in _MOST:
            amount(value, f"limits.{field.name}")
        elif not 0 < value <= _MOST[field.name]:
            raise InvalidArgumentError(f"limits.{field.name} must be above 0, and at most {_MOST[field.name]:,}.")


def in_force(*layers: Limits) -> Limits:
    """The defaults, then each layer's limits over those before."""
    limits = Limits()
    for layer in (_DEFAULTS, *layers):
        limits.MergeFrom(layer)
    return limits


def batch_size(limits: Limits) -> int:
    return min(limits.batch_size or max(10, limits.concurrency // 2), limits.concurrency)
