"""The outcome of each position of each job. A job's progress is counted from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, get_args

import msgspec
import numpy as np

from mustalah.results import Failure
from mustalah.store.bodies import identity, unpack_document, unpack_json
from mustalah.store.commits import Commit, Effect, JobRecord, JobRow, Slot
from mustalah.store.database import Database, Transaction, among, objects
from mustalah.store.times import to_micros

_COUNTS = ", ".join(f"count_if(effect = '{effect}')" for effect in get_args(Effect))
_TITLE_CHARACTERS = 200
_DELETED = "the document has since been deleted, and its result with it"


class SlotOutcome(NamedTuple):
    """What became of a document: the result of the stored `doc`, or else a `packed` result or failure."""

    commit: Commit
    slot: Slot
    identity: int
    effect: Effect
    doc: int = 0
    packed: bytes = b""


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, ids: Sequence[str]) -> list[JobRecord]:
        """Those of the jobs that have any outcome yet."""
        names = {identity(job): job for job in ids}
        with self._database.read() as reader:
            found = reader.rows(f"""SELECT job, max(warnings), first(total), first(digest), first(corpus), {_COUNTS}
                FROM outcomes WHERE job IN {among(names)} GROUP BY job""")
        return [
            msgspec.structs.replace(JobRecord(names[job], *rest), warnings=msgspec.json.decode(warnings or "[]"))
            for job, warnings, *rest in found
        ]

    def results(self, id: str, start: int, limit: int) -> list[tuple[int, bytes]]:
        """Positions from `start` on, each with the JSON of its result or failure."""
        with self._database.read() as reader:
            sql = """SELECT position, doc, outcome FROM outcomes WHERE job = $job AND position >= $start
                ORDER BY position LIMIT $limit"""
            found = reader.rows(sql, job=identity(id), start=start, limit=limit)
            results = read_results(reader, [doc for _, doc, _ in found])

        def deleted(position: int) -> bytes:
            return msgspec.json.encode(Failure(f"documents[{position}]", _DELETED, "document_deleted"))

        return [(at, unpack_json(packed) if packed else results.get(doc) or deleted(at)) for at, doc, packed in found]

    def rows(self, id: str, start: int, limit: int, effect: Effect | None, only: list[int] | None) -> list[JobRow]:
        """What became of the documents from `start` on: all, or those with an `effect`, or at `only` some positions."""
        with self._database.read() as reader:
            sql = f"""SELECT position, effect, doc, outcome FROM outcomes
                WHERE job = $job AND position >= $start AND effect = coalesce($effect, effect)
                {"" if only is None else f"AND position IN {among(only)}"} ORDER BY position LIMIT $limit"""
            found = reader.rows(sql, job=identity(id), start=start, limit=limit, effect=effect)
            docs = [doc for _, _, doc, _ in found if doc]
            bodies = read_bodies(reader, docs)
            results = read_results(reader, set(docs) - bodies.keys())

        def row(position: int, effect: Effect, doc: int, packed: bytes) -> JobRow:
            if doc in bodies:
                document = unpack_document(bodies[doc])
                return JobRow(position, effect, document.id, (document.title or document.text)[:_TITLE_CHARACTERS])
            outcome = msgspec.json.decode(unpack_json(packed) if packed else results.get(doc, b"{}"))
            code = outcome.get("code", "" if outcome else "document_deleted")
            return JobRow(position, effect, outcome.get("id", ""), "", outcome.get("error", ""), code)

        return [row(*one) for one in found]

    def expire(self, before: datetime) -> None:
        """Forget the jobs whose last outcome was committed before that time."""
        with self._database.write() as writer:
            sql = """DELETE FROM outcomes WHERE committed < $before
                AND job NOT IN (SELECT DISTINCT job FROM outcomes WHERE committed >= $before)"""
            if writer.value(sql, before=to_micros(before)):
                writer.rows(
                    "DELETE FROM results WHERE doc NOT IN (SELECT doc FROM documents UNION SELECT doc FROM outcomes)"
                )


class JobProgress:
    """The positions that some commits fill, beside those that their jobs have filled already."""

    def __init__(self, sql: Transaction, commits: Sequence[Commit]) -> None:
        self._sql, self._jobs = sql, {job.id: job for commit in commits for job in commit.jobs}
        self._counts: Counter[str] = Counter()
        self._filled: set[tuple[str, int]] = set()
        if positions := [slot.position for commit in commits for slot in commit.every_slot() if slot.job]:
            names = {identity(job): job for job in self._jobs}
            for job, count, filled in sql.rows(f"""
                SELECT job, count(*), list(position) FILTER (position BETWEEN {min(positions)} AND {max(positions)})
                FROM outcomes WHERE job IN {among(names)} GROUP BY job"""):
                self._counts[names[job]] = count
                self._filled.update((names[job], position) for position in filled or ())

    def fill(self, slot: Slot) -> bool:
        """Take a position. Returns False for a replay: a position's first outcome stands."""
        is_replay = (slot.job, slot.position) in self._filled
        if slot.job and not is_replay:
            self._filled.add((slot.job, slot.position))
            self._counts[slot.job] += 1
        return not is_replay

    def write(self, outcomes: Sequence[SlotOutcome]) -> bool:
        """Store outcomes. Returns whether they finish any job."""
        kept = [outcome for outcome in outcomes if outcome.slot.job]
        jobs, numbers = [self._jobs[one.slot.job] for one in kept], {job: identity(job) for job in self._jobs}
        warnings = [job.warnings if one.slot.position == 0 else [] for job, one in zip(jobs, kept, strict=True)]
        columns = {
            "job": np.array([numbers[job.id] for job in jobs], np.int64),
            "position": np.array([one.slot.position for one in kept]),
            "effect": objects([one.effect for one in kept]),
            "committed": np.full(len(kept), to_micros(datetime.now(UTC))),
            "total": np.array([job.total for job in jobs]),
            "corpus": objects([one.commit.corpus for one in kept]),
            "digest": objects([job.digest for job in jobs]),
            "warnings": objects([msgspec.json.encode(own).decode() if own else "" for own in warnings]),
            "identity": np.array([one.identity for one in kept], np.int64),
            "version": np.array([one.slot.version for one in kept], np.int64),
            "doc": np.array([one.doc for one in kept]),
            "outcome": objects([one.packed for one in kept]),
        }
        self._sql.append("outcomes", columns)
        return any(self._counts[job.id] >= job.total for job in jobs)


def erase_outcomes(sql: Transaction, corpus: str, condition: str) -> None:
    """Empty the outcomes whose `identity`, `version` and time `arrived` meet a condition, unless the document lives."""
    rows = "(SELECT rowid AS place, *, committed AS arrived FROM outcomes WHERE corpus = $corpus)"
    gone = f"FROM {rows} WHERE {condition} AND doc NOT IN (SELECT doc FROM documents)"
    sql.rows(f"DELETE FROM results WHERE doc IN (SELECT doc {gone})", corpus=corpus)
    sql.rows(f"UPDATE outcomes SET outcome = '' WHERE rowid IN (SELECT place {gone} AND outcome != '')", corpus=corpus)


def read_results(reader: Transaction, docs: Iterable[int]) -> dict[int, bytes]:
    """The JSON of some documents' results."""
    found = reader.rows(f"SELECT doc, result FROM results WHERE doc IN {among(docs)}")
    return {doc: unpack_json(result) for doc, result in found}


def read_bodies(reader: Transaction, docs: Sequence[int]) -> dict[int, bytes]:
    """Some documents, packed."""
    if not docs:
        return {}
    where = f"doc BETWEEN {min(docs)} AND {max(docs)} AND doc IN {among(docs)}"
    return dict(reader.rows(f"SELECT doc, body FROM bodies WHERE {where}"))
