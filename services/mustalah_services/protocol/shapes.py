"""Answers of the public API that the gateway writes and the client reads."""

from datetime import datetime
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from msgspec import UNSET, Struct, UnsetType

if TYPE_CHECKING:
    from mustalah.store.commits import JobRecord

MAX_PAGE_ITEMS = 500  # Of the answer to a question.
PARTIAL_HEADER = "Mustalah-Partial"

Item = TypeVar("Item")
Status = Literal["queued", "running", "done"]


class Page(Struct, Generic[Item]):
    """Continue a list with `?cursor=` and the value of `next`, until that is null.

    `total` counts the items of all pages.
    `partial` is true while the corpus has documents that wait to be reindexed, which the answer may leave out.
    """

    items: list[Item]
    next: str | None = None
    partial: bool | UnsetType = UNSET
    total: int | UnsetType = UNSET

    @classmethod
    def whole(cls, items: list[Item]) -> "Page[Item]":
        return cls(items, total=len(items))


class ListedFailure(Struct):
    number: int
    corpus: str
    id: str
    error: str
    time: datetime


class Job(Struct):
    """`added`, `replaced` and `unchanged` sum to `succeeded`. `warnings` say what was read in part, such as a date."""

    id: str
    status: Status
    total: int
    succeeded: int
    failed: int
    corpus: str
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    warnings: list[str] = []

    @classmethod
    def of(cls, job: "JobRecord", started: bool = False) -> "Job":
        status: Status = "done" if job.is_done else "running" if started or job.succeeded + job.failed else "queued"
        effects = job.added, job.replaced, job.unchanged
        return cls(job.id, status, job.total, job.succeeded, job.failed, job.corpus, *effects, job.warnings)
