"""The last stage: commit batches to the store, then take them off the ledger."""

import logging
import os
import shutil
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import NoReturn

import duckdb

from mustalah.columns import unpack
from mustalah.store.commits import Commit, Failed, FingerprintError, JobRecord, Prepared
from mustalah_services.pipeline import retries
from mustalah_services.pipeline.batches import STATISTICS
from mustalah_services.pipeline.ledger import Claim, Counts
from mustalah_services.pipeline.worker import report_exception, time_limit
from mustalah_services.runtime.connections import retry_redis
from mustalah_services.runtime.metrics import observe, stage_counts
from mustalah_services.statistics.context import Context

BATCHES_PER_COMMIT = 16
# A commit costs as much as three batches, so large jobs' batches wait this long for each other.
_GATHER_SECONDS, _GATHER_STEP_SECONDS = 1.0, 0.02
# These are the machine's fault, and no document's.
STORAGE_ERRORS = OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException
# A commit may have to wait for a backup or a large delete.
_COMMIT_ALLOWANCE = 60
# After a failed commit. The cause may pass, as when a query took the memory.
_PAUSE_SECONDS = 1
_log = logging.getLogger(__name__)


def has_room(context: Context) -> bool:
    return shutil.disk_usage(context.folder.path).free >= context.settings.min_free_disk


def abandon_store(error: Exception) -> NoReturn:
    """End the process: only opening the store again recovers it."""
    _log.error("the store can't be written, so statistics stops", extra={"error": str(error)})
    os._exit(1)


class BatchCommitter:
    def __init__(self, context: Context) -> None:
        self._context, self._ledger, self._store = context, context.ledger, context.store

    def gather(self) -> None:
        """Wait for more batches of large jobs, while some are on their way and no small job is ready."""
        # The other half of the window keeps the workers busy during the commit.
        enough = min(BATCHES_PER_COMMIT, self._context.settings.window // 2)
        deadline = time.monotonic() + _GATHER_SECONDS
        while time.monotonic() < deadline:
            active = self._ledger.survey().active
            ready = [lane for stage, lane, _ in active if stage == STATISTICS]
            if "small" in ready or not 0 < len(ready) < min(enough, len(active)):
                return
            time.sleep(_GATHER_STEP_SECONDS)

    def handle(self, claims: Sequence[Claim]) -> None:
        started = time.perf_counter()
        loaded = [(claim, commit) for claim in claims if (commit := self._load(claim))]
        while loaded:
            try:
                with time_limit(self._context.settings.task_seconds * _COMMIT_ALLOWANCE):
                    retry_redis(partial(self._store.commit, [commit for _, commit in loaded]))
                jobs = self._store.jobs.find([job for claim, _ in loaded for job in claim.manifest.job_ids])
            except FingerprintError:
                loaded = self._without_mismatches(loaded)
            except STORAGE_ERRORS as error:
                for claim, _ in loaded:
                    retry_redis(partial(retries.give_back, self._ledger, claim))
                abandon_store(error)
            except Exception as error:
                time.sleep(_PAUSE_SECONDS)
                report_exception(self._ledger, [claim for claim, _ in loaded], error)
                return
            else:
                self._settle([claim for claim, _ in loaded], jobs, time.perf_counter() - started)
                return

    def _load(self, claim: Claim) -> Commit | None:
        manifest = claim.manifest
        if (data := retry_redis(lambda: self._ledger.input(claim))) is None:
            retry_redis(lambda: retries.start_over(self._ledger, claim))
            return None
        heading = manifest.corpus, claim.fingerprint, claim.accepted, manifest.jobs
        if not manifest.failed:
            return Commit(*heading, claim.slots, unpack(data.made, Prepared))
        rows = zip(data.read_documents(), manifest.places, claim.slots, strict=True)
        keep = not manifest.unreadable
        failures = [Failed(document, place.error, slot, keep, place.code) for document, place, slot in rows]
        return Commit(*heading, failures=failures)

    def _without_mismatches(self, loaded: list[tuple[Claim, Commit]]) -> list[tuple[Claim, Commit]]:
        """Have batches tagged again whose keys are not their corpus's, once that is in step with the workers."""
        retry_redis(self._context.reindexer.follow_workers)
        wanted = {corpus.name: corpus.fingerprint for corpus in self._store.corpora() if corpus.documents}
        fitting = []
        for claim, commit in loaded:
            if commit.failures or wanted.setdefault(commit.corpus, commit.fingerprint) == commit.fingerprint:
                fitting.append((claim, commit))
            else:
                retry_redis(partial(retries.start_over, self._ledger, claim))
        if len(fitting) < len(loaded):
            time.sleep(_PAUSE_SECONDS / 10)  # Or workers that disagree would spin.
        return fitting

    def _settle(self, claims: Sequence[Claim], jobs: Sequence[JobRecord], seconds: float) -> None:
        counts = [_counts(claim, seconds / len(claims)) for claim in claims]
        if finished := retry_redis(lambda: self._ledger.settle(claims, counts, jobs)):
            _log.info("jobs done", extra={"jobs": finished})


def _counts(claim: Claim, seconds: float) -> Counts:
    documents = len(claim.manifest.places)
    if claim.manifest.failed:
        return {}
    waited = max(0, (datetime.now(UTC) - claim.accepted).total_seconds())
    stage = stage_counts(STATISTICS, documents, claim.words, seconds)
    return {**stage, **observe("end-to-end", waited, documents)}
