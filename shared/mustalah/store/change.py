"""One corpus inside one transaction: its values, and removing its documents."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from mustalah.columns import Array
from mustalah.store.bodies import identity
from mustalah.store.collections import Collection, Value
from mustalah.store.database import Transaction, among
from mustalah.store.jobs import erase_outcomes
from mustalah.store.rollups import ROLLED_KINDS
from mustalah.store.syncs import hold_for_syncs
from mustalah.store.times import to_micros

NEVER = -(2**63)


@dataclass
class CorpusRow:
    """A corpus's row, and the totals that are kept in memory."""

    number: int
    name: str
    present: bool = False
    fingerprint: str = ""
    deleted: int = NEVER
    documents: int = 0
    words: int = 0
    unrolled: int = 0  # Words added or removed since the last rollup.
    stale: int = 0  # Documents that have no counts.
    outdated: int = 0  # Documents that wait to be analysed again.
    revision: int = 0  # Rises with every change.
    required: int = 0  # The last revision that every later answer must show.
    epoch: int = 0  # Rises when the counts are dropped.
    edited: Mapping[str, int] = field(default_factory=dict)  # The revision at which each collection last changed.


@dataclass
class Counters:
    """The last number given to a document or failure, and the highest version seen. An event is a number + offset."""

    last_number: int
    last_version: int
    event_offset: int


class Change:
    """What `Store.change` yields, and what its listeners get once it is committed.

    `written` has the new values by collection and key. `erased` says whether any document was deleted, `cleared`
    whether the corpus was, and `redefined` whether its existence or fingerprint changed.
    """

    def __init__(self, sql: Transaction, corpus: CorpusRow, counters: Counters) -> None:
        self.sql, self.corpus, self.counters = sql, corpus, counters
        self.written: dict[str, dict[str, Any]] = {}
        self.removed: list[Array] = []  # The numbers of documents, until the stories' index has dropped them.
        self.erased = self.cleared = self.redefined = False
        self._own, self._revision = f"corpus = {corpus.number}", corpus.revision + 1

    def touches(self, collection: Collection[Any]) -> bool:
        return self.cleared or collection.kind in self.written

    def raise_revision(self, required: bool = True) -> None:
        """Note that answers may differ now. Unless it is `required`, a recent answer may still be given."""
        self.corpus.revision = self._revision
        if required:
            self.corpus.required = self._revision

    def create(self) -> None:
        if not self.corpus.present:
            self.define(present=True)

    def define(self, **columns: Any) -> None:
        """Set columns of the corpus's row."""
        vars(self.corpus).update(columns)
        assignments = ", ".join(f"{name} = ${name}" for name in columns)
        self.sql.rows(f"UPDATE corpora SET {assignments} WHERE {self._own}", **columns)
        self.redefined = True
        self.raise_revision()

    def put(self, collection: Collection[Value], value: Value | None, key: str = "") -> bool:
        """Set a value, or delete it with None. Returns whether there was one."""
        return self.put_many(collection, {key: value}) > 0

    def put_many(self, collection: Collection[Value], values: Mapping[str, Value | None]) -> int:
        """Set or delete values. Setting any creates the corpus. Returns how many there were before."""
        if not values:
            return 0
        if any(value is not None for value in values.values()):
            self.create()
        self.written.setdefault(collection.kind, {}).update(values)
        self.corpus.edited = {**self.corpus.edited, collection.kind: self._revision}
        self.raise_revision()
        return collection.write(self.sql, self.corpus.name, values)

    def expire(self, collection: Collection[Any], before: datetime) -> None:
        """Delete the values that were last set before that time."""
        collection.expire(self.sql, self.corpus.name, before)

    def delete_document(self, id: str, version: int) -> bool:
        """Delete every version up to this one, also those still on their way. Returns whether one was stored."""
        return self.delete_documents([id], version) > 0

    def delete_documents(self, ids: list[str], version: int) -> int:
        self.counters.last_version = max(self.counters.last_version, version)
        identities = [identity(id) for id in ids]
        listed = f"SELECT unnest({identities}::BIGINT[]) AS identity"
        self.sql.rows(f"INSERT INTO tombstones SELECT {self.corpus.number}, identity, {version:d} FROM ({listed})")
        self._log_deletions(listed, version)
        return self._erase(f"identity IN ({', '.join(map(str, identities))}) AND version <= {version:d}")

    def delete_corpus(self, version: int) -> None:
        """Delete its values, and its documents up to this version."""
        if version > self.corpus.deleted:
            self.counters.last_version = max(self.counters.last_version, version)
            self._log_deletions(f"FROM documents WHERE {self._own} AND corpus IN (SELECT corpus FROM syncs)", version)
            self._erase(f"version <= {version:d}")
            self.sql.rows(f"DELETE FROM tombstones WHERE {self._own} AND version <= {version:d}")
            kinds = self.sql.rows("SELECT DISTINCT kind FROM records WHERE corpus = $name", name=self.corpus.name)
            self.sql.rows("DELETE FROM records WHERE corpus = $name", name=self.corpus.name)
            self.corpus.edited = {**self.corpus.edited, **{kind: self._revision for (kind,) in kinds}}
            self.define(present=self.corpus.documents > 0, deleted=version)
            self.cleared = True

    def delete_older_than(self, moment: datetime, through: int | None = None) -> int:
        """Delete the documents and failures that arrived before that time, but for those that a sync waits for.

        With `through`, an arrival in microseconds, the later ones are left for another step.
        """
        older = f"arrived < {to_micros(moment)}" + ("" if through is None else f" AND arrived <= {through:d}")
        return self._erase(older, unless=hold_for_syncs(self.sql, self.corpus.number, moment, older))

    def reindex(self, fingerprint: str) -> None:
        """Mark every document to be analysed again. Under another fingerprint, its counts are dropped until then."""
        if fingerprint != self.corpus.fingerprint:
            self._drop_counts()
            self.sql.rows(f"UPDATE documents SET stale = true WHERE {self._own}")
            self.corpus.stale = self.corpus.documents
            self.define(fingerprint=fingerprint)
        self._mark_outdated("true")

    def reanalyse(self, docs: Array) -> None:
        """Mark some documents to be analysed again. Their counts stand until then."""
        self._mark_outdated(f"doc IN {among(docs)}")

    def remove(self, condition: str) -> int:
        """Remove the documents that meet a condition, with their counts. Returns how many."""
        corpus = self.corpus
        found = self.sql.columns(f"SELECT doc, words, stale, outdated FROM documents WHERE {self._own} AND {condition}")
        count, words = len(found["doc"]), int(found["words"].sum())
        if not count:
            return 0
        span = f"doc BETWEEN {found['doc'].min()} AND {found['doc'].max()}"
        gone = f"{self._own} AND {span}"
        if count == corpus.documents:
            self._drop_counts()
        else:
            gone += f" AND doc IN {among(found['doc'])}"
            if not found["stale"].all():
                self._retract_counts(gone)
            corpus.unrolled += words
        for table in ("bodies", "documents"):
            self.sql.rows(f"DELETE FROM {table} WHERE {gone}")
        self.sql.rows(f"DELETE FROM results WHERE {gone} AND doc NOT IN (SELECT doc FROM outcomes WHERE {span})")
        self.removed.append(found["doc"])
        corpus.documents, corpus.words = corpus.documents - count, corpus.words - words
        corpus.stale -= int(found["stale"].sum())
        corpus.outdated -= int(found["outdated"].sum())
        self._save_counters()
        return count

    def forget_failures(self, condition: str) -> int:
        self._save_counters()
        return int(self.sql.value(f"DELETE FROM failures WHERE {self._own} AND {condition}"))

    def _log_deletions(self, identities: str, version: int) -> None:
        numbers = f"{self.corpus.number}, {self.counters.last_number} + row_number() OVER ()"
        rows = f"SELECT {numbers}, identity, {version:d} FROM ({identities})"
        self.counters.last_number += self.sql.value(f"INSERT INTO deletions {rows}")

    def _erase(self, condition: str, unless: str = "false") -> int:
        """Delete documents, `unless` they meet a second condition, and failures, and what their jobs hold of them."""
        count = self.remove(f"{condition} AND NOT {unless}") + self.forget_failures(condition)
        living = f"SELECT story FROM documents WHERE {self._own}"
        self.sql.rows(f"DELETE FROM merges WHERE {self._own} AND target NOT IN ({living})")
        erase_outcomes(self.sql, self.corpus.name, condition)
        self.erased = True
        self.raise_revision()
        return count

    def _mark_outdated(self, condition: str) -> None:
        sql = f"UPDATE documents SET outdated = true WHERE {self._own} AND NOT outdated AND {condition}"
        self.corpus.outdated += self.sql.value(sql)

    def _retract_counts(self, gone: str) -> None:
        """A stale document's counts are void already."""
        topics = f"(SELECT doc, topic FROM documents WHERE {gone} AND NOT stale)"
        for kind in ROLLED_KINDS:
            self.sql.rows(f"""INSERT INTO retracted BY NAME SELECT '{kind}' AS kind, *
                FROM (FROM {kind} WHERE {gone}) JOIN {topics} USING (doc)""")
        self._void_counts(gone)

    def _void_counts(self, condition: str) -> None:
        self.sql.rows(f"INSERT INTO unpurged SELECT corpus, doc FROM documents WHERE {condition} AND NOT stale")
        self.sql.rows(f"DELETE FROM new_postings WHERE {condition}")

    def _drop_counts(self) -> None:
        self._void_counts(self._own)
        for table in ("retracted", "tracked", "rollup"):
            self.sql.rows(f"DELETE FROM {table} WHERE {self._own}")
        self.sql.rows(f"UPDATE corpora SET watermark = 0, ceiling = 0 WHERE {self._own}")
        self.corpus.unrolled, self.corpus.epoch = 0, self.corpus.epoch + 1

    def _save_counters(self) -> None:
        """They can no longer be read off the rows once those go."""
        self.sql.rows("UPDATE meta SET last_number = $last_number, last_version = $last_version", **vars(self.counters))
