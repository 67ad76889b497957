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
from mustalah.store.commits import Commit, Failed, FingerprintError, Prepared
from mustalah.text.documents import Document
from mustalah_services.pipeline import retries
from mustalah_services.pipeline.analysis import FINGERPRINT
from mustalah_services.pipeline.batches import STATISTICS
from mustalah_services.pipeline.ledger import Claim, Counts
from mustalah_services.pipeline.worker import report_exception, time_limit
from mustalah_services.runtime.connections import persist
from mustalah_services.runtime.metrics import observe, stage_counts
from mustalah_services.statistics.registry import Context

BATCHES_PER_COMMIT = 16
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


class Writer:
    def __init__(self, context: Context) -> None:
        self._context, self._ledger, self._store = context, context.ledger, context.store

    def handle(self, claims: Sequence[Claim]) -> None:
        started = time.perf_counter()
        loaded = [(claim, commit) for claim in claims if (commit := self._load(claim))]
        while loaded:
            try:
                self._commit([commit for _, commit in loaded])
            except FingerprintError as error:
                loaded = self._without_mismatches(loaded, error)
            except STORAGE_ERRORS as error:
                for claim, _ in loaded:
                    persist(partial(retries.give_back, self._ledger, claim))
                abandon_store(error)
            except Exception as error:
                time.sleep(_PAUSE_SECONDS)
                report_exception(self._ledger, [claim for claim, _ in loaded], error)
                return
            else:
                self._settle([claim for claim, _ in loaded], time.perf_counter() - started)
                return

    def _load(self, claim: Claim) -> Commit | None:
        manifest = claim.manifest
        if (data := persist(lambda: self._ledger.input(claim))) is None:
            persist(lambda: retries.start_over(self._ledger, claim))
            return None
        heading = manifest.corpus, claim.fingerprint, claim.accepted, manifest.jobs
        if not manifest.failed:
            return Commit(*heading, claim.slots, unpack(data, Prepared))
        rows = zip(unpack(data, list[Document]), manifest.places, claim.slots, strict=True)
        keep = not manifest.unreadable
        return Commit(*heading, failures=[Failed(document, place.error, slot, keep) for document, place, slot in rows])

    def _commit(self, commits: list[Commit]) -> None:
        before = {corpus.name: corpus.fingerprint for corpus in self._store.corpora()}
        with time_limit(self._context.settings.task_seconds * _COMMIT_ALLOWANCE):
            self._store.commit(commits)
        for corpus in self._store.corpora():
            if before.get(corpus.name) != corpus.fingerprint:
                persist(partial(self._context.publish, corpus.name, FINGERPRINT))

    def _without_mismatches(
        self, loaded: list[tuple[Claim, Commit]], error: FingerprintError
    ) -> list[tuple[Claim, Commit]]:
        """Turn away the corpus's batches that another tagger made. They start over if the workers now match it."""
        theirs = [claim for claim, _ in loaded if claim.manifest.corpus == error.corpus and not claim.manifest.failed]
        filled = {corpus.name: corpus.fingerprint for corpus in self._store.corpora() if corpus.documents}
        wanted = filled.get(error.corpus, theirs[0].fingerprint)
        mismatched = [claim for claim in theirs if claim.fingerprint != wanted] or theirs

        def turn_away() -> None:
            for claim in mismatched:
                if wanted in self._context.fingerprints and wanted != claim.fingerprint:
                    retries.start_over(self._ledger, claim)
                else:
                    retries.fail(self._ledger, claim, str(error))

        persist(turn_away)
        return [(claim, commit) for claim, commit in loaded if claim not in mismatched]

    def _settle(self, claims: Sequence[Claim], seconds: float) -> None:
        counts = [_counts(claim, seconds / len(claims)) for claim in claims]
        if finished := persist(lambda: self._ledger.settle(claims, counts)):
            _log.info("jobs done", extra={"jobs": finished})


def _counts(claim: Claim, seconds: float) -> Counts:
    documents = len(claim.manifest.places)
    if claim.manifest.failed:
        return {"failed": documents}
    waited = max(0, (datetime.now(UTC) - claim.accepted).total_seconds())
    stage = stage_counts(STATISTICS, documents, claim.words, seconds)
    return {"succeeded": documents, **stage, **observe("end-to-end", waited, documents)}
