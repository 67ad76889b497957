"""Admitting jobs, and reading their outcomes and failures."""

from collections import defaultdict

from mustalah.errors import NotFoundError
from mustalah.store.commits import JobRecord, JobRow
from mustalah_services.pipeline.batches import Submission, new_job_id
from mustalah_services.protocol.calls.jobs import (
    Admission,
    Admit,
    FindJob,
    ListFailures,
    ReadJobRows,
    ReadResults,
    Retried,
    RetryFailures,
)
from mustalah_services.protocol.problems import (
    DiskFullError,
)
from mustalah_services.protocol.shapes import ListedFailure
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import operation
from mustalah_services.statistics.writer import has_room

_RETRIES_PER_CALL = 1000


class JobNotFoundError(NotFoundError): ...


@operation
def admit(context: Context, call: Admit) -> Admission:
    if not has_room(context):
        raise DiskFullError("the store's disk is nearly full: free some space")
    known = context.store.jobs.find(call.job_ids) if call.job_ids else []
    return Admission(known, context.store.highest_version())


@operation
def find_job(context: Context, call: FindJob) -> JobRecord:
    for job in context.store.jobs.find([call.id]):
        return job
    kept = f"jobs are kept for {context.settings.job_hours:g} hours, and go with the store when a backup replaces it"
    raise JobNotFoundError(f"there is no job {call.id}: {kept}")


@operation
def read_results(context: Context, call: ReadResults) -> list[tuple[int, bytes]]:
    return context.store.jobs.results(call.id, call.start, call.limit)


@operation
def read_job_rows(context: Context, call: ReadJobRows) -> list[JobRow]:
    return context.store.jobs.rows(call.id, call.start, call.limit, call.effect, call.positions)


@operation
def list_failures(context: Context, call: ListFailures) -> list[ListedFailure]:
    failures = context.store.failures(call.corpus, call.after, call.limit)
    return [ListedFailure(one.number, one.corpus, one.document.id, one.error, one.time) for one in failures]


@operation
def retry_failures(context: Context, call: RetryFailures) -> Retried:
    failures = context.store.failures(call.corpus, call.after, _RETRIES_PER_CALL)
    by_corpus = defaultdict(list)
    for failure in failures:
        if call.id in (None, failure.document.id):
            by_corpus[failure.corpus].append(failure)
    jobs = []
    for corpus, group in by_corpus.items():
        # They keep their versions, so a retry never overrides a newer text or undoes a delete.
        documents, versions = [one.document for one in group], [one.version for one in group]
        submission = Submission(new_job_id(), corpus, documents, versions=versions, on_conflict="fail")
        context.ledger.accept([submission], context.store.highest_version())
        jobs.append(submission.job)
    return Retried(jobs, failures[-1].number if len(failures) == _RETRIES_PER_CALL else None)
