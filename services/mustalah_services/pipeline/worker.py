"""A Celery worker for one stage. Its messages name a batch, and the batch itself is in the ledger."""

import faulthandler
import gc
import logging
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from celery import Celery
from celery.app.trace import setup_worker_optimizations
from celery.worker import state
from celery.worker.consumer import Consumer

from mustalah.errors import ModelError
from mustalah.text.documents import Document
from mustalah_services.pipeline import retries
from mustalah_services.pipeline.batches import TAGGING
from mustalah_services.pipeline.handover import StageInput
from mustalah_services.pipeline.ledger import Claim, Ledger
from mustalah_services.pipeline.presence import Presence
from mustalah_services.runtime.connections import PREFIX, TIMEOUT, connect, retry_redis, verifying
from mustalah_services.runtime.metrics import stage_counts
from mustalah_services.runtime.settings import Settings

# Workers run their stage on this before they report ready, which loads the model and compiles its kernels.
SAMPLE = [Document("ارتفعت أسعار النفط في الأسواق العالمية، وتراجعت أسعار الذهب.", title="أسعار النفط", id="sample")]

# A batch gets MUSTALAH_TASK_SECONDS for every so many characters.
_CHARACTERS_PER_ALLOWANCE = {"fast": 2_000_000, "stanza": 20_000}
_NICENESS = 10
_log = logging.getLogger(__name__)


class Output(NamedTuple):
    """A stage's packed batch. Tagging also says who made its keys and how many words it found."""

    data: bytes
    fingerprint: str = ""
    words: int = 0


Work = Callable[[StageInput], Output]


def open_ledger(settings: Settings) -> Ledger:
    return Ledger(connect(settings.require_redis()), settings)


def run_stage(
    settings: Settings,
    ledger: Ledger,
    stage: str,
    work_for: Callable[[str], Work],
    details: dict[str, str] | None = None,
) -> None:
    """Run a stateless stage until SIGTERM. `work_for` gets a corpus's name, and may use Redis; the work may not."""
    # On a shared machine, whoever is waiting for an answer comes before the backlog.
    os.nice(_NICENESS)
    presence = Presence(ledger, stage, details)
    pace = _CHARACTERS_PER_ALLOWANCE[settings.tagger if stage == TAGGING else "fast"]

    def handle(claims: Sequence[Claim]) -> None:
        [claim] = claims
        if (data := retry_redis(lambda: ledger.input(claim))) is None:
            retry_redis(lambda: retries.start_over(ledger, claim))
            return
        try:
            work = retry_redis(lambda: work_for(claim.manifest.corpus))
            started = time.perf_counter()
            with time_limit(settings.task_seconds * max(1, claim.manifest.characters / pace)):
                output = work(data)
        except ModelError as error:
            retry_redis(lambda: retries.give_back(ledger, claim))
            _log.error("the model can't be used", extra={**claim.log_fields, "error": str(error)})
            time.sleep(1)
        except Exception as error:
            report_exception(ledger, claims, error)
        else:
            if stage == TAGGING:
                claim.fingerprint, claim.words = output.fingerprint, output.words
            counts = stage_counts(stage, len(claim.manifest.places), claim.words, time.perf_counter() - started)
            retry_redis(lambda: ledger.advance(claim, output.data, counts))
            _log.debug("batch done", extra=claim.log_fields)

    consume(settings, ledger, stage, presence, handle)


def consume(
    settings: Settings,
    ledger: Ledger,
    stage: str,
    presence: Presence,
    handle: Callable[[Sequence[Claim]], None],
    limit: int = 1,
    gather: Callable[[], None] = lambda: None,
) -> None:
    """Serve a stage's queue on this thread. `handle` gets up to `limit` claims, and must hand each one on.

    `gather` comes before each claim, and may wait for more batches to reach the stage.
    """
    app = _celery(settings.require_redis())

    def task(batch_id: str) -> None:
        retry_redis(gather)
        with presence.holder() as holder:
            if claims := retry_redis(lambda: ledger.claim(batch_id, stage, holder, limit)):
                try:
                    handle(claims)
                except Exception as error:
                    report_exception(ledger, claims, error)

    def report_ready(_consumer: object) -> None:
        # What is loaded by now stays for good, and need not be searched for garbage again and again.
        gc.collect()
        gc.freeze()
        presence.start()
        _log.info("ready", extra={"worker": presence.id})

    app.task(name=stage)(task)
    setup_worker_optimizations(app)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(state, "should_stop", 0))  # After the batch in hand.
    # The solo pool spares each stage a second process. Whatever runs the service restarts it after a crash.
    options = {"pool": "solo", "concurrency": 1, "consumer_cls": _ReconnectingConsumer, "ready_callback": report_ready}
    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.WorkController(queues=[PREFIX + stage], **options, **alone)
    worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


def report_exception(ledger: Ledger, claims: Sequence[Claim], error: Exception) -> None:
    jobs = [job for claim in claims for job in claim.manifest.job_ids]
    _log.error("the stage raised an error", exc_info=error, extra={"jobs": jobs})
    cause = f"{claims[0].stage} raised {type(error).__name__}: {error}"[:500].encode(errors="replace").decode()

    def count_failures() -> None:
        for claim in claims:
            retries.count_failure(ledger, claim, cause)

    retry_redis(count_failures)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """End the process, with a traceback, if the block takes longer. It works even in compiled code."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


class _ReconnectingConsumer(Consumer):  # type: ignore[misc]
    """Reconnects as soon as Redis is back, where Celery would back off for up to half a minute."""

    def ensure_connected(self, connection: Any) -> Any:
        pause = {"interval_start": 0.5, "interval_step": 0, "interval_max": 0.5}
        warned = False

        def warn_once(error: Exception, _seconds: float) -> None:
            nonlocal warned
            if not warned:
                _log.warning("waiting for Redis", extra={"error": str(error)})
            warned = True

        self.first_connection_attempt = False
        return connection.ensure_connection(warn_once, callback=state.maybe_shutdown, **pause)


def _celery(url: str) -> Celery:
    app = Celery("mustalah", broker=verifying(url), fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        worker_enable_remote_control=False,
        # The solo pool takes a message only when it is free, so no prefetch limit is needed.
        worker_prefetch_multiplier=0,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            # The sweeper is the one retry mechanism, so Kombu need not track deliveries.
            "ack_emulation": False,
            "priority_steps": [0, 9],
            "sep": "/",
            "polling_interval": 2,
            "socket_timeout": TIMEOUT,
            "socket_connect_timeout": TIMEOUT,
            "health_check_interval": 8,
        },
    )
    return app
