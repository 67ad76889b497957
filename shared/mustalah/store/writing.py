"""Adding documents to a corpus, inside one transaction. Of each id, the highest version wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from mustalah.columns import Array
from mustalah.results import Failure
from mustalah.store.bodies import identity, pack_document, pack_json, storable, unpack_document, unpack_json
from mustalah.store.change import NEVER, Change
from mustalah.store.commits import Added, Commit, Effect, Failed, FingerprintError, Prepared, Slot
from mustalah.store.conflicts import describe_clash, effect_on
from mustalah.store.database import Columns, among, objects
from mustalah.store.jobs import JobProgress, SlotOutcome, read_bodies
from mustalah.store.rows import UNDATED
from mustalah.store.segments import segment_rows
from mustalah.store.story_writing import StoryWriter, read_replaced
from mustalah.store.times import to_micros
from mustalah.stories.index import StoryInput
from mustalah.stories.profiles import read_profiles

_DELETED = "the document was deleted while it was on its way", "document_deleted"


class _Stored(NamedTuple):
    """A row of the documents table."""

    version: int
    doc: int
    needs_analysis: bool
    event: int
    arrived: int
    time: int
    identity: int


@dataclass(slots=True)
class _Arrival:
    """Document `index` of `prepared`. One that only repeats a stored row `keeps` that row's event and time."""

    version: int
    identity: int
    slot: Slot
    commit: Commit
    prepared: Prepared
    index: int
    effect: Effect = "added"
    keeps: _Stored | None = None
    doc: int = 0
    error: tuple[str, str] | None = None  # The cause, and its code.

    def rename(self, id: str, number: int) -> None:
        """Take the id that the same content is stored under."""
        prepared, row = self.prepared, self.index
        prepared.aliases[row], prepared.identities[row], self.identity = self.identity, number, number
        prepared.ids[row] = id
        prepared.bodies[row] = pack_document(replace(unpack_document(prepared.bodies[row]), id=id))
        prepared.results[row] = pack_json(msgspec.json.decode(unpack_json(prepared.results[row])) | {"id": id})

    def outcome(self) -> SlotOutcome:
        packed = b"" if self.doc else self.prepared.results[self.index]
        if self.error:
            packed = pack_json(Failure(unpack_document(self.prepared.bodies[self.index]).id, *self.error))
        return SlotOutcome(self.commit, self.slot, self.identity, self.effect, self.doc, packed)


class DocumentWriter:
    """Stores some commits for one corpus."""

    def __init__(self, change: Change, commits: Sequence[Commit], stories: StoryWriter) -> None:
        self._stories = stories
        self._replaced: dict[int, tuple[int, int, bytes]] = {}
        self._change, self._sql, self._corpus = change, change.sql, change.corpus
        self._progress = JobProgress(change.sql, commits)
        self._arrivals = [
            _Arrival(slot.version, number, slot, commit, prepared, index)
            for commit in commits
            if (prepared := commit.prepared) is not None
            for index, (number, slot) in enumerate(zip(prepared.identities.tolist(), commit.slots, strict=True))
            if self._progress.fill(slot)
        ]
        self._failures = [
            (identity(failed.document.id), commit, failed)
            for commit in commits
            for failed in commit.failures
            if self._progress.fill(failed.slot)
        ]
        versions = (slot.version for commit in commits for slot in commit.every_slot())
        change.counters.last_version = max([change.counters.last_version, *versions])
        self._look_up([one.identity for one in self._arrivals] + [number for number, _, _ in self._failures])

    def write(self) -> list[Added]:
        """Returns the documents that are news."""
        winners: dict[int, _Arrival] = {}
        for arrival in sorted(self._arrivals, key=attrgetter("version")):
            if self._wins(arrival, winners.get(arrival.identity)):
                winners[arrival.identity] = arrival
        if winners:
            self._check_fingerprints({arrival.commit.fingerprint for arrival in winners.values()})
        if replaced := [self._stored[number].doc for number in winners if number in self._stored]:
            self._replaced = read_replaced(self._change, replaced)
            self._change.remove(f"doc IN {among(replaced)}")
        added = self._append([one for one in self._arrivals if winners.get(one.identity) is one])
        if mended := [n for n, version in self._failed.items() if n in winners and version <= winners[n].version]:
            self._change.forget_failures(f"identity IN {among(mended)}")
        outcomes = [arrival.outcome() for arrival in self._arrivals]
        outcomes += [self._fail(*failure, winners.get(failure[0])) for failure in self._failures]
        self._change.raise_revision(required=self._progress.write(outcomes))
        return added

    def _look_up(self, identities: list[int]) -> None:
        """Find the documents, tombstones and kept failures of some ids, and rename arrivals known by an alias."""
        own, wanted = f"corpus = {self._corpus.number}", among(identities)
        columns, blanks = (
            "version, doc, stale OR outdated, event, arrived, time, identity",
            "version, 0, false, 0, 0, 0, 0",
        )
        found = self._sql.rows(f"""FROM (
            SELECT corpus, 'document', identity AS wanted, {columns} FROM documents
            UNION ALL SELECT corpus, 'alias', alias, {columns} FROM documents WHERE alias != 0
            UNION ALL SELECT corpus, 'tombstone', identity, {blanks} FROM tombstones
            UNION ALL SELECT corpus, 'failure', identity, {blanks} FROM failures
        ) WHERE {own} AND wanted IN {wanted}""")
        found.sort(key=lambda row: row[3])
        self._stored, aliased, tombstones, failures = (
            {number: _Stored(*rest) for _, kind, number, *rest in found if kind == wanted}
            for wanted in ("document", "alias", "tombstone", "failure")
        )
        self._deleted, self._failed = ({n: row.version for n, row in rows.items()} for rows in (tombstones, failures))
        known = [one for one in self._arrivals if one.identity in aliased and one.identity not in self._stored]
        bodies = read_bodies(self._sql, [aliased[one.identity].doc for one in known])
        for one in known:
            old = self._stored[aliased[one.identity].identity] = aliased[one.identity]
            one.rename(unpack_document(bodies[old.doc]).id, old.identity)
        rivals = ((self._stored.get(one.identity), one.version) for one in self._arrivals)
        self._bodies = read_bodies(self._sql, [old.doc for old, version in rivals if old and old.version != version])

    def _is_deleted(self, number: int, version: int) -> bool:
        return version <= max(self._corpus.deleted, self._deleted.get(number, NEVER))

    def _wins(self, arrival: _Arrival, rival: _Arrival | None) -> bool:
        """Decide a document's effect, and whether to store it. `rival` is an earlier one with its id, just arrived."""
        stored = self._stored.get(arrival.identity)
        # A restore may have put back a store that never had what was sent from the one before.
        known = max(stored.version if stored else NEVER, self._failed.get(arrival.identity, NEVER))
        if self._is_deleted(arrival.identity, arrival.version) or (arrival.slot.is_resent and known < arrival.version):
            arrival.effect, arrival.error = "failed", _DELETED
            return False
        if stored and stored.version == arrival.version:
            # It comes round again, for a reindex or a retry.
            arrival.effect, arrival.keeps = "unchanged", stored
            return stored.needs_analysis or self._failed.get(arrival.identity) == arrival.version
        if (latest := rival or stored) is None:
            return True
        old = latest.prepared.bodies[latest.index] if isinstance(latest, _Arrival) else self._bodies[latest.doc]
        new = unpack_document(arrival.prepared.bodies[arrival.index])
        arrival.effect = effect_on(unpack_document(old), new, arrival.commit.on_conflict(arrival.slot))
        if arrival.effect == "failed":
            arrival.error = describe_clash(new.id)
        elif arrival.effect == "unchanged":
            arrival.keeps = rival.keeps if rival else stored
        return not arrival.error and arrival.version > latest.version

    def _check_fingerprints(self, fingerprints: set[str]) -> None:
        """Make the corpus exist, and see that its keys stay of one kind."""
        corpus = self._corpus
        if not corpus.documents and (not corpus.present or corpus.fingerprint not in fingerprints):
            self._change.define(present=True, fingerprint=min(fingerprints))
        if others := fingerprints - {corpus.fingerprint}:
            raise FingerprintError(f"corpus {corpus.name!r} has the keys of {corpus.fingerprint}, not of {min(others)}")

    def _append(self, winners: Sequence[_Arrival]) -> list[Added]:
        corpus, counters = self._corpus, self._change.counters
        by_batch: dict[int, list[_Arrival]] = {}
        for one in winners:
            one.doc = counters.last_number = counters.last_number + 1
            by_batch.setdefault(id(one.commit), []).append(one)
        tables: dict[str, list[Columns]] = {}
        for own in by_batch.values():
            prepared, now = own[0].prepared, to_micros(own[0].commit.arrived)
            rows, docs, versions = np.array([(one.index, one.doc, one.version) for one in own], np.int64).T
            events, arrivals, times = np.array([self._history(one, now) for one in own], np.int64).T
            for table, columns in _tables(prepared, rows, docs, times).items():
                tables.setdefault(table, []).append(columns)
            tables["documents"][-1] |= {"version": versions, "event": events, "arrived": arrivals}
            words = int(prepared.words[rows].sum())
            corpus.documents, corpus.words = corpus.documents + len(rows), corpus.words + words
            corpus.unrolled += words
        ordered = [one for own in by_batch.values() for one in own]
        stories = {}
        for table, parts in tables.items():
            joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            if table == "documents":
                joined |= self._place(ordered, joined)
                stories = dict(zip(joined["doc"].tolist(), joined["story"].tolist(), strict=True))
            self._sql.append(table, joined | {"corpus": np.full(len(joined["doc"]), corpus.number, np.int32)})
        offset, news = counters.event_offset, [one for one in winners if not one.keeps]
        return [Added(corpus.name, one.doc + offset, one.commit, one.index, stories[one.doc]) for one in news]

    def _place(self, arrivals: Sequence[_Arrival], rows: Columns) -> Columns:
        """The story columns for the rows of some documents."""
        seeds = np.array([one.prepared.stories.seeds[one.index] for one in arrivals], np.int64)
        given = StoryInput(read_profiles(rows["profile"]), seeds, arrivals[-1].prepared.stories.decisions)
        replaced = [
            self._replaced.get(old.doc) if old else None for old in (self._stored.get(one.identity) for one in arrivals)
        ]
        return self._stories.place(self._change, rows["doc"], rows["time"], given, replaced)

    def _history(self, arrival: _Arrival, now: int) -> tuple[int, int, int]:
        """A document's event, its arrival, and its time if it has no date. Sending it again renews its retention."""
        if (old := arrival.keeps) is None:
            return arrival.doc + self._change.counters.event_offset, now, now
        return old.event, old.arrived if old.version == arrival.version else now, old.time

    def _fail(self, number: int, commit: Commit, failed: Failed, winner: _Arrival | None) -> SlotOutcome:
        """Keep a failure for a retry, unless its id has a later version or was deleted."""
        change, version, stored = self._change, failed.slot.version, self._stored.get(number)
        is_reindexed = not winner and stored is not None and stored.version == version and stored.needs_analysis
        latest = winner or stored
        is_latest = is_reindexed or not latest or version > latest.version
        is_wanted = failed.keep and not self._is_deleted(number, version)
        if is_wanted and is_latest and version >= self._failed.get(number, NEVER):
            self._keep_failure(number, commit, failed)
        if is_reindexed:
            where = f"corpus = {self._corpus.number} AND identity = {number} AND outdated"
            change.corpus.outdated -= self._sql.value(f"UPDATE documents SET outdated = false WHERE {where}")
        failure = Failure(storable(failed.document.id), storable(failed.error), failed.code)
        return SlotOutcome(commit, failed.slot, number, "failed", packed=pack_json(failure))

    def _keep_failure(self, number: int, commit: Commit, failed: Failed) -> None:
        change = self._change
        change.create()
        if number in self._failed:
            change.forget_failures(f"identity = {number}")
        self._failed[number] = failed.slot.version
        change.counters.last_number += 1
        self._sql.rows(
            f"""INSERT INTO failures VALUES ({self._corpus.number}, {change.counters.last_number}, {number},
            {failed.slot.version}, {to_micros(commit.arrived)}, $error, $body)""",
            error=storable(failed.error),
            body=pack_document(failed.document),
        )


def _tables(prepared: Prepared, rows: Array, docs: Array, undated_times: Array) -> dict[str, Columns]:
    """Some rows of a batch, numbered `docs`, as the columns of each table."""
    published, no = prepared.published[rows], np.zeros(len(rows), np.bool_)
    tables = {
        "documents": {
            "doc": docs,
            "id": objects(prepared.ids)[rows],
            "identity": prepared.identities[rows],
            "alias": prepared.aliases[rows],
            "time": np.where(published == UNDATED, undated_times, published),
            "dated": published != UNDATED,
            "topic": objects(prepared.topics)[rows],
            "labelled": prepared.labelled[rows],
            "source": objects(prepared.sources)[rows],
            "words": prepared.words[rows],
            "stale": no,
            "outdated": no,
            "profile": objects([row.tobytes() for row in prepared.stories.profiles[rows]]),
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
    numbers = np.zeros(len(prepared), np.int64)
    numbers[rows] = docs
    if prepared.segments:
        tables["segments"] = segment_rows(prepared.segments, numbers)
    if prepared.entities:
        entities = {name: column[wanted[prepared.entities["document"]]] for name, column in prepared.entities.items()}
        tables["entities"] = {"doc": numbers[entities.pop("document")], **entities}
    if postings := prepared.postings:
        own = slice(None) if wanted.all() else wanted[postings.rows]
        tables["new_postings"] = {
            "doc": numbers[postings.rows[own]],
            "key": postings.keys[own],
            "spot": postings.spots[own],
        }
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
