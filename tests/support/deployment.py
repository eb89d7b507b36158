"""Real `tripgraph` processes on a data folder of their own."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx

from tests.support.programs import free_port

TRIPGRAPH = (sys.executable, "-m", "tripgraph_cli")
_READY = re.compile(r"gRPC on (\S+)")
_PAGE = re.compile(r"https?://\S+")


def environment(home, **settings):
    """The environment for a process, free of the developer's own settings. `model="m"` sets TRIPGRAPH_MODEL."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("TRIPGRAPH_", "OPENAI_", "OTEL_"))
    }
    prefix = {name: "" if name.startswith(("openai_", "otel_")) else "TRIPGRAPH_" for name in settings}
    named = {prefix[name] + name.upper(): str(value) for name, value in settings.items() if value is not None}
    return {**kept, "TRIPGRAPH_HOME": str(home), **named}


def run_command(home, *arguments, stdin=None, **settings):
    """Runs `tripgraph ARGUMENTS` to its end."""
    return subprocess.run(
        [*TRIPGRAPH, *map(str, arguments)],
        env=environment(home, **settings),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=240,
    )


class Server:
    """`tripgraph serve SERVICES` on free ports, ready once the block is entered.

    `url` is the page's address, `address` the gRPC one, and `http` an httpx client for `url`.
    """

    def __init__(self, home, *services, **settings):
        self.home, self._services = Path(home), services
        # A restart takes the same ports, so that clients find it again.
        self._port, self._grpc_port = free_port(), free_port()
        self.address = f"127.0.0.1:{self._grpc_port}"
        self._environment = environment(home, **settings)
        self._output = self.home.parent / f"serve-{os.urandom(4).hex()}.log"

    def launch(self):
        command = [*TRIPGRAPH, "serve", *self._services, f"--port={self._port}", f"--grpc-port={self._grpc_port}"]
        with self._output.open("w") as output:
            self.process = subprocess.Popen(command, env=self._environment, stdout=output, stderr=output)
        return self

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while not (ready := _READY.search(self.output())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"serve did not start:\n{self.output()}")
            time.sleep(0.02)
        self.address = ready[1]
        self.url = _PAGE.search(self.output())[0].rstrip("/")
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        return self

    def start(self):
        return self.launch().wait_until_ready()

    def output(self):
        return self._output.read_text("utf-8")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Cluster:
    """Each service in a process of its own, on one data folder. `replicas` names those to start twice."""

    def __init__(self, home, replicas=(), **settings):
        self.services, addresses = {}, {}
        for name in ("signal", "slot", "graph", "reasoning"):
            self.services[name] = [Server(home, name, **settings) for _ in range(2 if name in replicas else 1)]
            addresses[f"{name}_address"] = ",".join(server.address for server in self.services[name])
        count = 2 if "gateway" in replicas else 1
        self.gateways = [Server(home, "gateway", **settings, **addresses) for _ in range(count)]
        self.services["gateway"] = self.gateways
        self._all = [server for servers in self.services.values() for server in servers]

    def wait_until_ready(self):
        deadline = time.monotonic() + 60
        while not all(gateway.http.get("/readyz").is_success for gateway in self.gateways):
            assert time.monotonic() < deadline, self.gateways[0].http.get("/readyz").text
            time.sleep(0.05)

    def __enter__(self):
        for server in self._all:
            server.launch()
        try:
            for server in self._all:
                server.wait_until_ready()
            self.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for server in self._all:
            server.kill()
