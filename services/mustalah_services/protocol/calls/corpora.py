"""Calls about corpora, their documents and their events."""

from typing import Literal

from msgspec import Struct

from mustalah_services.protocol.calls import Call, ChangeCall, QuickCall
from mustalah_services.protocol.calls.watchlists import Search

SnapshotRule = Literal["latest", "none"]
SnapshotChoice = int | SnapshotRule


class CorpusSummary(Struct):
    """`stale` documents are left out of answers until a reindex has reached them."""

    name: str
    documents: int
    words: int
    fingerprint: str
    stale: int = 0


class ListCorpora(QuickCall[list[CorpusSummary]]):
    pass


class GetCorpus(QuickCall[CorpusSummary]):
    corpus: str


class DeleteCorpus(ChangeCall[None]):
    corpus: str


class CorpusSettings(Struct):
    """`snapshots` lists the frequency snapshots that `snapshot` can pin."""

    snapshot: SnapshotChoice = "latest"
    keep: list[str] = []
    never: list[str] = []
    snapshots: list[int] = []


class GetSettings(QuickCall[CorpusSettings]):
    corpus: str


class ChangeSettings(ChangeCall[CorpusSettings]):
    """Change what isn't None, creating the corpus if need be."""

    corpus: str
    snapshot: SnapshotChoice | None
    keep: list[str] | None
    never: list[str] | None


class GetDocument(QuickCall[bytes]):
    """The document with its result, as JSON."""

    corpus: str
    id: str


class DeleteDocument(ChangeCall[None]):
    corpus: str
    id: str


class DeleteAdded(ChangeCall[int]):
    """Delete what a job added and nothing has replaced since. The reply is their number."""

    corpus: str
    job: str


class Events(Struct):
    """Numbered results as JSON, and the number to continue after."""

    items: list[tuple[int, bytes]]
    last: int
    has_more: bool


class ReadEvents(Call[Events]):
    """The events after a number, or just the latest number."""

    pool = "stream"
    corpus: str
    after: int | None
    limit: int
    search: Search


class Reindexing(Struct):
    running: bool
    documents: int
    stale: int
    fingerprint: str


class StartReindex(ChangeCall[Reindexing]):
    corpus: str


class GetReindex(QuickCall[Reindexing]):
    corpus: str


class BackUp(Call[None]):
    """Answered with a copy of the store."""
