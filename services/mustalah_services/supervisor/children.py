"""A child process that is restarted when it dies, and the private Redis as one."""

import ctypes
import logging
import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from mustalah.errors import MustalahError
from mustalah_services.runtime.sockets import free_port

_SHORT_LIFE_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 4
_PR_SET_PDEATHSIG = 1
_log = logging.getLogger(__name__)


class Child:
    def __init__(self, name: str, command: Sequence[str], environment: Mapping[str, str], folder: Path | None = None):
        self.name = name
        self.process: subprocess.Popen[bytes] | None = None
        self._command, self._environment, self._folder = command, environment, folder
        self._started = self._due = self._pause = 0.0

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    @property
    def failed(self) -> bool:
        """Whether it ended by itself with an error, and not by a signal."""
        return self.process is not None and (self.process.poll() or 0) > 0

    def keep_running(self) -> bool:
        """Start it if it is down and has waited long enough. Returns whether it was started."""
        now = time.monotonic()
        if self.process is not None and not self.running:
            _log.warning("a service ended", extra={"child": self.name, "status": self.process.returncode})
            failed_early = self.failed and now - self._started < _SHORT_LIFE_SECONDS
            self._pause = min(2 * self._pause + 0.25, _LONGEST_PAUSE_SECONDS) if failed_early else 0
            self.process, self._due = None, now + self._pause
        if self.process is not None or now < self._due:
            return False
        # In a group of its own, Ctrl-C reaches only the supervisor, which stops its children in order.
        self.process = subprocess.Popen(
            self._command,
            env=self._environment,
            cwd=self._folder,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            process_group=0,
            preexec_fn=_die_with_parent if sys.platform == "linux" else None,
        )
        self._started = now
        return True


def stop(children: Sequence[Child], seconds: float) -> None:
    """Ask the children to stop, and kill those that haven't in time."""
    running = [child.process for child in children if child.process and child.running]
    for process in running:
        process.terminate()
        process.send_signal(signal.SIGCONT)
    deadline = time.monotonic() + seconds
    for process in running:
        try:
            process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def redis_program() -> Path:
    program = shutil.which("redis-server") or shutil.which("redis-server", path=Path(sys.executable).parent)
    if not program:
        raise MustalahError(
            "redis-server is not installed: run `apt install redis-server`, `brew install redis` or "
            "`conda install -c conda-forge redis-server`, or set MUSTALAH_REDIS_URL"
        )
    return Path(program).absolute()


def private_redis(folder: Path) -> tuple[Child, str]:
    """A Redis on a free loopback port, with a fresh password, and its URL."""
    program, port, password = redis_program(), free_port(), secrets.token_hex(24)
    folder.mkdir(exist_ok=True)
    # The password goes in a private file, as anyone can read a command line.
    shared = files(__package__).joinpath("redis.conf").read_text()
    (folder / "redis.conf").write_text(f"{shared}\nbind 127.0.0.1\nport {port}\nrequirepass {password}\n")
    child = Child("redis", [str(program), "redis.conf"], os.environ, folder)
    return child, f"redis://:{password}@127.0.0.1:{port}"


def _die_with_parent() -> None:
    """Have Linux kill this process when its parent ends: an orphan would keep the data folder locked."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
