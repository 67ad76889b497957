"""A real OpenSearch for tests: a node of its own on loopback, from the installation that OPENSEARCH_HOME names.

Tests share the `opensearch` fixture, each with indexes of its own. `opensearch.http` is an httpx client for it.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx
import pytest

from mustalah_services.runtime.sockets import free_port
from tests.extras import require
from tests.stack import PATIENCE, until

# Quick to start, and small.
_JVM_OPTIONS = ["-Xms512m", "-Xmx512m", "-XX:TieredStopAtLevel=1"]


class OpenSearch:
    """Files that the node must read, such as synonyms, go into its `config` folder."""

    def __init__(self, home):
        self.home, self.port, self.transport_port = Path(home), free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)
        # OpenSearch refuses to run as root, and no other user may enter pytest's folders.
        self.user = "nobody" if os.getuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="opensearch-"))
        self.config, self.log_path, self.process = self.folder / "config", self.folder / "node.log", None

    def __enter__(self):
        (self.home / "plugins").mkdir(exist_ok=True)
        shutil.copytree(self.home / "config", self.config)
        options = self.config / "jvm.options"
        kept = [line for line in options.read_text().splitlines() if not re.search("logs/|-Xm[sx]|HeapDump", line)]
        options.write_text("\n".join([*kept, *_JVM_OPTIONS]))
        for path in (self.folder, *self.folder.rglob("*")) if self.user else ():
            shutil.chown(path, self.user)
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.kill()
        self.http.close()
        shutil.rmtree(self.folder)

    def start(self):
        settings = {
            "discovery.type": "single-node", "network.host": "127.0.0.1",
            "http.port": self.port, "transport.port": self.transport_port,
            "path.data": self.folder / "data", "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }  # fmt: skip
        command = [self.home / "bin" / "opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        environment = os.environ | {"OPENSEARCH_PATH_CONF": str(self.config), "OPENSEARCH_TMPDIR": str(self.folder)}
        # conda-forge's package has its Java beside it.
        if (java := self.home.resolve().parents[1] / "lib" / "jvm").is_dir():
            environment["OPENSEARCH_JAVA_HOME"] = str(java)
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=environment, user=self.user, cwd=self.folder, stdout=log, stderr=log
            )
        until(self._is_ready, "OpenSearch")
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _is_ready(self):
        assert self.process.poll() is None, f"OpenSearch ended:\n{self.log_path.read_text()[-4000:]}"
        try:
            return self.http.get("/_cluster/health", params={"wait_for_status": "yellow"}).is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="session")
def opensearch(pytestconfig):
    home = os.environ.get("OPENSEARCH_HOME")
    require(pytestconfig, home, "OpenSearch: set OPENSEARCH_HOME")
    with OpenSearch(home) as node:
        yield node
