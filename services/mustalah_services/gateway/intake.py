"""Saving jobs to the ledger. Small ones that arrive together are saved, and then travel, as one batch."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from mustalah_services.pipeline.batches import Submission
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.protocol.calls.jobs import Admit
from mustalah_services.runtime.connections import connect
from mustalah_services.runtime.settings import Settings

# While jobs overlap, they wait this long at most for as many as came together before. A lone one never waits.
_GATHER_SECONDS = 0.035
_CROWD_MEMORY_SECONDS = 0.25
# Waiting for more would put all clients in step, and leave every stage but one idle.
_LARGEST_CROWD = 16
_ADMISSION_SECONDS = 4
_LARGE_WRITE_SECONDS = 60
_log = logging.getLogger(__name__)

_Waiting = tuple[Submission, asyncio.Future[bool]]


class Intake:
    def __init__(self, ledger: Ledger, statistics: AsyncStatistics, settings: Settings) -> None:
        self._ledger, self._statistics = ledger, statistics
        self._patient_ledger = Ledger(connect(settings.require_redis(), _LARGE_WRITE_SECONDS), settings)
        self._waiting: list[_Waiting] = []
        self._saver: asyncio.Task[None] | None = None
        self._crowd, self._last_saved = 1, 0.0
        self._gathered = asyncio.Event()

    async def accept(self, submission: Submission) -> bool:
        """Returns once the job is on disk: True, or False if one with its id was accepted before."""
        if submission.lane == "bulk":
            return submission.id not in await self._save([submission])
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append((submission, saved))
        if len(self._waiting) >= self._crowd:
            self._gathered.set()
        if self._saver is None or self._saver.done():
            self._saver = asyncio.create_task(self._save_waiting())
        return bool(await saved)

    async def _save_waiting(self) -> None:
        while self._waiting:
            await self._gather()
            taken, self._waiting = self._waiting, []
            by_corpus = defaultdict(list)
            for waiting in taken:
                by_corpus[waiting[0].corpus].append(waiting)
            await asyncio.gather(*map(self._save_group, by_corpus.values()))
            self._crowd = min(max(len(taken) + len(self._waiting), self._crowd * 7 // 8), _LARGEST_CROWD)
            self._last_saved = time.monotonic()

    async def _gather(self) -> None:
        if time.monotonic() - self._last_saved > _CROWD_MEMORY_SECONDS:
            self._crowd = 1
        if len(self._waiting) < self._crowd:
            self._gathered.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_GATHER_SECONDS):
                    await self._gathered.wait()
            if len(self._waiting) == 1:
                self._crowd = 1

    async def _save_group(self, group: Sequence[_Waiting]) -> None:
        distinct: dict[str, Submission] = {}
        for submission, _ in group:
            distinct.setdefault(submission.id, submission)
        try:
            known = await self._save(list(distinct.values()))
        except Exception as error:
            for _, saved in group:
                if not saved.done():
                    saved.set_exception(error)
        else:
            for submission, saved in group:
                if not saved.done():
                    saved.set_result(submission.id not in known and distinct[submission.id] is submission)

    async def _save(self, submissions: Sequence[Submission]) -> set[str]:
        corpus, keyed = submissions[0].corpus, [submission.id for submission in submissions if submission.digest]
        admission = await self._statistics.call(Admit(keyed), _ADMISSION_SECONDS)
        known = {job.id for job in admission.known if job.is_done}
        if fresh := [submission for submission in submissions if submission.id not in known]:
            known |= await asyncio.to_thread(self._write, fresh, admission.version_floor)
        if accepted := [submission.id for submission in submissions if submission.id not in known]:
            _log.info("jobs accepted", extra={"jobs": accepted, "corpus": corpus})
        return known

    def _write(self, submissions: Sequence[Submission], version_floor: int) -> set[str]:
        if submissions[0].lane == "small":
            return self._ledger.accept(submissions, version_floor)
        self._ledger.redis.ping()  # A silent Redis is noticed quickly, although a large write may take long.
        return self._patient_ledger.accept(submissions, version_floor)
