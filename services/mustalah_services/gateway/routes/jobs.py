"""Submitting jobs, waiting for them and reading their results."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import Annotated, Any

from fastapi import APIRouter, Header, Path, Query, Request, Response
from msgspec import Raw, Struct

from mustalah.columns import pack
from mustalah.errors import InputError
from mustalah.readers.log import ReadingLog
from mustalah.results import Failure, Result
from mustalah.store.commits import JobRecord, OnConflict
from mustalah.text.documents import Document
from mustalah_services.gateway.inputs import DEFAULT_CORPUS, CorpusName, Cursor, PostedDocument
from mustalah_services.gateway.openapi import answers, schema, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.gateway.upload_history import record_upload
from mustalah_services.gateway.uploads import ReaderOptions, read_job
from mustalah_services.pipeline.batches import Submission, new_job_id
from mustalah_services.pipeline.ledger import job_key, read_job_hash
from mustalah_services.protocol.calls.jobs import FindJob, ReadResults
from mustalah_services.protocol.problems import (
    JobExpiredError,
    Refusal,
    RelayedError,
)
from mustalah_services.protocol.shapes import Job, Page

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

JobId = Annotated[str, Path(alias="id", max_length=200)]
_LONGEST_WAIT_SECONDS = 600


class PostedJob(Struct):
    documents: list[PostedDocument]
    corpus: str = DEFAULT_CORPUS


_SAMPLE_LINES = '{"text": "ارتفعت أسعار النفط في الأسواق العالمية"}\n{"text": "فاز منتخب كرة اليد ببطولة العالم"}\n'
_FILE = {"type": "string", "format": "binary"}
_OTHER_BODIES: dict[str, dict[str, Any]] = {
    "application/x-ndjson": {"type": "string", "examples": [_SAMPLE_LINES]},
    "multipart/form-data": {"type": "object", "properties": {"files": {"type": "array", "items": _FILE}}},
}
_OUTCOMES = {
    "type": "object",
    "properties": {
        "items": {"type": "array", "items": {"anyOf": [schema(Result), schema(Failure)]}},
        "next": schema(str | None),
    },
}


@router.post("", status_code=202, responses=answers(Job, 202), openapi_extra=takes(PostedJob, **_OTHER_BODIES))
async def submit_job(
    request: Request,
    stack: StackParameter,
    reading: ReaderOptions,
    corpus: CorpusName | None = None,
    accept_unreadable: Annotated[bool, Query(description="Accept a job even if no document is readable.")] = False,
    on_conflict: Annotated[
        OnConflict | None,
        Query(description="Where another article has a document's id. Default: fail for files and CSV, else replace."),
    ] = None,
    idempotency_key: Annotated[str | None, Header(max_length=256, description="Makes it safe to repeat.")] = None,
) -> Response:
    """Add documents to a corpus. The answer comes once they are on disk."""
    corpus, items, warnings, log = await read_job(request, corpus, reading, stack.settings)
    if not accept_unreadable and isinstance(items[0], Failure) and all(isinstance(item, Failure) for item in items):
        raise _unreadable(items[0], log)
    default: OnConflict = "fail" if log else "replace"
    submission = Submission(new_job_id(), corpus, items, on_conflict=on_conflict or default, warnings=warnings)
    if idempotency_key:
        submission.id = _hash(idempotency_key.encode())
        small = submission.lane == "small"
        digest = partial(_digest, corpus, items, *([] if submission.on_conflict == default else [on_conflict]))
        submission.digest = digest() if small else await asyncio.to_thread(digest)
    if await stack.intake.accept(submission):
        job = Job.of(submission.job)
        if log:
            await record_upload(stack, corpus, job.id, log)
    else:
        stored, started = await find_job(stack, submission.id)
        if stored.digest != submission.digest:
            raise InputError("Idempotency-Key: it was already used for a job with other documents, corpus or options")
        job = Job.of(stored, started)
    return reply(job, 202, {"Location": f"/v1/jobs/{job.id}"})


@router.get("/{id}", responses=answers(Job))
async def get_job(
    stack: StackParameter,
    job_id: JobId,
    wait: Annotated[float, Query(ge=0, description="Seconds to wait for `done`; at most 600 are waited.")] = 0,
) -> Response:
    """A job's progress. `done` means that its documents are committed and visible to every query."""
    deadline = time.monotonic() + min(wait, _LONGEST_WAIT_SECONDS)
    with stack.commits.watch(("job", job_id)) as news:
        while True:
            job, left = Job.of(*await find_job(stack, job_id)), deadline - time.monotonic()
            if job.status == "done" or left <= 0 or stack.commits.closing:
                return reply(job)
            await stack.commits.wait(news, left)


@router.get("/{id}/results", responses={200: {"content": {"application/json": {"schema": _OUTCOMES}}}})
async def get_results(
    stack: StackParameter, job_id: JobId, cursor: Cursor = 0, limit: Annotated[int, Query(ge=1, le=10_000)] = 1000
) -> Response:
    """Results in the order submitted. While a job runs, a page stops before the first one that isn't ready."""
    job, _ = await find_job(stack, job_id)
    rows = await stack.statistics.call(ReadResults(job_id, cursor, limit)) if cursor < job.total else []
    items = [Raw(result) for expected, (position, result) in enumerate(rows, cursor) if position == expected]
    if not items and cursor < job.total and job.is_done:
        raise JobExpiredError("this job's results have expired: read its documents from the corpus")
    following = cursor + len(items)
    return reply(Page(items, str(following) if following < job.total else None, total=job.total))


async def find_job(stack: Stack, job_id: str) -> tuple[JobRecord, bool]:
    """A job from the ledger or, once it has left that, from the store; and whether work on it has started."""
    if fields := await stack.redis.hgetall(job_key(job_id)):
        return read_job_hash(job_id, fields)
    job = await stack.statistics.call(FindJob(job_id))
    if not job.is_done:
        raise JobExpiredError(
            "part of this job went with a replaced store or Redis's data, or expired: submit it again"
        )
    return job, True


def _unreadable(first: Failure, log: ReadingLog | None) -> RelayedError:
    """The refusal of a job with no readable document, for the cause of the first."""
    facts = {"file": log.origins[0].file, "columns": log.origins[0].columns} if log else {}
    return RelayedError(Refusal(422, first.code or InputError.code, first.error, None, facts))


def _digest(corpus: str, items: Sequence[Document | Failure], *options: object) -> str:
    """Stored jobs have this too, so it leaves out the failures' codes, which a later release may refine."""
    plain = [Failure(one.id, one.error) if isinstance(one, Failure) else one for one in items]
    return _hash(pack((corpus, plain, *options)))


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
