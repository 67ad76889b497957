"""A job's documents, from JSON, from JSON Lines or from uploaded files."""

import sys
from collections.abc import Iterable
from typing import IO, Annotated, Any, NamedTuple

from fastapi import Depends, Query, Request
from msgspec.structs import astuple

from mustalah.columns import pack
from mustalah.errors import InputError
from mustalah.readers import JobBody, parse_fields, read_streams
from mustalah.readers.limits import FileTooLargeError
from mustalah.readers.log import ReadingLog
from mustalah.results import Failure
from mustalah.text.documents import Document
from mustalah_services.gateway.bodies import FORM, RequestBody, files_of, receive_body
from mustalah_services.gateway.inputs import DEFAULT_CORPUS, body_errors, check_corpus_name
from mustalah_services.protocol.problems import TooLargeError
from mustalah_services.runtime.settings import Settings

Items = list[Document | Failure]

_JSON_LINES = ("application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonlines")
_FILE_NAMES = {**dict.fromkeys(_JSON_LINES, "body.jsonl"), "text/csv": "body.csv"}
# A smaller body is read sooner than a thread could take it over.
_INLINE_BYTES = 32_768
_MEMORY_PER_BYTE = 8
_MEMORY_PER_ITEM = 600


class NoDocumentsError(InputError):
    """Files that were read, and hold nothing."""


class ReceivedJob(NamedTuple):
    """A document that can't be read is a failure in its place. Files and CSV have a `log`, but not JSON or NDJSON."""

    corpus: str
    items: Items
    warnings: list[str]
    log: ReadingLog | None


async def _reader_options(
    text_field: Annotated[str | None, Query(description="The text's column, if its name is unusual.")] = None,
    field: Annotated[list[str] | None, Query(description="Where a field is, such as `published=meta.date`.")] = None,
) -> dict[str, Any]:
    return {"text_field": text_field, "fields": parse_fields(field or [])}


ReaderOptions = Annotated[dict[str, Any], Depends(_reader_options)]


class _OverAllowanceError(Exception):
    """The documents take more memory than the request has reserved."""


async def read_job(request: Request, corpus: str | None, options: ReaderOptions, settings: Settings) -> ReceivedJob:
    """Read a job. What a body expands to shows only in reading, so one that outgrows its lane moves to the next."""
    body = await receive_body(request, settings.max_body, _MEMORY_PER_BYTE)
    while True:
        try:
            return await _JobReader(body, options, settings).read(corpus)
        except _OverAllowanceError:
            if body.in_last_lane:
                raise TooLargeError("the documents take too much memory for one job: send several jobs") from None
        await body.reserve(body.allowance + 1)


class _JobReader:
    def __init__(self, body: RequestBody, options: ReaderOptions, settings: Settings) -> None:
        self._body, self._settings = body, settings
        self._items: Items = []
        self._warnings: list[str] = []
        self._log = ReadingLog() if body.media_type in (FORM, "text/csv") else None
        self._options: dict[str, Any] = {**options, "on_warning": self._warnings.append}
        self._characters = self._memory = 0

    async def read(self, corpus: str | None) -> ReceivedJob:
        body, named = self._body, None
        if body.media_type == FORM:
            async with body.form() as form:
                await body.run(lambda: self._read_files(files_of(form)))
                named = form.get("corpus")
        elif body.media_type in _FILE_NAMES:
            await body.run(lambda: self._read_files([(body.open(), _FILE_NAMES[body.media_type])]))
        else:
            named = self._read_json() if body.size <= _INLINE_BYTES else await body.run(self._read_json)
        if not self._items:
            raise (NoDocumentsError if self._log else InputError)("documents: the job has none")
        if corpus and named is not None and named != corpus:
            raise InputError("corpus: the body names one corpus and the query another")
        try:
            corpus = check_corpus_name((corpus or DEFAULT_CORPUS) if named is None else named)
        except InputError as error:
            raise InputError(f"corpus: {error}") from None
        return ReceivedJob(corpus, self._items, self._warnings, self._log)

    def _read_files(self, files: Iterable[tuple[IO[bytes], str]]) -> None:
        body, max_body = self._body, self._settings.max_body
        room = max_body if body.in_last_lane else min(max_body, body.allowance // _MEMORY_PER_BYTE)
        try:
            self._keep(read_streams(files, max_bytes=room, log=self._log, **self._options))
        except FileTooLargeError as error:
            raise (TooLargeError(str(error)) if room == max_body else _OverAllowanceError) from None

    def _read_json(self) -> Any:
        with body_errors():
            self._keep(job := JobBody(self._body.open(), **self._options))
        return job.corpus

    def _keep(self, items: Iterable[Document | Failure]) -> None:
        """Collect items, and stop at the first that passes a limit."""
        max_documents, max_characters = self._settings.max_job_documents, self._settings.max_body
        for item in items:
            self._items.append(item)
            if isinstance(item, Document):
                item.keyphrases = []  # Labels for training, which a job has no use for.
                self._memory += len(pack(item.metadata)) * _MEMORY_PER_BYTE if item.metadata else 0
            texts = [value for value in astuple(item) if isinstance(value, str) and value]
            self._characters += sum(map(len, texts))
            self._memory += _MEMORY_PER_ITEM + sum(map(_memory_of, texts))
            if len(self._items) > max_documents:
                raise TooLargeError(f"documents: a job may have {max_documents:,}; send several jobs")
            if self._characters > max_characters:
                raise TooLargeError(f"the files hold more than the limit of {max_characters:,} characters")
            if self._memory > self._body.allowance:
                raise _OverAllowanceError


def _memory_of(text: str) -> int:
    """A string's bytes, with those of the UTF-8 that Python keeps once it is packed, and of the packed copy."""
    return sys.getsizeof(text) + 2 * len(text.encode(errors="surrogatepass"))
