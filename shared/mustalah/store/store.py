"""Everything that lasts: documents, results, counts, job outcomes and small records, in one DuckDB file."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec import Raw

from mustalah.columns import Hashes, Ints
from mustalah.errors import NotFoundError
from mustalah.store import rollups
from mustalah.store.bodies import identity, unpack_document
from mustalah.store.cache import Answer, AnswerCache
from mustalah.store.commits import Added, Commit, Corpus, StoredDocument, StoredFailure, StoreError
from mustalah.store.counts import document_frequencies
from mustalah.store.database import Database, Transaction, among, check_store
from mustalah.store.jobs import Jobs, read_results
from mustalah.store.outbox import Outbox
from mustalah.store.records import Records
from mustalah.store.selection import Selection
from mustalah.store.times import from_micros, to_micros
from mustalah.store.view import View
from mustalah.store.writing import CorpusState, Writer
from mustalah.text.documents import Document

__all__ = ["Store", "StoreError", "check_store"]


class Store:
    """Safe to share between threads: writes take turns, and reads never wait for them.

    With `patience`, a repeated query may ignore that many seconds of documents from jobs that are still running.
    """

    def __init__(self, path: Path, *, patience: float = 0.0, memory: str = "1200MB") -> None:
        self._database = Database(path, memory)
        self._cache = AnswerCache(patience)
        self._merging = threading.Lock()
        self.jobs, self.records, self.outbox = Jobs(self._database), Records(self._database), Outbox(self._database)
        self.on_commit: list[Callable[[Transaction, list[Added]], None]] = []
        # Called with a corpus's name once it is deleted.
        self.on_delete: list[Callable[[str], object]] = []
        with self._database.read() as reader:
            self._corpora = {row[1]: CorpusState(*row) for row in reader.rows(_CORPORA)}
            self._last_number, self._last_version = reader.rows(_COUNTERS)[0]
        # A reader can see that a job is done a moment before `_corpora` shows it.
        self._committing = self._corpora

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._merging:
            self._database.close()

    def backup(self, path: Path) -> None:
        self._database.backup(path)

    # Changes.

    def commit(self, commits: Sequence[Commit]) -> list[Added]:
        """Store batches in one transaction. A replay changes nothing."""
        with self._write() as writer:
            added = writer.add(commits)
            for hook in self.on_commit:
                hook(writer.sql, added)
        return added

    def create_corpus(self, name: str) -> None:
        with self._write() as writer:
            corpus = writer.corpus(name)
            corpus.present = True
            writer.save(corpus)

    def delete_document(self, corpus: str, id: str, version: int) -> bool:
        """Delete every version up to this one, also those still on their way. Returns whether one was stored."""
        with self._write(version) as writer:
            state, number = writer.corpus(corpus), identity(id)
            writer.sql.rows(f"INSERT INTO tombstones VALUES ({state.number}, {number}, {version:d})")
            older = f"identity = {number} AND version <= {version:d}"
            return writer.remove(state, older) + writer.forget_failures(state, older) > 0

    def delete_corpus(self, name: str, version: int) -> bool:
        """Delete its records, and its documents up to this version. Returns whether it existed."""
        with self._write(version) as writer:
            corpus = writer.corpus(name)
            existed, older = corpus.present, f"version <= {version:d}"
            if version <= corpus.deleted:
                return False
            writer.remove(corpus, older)
            writer.forget_failures(corpus, older)
            writer.sql.rows(f"DELETE FROM tombstones WHERE corpus = {corpus.number} AND {older}")
            writer.sql.rows("DELETE FROM records WHERE corpus = $name", name=name)
            corpus.present, corpus.deleted = corpus.documents > 0, version
            writer.save(corpus)
        for hook in self.on_delete:
            hook(name)
        return existed

    def drop_older_than(self, moment: datetime) -> int:
        """Drop the documents and failures that arrived before that time. Returns how many documents."""
        older, dropped = f"arrived < {to_micros(moment)}", 0
        with self._database.read() as reader:
            names = reader.rows(f"""SELECT name FROM corpora WHERE corpus IN (
                SELECT corpus FROM documents WHERE {older} UNION SELECT corpus FROM failures WHERE {older})""")
        for (name,) in names:
            with self._write() as writer:
                corpus = writer.corpus(name)
                dropped += writer.remove(corpus, older)
                writer.forget_failures(corpus, older)
        return dropped

    def begin_reindex(self, corpus: str, fingerprint: str) -> None:
        """Drop a corpus's counts. Each document is stale until it is committed again, with the version that it has."""
        self._state(corpus)
        with self._write() as writer:
            state = writer.corpus(corpus)
            writer.drop_counts(state)
            writer.sql.rows(f"UPDATE documents SET stale = true WHERE corpus = {state.number}")
            state.fingerprint = fingerprint
            writer.save(state)

    def maintain(self) -> None:
        """Merge the rollups that are due. It keeps queries quick, and changes no answer."""
        for state in list(self._corpora.values()):
            if state.unrolled >= max(rollups.LEAST_WORDS, rollups.LEAST_SHARE * state.words):
                self.roll_up(state.name)

    def roll_up(self, corpus: str) -> None:
        with self._merging:
            before = self._corpora[corpus]
            with self._database.read() as reader:
                merge = rollups.Merge(_view(reader, before, Selection()))
            with self._write() as writer:
                if (state := writer.corpora[corpus]).epoch == before.epoch:
                    merge.write(writer.sql)
                    state.unrolled = max(0, state.unrolled - before.unrolled)

    # Questions.

    def corpora(self) -> list[Corpus]:
        return [_describe(state) for _, state in sorted(self._corpora.items()) if state.present]

    def corpus(self, name: str) -> Corpus:
        return _describe(self._state(name))

    def highest_version(self) -> int:
        return int(self._last_version)

    def last_event(self) -> int:
        return int(self._last_number)

    @contextmanager
    def view(self, corpus: str, selection: Selection | None = None) -> Iterator[View]:
        state = self._state(corpus)
        with self._database.read() as reader:
            yield _view(reader, state, selection or Selection())

    def cached(self, corpus: str, question: Hashable, compute: Callable[[], Answer]) -> Answer:
        revision = self.revision(corpus)
        return self._cache.get((corpus, question), revision, self._committing[corpus].promised, compute)

    def revision(self, corpus: str) -> int:
        """A number that rises with every change to a corpus, while the store is open."""
        return self._state(corpus).revision

    def document(self, corpus: str, id: str) -> StoredDocument:
        with self.view(corpus) as view:
            found = stored_documents(view, f"{view.documents} WHERE identity = {identity(id)}")
        if not found:
            raise NotFoundError(f"corpus {corpus!r} has no document {id!r}")
        return found[0]

    def events(self, corpus: str, after: int, limit: int) -> list[tuple[int, bytes]]:
        """The results committed since event `after`, as JSON. Those of replaced and deleted documents are gone."""
        if (state := self._corpora.get(corpus)) is None:
            return []
        with self._database.read() as reader:
            sql = f"""SELECT doc, event FROM documents WHERE corpus = {state.number} AND event > $after
                ORDER BY event LIMIT $limit"""
            events = dict(reader.rows(sql, after=after, limit=limit))
            results = read_results(reader, events) if events else {}
        return [(event, results[doc]) for doc, event in events.items()]

    def failures(self, corpus: str | None = None, after: int = 0, limit: int = 100) -> list[StoredFailure]:
        """The documents that failed and have not been stored since, in order of `number`."""
        with self._database.read() as reader:
            sql = """SELECT number, name, body, error, version, arrived FROM failures JOIN corpora USING (corpus)
                WHERE number > $after AND name = coalesce($corpus, name) ORDER BY number LIMIT $limit"""
            found = reader.rows(sql, corpus=corpus, after=after, limit=limit)
        return [
            StoredFailure(number, name, unpack_document(body), error, version, from_micros(arrived))
            for number, name, body, error, version, arrived in found
        ]

    def stale_documents(self, corpus: str, after_version: int, limit: int) -> list[tuple[Document, int]]:
        with self.view(corpus) as view:
            rows = f"{view.documents} WHERE stale AND version > {after_version:d} ORDER BY version LIMIT {limit:d}"
            return [(stored.document, stored.version) for stored in stored_documents(view, rows)]

    def stale_count(self, corpus: str) -> int:
        with self.view(corpus) as view:
            return int(view.rows(f"SELECT count(*) FROM {view.documents} WHERE stale")[0][0])

    def frequencies(self, corpus: str, min_count: int = 2, limit: int = 200_000) -> tuple[int, Hashes, Ints]:
        """The number of documents, the commonest keys in order, and how many documents have each."""
        with self.view(corpus) as view:
            found = document_frequencies(view, min_count, limit)
            keys = found["key"].view(np.uint64)
            order = keys.argsort()
            return view.size[0], keys[order], found["documents"][order]

    def _state(self, name: str) -> CorpusState:
        state = self._corpora.get(name)
        if state is None or not state.present:
            names = ", ".join(corpus.name for corpus in self.corpora())
            raise NotFoundError(
                f"no corpus is named {name!r}; " + (f"there are: {names}" if names else "there are none yet")
            )
        return state

    @contextmanager
    def _write(self, version: int = 0) -> Iterator[Writer]:
        with self._database.lock:
            corpora = {name: copy(state) for name, state in self._corpora.items()}
            try:
                with self._database.write() as transaction:
                    writer = Writer(transaction, corpora, self._last_number, max(self._last_version, version))
                    yield writer
                    self._committing = corpora
                self._corpora, self._last_number, self._last_version = corpora, writer.last_number, writer.last_version
            finally:
                self._committing = self._corpora


def stored_documents(view: View, rows: str, **arguments: Any) -> list[StoredDocument]:
    """The documents that some SQL picks from the documents table, in its order."""
    found = view.rows(f"SELECT doc, topic, time, version FROM {rows}", **arguments)
    docs = [row[0] for row in found]
    bodies = dict(view.rows(f"SELECT doc, body FROM bodies WHERE doc IN {among(docs)}"))
    results = read_results(view.transaction, docs)
    return [
        StoredDocument(unpack_document(bodies[doc]), Raw(results[doc]), topic, from_micros(time), version)
        for doc, topic, time, version in found
    ]


def _describe(state: CorpusState) -> Corpus:
    return Corpus(state.name, state.documents, state.words, state.fingerprint)


def _view(reader: Transaction, state: CorpusState, selection: Selection) -> View:
    row = reader.rows(f"SELECT fingerprint, watermark, ceiling FROM corpora WHERE corpus = {state.number}")[0]
    return View(reader, state.number, row[0], row[1], row[2], selection)


_CORPORA = """
    SELECT corpus, name, present, fingerprint, deleted, count(doc), coalesce(sum(words), 0),
        coalesce(sum(words) FILTER (doc > watermark AND NOT stale), 0)
    FROM corpora LEFT JOIN documents USING (corpus) GROUP BY corpus, name, present, fingerprint, deleted"""
_COUNTERS = """
    SELECT max(last_number), max(last_version) FROM (
        SELECT last_number, last_version FROM meta
        UNION ALL SELECT max(doc), max(version) FROM documents UNION ALL SELECT max(number), max(version) FROM failures
    )"""
