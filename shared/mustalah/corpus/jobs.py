"""The outcome of each position of each job. A job's progress is counted from them."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec
import numpy as np

from mustalah.corpus.bodies import codecs, identity, storable
from mustalah.corpus.commits import Commit, Job, Slot
from mustalah.corpus.database import Database, Transaction, among, objects
from mustalah.corpus.times import to_micros
from mustalah.results import Failure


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
            sql = """SELECT position, outcome FROM outcomes WHERE job = $job AND position >= $start
                ORDER BY position LIMIT $limit"""
            found = reader.rows(sql, job=identity(id), start=start, limit=limit)
        return [(position, codecs.decompress(outcome)) for position, outcome in found]

    def expire(self, before: datetime) -> None:
        """Forget the jobs whose last outcome was committed before that time."""
        with self._database.write() as writer:
            sql = """DELETE FROM outcomes WHERE committed < $before
                AND job NOT IN (SELECT DISTINCT job FROM outcomes WHERE committed >= $before)"""
            writer.rows(sql, before=to_micros(before))


def record_outcomes(writer: Transaction, commits: Sequence[Commit]) -> tuple[set[tuple[str, int]], set[str]]:
    """Store the outcomes that are new.

    Returns the (job, position) pairs that already had one, and the corpora in which a job is now done.
    """
    jobs = {job.id: job for commit in commits for job in commit.jobs}
    outcomes = [(commit, *outcome) for commit in commits for outcome in _outcomes(commit) if outcome[0].job]
    if not outcomes:
        return set(), set()
    numbers = {job: identity(job) for job in {slot.job for _, slot, _, _ in outcomes}}
    positions = [slot.position for _, slot, _, _ in outcomes]
    earlier = writer.rows(f"""
        SELECT job, count(*), list(position) FILTER (position BETWEEN {min(positions)} AND {max(positions)})
        FROM outcomes WHERE job IN {among(numbers.values())} GROUP BY job""")
    names = {number: job for job, number in numbers.items()}
    progress = Counter({names[number]: count for number, count, _ in earlier})
    replays = {(names[number], position) for number, _, found in earlier for position in found or ()}
    rows: dict[tuple[str, int], tuple[int, int, bool, int, str, str, bytes]] = {}
    finished = set()
    for commit, slot, failed, outcome in outcomes:
        place, job = (slot.job, slot.position), jobs[slot.job]
        # Of two outcomes in one transaction, a result stands: its document is stored.
        if place not in replays and (place not in rows or (rows[place][2] and not failed)):
            progress[job.id] += place not in rows
            rows[place] = (numbers[job.id], slot.position, failed, job.total, commit.corpus, job.digest, outcome)
            if progress[job.id] >= job.total:
                finished.add(commit.corpus)
    if rows:
        job_numbers, places, failures, totals, corpora, digests, blobs = zip(*rows.values(), strict=True)
        columns = {
            "job": np.array(job_numbers, np.int64),
            "position": np.array(places),
            "failed": np.array(failures),
            "committed": np.full(len(rows), to_micros(datetime.now(UTC))),
            "total": np.array(totals),
            "corpus": objects(corpora),
            "digest": objects(digests),
            "outcome": objects(blobs),
        }
        writer.append("outcomes", columns)
    return replays, finished


def _outcomes(commit: Commit) -> list[tuple[Slot, bool, bytes]]:
    results = commit.prepared.results if commit.prepared is not None else []
    outcomes = [(slot, False, result) for slot, result in zip(commit.slots, results, strict=True)]
    for failed in commit.failures:
        failure = Failure(storable(failed.document.id), storable(failed.error))
        outcomes.append((failed.slot, True, codecs.compress(msgspec.json.encode(failure))))
    return outcomes
