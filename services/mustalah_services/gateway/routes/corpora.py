"""Corpora, their settings and single documents."""

import re
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from fastapi.routing import APIRoute
from msgspec import Meta, Raw, Struct
from redis import RedisError
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.routing import Match
from starlette.types import Scope

from mustalah.answers import DocumentWithResult
from mustalah_services.gateway.inputs import CorpusPath, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.gateway.upload_history import forget_uploads
from mustalah_services.protocol.calls import corpora as calls
from mustalah_services.protocol.shapes import Page


class _AnyText(PathConvertor):
    regex = r"[\s\S]*"  # Line breaks too.


class _DocumentRoute(APIRoute):
    """Leaves `documents/ID/related` to its own route. An id that itself ends in /related is sent with %2F."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        is_related = scope.get("method") == "GET" and _RELATED.search(scope.get("raw_path") or b"")
        return (Match.NONE, {}) if is_related else super().matches(scope)


_RELATED = re.compile(rb"/v1/corpora/[^/]+/documents/.+/related$")
register_url_convertor("text", _AnyText())
DOCUMENT_PATH = "documents/{id:text}"
router = APIRouter(prefix="/v1/corpora", tags=["corpora"], route_class=_DocumentRoute)

DocumentId = Annotated[str, Path(alias="id")]
_Phrases = Annotated[list[Annotated[str, Meta(min_length=1, max_length=200)]], Meta(max_length=100_000)]
_Snapshot = Annotated[int, Meta(ge=1, le=2**31)]
# These rewrite a whole corpus, which takes as long as it takes.
_NO_TIME_LIMIT = None


class SettingsChange(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    snapshot: _Snapshot | calls.SnapshotRule | None = None
    keep: _Phrases | None = None
    never: _Phrases | None = None


@router.get("", responses=answers(Page[calls.CorpusSummary]))
async def list_corpora(stack: StackParameter) -> Response:
    return reply(Page.whole(await stack.statistics.call(calls.ListCorpora())))


@router.get("/{name}", responses=answers(calls.CorpusSummary))
async def get_corpus(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(await stack.statistics.call(calls.GetCorpus(name)))


@router.delete("/{name}", status_code=204)
async def delete_corpus(stack: StackParameter, name: CorpusPath) -> None:
    """Delete a corpus with its settings, and with the documents that are still on their way to it."""
    await stack.statistics.call(calls.DeleteCorpus(name), _NO_TIME_LIMIT)
    with suppress(RedisError):  # The list expires anyway.
        await forget_uploads(stack, name)


@router.get("/{name}/settings", responses=answers(calls.CorpusSettings))
async def get_settings(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(await stack.statistics.call(calls.GetSettings(name)))


@router.patch("/{name}/settings", responses=answers(calls.CorpusSettings), openapi_extra=takes(SettingsChange))
async def change_settings(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Choose the frequencies, and the phrases to keep whole or never return, for documents from now on."""
    change = await read_json(request, SettingsChange)
    return reply(await stack.statistics.call(calls.ChangeSettings(name, change.snapshot, change.keep, change.never)))


@router.post("/{name}/reindex", status_code=202, responses=answers(calls.Reindexing, 202))
async def start_reindex(stack: StackParameter, name: CorpusPath) -> Response:
    """Analyse every stored document again, with the tagger and model that the workers now run."""
    return reply(await stack.statistics.call(calls.StartReindex(name), _NO_TIME_LIMIT), 202)


@router.get("/{name}/reindex", responses=answers(calls.Reindexing))
async def get_reindex(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(await stack.statistics.call(calls.GetReindex(name)))


@router.get("/{name}/" + DOCUMENT_PATH, responses=answers(DocumentWithResult))
async def get_document(stack: StackParameter, name: CorpusPath, document_id: DocumentId) -> Response:
    return reply(Raw(await stack.statistics.call(calls.GetDocument(name, document_id))))


@router.delete("/{name}/" + DOCUMENT_PATH, status_code=204)
async def delete_document(stack: StackParameter, name: CorpusPath, document_id: DocumentId) -> None:
    """Delete a document with its counts. No copy that was accepted earlier brings it back."""
    await stack.statistics.call(calls.DeleteDocument(name, document_id))
