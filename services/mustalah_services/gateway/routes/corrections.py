"""Editors' corrections of tags and topics, kept as training data."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Meta, Struct
from msgspec.structs import replace

from mustalah.errors import InputError
from mustalah.readers import document_from_record
from mustalah.readers.limits import MAX_LINE_BYTES
from mustalah.vocabulary.entries import MAX_ID_CHARACTERS
from mustalah_services.gateway.inputs import CorpusPath, Cursor, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import Stack, StackParameter
from mustalah_services.gateway.vocabularies import directory_of
from mustalah_services.protocol.calls import tags as calls
from mustalah_services.protocol.calls.tags import Correction, GivenTag
from mustalah_services.protocol.shapes import Page

if TYPE_CHECKING:
    from mustalah.vocabulary.names import EntryIndex

router = APIRouter(prefix="/v1/corpora/{name}/corrections", tags=["tags"])

_LINES = "application/x-ndjson"
_CORRECTIONS = answers(Page[Correction])
_CORRECTIONS[200]["content"][_LINES] = {}
_DOCUMENTS_PER_CALL = 500
_Name = Annotated[str, Meta(pattern=r"\S", max_length=MAX_ID_CHARACTERS)]


class NewCorrection(Struct):
    """`tags` are all that the document should have: ids, labels or aliases. Give `text` if it isn't in the corpus."""

    id: str | int = ""
    tags: Annotated[list[_Name], Meta(max_length=1000)] | None = None
    topic: _Name | None = None
    text: str | None = None
    title: str = ""
    published: str | None = None


@router.post("", responses=answers(Correction), openapi_extra=takes(NewCorrection))
async def correct(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Keep a document's right tags or topic for the next training, in place of any posted before."""
    new = await read_json(request, NewCorrection, MAX_LINE_BYTES)
    if new.tags is None and new.topic is None:
        raise InputError("body: a correction needs `tags`, `topic` or both")
    if new.id == "" and new.text is None:
        raise InputError("body: a correction needs the `id` of a stored document, or the `text` of another")
    fields = {"id": new.id, "text": new.text, "title": new.title, "published": new.published}
    document = None if new.text is None else document_from_record(fields)
    tags = None if new.tags is None else _resolve(new.tags, await directory_of(stack, name))
    topic = new.topic and new.topic.strip()
    correction = Correction(document.id if document else str(new.id), tags, topic, datetime.now(UTC))
    return reply(await stack.statistics.call(calls.Correct(name, correction, document)))


@router.get("", responses=_CORRECTIONS)
async def list_corrections(
    stack: StackParameter,
    name: CorpusPath,
    cursor: Cursor = 0,
    limit: Annotated[int, Query(ge=1, le=100_000)] = 10_000,
    output_format: Annotated[Literal["json", "jsonl"], Query(alias="format")] = "json",
) -> Response:
    """The corrections. `jsonl` has them all, as labelled documents for `mustalah train`."""
    corrections, end = await stack.statistics.call(calls.ListCorrections(name)), cursor + limit
    if output_format == "json":
        return reply(
            Page(corrections[cursor:end], str(end) if end < len(corrections) else None, total=len(corrections))
        )
    lines = _labelled_documents(stack, name, corrections, await directory_of(stack, name))
    return StreamingResponse(lines, 200, {"Content-Disposition": 'attachment; filename="corrections.jsonl"'}, _LINES)


@router.delete("", status_code=204)
async def delete_correction(
    stack: StackParameter, name: CorpusPath, document_id: Annotated[str, Query(alias="id")]
) -> None:
    """Forget a document's correction."""
    await stack.statistics.call(calls.DeleteCorrection(name, document_id))


def _resolve(names: list[str], directory: "EntryIndex | None") -> list[GivenTag]:
    tags = {}
    for name in map(str.strip, names):
        entry = directory.entry(name) if directory else None
        tag = GivenTag(entry.id, entry.label) if entry else GivenTag(None, name)
        tags[tag.id, tag.label] = tag
    return list(tags.values())


async def _labelled_documents(
    stack: Stack, corpus: str, corrections: list[Correction], directory: "EntryIndex | None"
) -> AsyncIterator[bytes]:
    # An entry may have been renamed since.
    used = {tag.id for correction in corrections for tag in correction.tags or ()}
    labels: dict[str | None, str] = (
        {entry.id: directory.unique_name(entry) for entry in directory.entries if entry.id in used} if directory else {}
    )
    for start in range(0, len(corrections), _DOCUMENTS_PER_CALL):
        by_id = {correction.id: correction for correction in corrections[start : start + _DOCUMENTS_PER_CALL]}
        documents = []
        for document in await stack.statistics.call(calls.GetCorrectedDocuments(corpus, list(by_id))):
            correction = by_id[document.id]
            tags = [labels.get(tag.id, tag.label) for tag in correction.tags or ()]
            documents.append(replace(document, keyphrases=tags, topic=correction.topic or document.topic))
        yield msgspec.json.Encoder().encode_lines(documents)
