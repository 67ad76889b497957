"""Rebuilding a corpus from its stored text, through the same workers as any job. It survives restarts."""

import threading

from msgspec import Struct

from mustalah.columns import pack, unpack
from mustalah.store.commits import FingerprintError
from mustalah_services.pipeline.batches import Submission, new_job_id
from mustalah_services.protocol.calls.corpora import GetReindex, Reindexing, StartReindex
from mustalah_services.protocol.problems import (
    ProblemError,
    UnavailableError,
)
from mustalah_services.statistics.operations.health import note_fingerprints
from mustalah_services.statistics.operations.settings import drop_snapshots, look_again
from mustalah_services.statistics.registry import Context, at_start_up, chore, operation

_KIND = "reindex"
_DOCUMENTS_PER_JOB = 1000
_JOBS_IN_FLIGHT = 4
# Whether any corpus may be under way, which spares an idle stack the query.
_under_way = threading.Event()


class _Progress(Struct):
    """The version of the last document sent, and the jobs that may still be in flight."""

    after: int = 0
    jobs: list[str] = []


@operation
def start_reindex(context: Context, call: StartReindex) -> Reindexing:
    store = context.store
    store.corpus(call.corpus)
    note_fingerprints(context)
    if not (fingerprints := context.fingerprints):
        raise UnavailableError("no tagging worker is running")
    if len(fingerprints) > 1:
        raise FingerprintError("the tagging workers run different taggers or models: make them agree first")
    with context.lock:
        drop_snapshots(store, call.corpus)
        store.begin_reindex(call.corpus, *fingerprints)
        store.records.put(_KIND, call.corpus, "", pack(_Progress()))
        _under_way.set()
        context.publish(call.corpus)
    return get_reindex(context, GetReindex(call.corpus))


@operation
def get_reindex(context: Context, call: GetReindex) -> Reindexing:
    store = context.store
    corpus = store.corpus(call.corpus)
    running = store.records.get(_KIND, call.corpus, "") is not None
    return Reindexing(running, corpus.documents, store.stale_count(call.corpus), corpus.fingerprint)


@at_start_up
def resume(context: Context) -> None:
    _under_way.set()


@chore(0.5)
def send_stale_documents(context: Context) -> None:
    if not _under_way.is_set():
        return
    with context.lock:
        records = context.store.records.list(_KIND)
        if not records:
            _under_way.clear()
        for corpus, _, packed in records:
            _advance(context, corpus, unpack(packed, _Progress))


def _advance(context: Context, corpus: str, progress: _Progress) -> None:
    store, ledger = context.store, context.ledger
    progress.jobs = [job for job in progress.jobs if ledger.is_in_flight(job)]
    while len(progress.jobs) < _JOBS_IN_FLIGHT and (
        stale := store.stale_documents(corpus, progress.after, _DOCUMENTS_PER_JOB)
    ):
        documents, versions = [document for document, _ in stale], [version for _, version in stale]
        submission = Submission(new_job_id(), corpus, documents, versions=versions)
        try:
            ledger.accept([submission], store.highest_version())
        except ProblemError:
            return  # The backlog is full.
        progress.after, progress.jobs = versions[-1], [*progress.jobs, submission.id]
        store.records.put(_KIND, corpus, "", pack(progress))
    if not progress.jobs:
        store.records.delete(_KIND, corpus)
        look_again(corpus)
