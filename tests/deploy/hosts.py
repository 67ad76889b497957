"""Stand-ins for containers: plain processes, each host with a network namespace, host name and disk of its own.

The hosts share a bridge that leads nowhere else, and see only this machine's programs, read-only. It needs root.
"""

import os
import secrets
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.deploy.compose import ROOT
from tests.stack import PATIENCE

USER = 10001
_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl", "/etc/ld.so.cache"]
_DEVICES = ["/dev/null", "/dev/urandom"]


def why_unavailable():
    if sys.platform != "linux" or os.geteuid() != 0:
        return "making network namespaces needs root on Linux"
    if subprocess.run(["unshare", "--net", "--mount", "--uts", "true"], capture_output=True).returncode:
        return "this machine doesn't allow new namespaces"
    return None


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)


def own_folder(path):
    path.mkdir(parents=True, exist_ok=True)
    for part in (path, *path.rglob("*")):
        os.chown(part, USER, USER)
    return path


class Network(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.hosts = folder, {}
        self._prefix = f"mustalah-test-{secrets.token_hex(3)}"
        self.names = folder / "hosts"
        self.names.write_text("127.0.0.1 localhost\n")
        self._switch = self._add_namespace("switch")
        ip(f"-n {self._switch} link add name bridge0 up type bridge")

    def add_host(self, name, environment, mounts=None, hostname=None):
        """Others find it by `name`. As in Docker, its own host name is random unless one is given."""
        namespace, number = self._add_namespace(name), len(self.hosts) + 1
        address = f"192.0.2.{number}"
        ip(f"-n {self._switch} link add port{number} type veth peer name eth0 netns {namespace}")
        ip(f"-n {self._switch} link set port{number} master bridge0 up")
        ip(f"-n {namespace} address add {address}/24 dev eth0")
        ip(f"-n {namespace} link set eth0 up")
        ip(f"-n {namespace} link set lo up")
        with self.names.open("a") as names:
            names.write(f"{address} {name}\n")
        mounts = {"/etc/hosts": self.names, **(mounts or {})}
        host = Host(self.folder / name, namespace, hostname or secrets.token_hex(6), environment, mounts)
        self.hosts[name] = host
        self.callback(host.kill)
        return host

    def _add_namespace(self, name):
        ip(f"netns add {(namespace := f'{self._prefix}-{name}')}")
        self.callback(ip, f"netns delete {namespace}")
        return namespace


class Host:
    """`mounts` has sources by target. Only those that belong to the hosts' user can be written to."""

    def __init__(self, folder, namespace, hostname, environment, mounts):
        self.disk, self.process = folder / "disk", None
        self._log_path, self._namespace, self._environment = folder / "log", namespace, environment
        own_folder(self.disk / "tmp")
        (self.disk / "proc").mkdir()
        tools = [Path(shutil.which(name)).parents[1] for name in ("redis-server", "prometheus")]
        python = [sys.prefix, sys.base_prefix, ROOT / "shared", ROOT / "services"]
        programs = {str(path): path for path in (*_SYSTEM, *_DEVICES, *tools, *python) if Path(path).exists()}
        programs.pop("/", None)
        steps = [["hostname", hostname], ["mount", "-t", "proc", "proc", self.disk / "proc"]]
        for target, source in sorted((programs | mounts).items()):
            point = self.disk / target.lstrip("/")
            point.parent.mkdir(parents=True, exist_ok=True)
            if Path(source).is_dir():
                point.mkdir(exist_ok=True)
            else:
                point.touch()
            steps.append(["mount", "-o", "bind" if Path(source).stat().st_uid == USER else "bind,ro", source, point])
        self._setup = "\n".join(shlex.join(map(str, step)) for step in steps)

    def start(self, command):
        with self._log_path.open("ab") as log:
            self.process = subprocess.Popen(self._inside(command), stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def run(self, *command, encoding="utf-8", **options):
        """As `docker compose exec` would."""
        return subprocess.run(
            self._inside(command), capture_output=True, encoding=encoding, timeout=PATIENCE, **options
        )

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def log(self):
        return self._log_path.read_text(errors="replace")

    def _inside(self, command):
        isolate = ["ip", "netns", "exec", self._namespace, "unshare", "--mount", "--uts"]
        enter = ["chroot", f"--userspec={USER}:{USER}", "--groups=", self.disk]
        variables = [f"{name}={value}" for name, value in self._environment.items()]
        return [*isolate, "sh", "-ec", f'{self._setup}\nexec "$@"', "sh", *enter, "env", "-i", *variables, *command]
