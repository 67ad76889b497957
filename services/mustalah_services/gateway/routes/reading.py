"""Files as documents, without storing them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

from mustalah.readers.log import Origin, ReadingLog
from mustalah.results import Failure
from mustalah_services.gateway.inputs import PostedDocument
from mustalah_services.gateway.openapi import answers
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.gateway.uploads import ReaderOptions, read_job

router = APIRouter(tags=["analysis"])

_FILES = {"type": "object", "properties": {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}}}
_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FILES}}}}


class Reading(Struct):
    """The first documents and the first failures, and how many of each there are in all.

    `warning_counts` are by code. `failure_origins` give the place of each failure in uploaded files.
    """

    documents: list[PostedDocument]
    failures: list[Failure]
    readable: int
    unreadable: int
    warnings: list[str]
    warning_counts: dict[str, int]
    failure_origins: list[Origin]


@router.post("/v1/read", responses=answers(Reading), openapi_extra=_BODY)
async def read_files(
    request: Request,
    stack: StackParameter,
    reading: ReaderOptions,
    limit: Annotated[int, Query(ge=1, le=1000, description="Documents, and failures, to return.")] = 100,
) -> Response:
    """The documents that a job would find in these files. Nothing is analysed or stored."""
    _, items, warnings, log = await read_job(request, None, reading, stack.settings)
    log = log or ReadingLog()
    origins = [origin for item, origin in zip(items, log.origins, strict=False) if isinstance(item, Failure)]
    failures = [item for item in items if isinstance(item, Failure)]
    documents = [item for item in items if not isinstance(item, Failure)]
    shown = [
        PostedDocument(one.text, one.id, one.title, one.published, one.source, one.url, one.topic, one.metadata)
        for one in documents[:limit]
    ]
    counts = len(documents), len(failures)
    return reply(Reading(shown, failures[:limit], *counts, warnings, dict(log.warnings), origins[:limit]))
