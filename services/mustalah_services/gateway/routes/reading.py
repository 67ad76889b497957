"""Files as documents, without storing them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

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
    """The first documents and the first failures, and how many of each there are in all."""

    documents: list[PostedDocument]
    failures: list[Failure]
    readable: int
    unreadable: int
    warnings: list[str]


@router.post("/v1/read", responses=answers(Reading), openapi_extra=_BODY)
async def read_files(
    request: Request,
    stack: StackParameter,
    reading: ReaderOptions,
    limit: Annotated[int, Query(ge=1, le=1000, description="Documents, and failures, to return.")] = 100,
) -> Response:
    """The documents that a job would find in these files. Nothing is analysed or stored."""
    _, items, warnings, _ = await read_job(request, None, reading, stack.settings)
    failures = [item for item in items if isinstance(item, Failure)]
    documents = [item for item in items if not isinstance(item, Failure)]
    shown = [
        PostedDocument(one.text, one.id, one.title, one.published, one.source, one.url, one.topic, one.metadata)
        for one in documents[:limit]
    ]
    return reply(Reading(shown, failures[:limit], len(documents), len(failures), warnings))
