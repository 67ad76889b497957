"""Exporting a corpus, and keeping an index in step with it."""

from inspect import signature
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Raw

from mustalah.archive import Sync, SyncPage, SyncRequest
from mustalah.corpus.questions import ExportQuestion, parameters_of
from mustalah_services.gateway.inputs import CorpusPath, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.routes.operations import Download, download
from mustalah_services.gateway.routes.terms import http_parameter
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls import archive as calls
from mustalah_services.protocol.shapes import Page

router = APIRouter(prefix="/v1/corpora/{name}", tags=["archive"])


async def export_corpus(stack: StackParameter, name: CorpusPath, **filters: Any) -> Download:
    """The documents of one moment with their results, as JSON Lines compressed with gzip."""
    return await download(stack, calls.ExportCorpus(name, ExportQuestion(**filters)), "documents.jsonl.gz")


*_parameters, _ = signature(export_corpus).parameters.values()
_parameters += (http_parameter(one, "export") for one in parameters_of(ExportQuestion))
export_corpus.__signature__ = signature(export_corpus).replace(parameters=_parameters)  # type: ignore[attr-defined]
router.get("/export", response_class=Download)(export_corpus)


@router.post("/syncs", responses=answers(SyncPage), openapi_extra=takes(SyncRequest))
async def read_changes(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """The next changes for an index. From the first call on, documents don't expire until it has taken them."""
    return reply(Raw(await stack.statistics.call(calls.ReadChanges(name, await read_json(request, SyncRequest)))))


@router.get("/syncs", responses=answers(Page[Sync]))
async def list_syncs(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(Page.whole(await stack.statistics.call(calls.ListSyncs(name))))


@router.delete("/syncs", status_code=204)
async def remove_sync(
    stack: StackParameter, name: CorpusPath, sync: Annotated[str, Query(description="The sync's name.")]
) -> None:
    """Stop holding documents back for an index. The index itself is left as it is."""
    await stack.statistics.call(calls.RemoveSync(name, sync))
