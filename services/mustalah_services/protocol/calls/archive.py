"""Calls for exporting a corpus, and for keeping an index in step with it."""

from mustalah.archive import Sync, SyncRequest
from mustalah.corpus.questions import ExportQuestion
from mustalah_services.protocol.calls import Call, ChangeCall


class ExportCorpus(Call[None]):
    """Answered with a file of JSON Lines, compressed with gzip."""

    corpus: str
    question: ExportQuestion


class ReadChanges(Call[bytes]):
    """A `SyncPage`, as JSON."""

    corpus: str
    request: SyncRequest


class ListSyncs(Call[list[Sync]]):
    corpus: str


class RemoveSync(ChangeCall[None]):
    corpus: str
    name: str
