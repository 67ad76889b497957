"""The jobs that are still on their way."""

from fastapi import APIRouter, Response

from mustalah_services.gateway.inputs import CorpusName, Cursor
from mustalah_services.gateway.openapi import answers
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.pipeline.ledger import job_key, read_job_hash
from mustalah_services.protocol.shapes import Job, Page
from mustalah_services.runtime.connections import PREFIX

router = APIRouter(tags=["jobs"])

_BATCHES_PER_PAGE = 500


@router.get("/v1/jobs", responses=answers(Page[Job]))
async def list_unfinished_jobs(stack: StackParameter, corpus: CorpusName | None = None, cursor: Cursor = 0) -> Response:
    """Jobs that are queued or running, the oldest first. A large one may appear on several pages."""
    following = cursor + _BATCHES_PER_PAGE
    batches = await stack.redis.zrange(f"{PREFIX}ages", cursor, following - 1)
    async with stack.redis.pipeline(transaction=False) as pipeline:
        for batch in batches:
            pipeline.hget(f"{PREFIX}batch:{batch.decode()}", "jobs")
        ids = dict.fromkeys(job for listed in await pipeline.execute() if listed for job in listed.decode().split())
        for job_id in ids:
            pipeline.hgetall(job_key(job_id))
        rows = await pipeline.execute()
    jobs = [Job.of(*read_job_hash(job_id, fields)) for job_id, fields in zip(ids, rows, strict=True) if fields]
    unfinished = [job for job in jobs if job.status != "done" and corpus in (None, job.corpus)]
    return reply(Page(unfinished, str(following) if len(batches) == _BATCHES_PER_PAGE else None))
