"""What each sync has yet to copy from a corpus to its index.

Ingestion logs nothing for it. Every stored version of a document has a new number, and merges and deletions are
numbered in the same series, so one `position` says how far a sync has come.
"""

import threading
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta

import numpy as np

from mustalah.archive import Deletion, IndexedDocument, Sync, SyncCursor, SyncPage, SyncRequest
from mustalah.errors import ConflictError, CorpusNotFoundError, NotFoundError
from mustalah.store.bodies import identity
from mustalah.store.database import Database, Transaction
from mustalah.store.forms import FormCache
from mustalah.store.listing import stored_documents
from mustalah.store.selection import Selection
from mustalah.store.stories import story_id
from mustalah.store.times import from_micros, to_micros
from mustalah.store.view import View

# A sync that has been silent for this much longer than the retention no longer holds documents back.
HOLD = timedelta(days=30)
PAGE_CHANGES, PAGE_WORDS = 2_000, 200_000
_SEEN_MICROS = 3600 * 10**6


class SyncNotFoundError(NotFoundError): ...


class SyncTakenOverError(ConflictError):
    """A later run of the same sync has started."""


@dataclass
class _SyncRow:
    """`round` is when it last began from nothing, and `run` when its latest process started."""

    name: str
    target: str
    event_offset: int  # A restore changes the store's.
    round: int
    run: int
    position: int = 0
    seen: int = 0
    missed: int = 0
    reported: int = 0

    def is_moved_by(self, done: SyncCursor, now: int) -> bool:
        """Whether a page is the next one. An idle sync is noted only now and then, to spare the disk."""
        is_news = done.end > done.start or done.missed > self.reported or now - self.seen > _SEEN_MICROS
        return is_news and done.round == self.round and done.start == self.position <= done.end


class Syncs:
    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()

    def read(self, corpus: str, request: SyncRequest) -> SyncPage:
        """Record that the page before is in the index, and give the next. Repeating a request changes nothing."""
        with self._lock:
            number, row, is_restored = self._advance(corpus, request)
        with self._database.read() as sql:
            own = f"corpus = {number} AND doc > {row.position}"
            first = sql.columns(f"SELECT doc, words FROM ({_changes(own)}) ORDER BY doc LIMIT {PAGE_CHANGES}")
            fitting = first["doc"][np.cumsum(first["words"]) - first["words"] < PAGE_WORDS]
            end = int(fitting.max(initial=row.position))
            own += f" AND doc <= {end}"
            view = View(sql, number, "", 0, 0, Selection(), FormCache())
            documents = [
                IndexedDocument(identity(stored.document.id), stored.version, stored.to_export())
                for stored in stored_documents(view, f"documents WHERE {own} ORDER BY doc")
            ]
            deletions = [Deletion(*one) for one in sql.rows(f"SELECT identity, version FROM deletions WHERE {own}")]
            merges = sql.rows(f"SELECT story, target FROM merges WHERE {own}")
        cursor = SyncCursor(row.round, row.run, row.position, end, row.missed)
        stories = {str(story_id(old)): str(story_id(living)) for old, living in merges}
        return SyncPage(cursor, documents, deletions, stories, row.missed - row.reported, is_restored)

    def of(self, corpus: str) -> list[Sync]:
        """A corpus's syncs, which outlast it."""
        with self._database.read() as sql:
            number = _corpus_number(sql, corpus)
            listed = []
            for row in _rows(sql, number):
                own = f"corpus = {number} AND doc > {row.position}"
                waiting = sql.value(f"SELECT count(*) FROM ({_changes(own)})")
                listed.append(Sync(row.name, waiting, from_micros(row.seen), row.missed))
        return listed

    def remove(self, corpus: str, name: str) -> None:
        with self._lock, self._database.write() as sql:
            if not sql.value(
                f"DELETE FROM syncs WHERE corpus = {_corpus_number(sql, corpus)} AND name = $name", name=name
            ):
                raise SyncNotFoundError(f"the corpus {corpus!r} has no sync {name[:200]!r}: see `mustalah sync list`")

    def _advance(self, corpus: str, request: SyncRequest) -> tuple[int, _SyncRow, bool]:
        now, after = to_micros(datetime.now(UTC)), request.after
        with self._database.read() as sql:
            number, offset = _corpus_number(sql, corpus), sql.value("SELECT event_offset FROM meta")
            known = _rows(sql, number)
        old = next((one for one in known if one.target == request.target), None)
        run = after.run if after else max([now, *(one.run + 1 for one in known)])
        is_restored, is_late = bool(old and old.event_offset != offset), bool(old and old.run > run)
        if old and (is_late or not (is_restored or request.again)):
            row = replace(old, name=request.name, run=max(run, old.run))
        else:
            row = _SyncRow(request.name, request.target, offset, now, run, seen=now)
            row.missed, row.reported = (old.missed, old.reported) if old else (0, 0)
        if after and is_late:
            # What it has just written may lie over later versions from the other run, which must send them again.
            row.position, row.round = min(row.position, after.start), now
        elif after and row.is_moved_by(after, now):
            row.position, row.seen, row.reported = after.end, now, min(after.missed, row.missed)
        if row != old:
            with self._database.write() as sql:
                _save(sql, number, row)
        if is_late:
            raise SyncTakenOverError(f"another `mustalah sync` has taken over {request.name}")
        return number, row, is_restored


def hold_for_syncs(sql: Transaction, corpus: int, moment: datetime, older: str) -> str:
    """The condition on the documents that stay, while the others that are `older` than that moment expire.

    Those of the others that a long silent sync has not read are counted as missed.
    """
    own, silent = f"corpus = {corpus}", f"seen < {to_micros(moment - HOLD)}"
    [(position, any_silent)] = sql.rows(
        f"SELECT min(position) FILTER (NOT {silent}), bool_or({silent}) FROM syncs WHERE {own}"
    )
    held = "false" if position is None else f"doc > {position}"
    if any_silent:
        unread = f"FROM documents WHERE {own} AND {older} AND NOT {held} AND doc > syncs.position"
        sql.rows(f"UPDATE syncs SET missed = missed + (SELECT count(*) {unread}) WHERE {own} AND {silent}")
    return held


def _changes(condition: str) -> str:
    tables = {"documents": "words", "deletions": "0", "merges": "0"}
    return " UNION ALL ".join(
        f"SELECT doc, {words} AS words FROM {one} WHERE {condition}" for one, words in tables.items()
    )


def _corpus_number(sql: Transaction, name: str) -> int:
    known = "present OR corpus IN (SELECT corpus FROM syncs)"
    if not (found := sql.rows(f"SELECT corpus FROM corpora WHERE name = $name AND ({known})", name=name)):
        raise CorpusNotFoundError(f"no corpus is named {name!r}")
    return int(found[0][0])


def _rows(sql: Transaction, corpus: int) -> list[_SyncRow]:
    return [
        _SyncRow(*one) for one in sql.rows(f"SELECT * EXCLUDE corpus FROM syncs WHERE corpus = {corpus} ORDER BY 1")
    ]


def _save(sql: Transaction, corpus: int, row: _SyncRow) -> None:
    """An index that was made anew under the same name takes the old one's place."""
    own, values = f"corpus = {corpus}", asdict(row)
    # Documents may have expired since the row was read.
    values["missed"] = sql.value(
        f"SELECT coalesce(max(missed), 0) FROM syncs WHERE {own} AND target = $target", **values
    )
    sql.rows(f"DELETE FROM syncs WHERE {own} AND (name = $name OR target = $target)", **values)
    sql.rows(f"INSERT INTO syncs VALUES ({corpus}, {', '.join(f'${name}' for name in values)})", **values)
