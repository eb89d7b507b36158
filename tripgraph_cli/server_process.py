"""The life of a `tripgraph serve` process: ports, locks, services, and a clean stop."""

import asyncio
import gc
import signal
import ssl
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from importlib import import_module

import grpc

from tripgraph import atlas
from tripgraph.errors import FailedPreconditionError, InvalidArgumentError
from tripgraph.serving.logs import configure_logs
from tripgraph.serving.server import join_address, listening_socket, serving
from tripgraph.serving.tracing import traces_exported
from tripgraph.settings import Settings
from tripgraph_cli import hosting
from tripgraph_cli.folder_lock import FolderLock

HTTP_PORT, GRPC_PORT = 8080, 50051


@dataclass
class ServerProcess:
    settings: Settings
    services: list[str]
    host: str
    port: int | None
    grpc_port: int | None
    _stack: AsyncExitStack = field(default_factory=AsyncExitStack)

    async def run(self) -> None:
        configure_logs(self.settings.log_level)
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with self._stack:
            name = self.services[0] if len(self.services) == 1 else "all"
            self._stack.enter_context(traces_exported(f"tripgraph-{name}"))
            # What start-up makes lives for ever: scanning it would slow the start, and later stall turns.
            gc.disable()
            self._load_ahead()
            announcement = await (self._start_gateway() if "gateway" in self.services else self._start_inner())
            gc.freeze()
            gc.enable()
            print(announcement, flush=True)
            await stop.wait()

    def _load_ahead(self) -> None:
        """So that the first turn doesn't wait."""
        if not {"signal", "slot"}.isdisjoint(self.services):
            atlas.load()
        if "signal" in self.services:
            import_module("signal_service.vocabulary").load()

    async def _start_gateway(self) -> str:
        from gateway.app import open_gateway
        from gateway.http.guard import is_loopback
        from gateway.http.server import serving_http

        settings, host, enter = self.settings, self.host, self._stack.enter_async_context
        credentials, grpc_port = self._tls_credentials(), GRPC_PORT if self.grpc_port is None else self.grpc_port
        # Both ports are tried before anything is opened or migrated.
        listener = self._stack.enter_context(listening_socket(host, HTTP_PORT if self.port is None else self.port))
        listening_socket(host, grpc_port).close()
        # A second gateway on one folder is fine. Commands go to the first.
        gateway_lock = self._stack.enter_context(FolderLock(settings, "gateway"))
        gateway_lock.try_to_take()
        inner, elsewhere = [name for name in self.services if name != "gateway"], hosting.configured_addresses(settings)
        addresses = await enter(hosting.services_beside_gateway(settings, inner, elsewhere, self._reasoning_lock()))
        gateway = await enter(open_gateway(settings, addresses, loopback=is_loopback(host)))
        await enter(hosting.door_for_commands(gateway, gateway_lock))
        grpc_port = await enter(serving(gateway.bindings, gateway.access.authenticate, host, grpc_port, credentials))
        await enter(serving_http(gateway.http, listener, settings))
        page = f"{'https' if credentials else 'http'}://{join_address(host, listener.getsockname()[1])}/"
        return f"Tripgraph is at {page} with gRPC on {join_address(host, grpc_port)}"

    async def _start_inner(self) -> str:
        lock, groups = self._reasoning_lock(), dict[int, list[str]]()
        for name in self.services:
            groups.setdefault(self._usual_port(name) if self.grpc_port is None else self.grpc_port, []).append(name)
        lines = [f"Metrics are at {self._serve_metrics(self.port)}"] if self.port is not None else []
        for wanted, names in groups.items():
            port = await self._stack.enter_async_context(
                hosting.inner_services(self.settings, names, self.host, wanted)
            )
            if "reasoning" in names:
                lock.publish(join_address(hosting.LOOPBACK if self.host in ("0.0.0.0", "::") else self.host, port))
            lines.append(f"Serving {', '.join(names)} with gRPC on {join_address(self.host, port)}")
        return "\n".join(lines)

    def _usual_port(self, service: str) -> int:
        """The port at which the gateway looks for the service."""
        port = hosting.configured_addresses(self.settings)[service].rpartition(":")[2]
        if not port.isdecimal():
            raise InvalidArgumentError(f"TRIPGRAPH_{service.upper()}_ADDRESS must end in a port.")
        return int(port)

    def _serve_metrics(self, port: int) -> str:
        from prometheus_client import start_http_server

        listening_socket(self.host, port).close()
        server, _ = start_http_server(port, self.host)
        self._stack.callback(server.shutdown)
        return f"http://{join_address(self.host, server.server_port)}/"

    def _reasoning_lock(self) -> FolderLock:
        """On SQLite, one process at a time may run a folder's reasoning transactions."""
        lock = self._stack.enter_context(FolderLock(self.settings, "reasoning"))
        if "reasoning" not in self.services:
            return lock
        from tripgraph.database import database_url

        if database_url(self.settings, "reasoning").get_backend_name() != "sqlite":
            lock.try_to_take()
        elif holder := lock.take_or_find_holder():
            raise FailedPreconditionError(
                f"Process {holder.pid} is using the data folder {self.settings.home}. "
                "Stop it, or give this one another TRIPGRAPH_HOME."
            )
        return lock

    def _tls_credentials(self) -> grpc.ServerCredentials | None:
        certificate, key = self.settings.tls_cert_path, self.settings.tls_key_path
        if not certificate and not key:
            return None
        if not certificate or not key:
            raise InvalidArgumentError("TLS needs both TRIPGRAPH_TLS_CERT_PATH and TRIPGRAPH_TLS_KEY_PATH.")
        pair = (key.read_bytes(), certificate.read_bytes())
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        except ssl.SSLError:
            raise InvalidArgumentError(
                f"{certificate} and {key} are not a PEM certificate and its plain key."
            ) from None
        return grpc.ssl_server_credentials([pair])
