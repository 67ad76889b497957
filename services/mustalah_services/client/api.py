"""The client, with its methods for analysis, jobs and operations."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

import httpx
import msgspec
from msgspec import Raw, Struct

from mustalah.results import Failure, Outcome, Result
from mustalah_services.client.archive import ArchiveMethods
from mustalah_services.client.connection import JSON_HEADERS, corpus_path, segment
from mustalah_services.client.corpora import CorpusMethods
from mustalah_services.client.feeds import FeedMethods
from mustalah_services.client.payloads import DocumentLike, check_many, cut_into_jobs, encode, job_body
from mustalah_services.client.transport import ApiError
from mustalah_services.protocol.shapes import Job, ListedFailure

if TYPE_CHECKING:
    from mustalah.store.commits import OnConflict

# A job, and for each item that it was cut from, the failure that stayed behind or None.
_Sent = tuple[list[Failure | None], Job | None]

_LONG_POLL_SECONDS = 30
# Enough to keep every worker busy while the oldest job's results are read.
_JOBS_AHEAD = 4


class Event(NamedTuple):
    """A committed result. Give `number` as `after` to go on from here."""

    number: int
    result: Result


class _Error(Struct):
    error: str | None = None


class Client(ArchiveMethods, CorpusMethods, FeedMethods):
    """`url` and `key` default to MUSTALAH_URL and MUSTALAH_API_KEY. Threads may share a client.

    A request is repeated through an outage of up to `patience` seconds, and for as long as the stack says that it is
    busy, or `busy_patience` seconds. Whatever else goes wrong is an `ApiError`.
    """

    # Analysis.

    def extract(
        self, document: DocumentLike, *, top: int = 10, min_score: float | None = None, corpus: str | None = None
    ) -> Result:
        """One document's result at once. Nothing is stored."""
        params = {"top": top, "min_score": min_score, "corpus": corpus}
        return self.call("POST", "/v1/extract", Result, content=encode(document), headers=JSON_HEADERS, params=params)

    def submit(
        self, documents: Iterable[DocumentLike], corpus: str = "default", *, on_conflict: "OnConflict" = "replace"
    ) -> list[Job]:
        """Send any number of documents, lazily, as jobs of a few megabytes. Returns once all are accepted.

        With `on_conflict="fail"`, a document fails if another article has its id, and doesn't replace that one.
        """
        return [job for _, job in self._send_jobs(documents, corpus=corpus, on_conflict=on_conflict) if job]

    def submit_job(
        self,
        documents: Iterable[DocumentLike],
        corpus: str = "default",
        key: str | None = None,
        *,
        on_conflict: "OnConflict" = "replace",
    ) -> Job:
        """Send one job. With a `key` of your own, sending it again later returns the same job."""
        check_many(documents)
        return self._post_job(map(encode, documents), key, corpus=corpus, on_conflict=on_conflict)

    def analyze(
        self,
        documents: Iterable[DocumentLike | Failure],
        corpus: str = "default",
        *,
        on_conflict: "OnConflict" = "replace",
        on_done: Callable[[Job], object] = lambda job: None,
    ) -> Iterator[Outcome]:
        """Add documents to a corpus, and yield their results in order. A `Failure` passes through in its place.

        `on_done` is called with each finished job.
        """
        pending: deque[_Sent] = deque()
        for sent in self._send_jobs(documents, corpus=corpus, on_conflict=on_conflict):
            pending.append(sent)
            if len(pending) > _JOBS_AHEAD:
                yield from self._outcomes(*pending.popleft(), on_done)
        while pending:
            yield from self._outcomes(*pending.popleft(), on_done)

    def job(self, job: Job | str, wait: float = 0) -> Job:
        return self.call("GET", f"/v1/jobs/{segment(_job_id(job))}", Job, params={"wait": wait})

    def wait(self, job: Job | str, timeout: float | None = None) -> Job:
        """The job once it is done. Raises TimeoutError after `timeout` seconds."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            state = self.job(job, max(0, min(_LONG_POLL_SECONDS, deadline - time.monotonic())))
            if state.status == "done":
                return state
            if time.monotonic() >= deadline:
                raise TimeoutError(f"job {state.id} has {state.succeeded + state.failed} of {state.total} outcomes")

    def results(self, job: Job | str) -> Iterator[Outcome]:
        """Wait for a job, then yield its results in the order submitted."""
        done = job if isinstance(job, Job) and job.status == "done" else self.wait(job)
        for raw in self.pages(f"/v1/jobs/{done.id}/results", Raw):
            failed = msgspec.json.decode(raw, type=_Error).error is not None
            yield msgspec.json.decode(raw, type=Failure) if failed else msgspec.json.decode(raw, type=Result)

    def events(
        self,
        corpus: str = "default",
        after: int | None = None,
        *,
        follow: bool = True,
        query: str | None = None,
        watchlist: str | None = None,
        boilerplate: bool = False,
    ) -> Iterator[Event]:
        """Results as they are committed, from this call or `after` an event (0 for all). Reconnects, missing none.

        A `query`, or the id of a `watchlist`, keeps only its matches.
        """
        path = corpus_path(corpus, "events")
        if after is None:
            with self._transport.stream(path, params={"follow": False}) as response:
                after = next(_read_events(response))[0]
        return self._follow(path, after, follow, {"q": query, "watchlist": watchlist, "boilerplate": boilerplate})

    # Operations.

    def failures(self, corpus: str | None = None) -> Iterator[ListedFailure]:
        return self.pages("/v1/failures", ListedFailure, corpus=corpus)

    def retry_failures(self, corpus: str | None = None, id: str | None = None) -> list[Job]:
        return list(self.pages("/v1/failures/retry", Job, method="POST", corpus=corpus, id=id))

    def back_up(self, path: Path) -> None:
        """Save a copy of everything committed."""
        with self._download("/v1/backup", "backup") as chunks, path.open("wb") as file:
            file.writelines(chunks)

    def _send_jobs(self, documents: Iterable[DocumentLike | Failure], **params: str) -> Iterator[_Sent]:
        for items in cut_into_jobs(documents):
            yield from self._send_halving(items, **params)

    def _send_halving(self, items: list[bytes | Failure], **params: str) -> Iterator[_Sent]:
        """Halve a job that is over this stack's limits."""
        encoded = [item for item in items if isinstance(item, bytes)]
        try:
            job = self._post_job(encoded, None, accept_unreadable=True, **params) if encoded else None
        except ApiError as error:
            if error.status != 413 or len(encoded) == 1:
                raise
            yield from self._send_halving(items[: len(items) // 2], **params)
            yield from self._send_halving(items[len(items) // 2 :], **params)
        else:
            yield [item if isinstance(item, Failure) else None for item in items], job

    def _post_job(self, encoded: Iterable[bytes], key: str | None, **params: Any) -> Job:
        # The key makes a repeat after a lost answer return the first job, instead of making a second.
        headers = {**JSON_HEADERS, "idempotency-key": quote(key) if key else secrets.token_hex(16)}
        return self.call("POST", "/v1/jobs", Job, content=job_body(encoded), headers=headers, params=params)

    def _outcomes(
        self, failures: list[Failure | None], job: Job | None, on_done: Callable[[Job], object]
    ) -> Iterator[Outcome]:
        if job:
            on_done(job := self.wait(job))
        results = self.results(job) if job else iter(())
        return (failure or next(results) for failure in failures)

    def _follow(self, path: str, after: int, follow: bool, search: dict[str, Any]) -> Iterator[Event]:
        while True:
            try:
                with self._transport.stream(path, params={"after": after, "follow": follow, **search}) as response:
                    for after, data in _read_events(response):
                        if data:
                            yield Event(after, msgspec.json.decode(data, type=Result))
                if not follow:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.25)


def _job_id(job: Job | str) -> str:
    return job if isinstance(job, str) else job.id


def _read_events(response: httpx.Response) -> Iterator[tuple[int, bytes]]:
    """Split on bytes: text has other line separators, which JSON may hold unescaped."""
    rest = b""
    for chunk in response.iter_bytes():
        *blocks, rest = (rest + chunk).split(b"\n\n")
        for block in blocks:
            fields = dict(line.partition(b": ")[::2] for line in block.split(b"\n"))
            if b"id" in fields:
                yield int(fields[b"id"]), fields.get(b"data", b"")
