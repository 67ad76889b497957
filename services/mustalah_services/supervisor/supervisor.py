"""`mustalah up`: every service as a child process."""

import json
import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from mustalah.errors import MustalahError
from mustalah_services.runtime.data_folder import DataFolder
from mustalah_services.runtime.settings import Settings
from mustalah_services.runtime.sockets import http_url, listen
from mustalah_services.supervisor.children import Child, private_redis, redis_program, stop
from mustalah_services.supervisor.redis_log import check_log, cut_zero_tail

_STATELESS = ("tagging", "candidates", "classification")
_DRAIN_SECONDS = 5
_STOP_SECONDS = 15
_log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, settings: Settings, workers: int) -> None:
        self._settings, self._workers = settings, workers
        self._folder = DataFolder(settings.data)
        self._host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        self._redis_url = settings.redis_url or ""
        self._children: list[Child] = []
        self._signals = 0
        self.url = http_url(self._host, settings.port)

    def run(self, on_ready: Callable[[], None]) -> None:
        """Keep the stack running until SIGINT or SIGTERM."""
        self._settings.check_exposure()
        with self._folder.lock("stack"):
            self._folder.lock("statistics", patience=2).close()
            listen(self._settings.host, self._settings.port).close()
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                    signal.signal(number, self._count_signal)
            try:
                self._start()
                if not self._signals:
                    on_ready()
                while not self._signals:
                    self._keep_running()
                    time.sleep(0.25)
            finally:
                self._stop()

    def _count_signal(self, *_: object) -> None:
        self._signals += 1

    def _start(self) -> None:
        if not self._redis_url:
            cut_zero_tail(self._folder.redis)
            redis, self._redis_url = private_redis(self._folder.redis)
            self._children.append(redis)
        # The gateway goes first, and compiles once what every worker then finds in the cache.
        self._children.append(self._service("gateway"))
        self._await("/healthz")
        if self._settings.redis_url:
            self._check_redis()
        self._children += [self._service(stage, copy + 1) for stage in _STATELESS for copy in range(self._workers)]
        self._children.append(self._service("statistics"))
        self._await("/readyz")
        self._children.append(self._service("feeds"))
        self._keep_running()

    def _service(self, service: str, copy: int = 1) -> Child:
        settings = self._settings
        given = {"REDIS_URL": self._redis_url, "DATA": self._folder.path, "URL": self.url, "TAGGER": settings.tagger}
        given |= {"HOST": settings.host, "PORT": settings.port, "MODEL": settings.model or ""}
        environment = {**os.environ, **{f"MUSTALAH_{name}": str(value) for name, value in given.items()}}
        command = [sys.executable, "-P", "-m", "mustalah_services.cli", "serve", service]
        return Child(service if copy == 1 else f"{service}-{copy}", command, environment)

    def _await(self, path: str) -> None:
        started, explained = time.monotonic(), False
        while not self._signals:
            for child in self._children:
                if child.failed:
                    if child.name == "redis":
                        check_log(self._folder.redis, redis_program())
                    raise MustalahError(f"{child.name} could not start: its reason is above")
            self._keep_running()
            if self._answers(path):
                return
            if not explained and time.monotonic() - started > 5:
                _log.info("still starting: the first run after installing compiles the analysis")
                explained = True
            time.sleep(0.05)

    def _answers(self, path: str) -> bool:
        with suppress(OSError, HTTPException), closing(HTTPConnection(self._host, self._settings.port, 5)) as gateway:
            gateway.request("GET", path)
            return gateway.getresponse().status == 200
        return False

    def _check_redis(self) -> None:
        from redis import RedisError

        from mustalah_services.runtime.connections import connect

        try:
            connect(self._redis_url).ping()
        except RedisError as error:
            raise MustalahError(f"the Redis of MUSTALAH_REDIS_URL doesn't answer: {error}") from None

    def _keep_running(self) -> None:
        if not self._signals and any([child.keep_running() for child in self._children]):  # noqa: C419
            pids = {child.name: child.process.pid for child in self._children if child.process}
            record = {"url": self.url, "redis_url": self._redis_url, "pids": pids}
            with suppress(OSError):  # A full disk must not stop the supervisor.
                (draft := self._folder.processes.with_suffix(".new")).write_text(json.dumps(record))
                draft.replace(self._folder.processes)

    def _stop(self) -> None:
        """Stop taking documents, give work in flight a moment, then stop the rest. The ledger keeps what is left."""
        _log.info("stopping")
        stop([child for child in self._children if child.name == "feeds"], _STOP_SECONDS)
        stop([child for child in self._children if child.name == "gateway"], _STOP_SECONDS)
        if self._signals == 1:
            self._drain()
        stop([child for child in self._children if child.name != "redis"], _STOP_SECONDS)
        stop(self._children, _STOP_SECONDS)
        self._folder.processes.unlink(missing_ok=True)

    def _drain(self) -> None:
        from redis import RedisError

        from mustalah_services.runtime.connections import PREFIX, connect

        deadline, client = time.monotonic() + _DRAIN_SECONDS, connect(self._redis_url)
        with suppress(RedisError):
            while self._signals == 1 and time.monotonic() < deadline and client.exists(PREFIX + "unfinished"):
                time.sleep(0.1)
