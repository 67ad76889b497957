"""Calls about jobs, their results and their failures."""

from msgspec import Struct

from mustalah.store.commits import Job
from mustalah_services.protocol.calls import Call
from mustalah_services.protocol.shapes import ListedFailure


class Admission(Struct):
    known: list[Job]
    version_floor: int


class Admit(Call[Admission]):
    """Ask whether a corpus can take documents now, and which of these jobs the store has seen."""

    corpus: str
    job_ids: list[str]


class FindJob(Call[Job]):
    id: str


class ReadResults(Call[list[tuple[int, bytes]]]):
    """Positions with their outcomes as JSON."""

    id: str
    start: int
    limit: int


class ListFailures(Call[list[ListedFailure]]):
    corpus: str | None
    after: int
    limit: int


class Retried(Struct):
    """The jobs that carry the failures again, and the last failure looked at, if there may be more."""

    jobs: list[Job]
    last: int | None


class RetryFailures(Call[Retried]):
    corpus: str | None
    id: str | None
    after: int
