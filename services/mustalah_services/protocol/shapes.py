"""Answers of the public API that the gateway writes and the client reads."""

from datetime import datetime
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from msgspec import Struct

if TYPE_CHECKING:
    from mustalah.store.commits import Job as StoredJob

Item = TypeVar("Item")
Status = Literal["queued", "running", "done"]


class Page(Struct, Generic[Item]):
    """Continue a list with `?cursor=` and the value of `next`, until that is null."""

    items: list[Item]
    next: str | None = None


class ListedFailure(Struct):
    number: int
    corpus: str
    id: str
    error: str
    time: datetime


class Job(Struct):
    id: str
    status: Status
    total: int
    succeeded: int
    failed: int
    corpus: str

    @classmethod
    def of(cls, job: "StoredJob", started: bool = False) -> "Job":
        outcomes = job.succeeded + job.failed
        status: Status = "done" if outcomes >= job.total else "running" if started or outcomes else "queued"
        return cls(job.id, status, job.total, job.succeeded, job.failed, job.corpus)
