import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from tests.support.deployment import Server
from tests.support.programs import free_port, missing
from tools.real_model import SERVER, WEIGHTS


class Llama:
    """llama.cpp's server on loopback, on one thread."""

    name = "smollm2"

    def __init__(self, log):
        port = free_port()
        self._log, self._root = log, f"http://127.0.0.1:{port}"
        options = ["--model", WEIGHTS, "--alias", self.name, "--host", "127.0.0.1", "--port", port, "--jinja"]
        options += ["--threads", 1, "--parallel", 1, "--ctx-size", 8192, "--seed", 1, "--cache-ram", 0]
        # The conda-forge build has no instructions for half floats, and is several times slower with them.
        options += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
        # The model rambles. Token 2 ends its turn.
        options += ["--repeat-penalty", 1.1, "--logit-bias", "2+4"]
        with log.open("w") as output:
            self.process = subprocess.Popen([SERVER, *map(str, options)], stdout=output, stderr=output)

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if httpx.get(f"{self._root}/health", trust_env=False).is_success:
                    return
            time.sleep(0.1)
        raise RuntimeError(f"llama-server did not start:\n{self._log.read_text()}")

    @property
    def settings(self):
        prices = f'{{"{self.name}": {{"input_per_million": "0.1", "output_per_million": "0.1"}}}}'
        url = f"{self._root}/v1"
        return {"model": self.name, "openai_base_url": url, "model_prices": prices, "model_timeout_seconds": 120}

    def completions(self):
        """How many the server itself has logged."""
        return self._log.read_text().count("total time =")


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    if not (SERVER.exists() and WEIGHTS.exists()):
        missing("Run `make test-model`, which fetches llama.cpp and the model")
    running = Llama(tmp_path_factory.mktemp("llama") / "server.log")
    try:
        running.wait_until_ready()
        yield running
    finally:
        running.process.kill()
        running.process.wait()


@pytest.fixture(scope="session")
def server(llama, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("real") / "home", **llama.settings) as running:
        yield running
