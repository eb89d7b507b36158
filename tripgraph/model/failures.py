"""Why a call to a model failed, in words that hold neither the key nor the users' text."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

_EMPTY_QUOTA = ("insufficient_quota", "arrearage", "insufficient balance", "billing_hard_limit", "credit balance")
_TOO_LONG = ("context_length", "context length", "context size", "maximum context")
_FILTERED = ("content_filter", "content_policy", "data_inspection_failed", "content exists risk")


@dataclass(frozen=True, slots=True)
class Failure:
    """`retriable`: the same call may work later. `fatal`: no call will work until someone acts.

    `maybe_billed`: the server may have done the work, and charged for it. `retry_after` is in seconds.
    """

    kind: str
    reason: str
    retriable: bool = False
    fatal: bool = False
    maybe_billed: bool = False
    retry_after: float | None = None


def classify(error: Exception) -> Failure:
    """Reads whatever a call raised. Anything unforeseen counts as an answer that could not be read."""
    import aiohttp
    import openai

    if isinstance(error, openai.APIStatusError):
        return _refused(error.status_code, str(error.body).lower(), error.response.headers)
    if _caused_by(error, aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL):
        return Failure("unreachable", "The model's server could not be reached.", retriable=True)
    if _caused_by(error, TimeoutError):
        return Failure("timeout", "The model did not answer in time.", retriable=True, maybe_billed=True)
    if isinstance(error, openai.APIConnectionError):
        return Failure("connection", "The connection to the model broke.", retriable=True, maybe_billed=True)
    return Failure("broken_answer", "The model's answer could not be read.", retriable=True, maybe_billed=True)


def _refused(status: int, body: str, headers: Mapping[str, str]) -> Failure:
    if status == 402 or (status < 500 and any(sign in body for sign in _EMPTY_QUOTA)):
        return Failure("no_quota", f"The model's account has no quota left (HTTP {status}).", fatal=True)
    if status in (401, 403):
        return Failure("bad_key", f"The model's server refused the API key (HTTP {status}).", fatal=True)
    if status in (404, 405) or status < 400 or "model_not_found" in body:
        return Failure("no_model", f"The model's name or its server's address is wrong (HTTP {status}).", fatal=True)
    if status == 429:
        reason = "The model's server is limiting the rate of calls (HTTP 429)."
        return Failure("rate_limit", reason, retriable=True, retry_after=_retry_after(headers))
    if status >= 500 or status in (408, 409):
        reason = f"The model's server failed (HTTP {status})."
        return Failure("server_error", reason, retriable=True, retry_after=_retry_after(headers))
    if status == 413 or any(sign in body for sign in _TOO_LONG):
        return Failure("too_long", f"The prompt is too long for the model (HTTP {status}).")
    if any(sign in body for sign in _FILTERED):
        return Failure("refusal", f"The model's server filtered the prompt (HTTP {status}).")
    return Failure("bad_request", f"The model's server refused the request (HTTP {status}).")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        return max(seconds, 0) if math.isfinite(seconds) else None
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    except ValueError:
        return None


def _caused_by(error: BaseException | None, *kinds: type[BaseException]) -> bool:
    while error is not None and not isinstance(error, kinds):
        error = error.__cause__ or error.__context__
    return error is not None
