"""The statistics process: the writer on the main thread, with the API and the chores beside it."""

import logging
import os
import shutil
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

import uvicorn
from duckdb import FatalException
from redis import RedisError

from mustalah.errors import InputError
from mustalah.store.store import Store
from mustalah_services.pipeline.batches import STATISTICS
from mustalah_services.pipeline.callers import KEEP_ALIVE_SECONDS
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.polls import SUBSCRIPTIONS_CHANNEL
from mustalah_services.pipeline.presence import Presence, alive
from mustalah_services.pipeline.worker import consume, open_ledger
from mustalah_services.runtime.connections import retry_redis, warn_unless_durable
from mustalah_services.runtime.data_folder import DataFolder
from mustalah_services.runtime.discovery import import_all
from mustalah_services.runtime.serving import server_config
from mustalah_services.runtime.settings import Settings
from mustalah_services.runtime.sockets import http_url, listen
from mustalah_services.statistics import operations
from mustalah_services.statistics.api import Api
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.health import figures
from mustalah_services.statistics.registry import CHORES, Task
from mustalah_services.statistics.writer import BATCHES_PER_COMMIT, BatchCommitter, abandon_store

_CHORE_EXIT_SECONDS = 10
_log = logging.getLogger(__name__)


def main(settings: Settings) -> None:
    ledger = open_ledger(settings)
    folder = DataFolder(settings.data)
    import_all(operations)
    # A commit holds the interpreter between its calls into DuckDB, and requests should not wait long for it.
    sys.setswitchinterval(0.001)
    with folder.lock(STATISTICS, patience=2):
        _check_redis(ledger)
        retry_redis(ledger.forget_finished_jobs)
        shutil.rmtree(folder.scratch, ignore_errors=True)
        folder.scratch.mkdir()
        if folder.adopt_restored():
            _log.info("restored a backup")
        with Store(folder.store) as store:
            _serve(Context(store, ledger, settings, folder))
        if folder.restored.exists():
            with suppress(RedisError):
                ledger.forget_finished_jobs()
    if folder.restored.exists():
        # Starting afresh is the one sure way to drop everything that was read from the old store.
        os.execv(sys.executable, sys.orig_argv)


def _check_redis(ledger: Ledger) -> None:
    deadline = time.monotonic() + 2  # A predecessor's connection may take a moment to close.
    while any(report.service == STATISTICS for report in retry_redis(lambda: alive(ledger))):
        if time.monotonic() > deadline:
            raise InputError("another statistics service is using this Redis: a stack has exactly one")
        time.sleep(0.2)
    warn_unless_durable(ledger.redis)


def _serve(context: Context) -> None:
    settings, api, stopping = context.settings, Api(context), threading.Event()
    with suppress(RedisError):
        context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")
    listener = listen(settings.statistics_host, settings.statistics_port)
    host = socket.gethostname() if settings.statistics_host in ("0.0.0.0", "::") else settings.statistics_host
    details = {"url": http_url(host, listener.getsockname()[1]), "token": api.token}
    config = server_config(api, lifespan="off", interface="asgi3", timeout_keep_alive=KEEP_ALIVE_SECONDS)
    server = uvicorn.Server(config)
    threads = [threading.Thread(target=server.run, args=([listener],), name="api", daemon=True)]
    for name, (seconds, task) in {**CHORES, "stop_for_restore": (1, _stop_for_restore)}.items():
        arguments = context, task, seconds, stopping
        threads.append(threading.Thread(target=_repeat, args=arguments, name=name, daemon=True))
    for thread in threads:
        thread.start()
    presence = Presence(context.ledger, STATISTICS, details, lambda: [] if stopping.is_set() else figures(context))
    try:
        committer = BatchCommitter(context)
        consume(settings, context.ledger, STATISTICS, presence, committer.handle, BATCHES_PER_COMMIT, committer.gather)
    finally:
        stopping.set()
        server.should_exit = True
        deadline = time.monotonic() + _CHORE_EXIT_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def _repeat(context: Context, task: Task, seconds: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            task(context)
        except RedisError:
            stopping.wait(0.5)
            continue
        except FatalException as error:
            abandon_store(error)
        except Exception:
            _log.exception("a chore failed", extra={"chore": threading.current_thread().name})
        stopping.wait(seconds)


def _stop_for_restore(context: Context) -> None:
    if context.folder.restored.exists():
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(2)
