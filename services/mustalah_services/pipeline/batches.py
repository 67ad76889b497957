"""Jobs, and the batches that they are cut into."""

import secrets
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from mustalah.columns import pack
from mustalah.results import Failure
from mustalah.store.commits import JobRecord, OnConflict
from mustalah.text.documents import BATCH_CHARACTERS, BATCH_DOCUMENTS, Document, batches

STAGES = TAGGING, CANDIDATES, CLASSIFICATION, STATISTICS = ("tagging", "candidates", "classification", "statistics")

# A job that fits one batch travels in the small lane, which every worker serves first.
Lane = Literal["small", "bulk"]

# What Redis spends on a document beyond its text, so that a flood of empty ones also meets the backlog limit.
_DOCUMENT_OVERHEAD = 200


class Submission(Struct):
    """A job with its documents. `versions` are given only when stored documents are sent round again."""

    id: str
    corpus: str
    items: Sequence[Document | Failure]
    digest: str = ""
    versions: Sequence[int] | None = None
    on_conflict: OnConflict = "replace"
    warnings: list[str] = []

    @property
    def job(self) -> JobRecord:
        return JobRecord(
            self.id, len(self.items), self.digest, self.corpus, on_conflict=self.on_conflict, warnings=self.warnings
        )

    @property
    def lane(self) -> Lane:
        fits = len(self.items) <= BATCH_DOCUMENTS and sum(map(_characters, self.items)) <= BATCH_CHARACTERS
        return "small" if fits else "bulk"


class Place(Struct, array_like=True, gc=False):
    """Where a document's outcome belongs. Without a version, it takes the one that the ledger gives it."""

    job: str
    position: int
    version: int = 0
    error: str = ""
    code: str = ""


class Manifest(Struct):
    """What the ledger knows of a batch's documents. Either all of its places have an error or none has."""

    corpus: str
    jobs: list[JobRecord]
    places: list[Place]
    characters: int
    unreadable: bool = False

    @property
    def failed(self) -> bool:
        return bool(self.places[0].error)

    @property
    def job_ids(self) -> list[str]:
        return [job.id for job in self.jobs]


class Batch(NamedTuple):
    """A batch on its way into the ledger."""

    id: str
    manifest: Manifest
    documents: bytes

    @classmethod
    def of(
        cls,
        corpus: str,
        jobs: Sequence[JobRecord],
        places: list[Place],
        documents: list[Document],
        unreadable: bool = False,
    ) -> "Batch":
        named = {place.job for place in places}
        characters = sum(document.characters for document in documents)
        manifest = Manifest(corpus, [job for job in jobs if job.id in named], places, characters, unreadable)
        return cls(secrets.token_hex(10), manifest, pack(documents))

    @property
    def size(self) -> int:
        return len(self.documents) + _DOCUMENT_OVERHEAD * len(self.manifest.places)


def new_job_id() -> str:
    return secrets.token_hex(16)


def cut(submissions: Sequence[Submission]) -> Iterator[Batch]:
    """The batches of jobs for one corpus: large jobs are cut and small ones merged."""
    corpus, jobs = submissions[0].corpus, [submission.job for submission in submissions]
    places: dict[bool, list[Place]] = {False: [], True: []}
    documents: dict[bool, list[Document]] = {False: [], True: []}
    for submission in submissions:
        for position, item in enumerate(submission.items):
            place = Place(submission.id, position, submission.versions[position] if submission.versions else 0)
            if isinstance(item, Failure):
                place.error, place.code, item = item.error, item.code, Document("", id=item.id)
            places[bool(place.error)].append(place)
            documents[bool(place.error)].append(item)
    for unreadable in (False, True):
        start = 0
        for batch in batches(documents[unreadable]):
            yield Batch.of(corpus, jobs, places[unreadable][start : start + len(batch)], batch, unreadable)
            start += len(batch)


def _characters(item: Document | Failure) -> int:
    return item.characters if isinstance(item, Document) else 0
