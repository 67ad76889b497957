"""A corpus's vocabulary of tags, and its own model."""

import asyncio
from collections.abc import Iterable
from pathlib import PurePath
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

from mustalah.analysis.annotators import OWN_PARTS
from mustalah.analysis.own_model import MAX_MODEL_BYTES, check_model
from mustalah.errors import InputError
from mustalah.vocabulary.entries import MAX_ENTRIES, Entry
from mustalah.vocabulary.importing import MAX_VOCABULARY_BYTES, parse_vocabulary, vocabulary_csv
from mustalah.vocabulary.names import checked
from mustalah_services.gateway.bodies import FORM, UNKNOWN_EXPANSION, files_of, receive_body
from mustalah_services.gateway.inputs import CorpusPath, Cursor, parse_body
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.gateway.vocabularies import directory_of
from mustalah_services.protocol.calls.tags import CorpusModel, GetModel, SetModel, SetVocabulary
from mustalah_services.protocol.shapes import Page

router = APIRouter(prefix="/v1/corpora/{name}", tags=["tags"])

_FILE: dict[str, Any] = {"type": "string", "format": "binary"}
_FILES = {"type": "object", "properties": {"file": {"type": "array", "items": _FILE}}, "required": ["file"]}
_TAKES_FILES = {"requestBody": {"required": True, "content": {FORM: {"schema": _FILES}}}}
_VOCABULARY_TYPES = {FORM: _FILES, **dict.fromkeys(("text/csv", "text/turtle", "application/rdf+xml"), _FILE)}
_ENTRIES = answers(Page[Entry])
_ENTRIES[200]["content"]["text/csv"] = {}


class NewVocabulary(Struct):
    items: list[Entry]


@router.put("/vocabulary", responses=answers(CorpusModel), openapi_extra=takes(NewVocabulary, **_VOCABULARY_TYPES))
async def import_vocabulary(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Replace the vocabulary with a table or a SKOS file, for documents from now on. Creates the corpus if need be."""
    body = await receive_body(request, MAX_VOCABULARY_BYTES, UNKNOWN_EXPANSION)
    if body.media_type == "application/json":
        items = (await parse_body(body, NewVocabulary)).items
        entries = await body.run(lambda: checked(items))
    elif body.media_type != FORM:
        entries = await body.run(lambda: parse_vocabulary(body.open(), "body"))
    else:
        async with body.form() as form:
            if len(files := files_of(form)) != 1:
                raise InputError(f"a vocabulary is one file, and the form has {len(files)}")
            entries = await body.run(lambda: parse_vocabulary(*files[0]))
    return reply(await stack.statistics.call(SetVocabulary(name, entries)))


@router.get("/vocabulary", responses=_ENTRIES)
async def list_vocabulary(
    stack: StackParameter,
    name: CorpusPath,
    cursor: Cursor = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_ENTRIES)] = 10_000,
    output_format: Annotated[Literal["json", "csv"], Query(alias="format")] = "json",
) -> Response:
    """The imported vocabulary, or else the model's. CSV has all of it."""
    await stack.statistics.call(GetModel(name))
    directory = await directory_of(stack, name)
    entries, end = list(directory.entries) if directory else [], cursor + limit
    if output_format == "json":
        return reply(Page(entries[cursor:end], str(end) if end < len(entries) else None, total=len(entries)))
    table = await asyncio.to_thread("".join, vocabulary_csv(entries))
    return Response(table, 200, {"Content-Disposition": 'attachment; filename="vocabulary.csv"'}, "text/csv")


@router.delete("/vocabulary", status_code=204)
async def remove_vocabulary(stack: StackParameter, name: CorpusPath) -> None:
    """Remove the imported vocabulary. That of the model, if any, applies again."""
    await stack.statistics.call(SetVocabulary(name, []))


@router.put("/model", responses=answers(CorpusModel), openapi_extra=_TAKES_FILES)
async def upload_model(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Replace the corpus's model with files of a model folder, for documents from now on. The stack's has the rest."""
    body = await receive_body(request, MAX_MODEL_BYTES, UNKNOWN_EXPANSION)
    async with body.form() as form:
        files = await body.run(lambda: _by_part(files_of(form)))
    await body.run(lambda: check_model(files, stack.analyzer))
    return reply(await stack.statistics.call(SetModel(name, files)))


@router.get("/model", responses=answers(CorpusModel))
async def get_model(stack: StackParameter, name: CorpusPath) -> Response:
    return reply(await stack.statistics.call(GetModel(name)))


@router.delete("/model", status_code=204)
async def remove_model(stack: StackParameter, name: CorpusPath) -> None:
    await stack.statistics.call(SetModel(name, {}))


def _by_part(files: Iterable[tuple[IO[bytes], str]]) -> dict[str, bytes]:
    parts: dict[str, bytes] = {}
    known = ", ".join(f"{part}.npz" for part in OWN_PARTS)
    for file, file_name in files:
        part = PurePath(file_name).name.removesuffix(".npz")
        if part in ("tagger", "body"):
            raise InputError(f"{part}.npz: a {part} serves the whole stack, through MUSTALAH_MODEL, and not one corpus")
        if part not in OWN_PARTS or part in parts:
            raise InputError(f"{file_name[:100]}: a corpus's model has at most one each of {known}")
        parts[part] = file.read()
    if "keyphrases" in parts and "background" not in parts:
        raise InputError("keyphrases.npz needs the background.npz that it was trained with, from the same folder")
    if not parts:
        raise InputError(f"the body must be a form ({FORM}) with some of the files {known}")
    return parts
