"""What an operator asks for: health, metrics, failures and backups."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from mustalah_services.gateway.inputs import CorpusName, Cursor
from mustalah_services.gateway.monitoring import OWN_FIGURES, StackFigures
from mustalah_services.gateway.openapi import answers
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.pipeline.batches import STAGES
from mustalah_services.pipeline.presence import alive
from mustalah_services.protocol.calls import Call
from mustalah_services.protocol.calls.corpora import BackUp
from mustalah_services.protocol.calls.jobs import Admit, ListFailures, RetryFailures
from mustalah_services.protocol.problems import (
    UnavailableError,
)
from mustalah_services.protocol.shapes import Job, ListedFailure, Page

router = APIRouter(tags=["operations"])

_READINESS_SECONDS = 3


class Health(Struct, omit_defaults=True):
    status: str
    processes: dict[str, int] = {}


class Download(StreamingResponse):
    media_type = "application/octet-stream"


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", responses=answers(Health))
async def health() -> Response:
    """Whether this gateway is alive."""
    return reply(Health("ok"))


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", responses=answers(Health))
async def readiness(stack: StackParameter) -> Response:
    """Whether a job would be accepted, and every stage is there to work on it."""
    running = Counter(report.service for report in await asyncio.to_thread(alive, stack.ledger))
    if missing := [stage for stage in STAGES if not running[stage]]:
        raise UnavailableError(f"not ready: {', '.join(missing)}")
    await stack.statistics.call(Admit([]), _READINESS_SECONDS)
    return reply(Health("ready", dict(running)))


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(stack: StackParameter) -> Response:
    """The whole stack's figures, for Prometheus."""
    text = generate_latest(StackFigures(stack.ledger)) + generate_latest(OWN_FIGURES)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/v1/failures", responses=answers(Page[ListedFailure]))
async def list_failures(
    stack: StackParameter,
    corpus: CorpusName | None = None,
    cursor: Cursor = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Response:
    """Documents that failed in the pipeline and have not been stored or deleted since."""
    items = await stack.statistics.call(ListFailures(corpus, cursor, limit))
    return reply(Page(items, str(items[-1].number) if len(items) == limit else None))


@router.post("/v1/failures/retry", status_code=202, responses=answers(Page[Job], 202))
async def retry_failures(
    stack: StackParameter,
    corpus: CorpusName | None = None,
    document_id: Annotated[str | None, Query(alias="id", description="Only this document.")] = None,
    cursor: Cursor = 0,
) -> Response:
    """Send failed documents through the pipeline again, as new jobs."""
    retried = await stack.statistics.call(RetryFailures(corpus, document_id, cursor))
    return reply(Page([Job.of(job) for job in retried.jobs], str(retried.last) if retried.last else None), 202)


@router.get("/v1/backup", response_class=Download)
async def back_up(stack: StackParameter) -> Download:
    """A consistent copy of everything committed, for `mustalah restore`."""
    return await download(stack, BackUp(), "mustalah-backup.duckdb")


async def download(stack: Stack, call: Call[None], name: str) -> Download:
    """Pass on the file that statistics answers a call with, however long it takes to write."""
    response = await stack.statistics.open(call, None)

    async def chunks() -> AsyncIterator[bytes]:
        try:
            async for chunk in response.aiter_raw():
                yield chunk
        finally:
            await response.aclose()

    disposition = f'attachment; filename="{name}"'
    return Download(
        chunks(), headers={"Content-Length": response.headers["content-length"], "Content-Disposition": disposition}
    )
