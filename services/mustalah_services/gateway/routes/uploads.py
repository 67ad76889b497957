"""What became of uploaded files, row by row."""

import asyncio
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from msgspec import Struct
from msgspec.structs import asdict

from mustalah.errors import ConflictError
from mustalah.readers.samples import Column
from mustalah.store.commits import Effect
from mustalah_services.gateway.inputs import DEFAULT_CORPUS, CorpusName, Cursor
from mustalah_services.gateway.openapi import answers
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.routes.jobs import JobId, find_job
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.gateway.upload_history import UploadRecord, note_removal, origins_of, recent_uploads
from mustalah_services.protocol.calls.corpora import DeleteAdded
from mustalah_services.protocol.calls.jobs import ReadJobRows
from mustalah_services.protocol.problems import ProblemError
from mustalah_services.protocol.shapes import Job, Page

router = APIRouter(prefix="/v1/uploads", tags=["jobs"])


class Upload(Struct):
    """A job made of files, the first ten of them named. `warned` rows have a warning. `warnings` counts by code.

    `removed` is how many of its documents were taken out again, if that was asked for.
    """

    job: Job
    time: datetime
    files: list[str]
    file_count: int
    warned: int
    warnings: dict[str, int]
    removed: int | None


class Removal(Struct):
    removed: int


class UploadedRow(Struct):
    """`row` is empty for a whole file. `code` is a failure's; `columns` are those of a file where no text was found."""

    position: int
    file: str
    row: str
    effect: Effect
    id: str
    title: str
    error: str
    code: str
    warnings: list[str]
    columns: list[Column]


@router.get("", responses=answers(Page[Upload]))
async def list_uploads(stack: StackParameter, corpus: CorpusName = DEFAULT_CORPUS) -> Response:
    """A corpus's latest 20 uploads of files or CSV, the newest first, for as long as their jobs are kept."""
    found = await asyncio.gather(*(_with_job(stack, record) for record in await recent_uploads(stack, corpus)))
    return reply(Page.whole([upload for upload in found if upload]))


@router.get("/{id}/rows", responses=answers(Page[UploadedRow]))
async def list_uploaded_rows(
    stack: StackParameter,
    job_id: JobId,
    only: Literal[Effect, "warned"] | None = None,
    cursor: Cursor = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Response:
    """What has become of each row so far, in the files' order. The `id` is the job's."""
    await find_job(stack, job_id)
    origins = await origins_of(stack, job_id)
    if only == "warned":
        warned = [position for position, origin in enumerate(origins) if origin.warnings and position >= cursor]
        call = ReadJobRows(job_id, cursor, limit + 1, None, warned[: limit + 1])
    else:
        call = ReadJobRows(job_id, cursor, limit + 1, only, None)
    found = await stack.statistics.call(call)
    rows = [UploadedRow(**asdict(row), **asdict(origins[row.position])) for row in found[:limit]]
    return reply(Page(rows, str(found[limit].position) if len(found) > limit else None))


@router.delete("/{id}/documents", responses=answers(Removal))
async def remove_added(stack: StackParameter, job_id: JobId) -> Response:
    """Delete the documents that a finished upload added, but for those replaced since. What it replaced stays."""
    job, _ = await find_job(stack, job_id)
    if not job.is_done:
        raise ConflictError("the upload is still running: wait until it is done")
    removed = await stack.statistics.call(DeleteAdded(job.corpus, job_id), None)
    await note_removal(stack, job.corpus, job_id, removed)
    return reply(Removal(removed))


async def _with_job(stack: Stack, record: UploadRecord) -> Upload | None:
    try:
        job = Job.of(*await find_job(stack, record.id))
    except ProblemError as problem:
        if problem.status not in (404, 410):
            raise
        return None
    return Upload(job, record.time, record.files, record.file_count, record.warned, record.warnings, record.removed)
