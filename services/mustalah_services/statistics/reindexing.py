"""Analysing stored documents again, through the workers. The store says which, so a restart carries on."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field

from mustalah.errors import ConflictError, NotFoundError
from mustalah.store.store import Store
from mustalah_services.pipeline.batches import TAGGING, Submission, new_job_id
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.presence import alive
from mustalah_services.protocol.problems import BacklogFullError, UnavailableError

_DOCUMENTS_PER_JOB, _WORDS_PER_JOB = 1000, 500_000
_JOBS_IN_FLIGHT = 4

_log = logging.getLogger(__name__)


class WorkersDisagreeError(ConflictError): ...


@dataclass
class _Pass:
    """The version of the last document sent, and the jobs that may still be in flight."""

    after: int = 0
    jobs: list[str] = field(default_factory=list)


class Reindexer:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store, self._ledger = store, ledger
        self._passes: dict[str, _Pass] = {}

    def start(self, corpus: str) -> None:
        """Have every document of a corpus analysed again."""
        if not (fingerprints := self._fingerprints()):
            raise UnavailableError("no tagging worker is running")
        if len(fingerprints) > 1:
            raise WorkersDisagreeError("the tagging workers run different taggers or models: make them agree first")
        with self._store.change(corpus) as change:
            self._store.corpus(corpus)
            change.reindex(*fingerprints)

    def follow_workers(self) -> None:
        """Start on each corpus that has other keys than all the tagging workers make, as after an upgrade."""
        if len(fingerprints := self._fingerprints()) == 1:
            for corpus in self._store.corpora():
                if corpus.documents and corpus.fingerprint not in fingerprints:
                    with self._store.change(corpus.name) as change:
                        if change.corpus.fingerprint not in fingerprints:
                            _log.warning("reindexing for the workers' tagger", extra={"corpus": corpus.name})
                            change.reindex(*fingerprints)

    def send(self) -> None:
        """Keep a few jobs of outdated documents in flight for each corpus that has any."""
        waiting = [corpus.name for corpus in self._store.corpora() if corpus.outdated]
        self._passes = {name: self._passes.get(name) or _Pass() for name in waiting}
        for name, current in self._passes.items():
            with suppress(BacklogFullError, NotFoundError):
                self._advance(name, current)

    def _advance(self, corpus: str, current: _Pass) -> None:
        current.jobs = [job for job in current.jobs if self._ledger.is_in_flight(job)]
        while len(current.jobs) < _JOBS_IN_FLIGHT and (
            found := self._store.outdated_documents(corpus, current.after, _DOCUMENTS_PER_JOB, _WORDS_PER_JOB)
        ):
            versions = [stored.version for stored in found]
            submission = Submission(new_job_id(), corpus, [stored.document for stored in found], versions=versions)
            self._ledger.accept([submission], self._store.highest_version())
            current.after, current.jobs = versions[-1], [*current.jobs, submission.id]
        if not current.jobs:
            current.after = 0  # For those that were marked after the pass had gone by.

    def _fingerprints(self) -> set[str]:
        return {report.details["fingerprint"] for report in alive(self._ledger) if report.service == TAGGING}
