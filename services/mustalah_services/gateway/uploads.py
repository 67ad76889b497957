"""A job's documents, from JSON, from JSON Lines or from uploaded files."""

import asyncio
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from fastapi import Request
from starlette.datastructures import UploadFile

from mustalah.errors import InputError
from mustalah.readers import document_from_record, read_stream
from mustalah.readers.streams import repaired
from mustalah.results import Failure
from mustalah.text.documents import Document
from mustalah_services.gateway.inputs import DEFAULT_CORPUS, check_corpus_name, decode_json, read_body
from mustalah_services.protocol.problems import (
    TooLargeError,
    UnavailableError,
)
from mustalah_services.runtime.settings import Settings

Items = list[Document | Failure]

_FILE_NAMES = {
    "application/x-ndjson": "body.jsonl",
    "application/ndjson": "body.jsonl",
    "application/jsonl": "body.jsonl",
    "application/x-jsonlines": "body.jsonl",
    "text/csv": "body.csv",
}
# A smaller body is read sooner than a thread could take it over.
_INLINE_BYTES = 32_768


async def read_job(
    request: Request, corpus: str | None, text_field: str | None, settings: Settings
) -> tuple[str, Items]:
    """The corpus and the documents. One that can't be read is a failure in its place."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    named: object = None
    if media_type == "multipart/form-data":
        named, items = await _read_files(request, text_field, settings)
    elif media_type in _FILE_NAMES:
        file = io.BytesIO(await read_body(request, settings.max_body))
        stream = read_stream(file, _FILE_NAMES[media_type], text_field=text_field, max_bytes=settings.max_body)
        items = await asyncio.to_thread(_collect, stream, settings)
    elif len(body := await read_body(request, settings.max_body)) <= _INLINE_BYTES:
        named, items = _read_json(body, text_field, settings)
    else:
        named, items = await asyncio.to_thread(_read_json, body, text_field, settings)
    if corpus and named is not None and named != corpus:
        raise InputError("corpus: the body names one corpus and the query another")
    try:
        return check_corpus_name((corpus or DEFAULT_CORPUS) if named is None else named), items
    except InputError as error:
        raise InputError(f"corpus: {error}") from None


async def _read_files(request: Request, text_field: str | None, settings: Settings) -> tuple[object, Items]:
    try:
        async with request.form(max_files=10_000) as form:
            files = [value for _, value in form.multi_items() if isinstance(value, UploadFile)]
            streams = (
                read_stream(file.file, file.filename or "upload", text_field=text_field, max_bytes=settings.max_body)
                for file in files
            )
            return form.get("corpus"), await asyncio.to_thread(_collect, chain.from_iterable(streams), settings)
    except OSError as error:
        raise UnavailableError(f"the upload could not be held on disk: {error.strerror}") from None


def _read_json(body: bytearray, text_field: str | None, settings: Settings) -> tuple[object, Items]:
    job = decode_json(body)
    if not isinstance(job, dict) or not isinstance(job.get("documents"), list):
        raise InputError('documents: the body must be an object with a list, such as {"documents": [{"text": "…"}]}')
    _check_count(len(job["documents"]), settings)
    return job.get("corpus"), _collect(_documents(job["documents"], text_field), settings)


def _documents(records: list[object], text_field: str | None) -> Iterator[Document | Failure]:
    for position, record in enumerate(records):
        try:
            yield document_from_record(record, text_field=text_field)  # type: ignore[arg-type]
        except InputError as error:
            given = record.get("id") if isinstance(record, dict) else None
            name = str(given) if isinstance(given, str | int) else f"documents[{position}]"
            yield Failure(repaired(name), repaired(f"documents[{position}]: {error}"))


def _collect(stream: Iterable[Document | Failure], settings: Settings) -> Items:
    items: Items = []
    characters = 0
    for item in stream:
        items.append(item)
        _check_count(len(items), settings)
        if isinstance(item, Document):
            characters += item.characters + len(item.id) + len(item.url) + len(item.source) + len(item.topic)
            item.keyphrases = []  # Labels for training, which a job has no use for.
        if characters > settings.max_body:
            raise TooLargeError(f"the files hold more than the limit of {settings.max_body:,} characters")
    if not items:
        raise InputError("documents: the job has none")
    return items


def _check_count(documents: int, settings: Settings) -> None:
    if documents > settings.max_job_documents:
        raise TooLargeError(f"documents: a job may have {settings.max_job_documents:,}; send several jobs")
