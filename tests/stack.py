"""A real stack for tests: `mustalah up` on a free port, with its own Redis and data folder.

Tests that only use a stack share the `stack` fixture, each with a `corpus` of its own. A test that disturbs one, or
needs other settings, starts its own: `with Stack(tmp_path, max_backlog="1MB") as stack`.
"""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from mustalah_services.client import Client
from mustalah_services.runtime.sockets import free_port

MUSTALAH = [sys.executable, "-m", "mustalah_services.cli"]
# Generous, as the machine may be loaded and nothing may be compiled yet.
PATIENCE = 240


def clean_environment(**settings):
    """This process's environment with only the given `MUSTALAH_*` settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MUSTALAH_")}
    return kept | {f"MUSTALAH_{name.upper()}": str(value) for name, value in settings.items()}


def until(condition, what="the condition", seconds=PATIENCE):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


class Stack:
    """Keyword arguments are settings: `api_key="k"` sets MUSTALAH_API_KEY. `environment` adds other variables."""

    def __init__(self, folder, *arguments, environment=None, **settings):
        self.data, self.log_path = Path(folder) / "data", Path(folder) / "stack.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.arguments, self.settings, self.environment = arguments, settings, environment or {}
        key = settings.get("api_key")
        headers = {"authorization": f"Bearer {key}"} if key else None
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False, verify=False)
        self.client = Client(self.url, key, patience=PATIENCE)
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        self.client.close()

    def start(self):
        self.log_path.parent.mkdir(parents=True, exist_ok=True)
        command = [*MUSTALAH, "up", "--port", str(self.port), "--data", str(self.data), *map(str, self.arguments)]
        environment = clean_environment(**self.settings) | self.environment
        announced = self.log.count("Mustalah is ready")
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            until(lambda: self._check_running() and self.log.count("Mustalah is ready") > announced, "the stack")
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self):
        """Stop it as an operator would, and return its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def kill_all(self):
        for pid in (self.process.pid, *self.pids.values()):
            _signal(pid, signal.SIGKILL)
        self.process.wait()

    def signal(self, service, number=None):
        """Kill, or signal, `redis`, `gateway`, `tagging` and so on. The stack restarts what dies."""
        _signal(pid := self.pids[service], number or signal.SIGKILL)
        # Its other threads run on until the first has seen the signal.
        if number == signal.SIGSTOP and (state := Path(f"/proc/{pid}/stat")).exists():
            until(lambda: state.read_text().rpartition(")")[2].split()[0] in ("T", "Z"), f"{service} to stop")
        return pid

    def wait_until_ready(self):
        until(lambda: self._check_running() and self._is_ready(), "the stack")

    def run(self, *arguments, **options):
        """Run a `mustalah` command against this stack."""
        environment = clean_environment(**self.settings, url=self.url, data=self.data)
        command = [*MUSTALAH, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE, **options)

    def add(self, documents, corpus):
        """Submit documents, and return their results once they are committed."""
        return list(self.client.analyze(documents, corpus))

    def metric(self, name, **labels):
        """The sum of the samples with this name and these labels."""
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        assert samples, f"there is no metric {name}"
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    @property
    def pids(self):
        return self._record["pids"]

    @property
    def redis_url(self):
        return self._record["redis_url"]

    @property
    def log(self):
        return self.log_path.read_text(errors="replace") if self.log_path.exists() else ""

    @property
    def _record(self):
        return json.loads((self.data / "processes.json").read_text())

    def _check_running(self):
        assert self.process.poll() is None, f"the stack ended:\n{self.log[-4000:]}"
        return True

    def _is_ready(self):
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False


def _signal(pid, number):
    with suppress(ProcessLookupError):
        os.kill(pid, number)


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), feed_allow_hosts="127.0.0.1") as running:
        yield running


@pytest.fixture
def corpus():
    """A corpus name that no other test uses."""
    return f"corpus-{secrets.token_hex(4)}"
