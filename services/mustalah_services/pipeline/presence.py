"""Which processes are alive, as they tell each other through Redis."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from redis import RedisError

from mustalah.columns import pack, unpack
from mustalah.errors import MustalahError
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.runtime.connections import PREFIX, connect
from mustalah_services.runtime.memory import Trimmer, resident_bytes
from mustalah_services.runtime.settings import Settings

BEAT_SECONDS = 2.5
LEASE_SECONDS = 12
_log = logging.getLogger(__name__)


class Figure(Struct):
    """A sample for the gateway's `/metrics`. It is a counter if its name ends in `_total`, or else a gauge."""

    name: str
    help: str
    value: float
    labels: dict[str, str] = {}


class Report(Struct):
    id: str
    service: str
    memory: int
    finished: int
    details: dict[str, str]
    figures: list[Figure]


class Presence:
    """Reports a process as alive from `start` until it ends. `figures` is called with every beat."""

    def __init__(
        self,
        ledger: Ledger,
        service: str,
        details: dict[str, str] | None = None,
        figures: Callable[[], Iterable[Figure]] = list,
    ) -> None:
        self.id = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
        self._ledger, self._service, self._details, self._figures = ledger, service, details or {}, figures
        self._announced = threading.Event()
        self._finished = 0

    def start(self) -> None:
        threading.Thread(target=self._keep_beating, name="presence", daemon=True).start()

    @contextmanager
    def holder(self) -> Iterator[str]:
        """A name to claim batches under. Whatever it still holds after the block counts as abandoned."""
        self._announced.wait()
        try:
            yield f"{self.id} {self._finished}"
        finally:
            self._finished += 1

    def _keep_beating(self) -> None:
        trimmer = Trimmer()
        while True:
            try:
                with self._ledger.redis.pubsub() as subscription:
                    subscription.subscribe(f"{PREFIX}alive:{self.id}")
                    while True:
                        # Nothing is ever published here: reading only notices at once that Redis has gone.
                        subscription.get_message(timeout=BEAT_SECONDS)
                        trimmer.trim_if_idle()
                        self._ledger.step("beat", pack(self._report()), id=self.id)
                        self._announced.set()
            except RedisError:
                self._announced.clear()
            except Exception:
                _log.exception("could not report this process")
            time.sleep(0.25)

    def _report(self) -> Report:
        return Report(self.id, self._service, resident_bytes(), self._finished, self._details, list(self._figures()))


def alive(ledger: Ledger) -> list[Report]:
    return [unpack(report, Report) for report in ledger.step("alive", lease=LEASE_SECONDS)]


def check_ready(settings: Settings, service: str) -> None:
    """A container's health check."""
    try:
        reports = alive(Ledger(connect(settings.require_redis()), settings))
    except RedisError as error:
        raise MustalahError(f"Redis doesn't answer: {error}") from None
    if not any(report.service == service and report.id.rsplit("-", 2)[0] == socket.gethostname() for report in reports):
        raise MustalahError(f"no {service} service is ready on this host")
