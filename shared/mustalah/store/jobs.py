"""The outcome of each position of each job. A job's progress is counted from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import numpy as np

from mustalah.results import Failure
from mustalah.store.bodies import identity, pack_json, storable, unpack_json
from mustalah.store.commits import Added, Commit, Job, Slot
from mustalah.store.database import Database, Transaction, among, objects
from mustalah.store.times import to_micros

# A job and a position in it.
Place = tuple[str, int]


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, ids: Sequence[str]) -> list[Job]:
        """Those of the jobs that have any outcome yet."""
        names = {identity(job): job for job in ids}
        with self._database.read() as reader:
            found = reader.rows(f"""
                SELECT job, first(total), first(digest), first(corpus), count_if(NOT failed), count_if(failed)
                FROM outcomes WHERE job IN {among(names)} GROUP BY job""")
        return [Job(names[job], *rest) for job, *rest in found]

    def results(self, id: str, start: int, limit: int) -> list[tuple[int, bytes]]:
        """Positions from `start` on, each with the JSON of its result or failure."""
        with self._database.read() as reader:
            sql = """SELECT position, doc, outcome FROM outcomes WHERE job = $job AND position >= $start
                ORDER BY position LIMIT $limit"""
            found = reader.rows(sql, job=identity(id), start=start, limit=limit)
            results = read_results(reader, [doc for _, doc, _ in found])
        return [(position, results[doc] if doc else unpack_json(outcome)) for position, doc, outcome in found]

    def expire(self, before: datetime) -> None:
        """Forget the jobs whose last outcome was committed before that time."""
        with self._database.write() as writer:
            sql = """DELETE FROM outcomes WHERE committed < $before
                AND job NOT IN (SELECT DISTINCT job FROM outcomes WHERE committed >= $before)"""
            if writer.value(sql, before=to_micros(before)):
                writer.rows(
                    "DELETE FROM results WHERE doc NOT IN (SELECT doc FROM documents UNION SELECT doc FROM outcomes)"
                )


class Outcomes:
    """The outcomes that some commits bring.

    `replays` are the (job, position) pairs that have one already. `finished` are the corpora where a job will be done.
    """

    def __init__(self, writer: Transaction, commits: Sequence[Commit]) -> None:
        self._writer = writer
        self._jobs = {job.id: job for commit in commits for job in commit.jobs}
        self._new: dict[Place, tuple[str, bool, bytes]] = {}
        offered = [(commit, *outcome) for commit in commits for outcome in _outcomes(commit) if outcome[0].job]
        progress, self.replays = self._look_up([slot for _, slot, _, _ in offered])
        for commit, slot, failed, outcome in offered:
            place = (slot.job, slot.position)
            # Of two outcomes in one transaction, a result stands: its document is stored.
            if place not in self.replays and (place not in self._new or not failed):
                self._new[place] = (commit.corpus, failed, outcome)
        progress.update(job for job, _ in self._new)
        self.finished = {
            corpus for (job, _), (corpus, _, _) in self._new.items() if progress[job] >= self._jobs[job].total
        }

    def write(self, added: Sequence[Added]) -> None:
        if not self._new:
            return
        docs = {(slot.job, slot.position): one.event for one in added for slot in [one.commit.slots[one.index]]}
        numbers = {job: identity(job) for job in self._jobs}
        jobs = [self._jobs[job] for job, _ in self._new]
        columns = {
            "job": np.array([numbers[job.id] for job in jobs], np.int64),
            "position": np.array([position for _, position in self._new]),
            "failed": np.array([failed for _, failed, _ in self._new.values()]),
            "committed": np.full(len(jobs), to_micros(datetime.now(UTC))),
            "total": np.array([job.total for job in jobs]),
            "corpus": objects([corpus for corpus, _, _ in self._new.values()]),
            "digest": objects([job.digest for job in jobs]),
            "doc": np.array([docs.get(place, 0) for place in self._new]),
            "outcome": objects([b"" if place in docs else outcome for place, (_, _, outcome) in self._new.items()]),
        }
        self._writer.append("outcomes", columns)

    def _look_up(self, slots: Sequence[Slot]) -> tuple[Counter[str], set[Place]]:
        if not slots:
            return Counter(), set()
        names = {identity(job): job for job in {slot.job for slot in slots}}
        positions = [slot.position for slot in slots]
        found = self._writer.rows(f"""
            SELECT job, count(*), list(position) FILTER (position BETWEEN {min(positions)} AND {max(positions)})
            FROM outcomes WHERE job IN {among(names)} GROUP BY job""")
        progress = Counter({names[job]: count for job, count, _ in found})
        return progress, {(names[job], position) for job, _, settled in found for position in settled or ()}


def read_results(reader: Transaction, docs: Iterable[int]) -> dict[int, bytes]:
    """The JSON of some documents' results."""
    found = reader.rows(f"SELECT doc, result FROM results WHERE doc IN {among(docs)}")
    return {doc: unpack_json(result) for doc, result in found}


def _outcomes(commit: Commit) -> list[tuple[Slot, bool, bytes]]:
    results = commit.prepared.results if commit.prepared is not None else []
    outcomes = [(slot, False, result) for slot, result in zip(commit.slots, results, strict=True)]
    for failed in commit.failures:
        failure = Failure(storable(failed.document.id), storable(failed.error))
        outcomes.append((failed.slot, True, pack_json(failure)))
    return outcomes
