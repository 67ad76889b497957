"""What is handed to the store, and what it hands back."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from mustalah.columns import Array, Bytes, Ints
from mustalah.errors import ConflictError, MustalahError
from mustalah.text.documents import Document

# The tables of occurrences: of several words, of one word, and the first of each keyphrase of a document.
Kind = Literal["phrases", "words", "keyphrases"]
KINDS: tuple[Kind, ...] = ("phrases", "words", "keyphrases")


class StoreError(MustalahError):
    """A store that can't be opened: it is in use, damaged or of a newer format."""


class FingerprintError(ConflictError):
    """Documents were analysed otherwise than the corpus that they are for, so their keys would not match."""

    corpus = ""


class Occurrences(Struct):
    """A row for each occurrence, in order of document."""

    counts: Ints  # Per document: how many rows it has.
    keys: Array  # Signed, as are all the hashes in the store.
    spots: Ints
    marks: Ints
    edges: Bytes  # Only phrases have any.


class Prepared(Struct):
    """A batch as the store keeps it. All but `occurrences` have a row for each document."""

    identities: Array
    published: Array  # Microseconds, or UNDATED.
    topics: list[str]
    labelled: Array  # Whether the topic was given, not predicted.
    sources: list[str]
    words: Array
    signatures: Array  # Reprints of one article agree in at least one of these columns.
    bodies: list[bytes]
    analyses: list[bytes]
    results: list[bytes]
    occurrences: dict[Kind, Occurrences]

    def __len__(self) -> int:
        return len(self.bodies)


class Slot(Struct, gc=False):
    """A document's place in its job, and its version. With no job, no outcome is kept."""

    job: str
    position: int
    version: int


class Job(Struct, gc=False):
    id: str
    total: int
    digest: str = ""
    corpus: str = ""
    succeeded: int = 0
    failed: int = 0


class Failed(Struct):
    """With `keep`, the document is kept for a retry. Otherwise it is only its job's outcome."""

    document: Document
    error: str
    slot: Slot
    keep: bool = True


class Commit(Struct):
    """One batch for one corpus. `slots[i]` belongs to document `i` of `prepared`."""

    corpus: str
    fingerprint: str
    arrived: datetime
    jobs: list[Job] = []
    slots: list[Slot] = []
    prepared: Prepared | None = None
    failures: list[Failed] = []


class Added(Struct):
    """A document that a commit added or replaced: number `index` of `commit.prepared`."""

    corpus: str
    event: int
    commit: Commit
    index: int


class Corpus(Struct):
    name: str
    documents: int
    words: int
    fingerprint: str


class StoredDocument(Struct):
    """`topic` is the one that it is filed under, and `time` is when it was published, or else when it arrived."""

    document: Document
    result: Raw
    topic: str
    time: datetime
    version: int

    def to_json(self) -> bytes:
        """As a `DocumentWithResult`."""
        given = {name: getattr(self.document, name) for name in ("id", "title", "text", "published", "source", "url")}
        return msgspec.json.encode({**given, "topic": self.topic, "time": self.time, "result": self.result})


class StoredFailure(Struct):
    number: int
    corpus: str
    document: Document
    error: str
    version: int
    time: datetime
