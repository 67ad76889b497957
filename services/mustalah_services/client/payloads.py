"""Documents as the bodies of jobs."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from mustalah.errors import InputError
from mustalah.results import Failure
from mustalah.text.documents import Document

DocumentLike = Document | Mapping[str, Any] | str

JOB_BYTES = 4 * 2**20
JOB_DOCUMENTS = 2000


def encode(document: DocumentLike) -> bytes:
    record: object = {"text": document} if isinstance(document, str) else document
    return encode_json(dict(record) if isinstance(record, Mapping) else record)


def encode_json(record: object) -> bytes:
    try:
        return msgspec.json.encode(record, enc_hook=_plain)
    except UnicodeEncodeError:
        # Only an escape can carry a lone surrogate.
        return json.dumps(msgspec.to_builtins(record, enc_hook=_plain)).encode()


def _plain(value: object) -> object:
    """NumPy's and pandas's values."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def job_body(documents: Iterable[bytes]) -> bytes:
    return b'{"documents":[%s]}' % b",".join(documents)


def check_many(documents: object) -> None:
    if isinstance(documents, str | bytes | Mapping | Document):
        raise InputError("documents must be a list or other iterable: put a single document in a list")


def cut_into_jobs(documents: Iterable[DocumentLike | Failure]) -> Iterator[list[bytes | Failure]]:
    check_many(documents)
    job: list[bytes | Failure] = []
    size = 0
    for document in documents:
        job.append(item := document if isinstance(document, Failure) else encode(document))
        size += len(item) if isinstance(item, bytes) else 0
        if size >= JOB_BYTES or len(job) >= JOB_DOCUMENTS:
            yield job
            job, size = [], 0
    if job:
        yield job
