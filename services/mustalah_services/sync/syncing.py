"""Copying a corpus's changes to an index, a page at a time.

The stack keeps the position, and moves it only when it hears that a page is in the index. So after the death of
either side a page may be sent twice, which changes nothing, and is never skipped.
"""

import logging
import time
from dataclasses import dataclass

from mustalah.archive import SyncCursor, SyncRequest
from mustalah.tagging.protocol import Tagger
from mustalah_services.client import Client
from mustalah_services.sync.connection import IndexUnavailableError
from mustalah_services.sync.documents import bulk_actions
from mustalah_services.sync.index import SearchIndex

POLL_SECONDS, _LONGEST_PAUSE_SECONDS = 1.0, 15.0
_log = logging.getLogger("mustalah.sync")


@dataclass
class IndexSync:
    """One run. It waits for the index through an outage of `patience` seconds. With `again`, it sends everything."""

    client: Client
    index: SearchIndex
    tagger: Tagger
    patience: float = 120
    again: bool = False
    sent: int = 0
    deleted: int = 0
    merged: int = 0
    missed: int = 0
    _done: SyncCursor | None = None

    def catch_up(self) -> None:
        """Copy changes until none is left."""
        healthy, pause = time.monotonic(), 0.0
        while True:
            try:
                if not self.copy_page():
                    return
                healthy, pause = time.monotonic(), 0
            except IndexUnavailableError as error:
                if not self.index.connection.has_answered or time.monotonic() - healthy > self.patience:
                    raise
                if not pause:
                    _log.warning("%s; waiting for it", error)
                time.sleep(pause := min(2 * pause + 0.25, _LONGEST_PAUSE_SECONDS))

    def follow(self) -> None:
        while True:
            self.catch_up()
            time.sleep(POLL_SECONDS)

    def copy_page(self) -> bool:
        """Returns whether there was a page."""
        index, corpus = self.index, self.index.corpus
        while (target := index.unique_id()) is None:
            self.client.syncs(corpus)  # A misspelt corpus leaves no index behind.
            index.create()
        page = self.client.changes(corpus, SyncRequest(index.url, target, self._done, self.again))
        self.again = False
        if page.restored:
            _log.warning("the stack was restored from a backup, so everything is sent again. Documents that came after"
                " the backup stay in the index")  # fmt: skip
        self.deleted += index.delete(page.deletions)
        index.merge_stories(page.merges)
        index.put(bulk_actions(page.documents, self.tagger))
        if page.missed:
            _log.warning(f"{page.missed:,} documents expired while this sync was stopped, and are not in the index")
        self.sent, self.merged = self.sent + len(page.documents), self.merged + len(page.merges)
        self.missed, self._done = self.missed + page.missed, page.cursor
        return not page.is_empty or bool(page.missed)
