"""The client's methods for exporting a corpus, and for keeping an index in step with it."""

import gzip
from collections.abc import Iterator
from tempfile import TemporaryFile

from mustalah.archive import Sync, SyncPage, SyncRequest
from mustalah.corpus.questions import ExportQuestion, Question, parameters_of
from mustalah_services.client.connection import Connection, corpus_path


class ArchiveMethods(Connection):
    def export_documents(self, corpus: str, question: Question[None] | None = None) -> Iterator[bytes]:
        """The documents of one moment with their results, as lines of JSON. None comes until all have arrived."""
        params = {one.http_name: getattr(question, one.name) for one in parameters_of(ExportQuestion) if question}
        with TemporaryFile() as file:
            with self._download(corpus_path(corpus, "export"), "export", **params) as chunks:
                file.writelines(chunks)
            file.seek(0)
            with gzip.open(file, "rb") as lines:
                yield from lines

    def changes(self, corpus: str, request: SyncRequest) -> SyncPage:
        return self._send("POST", corpus_path(corpus, "syncs"), SyncPage, request)

    def syncs(self, corpus: str) -> list[Sync]:
        return list(self.pages(corpus_path(corpus, "syncs"), Sync))

    def remove_sync(self, corpus: str, name: str) -> None:
        self.request("DELETE", corpus_path(corpus, "syncs"), params={"sync": name})
