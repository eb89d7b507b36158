"""Keeps other sites' pages from using the gateway through the user's browser."""

from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.http.responses import error_response
from tripgraph.errors import PermissionDeniedError

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_SAFETY_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_PROBES = ("/healthz", "/readyz")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class BrowserGuard:
    """Refuses a foreign Host (DNS rebinding) or Origin (cross-site requests), and sets the safety headers."""

    def __init__(self, app: ASGIApp, *, loopback: bool, allowed_hosts: Collection[str]) -> None:
        self._app = app
        self._allowed = {host.lower() for host in allowed_hosts}
        # Off loopback every call needs a key, which a rebound page doesn't have.
        self._any_host = not loopback and not allowed_hosts
        self._loopback = loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        cause = self._objection(scope["path"], Headers(scope=scope))
        app = error_response(PermissionDeniedError(cause)) if cause else self._app
        await app(scope, receive, send_with_headers)

    def _objection(self, path: str, headers: Headers) -> str:
        authority = headers.get("host", "").lower()
        host = authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]
        # A cluster's probes name the pod's own address.
        probe = path in _PROBES and not self._loopback
        if not (self._any_host or probe or is_loopback(host) or host in self._allowed):
            return "The Host header names another site. If a proxy serves that name, set TRIPGRAPH_ALLOWED_HOSTS."
        if headers.get("origin", f"http://{authority}").lower() not in (f"http://{authority}", f"https://{authority}"):
            return "The Origin header names another site."
        if path.startswith("/v1/") and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return "The request comes from another site's page."
        return ""
