"""Calls about jobs, their results and their failures."""

from msgspec import Struct

from mustalah.store.commits import Effect, JobRecord, JobRow
from mustalah_services.protocol.calls import Call, ChangeCall, QuickCall
from mustalah_services.protocol.shapes import ListedFailure


class Admission(Struct):
    known: list[JobRecord]
    version_floor: int


class Admit(Call[Admission]):
    """Ask whether the store can take documents now, and which of these jobs it has seen."""

    pool = "admission"
    job_ids: list[str]


class FindJob(QuickCall[JobRecord]):
    id: str


class ReadResults(QuickCall[list[tuple[int, bytes]]]):
    """Positions with their outcomes as JSON."""

    id: str
    start: int
    limit: int


class ReadJobRows(QuickCall[list[JobRow]]):
    """`effect` and `positions` each narrow them, if given."""

    id: str
    start: int
    limit: int
    effect: Effect | None
    positions: list[int] | None


class ListFailures(QuickCall[list[ListedFailure]]):
    corpus: str | None
    after: int
    limit: int


class Retried(Struct):
    """The jobs that carry the failures again, and the last failure looked at, if there may be more."""

    jobs: list[JobRecord]
    last: int | None


class RetryFailures(ChangeCall[Retried]):
    corpus: str | None
    id: str | None
    after: int
