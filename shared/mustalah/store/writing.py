"""Adding and removing documents, inside one transaction. Of each (corpus, id), the highest version wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array
from mustalah.store.bodies import identity, pack_document, storable
from mustalah.store.commits import KINDS, Added, Commit, Failed, FingerprintError, Prepared, Slot
from mustalah.store.database import Columns, Transaction, among, objects
from mustalah.store.jobs import Outcomes, Place
from mustalah.store.rollups import ROLLED_KINDS
from mustalah.store.rows import UNDATED
from mustalah.store.schema import BANDS
from mustalah.store.times import to_micros

NEVER = -(2**63)


@dataclass
class CorpusState:
    """A corpus's row, and the totals that are kept in memory."""

    number: int
    name: str
    present: bool = False
    fingerprint: str = ""
    deleted: int = NEVER
    documents: int = 0
    words: int = 0
    unrolled: int = 0  # Words added or removed since the last rollup.
    revision: int = 0  # Rises with every change.
    promised: int = 0  # The last revision that deleted something or finished a job.
    epoch: int = 0  # Rises when the counts are dropped.


class _Known(NamedTuple):
    """The latest word on an id: a stored document, a tombstone or a kept failure."""

    version: int
    doc: int | None = None
    stale: bool = False
    event: int = 0
    arrived: int = 0


class Writer:
    """Changes the tables, and `corpora` and the counters with them. The store adopts those once it has committed."""

    def __init__(self, sql: Transaction, corpora: dict[str, CorpusState], last_number: int, last_version: int) -> None:
        self.sql, self.corpora, self.last_number, self.last_version = sql, corpora, last_number, last_version

    def corpus(self, name: str, promised: bool = True) -> CorpusState:
        """A corpus that is about to change. A `promised` change must show in every later answer."""
        if name not in self.corpora:
            corpus = self.corpora[name] = CorpusState(len(self.corpora) + 1, name)
            self.sql.rows(f"INSERT INTO corpora VALUES ({corpus.number}, $name, false, '', {NEVER}, 0, 0)", name=name)
        corpus = self.corpora[name]
        corpus.revision += 1
        corpus.promised = corpus.revision if promised else corpus.promised
        return corpus

    def save(self, corpus: CorpusState) -> None:
        self.sql.rows(
            f"""UPDATE corpora SET present = $present, fingerprint = $fingerprint, deleted = $deleted
            WHERE corpus = {corpus.number}""",
            **vars(corpus),
        )

    def add(self, commits: Sequence[Commit]) -> list[Added]:
        outcomes = Outcomes(self.sql, commits)
        added = []
        for name in dict.fromkeys(commit.corpus for commit in commits):
            corpus = self.corpus(name, promised=name in outcomes.finished)
            added += self._add_to(corpus, [commit for commit in commits if commit.corpus == name], outcomes.replays)
        outcomes.write(added)
        return added

    def remove(self, corpus: CorpusState, condition: str) -> int:
        """Remove the documents that meet a condition, with their counts. Returns how many."""
        found = self.sql.columns(f"SELECT doc, words FROM documents WHERE corpus = {corpus.number} AND {condition}")
        count, words = len(found["doc"]), int(found["words"].sum())
        if not count:
            return 0
        span = f"doc BETWEEN {found['doc'].min()} AND {found['doc'].max()}"
        gone = f"corpus = {corpus.number} AND {span}"
        if count == corpus.documents:
            self.drop_counts(corpus)
        else:
            gone += f" AND doc IN {among(found['doc'])}"
            for kind in ROLLED_KINDS:
                self.sql.rows(f"""INSERT INTO retracted BY NAME SELECT '{kind}' AS kind, *
                    FROM (FROM {kind} WHERE {gone}) JOIN (SELECT doc, topic FROM documents WHERE {gone}) USING (doc)""")
            corpus.unrolled += words
        for table in (*KINDS, "bodies", "documents"):
            self.sql.rows(f"DELETE FROM {table} WHERE {gone}")
        self.sql.rows(f"DELETE FROM results WHERE {gone} AND doc NOT IN (SELECT doc FROM outcomes WHERE {span})")
        corpus.documents, corpus.words = corpus.documents - count, corpus.words - words
        self._save_counters()
        return count

    def forget_failures(self, corpus: CorpusState, condition: str) -> int:
        self._save_counters()
        return int(self.sql.value(f"DELETE FROM failures WHERE corpus = {corpus.number} AND {condition}"))

    def drop_counts(self, corpus: CorpusState) -> None:
        for table in (*KINDS, "retracted", "tracked", "rollup"):
            self.sql.rows(f"DELETE FROM {table} WHERE corpus = {corpus.number}")
        self.sql.rows(f"UPDATE corpora SET watermark = 0, ceiling = 0 WHERE corpus = {corpus.number}")
        corpus.unrolled, corpus.epoch = 0, corpus.epoch + 1

    def _save_counters(self) -> None:
        self.sql.rows(f"UPDATE meta SET last_number = {self.last_number}, last_version = {self.last_version}")

    def _add_to(self, corpus: CorpusState, commits: list[Commit], replays: set[Place]) -> list[Added]:
        def counts(slot: Slot) -> bool:
            self.last_version = max(self.last_version, slot.version)
            return (slot.job, slot.position) not in replays and slot.version > corpus.deleted

        offers = [
            (number, slot.version, commit, index)
            for commit in commits
            if commit.prepared is not None
            for index, (number, slot) in enumerate(zip(commit.prepared.identities.tolist(), commit.slots, strict=True))
            if counts(slot)
        ]
        failures = [
            (identity(failed.document.id), commit, failed)
            for commit in commits
            for failed in commit.failures
            if counts(failed.slot) and failed.keep
        ]
        if not offers and not failures:
            return []
        known, failed_before = self._look_up(corpus, [row[0] for row in offers] + [row[0] for row in failures])
        winners: dict[int, tuple[int, Commit, int]] = {}
        for number, version, commit, index in offers:
            old = known.get(number, _Known(NEVER))
            if version + old.stale > old.version and version > winners.get(number, (NEVER,))[0]:
                winners[number] = (version, commit, index)
        self._open(corpus, {commit.fingerprint for _, commit, _ in winners.values()})
        if replaced := [doc for number in winners if number in known and (doc := known[number].doc) is not None]:
            self.remove(corpus, f"doc IN {among(replaced)}")
        added = self._append(corpus, winners, known)
        known |= {number: _Known(version) for number, (version, _, _) in winners.items()}
        if mended := [
            number for number in winners if number in failed_before and failed_before[number] <= known[number].version
        ]:
            self.forget_failures(corpus, f"identity IN {among(mended)}")
        for number, commit, failed in failures:
            old = known.get(number, _Known(NEVER))
            version = failed.slot.version
            if version + old.stale > old.version and version >= failed_before.get(number, NEVER):
                self._keep_failure(corpus, number, commit, failed, replace=number in failed_before)
                failed_before[number] = version
        return added

    def _look_up(self, corpus: CorpusState, identities: list[int]) -> tuple[dict[int, _Known], dict[int, int]]:
        """What is known of each id, and the versions of its kept failures."""
        found = self.sql.rows(f"""
            FROM (
                SELECT corpus, identity, false AS failed, version, doc, stale, event, arrived FROM documents
                UNION ALL SELECT corpus, identity, false, version, NULL, false, 0, 0 FROM tombstones
                UNION ALL SELECT corpus, identity, true, version, NULL, false, 0, 0 FROM failures
            ) WHERE corpus = {corpus.number} AND identity IN {among(identities)}""")
        found.sort(key=lambda row: row[3])
        known = {number: _Known(*rest) for _, number, failed, *rest in found if not failed}
        return known, {number: version for _, number, failed, version, *_ in found if failed}

    def _open(self, corpus: CorpusState, fingerprints: set[str]) -> None:
        """Make the corpus exist, and see that its keys stay of one kind."""
        before = (corpus.present, corpus.fingerprint)
        if fingerprints and not corpus.documents:
            corpus.fingerprint = min(fingerprints)
        if others := fingerprints - {corpus.fingerprint}:
            error = FingerprintError(
                f"corpus {corpus.name!r} was built by another tagger or version ({corpus.fingerprint}, not "
                f"{min(others)}): run `mustalah reindex` to rebuild it"
            )
            error.corpus = corpus.name
            raise error
        corpus.present = True
        if before != (corpus.present, corpus.fingerprint):
            self.save(corpus)

    def _append(
        self, corpus: CorpusState, winners: dict[int, tuple[int, Commit, int]], known: dict[int, _Known]
    ) -> list[Added]:
        added: list[Added] = []
        chosen: dict[int, tuple[Commit, list[tuple[int, int, int, int]]]] = {}
        for number, (version, commit, index) in winners.items():
            old = known.get(number, _Known(NEVER))
            # A reindexed document is no news: it keeps its event and its time of arrival.
            event, arrived = (old.event, old.arrived) if version == old.version else (0, to_micros(commit.arrived))
            chosen.setdefault(id(commit), (commit, []))[1].append((index, version, event, arrived))
        tables: dict[str, list[Columns]] = {}
        for commit, entries in chosen.values():
            assert commit.prepared is not None
            rows, versions, events, arrivals = np.array(sorted(entries), np.int64).T
            docs = self.last_number + 1 + np.arange(len(rows))
            self.last_number += len(rows)
            news = events == 0
            added += [
                Added(corpus.name, int(doc), commit, int(row)) for doc, row in zip(docs[news], rows[news], strict=True)
            ]
            for table, columns in _tables(commit.prepared, rows, docs, arrivals).items():
                tables.setdefault(table, []).append(columns)
            tables["documents"][-1] |= {"version": versions, "event": np.where(news, docs, events)}
            words = int(commit.prepared.words[rows].sum())
            corpus.documents, corpus.words = corpus.documents + len(rows), corpus.words + words
            corpus.unrolled += words
        for table, parts in tables.items():
            joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            self.sql.append(table, joined | {"corpus": np.full(len(joined["doc"]), corpus.number, np.int32)})
        return added

    def _keep_failure(self, corpus: CorpusState, number: int, commit: Commit, failed: Failed, replace: bool) -> None:
        if replace:
            self.forget_failures(corpus, f"identity = {number}")
        self.last_number += 1
        self.sql.rows(
            f"""INSERT INTO failures VALUES ({corpus.number}, {self.last_number}, {number}, {failed.slot.version},
            {to_micros(commit.arrived)}, $error, $body)""",
            error=storable(failed.error),
            body=pack_document(failed.document),
        )


def _tables(prepared: Prepared, rows: Array, docs: Array, arrivals: Array) -> dict[str, Columns]:
    """Some rows of a batch, numbered `docs`, as the columns of each table."""
    published = prepared.published[rows]
    tables = {
        "documents": {
            "doc": docs,
            "identity": prepared.identities[rows],
            "arrived": arrivals,
            "time": np.where(published == UNDATED, arrivals, published),
            "topic": objects(prepared.topics)[rows],
            "labelled": prepared.labelled[rows],
            "source": objects(prepared.sources)[rows],
            "words": prepared.words[rows],
            "stale": np.zeros(len(rows), np.bool_),
            **dict(zip(BANDS, prepared.signatures[:, rows], strict=True)),
        },
        "bodies": {
            "doc": docs,
            "body": objects(prepared.bodies)[rows],
            "analysis": objects(prepared.analyses)[rows],
        },
        "results": {"doc": docs, "result": objects(prepared.results)[rows]},
    }
    wanted = np.zeros(len(prepared), np.bool_)
    wanted[rows] = True
    for kind, found in prepared.occurrences.items():
        kept = slice(None) if wanted.all() else np.repeat(wanted, found.counts)
        tables[kind] = {
            "doc": np.repeat(docs, found.counts[rows]),
            "key": found.keys[kept],
            "spot": found.spots[kept],
            "marks": found.marks[kept],
            "edges": found.edges[kept],
        }
    return tables
