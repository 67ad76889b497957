"""Everything that lasts: documents, results, counts, job outcomes and small records, in one DuckDB file."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numpy as np

from mustalah.columns import Hashes, Ints
from mustalah.errors import CorpusNotFoundError, DocumentNotFoundError
from mustalah.store import hits, rollups
from mustalah.store.bodies import identity, unpack_document
from mustalah.store.change import NEVER, Change, CorpusRow, Counters
from mustalah.store.collections import Collection, Value
from mustalah.store.commits import Added, Commit, Corpus, StoredDocument, StoredFailure
from mustalah.store.counts import document_frequencies
from mustalah.store.database import Transaction
from mustalah.store.files import back_up, open_database
from mustalah.store.forms import FormCache
from mustalah.store.jobs import Jobs
from mustalah.store.listing import stored_documents
from mustalah.store.outbox import Outbox
from mustalah.store.purging import Purger
from mustalah.store.selection import Selection
from mustalah.store.stories import originals_of
from mustalah.store.story_writing import StoryWriter
from mustalah.store.syncs import Syncs
from mustalah.store.times import from_micros, to_micros
from mustalah.store.view import View
from mustalah.store.writing import DocumentWriter
from mustalah.text.letters import NORMALISER_VERSION

Derived = TypeVar("Derived")

# Other writes wait while documents expire, so many go in steps.
EXPIRED_AT_ONCE = 5_000


class Store:
    """Safe to share between threads: writes take turns, and reads never wait for them."""

    def __init__(self, path: Path, *, memory: str = "1200MB") -> None:
        self._database = open_database(path, memory)
        self._merging, self._forms = threading.Lock(), FormCache()
        self._derive = lru_cache(maxsize=128)(self._derive_now)
        self._stories = StoryWriter()
        self._timings = defaultdict[str, rollups.MergeTiming](rollups.MergeTiming)
        self._purger = Purger(self._database)
        self.jobs, self.outbox = Jobs(self._database), Outbox(self._database)
        self.syncs = Syncs(self._database)
        # Called inside a commit's transaction, with the documents that are news.
        self.on_commit: list[Callable[[Change, list[Added]], None]] = []
        # Called after every change, before the next one begins.
        self.listeners: list[Callable[[Change], None]] = []
        with self._database.read() as reader:
            self._corpora = {row[1]: CorpusRow(*row) for row in reader.rows(_CORPORA)}
            self._counters = Counters(*reader.rows(_COUNTERS)[0])
        # A reader can see that a job is done a moment before `_corpora` shows it.
        self._committing = self._corpora
        self._drop_unreadable_counts()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._merging:
            self._database.close()

    def backup(self, path: Path) -> None:
        back_up(self._database, path)

    # Changes.

    @contextmanager
    def change(self, corpus: str) -> Iterator[Change]:
        """The one way to write: lock, commit all or nothing, raise the revision, and tell the listeners.

        What the store answers inside the block is the state before it, which nothing else can change meanwhile.
        """
        with self._changes([corpus]) as (change,):
            yield change

    def commit(self, commits: Sequence[Commit]) -> list[Added]:
        """Store batches in one transaction. A replay changes nothing."""
        added = []
        with self._changes(dict.fromkeys(commit.corpus for commit in commits)) as changes:
            for change in changes:
                own = [one for one in commits if one.corpus == change.corpus.name]
                news = DocumentWriter(change, own, self._stories).write()
                for hook in self.on_commit:
                    hook(change, news)
                added += news
        return added

    def drop_older_than(self, moment: datetime) -> None:
        """Drop the documents and failures that arrived before that time."""
        older = f"arrived < {to_micros(moment)}"
        with self._database.read() as reader:
            expiring = reader.rows(f"""SELECT name, list(arrived ORDER BY arrived) FROM (
                SELECT corpus, arrived FROM documents UNION ALL SELECT corpus, arrived FROM failures
            ) JOIN corpora USING (corpus) WHERE {older} GROUP BY name""")
        for name, arrivals in expiring:
            steps = arrivals[EXPIRED_AT_ONCE::EXPIRED_AT_ONCE]
            for through in (*dict.fromkeys(steps), None):
                with self.change(name) as change:
                    change.delete_older_than(moment, through)

    def advance_events(self) -> None:
        """Number events on from the clock's microseconds, above those of any store that this copy may replace."""
        with self._database.write() as writer:
            offset = max(self._counters.event_offset, to_micros(datetime.now(UTC)) - self._counters.last_number)
            writer.rows(f"UPDATE meta SET event_offset = {offset}")
            self._counters.event_offset = offset

    def maintain(self) -> None:
        """Sort the word index, merge the rollups and purge, where due. It changes no answer."""
        with self._merging:
            self._purger.step()
        with self._database.read() as reader:
            is_due = hits.count_new_postings(reader) >= hits.RUN_POSTINGS
        if is_due:
            with self._merging, self._database.write() as writer:
                hits.sort_new_postings(writer)
        for state in list(self._corpora.values()):
            if self._timings[state.name].is_due(state.unrolled, state.words):
                self.roll_up(state.name)

    def roll_up(self, corpus: str) -> None:
        with self._merging:
            before = self._corpora[corpus]
            with self._database.read() as reader:
                merge = rollups.RollupUpdate(_view(reader, before, Selection(), self._forms))
            with self.change(corpus) as change:
                if change.corpus.epoch == before.epoch:
                    merge.write(change.sql)
                    change.corpus.unrolled = max(0, change.corpus.unrolled - before.unrolled)

    # Collections.

    def get(self, collection: Collection[Value], corpus: str, key: str = "") -> Value | None:
        return self.get_many(collection, corpus, [key]).get(key)

    def get_many(self, collection: Collection[Value], corpus: str, keys: Sequence[str]) -> dict[str, Value]:
        with self._database.read() as reader:
            return collection.read(reader, corpus, keys)

    def get_all(self, collection: Collection[Value], corpus: str | None = None) -> list[Value]:
        with self._database.read() as reader:
            return collection.read_all(reader, corpus)

    def value(self, collection: Collection[Value], corpus: str) -> Value:
        """A corpus's single value, or else its type's default."""
        return self.get(collection, corpus) or collection.type()

    def derived(
        self, collection: Collection[Any], corpus: str, make: Callable[..., Derived], *arguments: Hashable
    ) -> Derived:
        """`make(value, *arguments)`, kept until the value changes. Callers share it, so leave it unchanged."""
        edition = state.edited.get(collection.kind) if (state := self._corpora.get(corpus)) else None
        return cast(Derived, self._derive(collection, corpus, edition, make, arguments))

    # Questions.

    def corpora(self) -> list[Corpus]:
        return [_describe(state) for _, state in sorted(self._corpora.items()) if state.present]

    def corpus(self, name: str) -> Corpus:
        return _describe(self._state(name))

    def has(self, corpus: str) -> bool:
        return corpus in self._corpora and self._corpora[corpus].present

    def highest_version(self) -> int:
        return self._counters.last_version

    def last_event(self) -> int:
        return self._counters.last_number + self._counters.event_offset

    @contextmanager
    def view(self, corpus: str, selection: Selection | None = None) -> Iterator[View]:
        state = self._state(corpus)
        with self._database.read() as reader:
            yield _view(reader, state, selection or Selection(), self._forms)

    def revision(self, corpus: str) -> int:
        """A number that rises with every change to a corpus, while the store is open."""
        return self._state(corpus).revision

    def required_revision(self, corpus: str) -> int:
        """The last revision that an answer must show: one that finished a job, deleted something or set a value."""
        return self._committing[corpus].required

    def document(self, corpus: str, id: str) -> StoredDocument:
        with self.view(corpus) as view:
            found = list(stored_documents(view, f"{view.documents} WHERE identity = {identity(id)}"))
        if not found:
            raise DocumentNotFoundError(f"corpus {corpus!r} has no document {id!r}")
        return found[0]

    def original_of(self, corpus: str, id: str) -> str | None:
        """The id of the earliest copy, if the document is a reprint."""
        with self.view(corpus) as view:
            docs = view.columns(f"SELECT doc FROM {view.documents} WHERE identity = {identity(id)}")["doc"]
            return next(iter(originals_of(view, docs).values()), None)

    def event_numbers(self, corpus: str, after: int, through: int, limit: int) -> list[int]:
        """The first events in a range. Those of replaced and deleted documents are gone."""
        with self.view(corpus) as view:
            rows = f"{view.documents} WHERE event > {after:d} AND event <= {through:d} ORDER BY event LIMIT {limit:d}"
            return [event for (event,) in view.rows(f"SELECT event FROM {rows}")]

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

    def outdated_documents(self, corpus: str, after_version: int, limit: int, size: int) -> list[StoredDocument]:
        """In order of version: up to `limit`, and stopping once they have `size` words."""
        with self.view(corpus) as view:
            later = f"outdated AND version > {after_version:d}"
            first = f"FROM {view.documents} WHERE {later} ORDER BY version LIMIT {limit:d}"
            fitting = f"sum(words) OVER (ORDER BY version) - words < {size:d}"
            return list(stored_documents(view, f"({first}) QUALIFY {fitting} ORDER BY version"))

    def first_stale_event(self, corpus: str, after: int) -> int | None:
        """Of the documents that queries can't match until they have been reindexed."""
        with self.view(corpus) as view:
            sql = f"SELECT min(event) FROM {view.documents} WHERE stale AND outdated AND event > {after:d}"
            return cast(int | None, view.rows(sql)[0][0])

    def frequencies(self, corpus: str, min_count: int = 2, limit: int = 200_000) -> tuple[int, Hashes, Ints]:
        """The number of documents, the commonest keys in order, and how many documents have each."""
        with self.view(corpus) as view:
            found = document_frequencies(view, min_count, limit)
            keys = found["key"].view(np.uint64)
            order = keys.argsort()
            return view.size[0], keys[order], found["documents"][order]

    def _state(self, name: str) -> CorpusRow:
        state = self._corpora.get(name)
        if state is None or not state.present:
            names = ", ".join(corpus.name for corpus in self.corpora())
            raise CorpusNotFoundError(
                f"no corpus is named {name!r}; " + (f"there are: {names}" if names else "there are none yet")
            )
        return state

    def _drop_unreadable_counts(self) -> None:
        """Phrases are spelled from their places among a text's tokens, which another normaliser cuts otherwise."""
        with self._changes(self._corpora) as changes, self._database.read() as reader:
            if changes and reader.value("SELECT normaliser FROM meta") != NORMALISER_VERSION:
                for change in changes:
                    change.reindex("")
                changes[0].sql.rows(f"UPDATE meta SET normaliser = {NORMALISER_VERSION}")

    def _derive_now(
        self, collection: Collection[Any], corpus: str, _edition: object, make: Any, arguments: tuple[Any, ...]
    ) -> Any:
        return make(self.value(collection, corpus), *arguments)

    @contextmanager
    def _changes(self, names: Iterable[str]) -> Iterator[list[Change]]:
        with self._database.lock:
            corpora, counters, changes = dict(self._corpora), copy(self._counters), []
            try:
                with self._database.write() as sql:
                    for name in names:
                        corpora[name] = copy(corpora.get(name)) or _insert_corpus(sql, len(corpora) + 1, name)
                        changes.append(Change(sql, corpora[name], counters))
                    yield changes
                    self._committing = corpora
                self._corpora, self._counters = corpora, counters
            except BaseException:
                if counters.last_number != self._counters.last_number:
                    self._stories.reset()
                raise
            finally:
                self._committing = self._corpora
            for change in changes:
                self._stories.forget_removed(change)
            for change in changes:
                for listener in self.listeners:
                    listener(change)


def _insert_corpus(sql: Transaction, number: int, name: str) -> CorpusRow:
    sql.rows(f"INSERT INTO corpora VALUES ({number}, $name, false, '', {NEVER}, 0, 0)", name=name)
    return CorpusRow(number, name)


def _describe(state: CorpusRow) -> Corpus:
    return Corpus(state.name, state.documents, state.words, state.fingerprint, state.stale, state.outdated)


def _view(reader: Transaction, state: CorpusRow, selection: Selection, forms: FormCache) -> View:
    row = reader.rows(f"SELECT fingerprint, watermark, ceiling FROM corpora WHERE corpus = {state.number}")[0]
    return View(reader, state.number, row[0], row[1], row[2], selection, forms)


_CORPORA = """
    SELECT corpus, name, present, fingerprint, deleted, count(doc), coalesce(sum(words), 0),
        coalesce(sum(words) FILTER (doc > watermark AND NOT stale), 0),
        count(doc) FILTER (stale), count(doc) FILTER (outdated)
    FROM corpora LEFT JOIN documents USING (corpus) GROUP BY corpus, name, present, fingerprint, deleted"""
_COUNTERS = """
    SELECT max(last_number), max(last_version), (SELECT event_offset FROM meta) FROM (
        SELECT last_number, last_version FROM meta
        UNION ALL SELECT max(doc), max(version) FROM documents UNION ALL SELECT max(number), max(version) FROM failures
    )"""
