"""What is handed to the store, and what it hands back."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from mustalah.columns import Array, Bytes, Ints
from mustalah.errors import ConflictError, MustalahError
from mustalah.stories.index import StoryInput
from mustalah.tagging.protocol import Segments
from mustalah.text.documents import Document

# The tables of occurrences: of several words, of one word, and the first of each keyphrase of a document.
Kind = Literal["phrases", "words", "keyphrases"]
KINDS: tuple[Kind, ...] = ("phrases", "words", "keyphrases")
COUNT_TABLES = (*KINDS, "segments", "entities")

# What a job does with a document whose id another article has, and what became of a document.
OnConflict = Literal["replace", "fail"]
Effect = Literal["added", "replaced", "unchanged", "failed"]


class StoreError(MustalahError):
    """A store that can't be opened: it is in use, damaged or of a newer format."""


class DamagedStoreError(StoreError): ...


class FingerprintError(ConflictError):
    """Documents were analysed otherwise than the corpus that they are for, so their keys would not match."""


class Occurrences(Struct):
    """A row for each occurrence, in order of document."""

    counts: Ints  # Per document: how many rows it has.
    keys: Array  # Signed, as are all the hashes in the store.
    spots: Ints
    marks: Ints
    edges: Bytes  # Only phrases have any.


class Postings(Struct):
    """Rows of the word index, in order of document and position. See `postings.py`."""

    rows: Ints  # Which of some documents.
    keys: Array
    spots: Ints


class Prepared(Struct):
    """A batch as the store keeps it. The lists and arrays have a row for each document."""

    ids: list[str]
    identities: Array
    aliases: Array
    published: Array  # Microseconds, or UNDATED.
    topics: list[str]
    labelled: Array  # Whether the topic was given, not predicted.
    sources: list[str]
    words: Array
    stories: StoryInput
    bodies: list[bytes]
    analyses: list[bytes]
    results: list[bytes]
    occurrences: dict[Kind, Occurrences]
    segments: Segments | None
    entities: dict[str, Array] | None
    postings: Postings | None

    def __len__(self) -> int:
        return len(self.bodies)


class Slot(Struct, gc=False):
    """A document's place in its job, and its version. With no job, no outcome is kept."""

    job: str
    position: int
    version: int
    is_resent: bool = False  # It came from the store, for a reindex or a retry.


class JobRecord(Struct):
    """A job as it was accepted, with its number of outcomes of each effect so far."""

    id: str
    total: int
    digest: str = ""
    corpus: str = ""
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    failed: int = 0
    on_conflict: OnConflict = "replace"
    warnings: list[str] = []

    @property
    def succeeded(self) -> int:
        return self.added + self.replaced + self.unchanged

    @property
    def is_done(self) -> bool:
        return self.succeeded + self.failed >= self.total


class JobRow(Struct, gc=False):
    """What became of one document of a job. It has a `title` while it is stored."""

    position: int
    effect: Effect
    id: str
    title: str = ""
    error: str = ""
    code: str = ""


class Failed(Struct):
    """With `keep`, the document is kept for a retry. Otherwise it is only its job's outcome."""

    document: Document
    error: str
    slot: Slot
    keep: bool = True
    code: str = ""


class Commit(Struct):
    """One batch for one corpus. `slots[i]` belongs to document `i` of `prepared`."""

    corpus: str
    fingerprint: str
    arrived: datetime
    jobs: list[JobRecord] = []
    slots: list[Slot] = []
    prepared: Prepared | None = None
    failures: list[Failed] = []

    def every_slot(self) -> list[Slot]:
        return [*self.slots, *(failed.slot for failed in self.failures)]

    def on_conflict(self, slot: Slot) -> OnConflict:
        return next((job.on_conflict for job in self.jobs if job.id == slot.job), "replace")


class Added(Struct):
    """A document that a commit added or replaced: number `index` of `commit.prepared`, with its story's number."""

    corpus: str
    event: int
    commit: Commit
    index: int
    story: int


class Corpus(Struct):
    """`outdated` documents wait to be analysed again. The `stale` ones have no counts, so answers leave them out."""

    name: str
    documents: int
    words: int
    fingerprint: str
    stale: int = 0
    outdated: int = 0


class StoredDocument(Struct):
    """`topic` is the one that it is filed under, and `time` is when it was published, or else when it arrived."""

    document: Document
    result: Raw
    topic: str
    time: datetime
    version: int
    event: int
    arrived: datetime
    story: str | None

    def to_json(self, **more: object) -> bytes:
        """As a `DocumentWithResult`, with `more` of its fields."""
        names = "id", "title", "text", "published", "source", "url", "metadata"
        given = {name: getattr(self.document, name) for name in names}
        filed = {"topic": self.topic, "time": self.time, "result": self.result, "story": self.story}
        return msgspec.json.encode({**given, **filed, **more})

    def to_export(self) -> Raw:
        """As a line of an export: its result's fields, and its own. The labels that it came with are `given_`."""
        document = self.document
        own = {name: getattr(document, name) for name in ("title", "text", "published", "source", "url", "metadata")}
        given = {"given_topic": document.topic, "given_keyphrases": document.keyphrases}
        rest = msgspec.json.encode({"topic": self.topic or None, "story": self.story, "time": self.time} | own | given)
        return Raw(b"%b,%b" % (bytes(self.result)[:-1], rest[1:]))


class StoredFailure(Struct):
    number: int
    corpus: str
    document: Document
    error: str
    version: int
    time: datetime
